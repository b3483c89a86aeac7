//! The player: a solid box, which the horde can slow down but never shove.

use jostle::{Body, DVec2, EventKind, World};

use super::thing::{ENEMIES, GEMS, PLAYER, Thing, WALLS};

pub(super) const SPEED: f64 = 170.0;
const SIZE: [f64; 2] = [16.0, 16.0];
/// Heavy enough to wade through walkers.
const MASS: f64 = 20.0;
/// Slips past a doorpost that it would just catch.
const NUDGE: [f64; 2] = [6.0, 6.0];

pub(super) fn body(center: DVec2) -> Body {
    let body = Body::dynamic([0, 0], SIZE).center(center).mass(MASS).pushable(false).nudge(NUDGE);
    body.layer(PLAYER).mask(WALLS | ENEMIES | GEMS).events().user(Thing::Player.user())
}

/// Whether an enemy touched the player in the last step. Enemies have their events off, so the crowd's own
/// contacts cost no reports.
pub(super) fn is_bitten(world: &World) -> bool {
    world.events().any(|event| {
        matches!(event.kind, EventKind::Begin | EventKind::Ongoing)
            && matches!(
                (Thing::of(event.user), Thing::of(event.other_user)),
                (Thing::Player, Thing::Enemy(..))
            )
    })
}
