//! What sort of body to draw.

use jostle::{Body, Kind};

const KIND: u8 = 3;
const STATIC: u8 = 1;
const KINEMATIC: u8 = 2;
const SENSOR: u8 = 4;
const ONE_WAY: u8 = 8;
const PLAYER: u8 = 16;

/// What sort of body to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look(pub(crate) u8);

impl Look {
    #[inline]
    pub(crate) fn of(body: &Body) -> Self {
        let bits = [
            (STATIC, body.kind == Kind::Static),
            (KINEMATIC, body.kind == Kind::Kinematic),
            (SENSOR, body.sensor),
            (ONE_WAY, body.one_way.is_some()),
        ];
        Self(bits.into_iter().map(|(bit, set)| if set { bit } else { 0 }).sum())
    }

    /// What moves it.
    pub fn kind(self) -> Kind {
        match self.0 & KIND {
            STATIC => Kind::Static,
            KINEMATIC => Kind::Kinematic,
            _ => Kind::Dynamic,
        }
    }

    /// Whether it only detects.
    pub fn is_sensor(self) -> bool {
        self.0 & SENSOR != 0
    }

    /// Whether only one of its sides blocks.
    pub fn is_one_way(self) -> bool {
        self.0 & ONE_WAY != 0
    }

    /// Whether a player steers it.
    pub fn is_player(self) -> bool {
        self.0 & PLAYER != 0
    }

    /// The same, on a body that a player steers.
    #[must_use]
    pub fn of_player(self) -> Self {
        Self(self.0 | PLAYER)
    }
}
