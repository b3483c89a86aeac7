//! Holding a room to its limit on bodies, where a spawn cannot be refused: in scripts, rules and respawns.

use std::collections::HashSet;

use jostle::World;

use super::Audience;

#[derive(Debug)]
pub(super) struct Cap {
    most: usize,
    warned: bool,
}

impl Cap {
    /// A room that was saved under a higher limit keeps what it has.
    pub(super) fn new(limit: usize, world: &World) -> Self {
        Self { most: limit.max(world.len()), warned: false }
    }

    /// Removes the newest bodies that are past the limit, but no player's.
    pub(super) fn enforce(&mut self, room: &str, world: &mut World, audience: &Audience) {
        let (most, excess) = (self.most, world.len().saturating_sub(self.most));
        if excess == 0 {
            return;
        }
        let spared: HashSet<_> = audience.players().map(|player| player.body).collect();
        let ids: Vec<_> = world.bodies().map(|body| body.id()).filter(|id| !spared.contains(id)).collect();
        ids.into_iter().rev().take(excess).for_each(|id| _ = world.remove(id));
        if !std::mem::replace(&mut self.warned, true) {
            tracing::warn!(room, most, "bodies past the limit were removed; later ones are not logged");
        }
    }
}
