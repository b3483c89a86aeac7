//! What the rules can change about a player.

use jostle::BodyId;
use jostle_protocol::{Movement, PlayerId};
use serde::{Deserialize, Serialize};

pub(crate) type Orders = Vec<(PlayerId, Order)>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Order {
    /// This body in place of theirs, or none until further notice.
    Body(Option<BodyId>),
    /// A body of the usual sort, in the usual place.
    Respawn,
    Steering(Steering),
    Sight(u32),
    /// Who sees their body, and each later one.
    SeenBy(u32),
    Focus(Option<Focus>),
}

/// Which built-in rules move a player.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Steering {
    #[default]
    Room,
    Own(Option<Movement>),
}

/// The middle of a player's view, in place of their body.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Focus {
    Point([f64; 2]),
    Body(u64),
}
