//! Loading the ground near the miner, and putting away the rest. Time stops where it is put away, so the items there
//! wait for their floor to come back.

use jostle::{DVec2, Error, GridId, World};

use super::block::{Block, TILE};
use super::terrain::{self, COLUMNS, ROWS, SIZE};

/// A chunk is this many columns, from the top of the world to its bottom.
const WIDTH: i32 = 32;
const CELLS: [u32; 2] = [WIDTH as u32, ROWS as u32];
const AREA: DVec2 = DVec2::new(WIDTH as f64 * TILE, SIZE.y);
/// Chunks this near to the miner's are loaded. They stay for one more, so that pacing at a border loads nothing.
const NEAR: i32 = 1;

#[derive(Clone, Debug)]
enum Chunk {
    Unvisited,
    Loaded,
    /// Its cells, row by row. A larger game would write them to a file.
    Stored(Vec<Option<u16>>),
}

#[derive(Clone, Debug)]
pub(super) struct Chunks {
    ground: GridId,
    /// From left to right.
    all: Vec<Chunk>,
}

impl Chunks {
    /// With none loaded.
    pub(super) fn new(world: &mut World, ground: GridId) -> Result<Self, Error> {
        world.suspend_region(DVec2::ZERO, SIZE)?;
        Ok(Self { ground, all: vec![Chunk::Unvisited; (COLUMNS / WIDTH) as usize] })
    }

    pub(super) fn load_around(&mut self, world: &mut World, x: f64) -> Result<(), Error> {
        for (index, chunk) in (0..).zip(&mut self.all) {
            let distance = (index - (x / AREA.x) as i32).abs();
            let (at, min) = ([index * WIDTH, 0], DVec2::new(f64::from(index) * AREA.x, 0.0));
            match chunk {
                Chunk::Loaded if distance > NEAR + 1 => {
                    *chunk = Chunk::Stored(world.grid(self.ground)?.read(at, CELLS).collect());
                    world.suspend_region(min, AREA)?;
                    world.set_cells(self.ground, at, CELLS, None)?;
                }
                Chunk::Unvisited | Chunk::Stored(_) if distance <= NEAR => {
                    let cells = match std::mem::replace(chunk, Chunk::Loaded) {
                        Chunk::Stored(cells) => cells,
                        _ => untouched(at[0]),
                    };
                    world.write_cells(self.ground, at, CELLS, &cells)?;
                    world.resume_region(min, AREA)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn untouched(left: i32) -> Vec<Option<u16>> {
    let places = (0..ROWS).flat_map(|y| (left..left + WIDTH).map(move |x| [x, y]));
    places.map(|at| terrain::block(at).and_then(Block::kind)).collect()
}
