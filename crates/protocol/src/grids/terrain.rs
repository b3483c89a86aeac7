//! A world's grids in chunks, and those that a view reaches into.

use std::collections::HashMap;
use std::sync::Arc;

use jostle::{DVec2, Fill, TileGrid};

use super::chunk::{Chunk, SIDE, place_of};
use super::seen::SeenKind;
use crate::Area;

/// Chunks are kept in squares of this many a side, so that a copy shares most of them.
const SECTOR_SIDE: i32 = 8;

type Sector = [Option<Arc<Chunk>>; (SECTOR_SIDE * SECTOR_SIDE) as usize];

/// A world's tile grids at one moment, as all its clients share them. A clone is cheap.
///
/// ```
/// use jostle::{Body, World};
/// use jostle_protocol::{Area, Encoder, Replica, Terrain};
///
/// let mut world = World::default();
/// let ground = world.add_grid([0, 0], [1, 1])?;
/// let dirt = world.add_cell_kind(ground, Body::fixed([0, 0], [1, 1]))?;
/// world.set_cells(ground, [0, 0], [4000, 1000], Some(dirt))?;
///
/// let (mut terrain, mut encoder, mut replica) = (Terrain::default(), Encoder::default(), Replica::default());
/// terrain.follow(world.grids());
/// let view = terrain.view(Area { min: [0.0, 0.0], size: [48.0, 32.0] }, 1000);
/// replica.apply(&encoder.encode_with_grids(world.tick(), None, [], &view))?;
/// assert_eq!(replica.grids()[0].get([5, 5]), Some(dirt));
/// assert_eq!(replica.grids()[0].get([500, 5]), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Terrain {
    /// In order of id.
    pub(super) charts: Vec<Chart>,
    /// How many chunks have been given a number.
    numbered: u64,
}

impl Terrain {
    /// Catches up with [`World::grids`](jostle::World::grids). It takes the time of what has changed.
    pub fn follow(&mut self, grids: &[TileGrid]) {
        let mut old = std::mem::take(&mut self.charts);
        for grid in grids {
            let same_id = old.iter().position(|chart| chart.grid.id() == grid.id());
            let known = same_id.map(|index| old.swap_remove(index));
            let known = known.and_then(|chart| Some((grid.changes_since(&chart.grid)?, chart)));
            let (changes, mut chart) = known.unwrap_or_else(|| (grid.fills(), Chart::blank(grid)));
            chart.follow(grid, &changes, &mut self.numbered);
            self.charts.push(chart);
        }
    }

    /// The chunks of 32 by 32 cells that `area` reaches into: at `most` so many, the nearest to its middle.
    pub fn view(&self, area: Area, most: usize) -> TerrainView<'_> {
        let (min, size) = (DVec2::from(area.min), DVec2::from(area.size));
        let sight = Sight { min, max: min + size, middle: min + size / 2.0 };
        let mut chunks = Vec::new();
        for chart in &self.charts {
            let (origin, cell) = (chart.grid.min(), chart.grid.cell_size());
            chart.each_chunk(sight.cells(&chart.grid).map(place_of), |chunk| {
                let corner = origin + DVec2::from(chunk.first().map(f64::from)) * cell;
                chunks.push(Spotted {
                    chart,
                    chunk,
                    distance: sight.distance(corner, cell * f64::from(SIDE)),
                });
            });
        }
        let nearer = |a: &Spotted, b: &Spotted| {
            a.distance.total_cmp(&b.distance).then(a.chunk.number.cmp(&b.chunk.number))
        };
        if chunks.len() > most {
            chunks.select_nth_unstable_by(most, nearer);
            chunks.truncate(most);
        }
        chunks.sort_unstable_by(nearer);
        TerrainView { terrain: self, sight, chunks }
    }
}

/// What one client sees of a [`Terrain`]: for [`Encoder::encode_with_grids`](crate::Encoder::encode_with_grids), or as
/// [`boxes`](Self::boxes).
#[derive(Debug)]
pub struct TerrainView<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) sight: Sight,
    /// The nearest first.
    pub(super) chunks: Vec<Spotted<'a>>,
}

