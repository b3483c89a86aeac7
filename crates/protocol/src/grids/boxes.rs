//! Cells as static bodies, for a client that has not asked for grids.

use jostle::{BodyId, Fill};

use super::chunk::{CELLS, index_of};
use super::terrain::{Spotted, TerrainView};
use crate::Seen;

/// No room spawns so many bodies, and twice as much still fits a JavaScript number.
const FIRST_ID: u64 = 1 << 52;

impl TerrainView<'_> {
    /// The cells that meet the view as static bodies, joined within each chunk: at `most` so many, the nearest to its
    /// middle. Their ids rise, between 2^52 and 2^53, so they go after the world's bodies in an update.
    pub fn boxes(&self, quantum: f64, most: usize) -> Vec<Seen> {
        let (mut found, mut reach) = (Vec::new(), None);
        for spotted in &self.chunks {
            if reach.is_none() && found.len() > most {
                reach = keep_nearest(&mut found, most);
            }
            if reach.is_some_and(|reach| spotted.distance > reach) {
                break;
            }
            self.add_boxes(spotted, quantum, &mut found);
        }
        keep_nearest(&mut found, most);
        found.sort_unstable_by_key(|(_, seen)| seen.id);
        found.into_iter().map(|(_, seen)| seen).collect()
    }

    fn add_boxes(&self, Spotted { chart, chunk, .. }: &Spotted, quantum: f64, found: &mut Vec<(f64, Seen)>) {
        let (grid, sight) = (&chart.grid, self.sight);
        let [first, last] = sight.cells(grid);
        let is_near = |Fill { at, count, .. }: &Fill| {
            (0..2).all(|axis| at[axis] <= last[axis] && at[axis] + count[axis] as i32 > first[axis])
        };
        for body in chunk.fills(grid).filter(is_near).flat_map(|fill| grid.bodies(fill)) {
            // A box is named by its first cell, so that an edit leaves the ids of the others alone.
            if body.min.cmple(sight.max).all()
                && (body.min + body.size).cmpge(sight.min).all()
                && let Some(cell) = grid.cell_at(body.min + body.size.min(grid.cell_size()) / 2.0)
                && let Some(id) =
                    BodyId::new(FIRST_ID + (chunk.number * CELLS as u64 + index_of(cell) as u64) % FIRST_ID)
            {
                found.push((sight.distance(body.min, body.size), Seen::of(id, &body, quantum)));
            }
        }
    }
}

/// Gives the distance of the nearest that it drops, if there are too many.
fn keep_nearest(found: &mut Vec<(f64, Seen)>, most: usize) -> Option<f64> {
    (found.len() > most).then(|| {
        found.select_nth_unstable_by(most, |a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id)));
        let distance = found[most].0;
        found.truncate(most);
        distance
    })
}
