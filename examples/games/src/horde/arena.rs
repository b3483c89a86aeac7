//! The walls, and room between them.

use fastrand::Rng;
use jostle::{Body, DVec2, Error, Filter, World};

use super::Thing;

/// The width and height of the floor, whose top left corner is the origin.
pub const SIZE: DVec2 = DVec2::new(1600.0, 900.0);

const WALL: f64 = 40.0;
const PILLAR: [f64; 2] = [64.0, 64.0];
/// Nobody appears this near to the player.
const CLEARING: f64 = 240.0;
const MOST_TRIES: usize = 100;

pub(super) fn build(world: &mut World) -> Result<(), Error> {
    let walls = [
        Body::fixed([0.0, 0.0], [SIZE.x, WALL]),
        Body::fixed([0.0, SIZE.y - WALL], [SIZE.x, WALL]),
        Body::fixed([-WALL, 0.0], [WALL, SIZE.y]),
        Body::fixed([SIZE.x, 0.0], [WALL, SIZE.y]),
    ];
    let pillars = [0.2, 0.4, 0.6, 0.8]
        .into_iter()
        .flat_map(|x| [0.28, 0.72].map(|y| Body::fixed([0, 0], PILLAR).center(SIZE * DVec2::new(x, y))));
    for body in walls.into_iter().chain(pillars) {
        world.spawn(body.user(Thing::Wall.user()))?;
    }
    Ok(())
}

/// A random place for a box, away from the player. If the arena is too full to find a free one, the step
/// makes room.
pub(super) fn free_place(world: &World, rng: &mut Rng, size: DVec2, player: DVec2) -> Result<DVec2, Error> {
    let (corner, span) = (DVec2::new(0.0, WALL), SIZE - DVec2::new(0.0, 2.0 * WALL) - size);
    let mut min = corner;
    for _ in 0..MOST_TRIES {
        min = corner + span * DVec2::new(rng.f64(), rng.f64());
        if min.distance(player) > CLEARING && world.overlap(min, size, Filter::default())?.is_empty() {
            break;
        }
    }
    Ok(min)
}