/// A chunk in view.
#[derive(Debug)]
pub(super) struct Spotted<'a> {
    pub(super) chart: &'a Chart,
    pub(super) chunk: &'a Arc<Chunk>,
    pub(super) distance: f64,
}

/// The box of a view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
    middle: DVec2,
}

impl Sight {
    /// The first and the last cell that it meets.
    pub(super) fn cells(self, grid: &TileGrid) -> [[i32; 2]; 2] {
        let [min, max] = [self.min, self.max].map(|corner| (corner - grid.min()) / grid.cell_size());
        [min.ceil() - 1.0, max.floor()].map(|cell| cell.to_array().map(|at| at as i32))
    }

    /// From its middle to the nearest edge of a box.
    pub(super) fn distance(self, min: DVec2, size: DVec2) -> f64 {
        (min - self.middle).max(self.middle - min - size).max_element()
    }
}

/// One grid, and its chunks that have any cell filled.
#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub(super) grid: TileGrid,
    pub(super) kinds: Arc<[SeenKind]>,
    sectors: Arc<HashMap<[i32; 2], Arc<Sector>>>,
}

impl Chart {
    fn blank(grid: &TileGrid) -> Self {
        Self { grid: grid.clone(), kinds: Arc::default(), sectors: Arc::default() }
    }

    fn follow(&mut self, grid: &TileGrid, changes: &[Fill], numbered: &mut u64) {
        self.grid = grid.clone();
        if self.kinds.len() != grid.kinds().len() {
            self.kinds = grid.kinds().iter().map(SeenKind::new).collect();
        }
        // Those with a cell that was filled sort first, and are not empty.
        let mut changed = Vec::new();
        for &Fill { at, count, kind } in changes {
            let last = [0, 1].map(|axis| at[axis] + (count[axis] - 1) as i32);
            changed.extend(places([at, last].map(place_of)).map(|place| (place, kind.is_none())));
        }
        changed.sort_unstable();
        changed.dedup_by_key(|(place, _)| *place);

        for (place, may_be_empty) in changed {
            let (sectors, key) = (Arc::make_mut(&mut self.sectors), sector_of(place));
            let sector = Arc::make_mut(sectors.entry(key).or_insert_with(|| Arc::new([const { None }; _])));
            let [x, y] = place.map(|at| at.rem_euclid(SECTOR_SIDE));
            let slot = &mut sector[(y * SECTOR_SIDE + x) as usize];
            let chunk = Chunk::new(slot.as_ref().map_or(*numbered, |old| old.number), place);
            *numbered += u64::from(slot.is_none());
            *slot = (!(may_be_empty && chunk.is_empty(grid))).then(|| Arc::new(chunk));
            if sector.iter().all(Option::is_none) {
                sectors.remove(&key);
            }
        }
    }

    /// Visits those from the first place to the last. Empty space costs nothing.
    fn each_chunk<'a>(&'a self, [first, last]: [[i32; 2]; 2], mut visit: impl FnMut(&'a Arc<Chunk>)) {
        let is_wanted = |at: [i32; 2]| (0..2).all(|axis| (first[axis]..=last[axis]).contains(&at[axis]));
        let search = |sector: &'a Arc<Sector>| {
            sector.iter().flatten().filter(|chunk| is_wanted(chunk.place)).for_each(&mut visit);
        };
        let keys = [first, last].map(sector_of);
        let [columns, rows] = [0, 1].map(|axis| i64::from(keys[1][axis] - keys[0][axis]).max(0) + 1);
        if columns * rows > self.sectors.len() as i64 {
            self.sectors.values().for_each(search);
        } else {
            places(keys).filter_map(|key| self.sectors.get(&key)).for_each(search);
        }
    }
}

fn sector_of(place: [i32; 2]) -> [i32; 2] {
    place.map(|at| at.div_euclid(SECTOR_SIDE))
}

fn places([first, last]: [[i32; 2]; 2]) -> impl Iterator<Item = [i32; 2]> {
    (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| [x, y]))
}
