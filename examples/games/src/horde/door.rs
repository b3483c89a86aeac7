//! Doors. A shut one is a static body and an open one is none, which is all that the horde needs to find a new way.

use jostle::{Body, BodyId, DVec2, Error, World};

const REACH: f64 = 140.0;
const TICKS_TO_BURST: u64 = 360;

/// A door that the player can slam, and that bursts open a while later.
#[derive(Clone, Debug)]
pub struct Door {
    body: Body,
    /// While it is shut: the tick at which it bursts, and its body.
    shut: Option<(u64, BodyId)>,
}

impl Door {
    pub(super) fn new(body: Body) -> Self {
        Self { body, shut: None }
    }

    /// The middle of the doorway.
    pub fn center(&self) -> DVec2 {
        self.body.min + self.body.size / 2.0
    }

    /// Its width and height.
    pub fn size(&self) -> DVec2 {
        self.body.size
    }

    /// Whether it blocks the way.
    pub fn is_shut(&self) -> bool {
        self.shut.is_some()
    }

    /// Whether a player who stands there can slam it.
    pub fn is_in_reach(&self, player: DVec2) -> bool {
        !self.is_shut() && self.center().distance(player) < REACH
    }

    /// Whoever is in the doorway is put out, on the nearer side, by the next step.
    pub(super) fn slam(&mut self, world: &mut World) -> Result<(), Error> {
        self.shut = Some((world.tick().0 + TICKS_TO_BURST, world.spawn(self.body)?));
        Ok(())
    }

    pub(super) fn burst_if_due(&mut self, world: &mut World) -> Result<(), Error> {
        let due = self.shut.take_if(|(bursts_at, _)| *bursts_at <= world.tick().0);
        due.map_or(Ok(()), |(_, body)| world.remove(body))
    }
}
