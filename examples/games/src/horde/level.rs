//! The keep: its walls, its doorways, and the ground on which enemies appear.

use fastrand::Rng;
use jostle::{Body, DVec2, Error, Filter, World};

use super::thing::{Thing, WALLS};

/// `#` is a wall, `-` and `|` are the middle of a doorway, and enemies appear on `.`.
const MAP: &str = include_str!("../../assets/keep.txt");
const TILE: f64 = 32.0;
const DOORWAY: f64 = 5.0 * TILE;
const DOOR_THICKNESS: f64 = 16.0;

/// The width and height of the level, whose top left corner is the origin.
pub const SIZE: DVec2 = DVec2::new(65.0 * TILE, 37.0 * TILE);

/// The centre of each tile that has this mark.
fn tiles(mark: char) -> impl Iterator<Item = DVec2> {
    MAP.lines().enumerate().flat_map(move |(y, row)| {
        row.match_indices(mark).map(move |(x, _)| (DVec2::new(x as f64, y as f64) + 0.5) * TILE)
    })
}

fn block(center: DVec2, size: [f64; 2], thing: Thing) -> Body {
    Body::fixed([0, 0], size).center(center).layer(WALLS).user(thing.user())
}

pub(super) fn walls() -> impl Iterator<Item = Body> {
    tiles('#').map(|center| block(center, [TILE, TILE], Thing::Wall))
}

/// The body that would shut each doorway.
pub(super) fn doors() -> impl Iterator<Item = Body> {
    let across = tiles('-').map(|center| block(center, [DOORWAY, DOOR_THICKNESS], Thing::Door));
    across.chain(tiles('|').map(|center| block(center, [DOOR_THICKNESS, DOORWAY], Thing::Door)))
}

/// Whether no wall or shut door is between two points. The mask keeps the ray from paying for the crowd.
pub(super) fn is_in_sight(world: &World, from: DVec2, to: DVec2) -> Result<bool, Error> {
    Ok(world.ray(from, to, Filter::default().mask(WALLS))?.is_none())
}

/// The tiles on which enemies appear.
#[derive(Clone, Debug)]
pub(super) struct SpawningGround(Vec<DVec2>);

impl SpawningGround {
    pub(super) fn new() -> Self {
        Self(tiles('.').collect())
    }

    /// Moves a body to a random place over `distance` from the player. It may land on other enemies, who make
    /// room, but not in a wall: from a corner, the shortest way out is through.
    pub(super) fn place(
        &self,
        world: &World,
        rng: &mut Rng,
        body: Body,
        player: DVec2,
        distance: f64,
    ) -> Result<Body, Error> {
        loop {
            let tile = self.0[rng.u32(..self.0.len() as u32) as usize];
            let body = body.center(tile + (DVec2::new(rng.f64(), rng.f64()) - 0.5) * TILE);
            let walls = Filter::default().mask(WALLS);
            if tile.distance(player) > distance && world.overlap(body.min, body.size, walls)?.is_empty() {
                return Ok(body);
            }
        }
    }
}
