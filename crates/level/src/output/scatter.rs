//! Finding room for loose boxes.
//!
//! The level is cut into columns of square slots, and a box gets a slot to itself. Only the free slots above a
//! piece count, so that each box has something to land on.

use std::collections::HashMap;
use std::ops::Range;

use jostle::{Body, DVec2, Side};

use super::grid::Grid;
use super::level::{Level, Piece, Role};

/// Slots to a tile, and tiles of sky above each level, in order of preference: large boxes indoors come first.
const TRIES: [(u32, u32); 9] = [(1, 0), (2, 0), (3, 0), (4, 0), (2, 12), (3, 12), (4, 12), (6, 12), (8, 12)];
/// About the most places at which a piece meets a column. A level with more has only every nth column used.
const MAX_CROSSINGS: f64 = 4e6;

/// More boxes were asked of [`Level::scatter`] than fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{wanted} boxes do not fit: there is room for {most} above the level's solids")]
#[non_exhaustive]
pub struct ScatterError {
    /// How many were asked for.
    pub wanted: u32,
    /// How many of the smallest size fit.
    pub most: u64,
}

impl Level {
    /// `count` dynamic boxes, each smaller than a tile, spread over the free space above the level's solids.
    ///
    /// They overlap neither the level nor each other, and are made smaller if they would be crowded. They stay
    /// below the top of their own level unless there is too little room there.
    ///
    /// ```
    /// let level = jostle_level::Import::new().read("tests/fixtures/cave.tmx")?;
    /// assert_eq!(level.scatter(40, 1)?.len(), 40);
    /// assert!(level.scatter(40_000, 1).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If they do not fit even at under an eighth of a tile.
    pub fn scatter(&self, count: u32, seed: u64) -> Result<Vec<Body>, ScatterError> {
        let tile = self.tile_size.min_element();
        let mut space = FreeSpace::default();
        for (division, sky) in TRIES {
            space = FreeSpace::new(self, tile / f64::from(division), tile * f64::from(sky));
            // With a third of the slots left empty, the boxes have room to fall.
            if space.slots() >= u64::from(count) * 3 / 2 {
                break;
            }
        }
        match space.slots() {
            most if most < u64::from(count) => Err(ScatterError { wanted: count, most }),
            _ => Ok(space.fill(count, &mut fastrand::Rng::with_seed(seed))),
        }
    }
}

impl Piece {
    /// How far it reaches up and down between two values of x.
    fn top_and_bottom(&self, sides: [f64; 2]) -> [f64; 2] {
        let (top, bottom) = (self.min.y, self.min.y + self.size.y);
        let Some(slope) = self.slope else { return [top, bottom] };
        let [left, right] = sides.map(|x| ((x - self.min.x) / self.size.x).clamp(0.0, 1.0));
        let height = self.size.y * if slope.faces(Side::NegX) { right } else { 1.0 - left };
        if slope.faces(Side::NegY) { [bottom - height, bottom] } else { [top, top + height] }
    }
}

#[derive(Default)]
struct FreeSpace {
    /// The side of a slot.
    pitch: f64,
    /// Each stretch of free rows, with its column.
    gaps: Vec<(i64, Range<i64>)>,
}

impl FreeSpace {
    fn new(level: &Level, pitch: f64, sky: f64) -> Self {
        let all = || level.pieces.iter().cloned().chain(level.grids.iter().flat_map(Grid::pieces));
        let solids = || all().filter(|piece| piece.role != Role::Sensor);
        let covered = |[from, to]: [f64; 2]| (from / pitch).floor() as i64..(to / pitch).ceil() as i64;
        let mut tops = HashMap::new();
        for piece in solids() {
            let top = tops.entry(piece.source.level.clone()).or_insert(f64::INFINITY);
            *top = piece.min[1].min(*top);
        }

        let stride = (solids().map(|piece| piece.size[0] / pitch).sum::<f64>() / MAX_CROSSINGS) as i64 + 1;
        let mut crossings = Vec::new();
        for piece in solids() {
            let columns = covered([piece.min.x, piece.min.x + piece.size.x]);
            let highest = ((tops[&piece.source.level] - sky) / pitch).ceil() as i64;
            let used =
                (columns.start + (-columns.start).rem_euclid(stride)..columns.end).step_by(stride as usize);
            crossings.extend(used.map(|column| {
                let rows = covered(piece.top_and_bottom([column, column + 1].map(|it| it as f64 * pitch)));
                (column, rows.start, rows.end, highest)
            }));
        }
        crossings.sort_unstable();

        let mut gaps = Vec::new();
        for in_column in crossings.chunk_by(|a, b| a.0 == b.0) {
            let mut ceiling = i64::MIN;
            for &(column, top, bottom, highest) in in_column {
                gaps.extend(Some((column, ceiling.max(highest)..top)).filter(|(_, rows)| !rows.is_empty()));
                ceiling = ceiling.max(bottom);
            }
        }
        Self { pitch, gaps }
    }

    fn slots(&self) -> u64 {
        self.gaps.iter().fold(0, |sum, (_, rows)| sum.saturating_add(rows.end.abs_diff(rows.start)))
    }

    /// Cuts the slots into `count` equal runs, and puts a box somewhere in each.
    fn fill(&self, count: u32, rng: &mut fastrand::Rng) -> Vec<Body> {
        let slots = u128::from(self.slots());
        let run_start = |run: u32| (u128::from(run) * slots / u128::from(count)) as u64;
        let (mut gap, mut slots_before) = (0, 0);
        let place = |run| {
            let slot = rng.u64(run_start(run)..run_start(run + 1));
            loop {
                let (column, rows) = &self.gaps[gap];
                let height = rows.end.abs_diff(rows.start);
                if slot - slots_before < height {
                    return self.box_in(*column, rows.start + (slot - slots_before) as i64, rng);
                }
                (gap, slots_before) = (gap + 1, slots_before + height);
            }
        };
        (0..count).map(place).collect()
    }

    fn box_in(&self, column: i64, row: i64, rng: &mut fastrand::Rng) -> Body {
        let mut percent =
            |least, most| DVec2::new(rng.u8(least..=most).into(), rng.u8(least..=most).into()) / 100.0;
        let size = percent(55, 90);
        let min = DVec2::new(column as f64, row as f64) + percent(5, 95) * (1.0 - size);
        Body::dynamic(min * self.pitch, size * self.pitch)
    }
}
