//! Holding a room to its limit on bodies, where a spawn cannot be refused: in scripts, rules and respawns.

use std::collections::HashSet;

use jostle::World;

use crate::room::clients::roster::Roster;

#[derive(Debug)]
pub(super) struct MaxBodies {
    most: usize,
    removed: usize,
}

impl MaxBodies {
    /// A room that was saved under a higher limit keeps what it has.
    pub(super) fn new(limit: usize, world: &World) -> Self {
        Self { most: limit.max(world.len()), removed: 0 }
    }

    /// Removes the newest bodies that are past the limit, but no player's.
    pub(super) fn enforce(&mut self, room: &str, world: &mut World, roster: &Roster) {
        let (most, excess) = (self.most, world.len().saturating_sub(self.most));
        if excess == 0 {
            return;
        }
        let spared: HashSet<_> = roster.players().map(|player| player.body).collect();
        let ids: Vec<_> = world.bodies().map(|body| body.id()).filter(|id| !spared.contains(id)).collect();
        ids.into_iter().rev().take(excess).for_each(|id| _ = world.remove(id));
        // Each time that the count doubles, so that a runaway script is seen and does not flood the log.
        let before = self.removed;
        self.removed = before.saturating_add(excess);
        if before.checked_ilog2() != self.removed.checked_ilog2() {
            tracing::warn!(room, most, removed = self.removed, "bodies past the limit were removed");
        }
    }
}
