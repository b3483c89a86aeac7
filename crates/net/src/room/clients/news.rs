//! What the rules hear of the players.

use jostle_protocol::{Input, Player, PlayerId};

/// What players have done since the last step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct News {
    /// Those who took a seat.
    pub joins: Vec<Player>,
    /// Those whose body was removed, and who have a new one.
    pub respawns: Vec<Player>,
    /// Those whose seat is gone, and their body with it.
    pub leaves: Vec<PlayerId>,
    /// The inputs that are due, by player and then in the order sent. A sender may be among `leaves`.
    pub inputs: Vec<(PlayerId, Input)>,
}
