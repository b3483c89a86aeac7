//! What the rules hear of the players.

use jostle::Tick;
use jostle_protocol::{Input, Player, PlayerId, Spectator};
use serde_json::Value;

/// What players have done since the last step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct News {
    /// Those who took a seat.
    pub joins: Vec<Player>,
    /// Those who have a new body, as theirs was removed or the rules gave them one.
    pub respawns: Vec<Player>,
    /// Those whose seat is gone, and their body with it.
    pub leaves: Vec<PlayerId>,
    /// The inputs that are due, by player and then in the order sent. A sender may be among `leaves`.
    pub inputs: Vec<(PlayerId, Input)>,
    /// For each of `inputs`, the tick at which its player saw the others: the one to cast a shot
    /// [`as_of`](jostle::Filter::as_of). It is their own word, so limit how far back it goes.
    pub seen: Vec<Tick>,
    /// What players have sent as JSON, by player and then in the order sent. It is unchecked.
    pub messages: Vec<(PlayerId, Value)>,
    /// Those who lost their socket, and whose seat is kept.
    pub drops: Vec<PlayerId>,
    /// Those who took their seat back with a new socket, even if they were never seen to drop.
    pub resumes: Vec<PlayerId>,
    /// Those who began to watch.
    pub spectator_joins: Vec<Spectator>,
    /// The ids of those who stopped.
    pub spectator_leaves: Vec<u64>,
}
