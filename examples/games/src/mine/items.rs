//! What a broken block leaves behind. Items fall, bounce and pile up until the miner comes by.

use jostle::{Body, DVec2, Error, EventKind, World};

use super::block::Block;
use super::{GROUND, ITEMS};

const SIZE: [f64; 2] = [7.0, 7.0];
const HOP: [f64; 2] = [0.0, -70.0];

/// What the miner has picked up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bag {
    /// The score.
    pub gold: u32,
    /// From any other block. Each makes a brick.
    pub rubble: u32,
}

pub(super) fn body(block: Block, center: DVec2) -> Body {
    let body = Body::dynamic([0, 0], SIZE).center(center).velocity(HOP).restitution(0.3).friction(0.6);
    body.layer(ITEMS).mask(GROUND | ITEMS).user(block as u64)
}

/// Moves those that the miner met in the last step into the bag. Only the miner has its events on.
pub(super) fn collect(world: &mut World, bag: &mut Bag) -> Result<(), Error> {
    for event in world.events().filter(|event| event.kind == EventKind::Enter) {
        world.remove(event.other)?;
        match Block::of(event.other_user) {
            Block::Gold => bag.gold += 1,
            _ => bag.rubble += 1,
        }
    }
    Ok(())
}
