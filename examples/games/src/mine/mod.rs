//! A miner digs into the hills, picks up what falls, and builds with it. The ground is one tile grid, of which only the
//! chunks near the miner are loaded.
//!
//! Units are pixels, and y points down.

mod block;
mod chunks;
mod items;
mod miner;
mod picture;
mod terrain;
mod tools;

use jostle::{BodyId, BodyRef, DVec2, Error, GridId, TileGrid, World, WorldBuilder};

pub use block::{Block, TILE};
pub use items::Bag;
pub use picture::{SKY, paint};
pub use terrain::SIZE;
pub use tools::REACH;

use chunks::Chunks;
use tools::Pick;

const GRAVITY: [f64; 2] = [0.0, 1000.0];

/// The layers that say which bodies meet.
const GROUND: u32 = 1 << 0;
const MINER: u32 = 1 << 1;
const ITEMS: u32 = 1 << 2;

/// What the player does during a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// From -1, for left, to 1.
    pub run: f64,
    /// Jumps, if the miner is on the ground.
    pub jump: bool,
    /// Swings the pick at the first block on the way to this point.
    pub dig: Option<DVec2>,
    /// Lays a brick in the cell that holds this point.
    pub build: Option<DVec2>,
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Mine {
    world: World,
    ground: GridId,
    miner: BodyId,
    chunks: Chunks,
    pick: Pick,
    bag: Bag,
}

impl Mine {
    /// Starts a game with the miner on the meadow in the middle of the hills.
    ///
    /// # Errors
    /// If the builder fails.
    pub fn new(builder: WorldBuilder) -> Result<Self, Error> {
        let mut world = builder.gravity(GRAVITY).build()?;
        let ground = world.add_grid([0, 0], [TILE, TILE])?;
        for block in Block::ALL {
            world.add_cell_kind(ground, block.body())?;
        }
        let mut chunks = Chunks::new(&mut world, ground)?;
        chunks.load_around(&mut world, terrain::START.x)?;
        let miner = world.spawn(miner::body(terrain::START))?;
        Ok(Self { world, ground, miner, chunks, pick: Pick::default(), bag: Bag::default() })
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// If the world refuses an edit.
    pub fn tick(&mut self, input: Input) -> Result<(), Error> {
        let (at, world) = (self.miner().center(), &mut self.world);
        self.chunks.load_around(world, at.x)?;
        miner::control(world, self.miner, input)?;
        self.pick.swing(world, at, input.dig)?;
        if let Some(point) = input.build.filter(|_| self.bag.rubble > 0) {
            self.bag.rubble -= u32::from(tools::build(world, self.ground, at, point)?);
        }
        world.step();
        items::collect(world, &mut self.bag)
    }

    /// The miner, the items and the ground.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The blocks that are loaded. The kind of a cell is an index into [`Block::ALL`].
    pub fn ground(&self) -> &TileGrid {
        self.world.grid(self.ground).expect("the ground is never removed")
    }

    /// The block in a cell; `None` if it is empty, or not loaded.
    pub fn block(&self, at: [i32; 2]) -> Option<Block> {
        self.ground().get(at).map(|kind| Block::of(kind.into()))
    }

    /// The miner's body.
    pub fn miner(&self) -> BodyRef<'_> {
        self.world.body(self.miner).expect("the miner is never removed")
    }

    /// What was dug out and is not yet picked up. [`Block::of`] tells what each one is.
    pub fn items(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.world.bodies().filter(|body| body.id() != self.miner)
    }

    /// What the miner carries.
    pub fn bag(&self) -> Bag {
        self.bag
    }
}
