//! What sort of body to draw.

use jostle::{Axis, Body, Kind, Side, Slope};

const KIND: u8 = 3;
const STATIC: u8 = 1;
const KINEMATIC: u8 = 2;
const SENSOR: u8 = 4;
const ONE_WAY: u8 = 8;
const PLAYER: u8 = 16;
const SLOPE: u8 = 32;
const FACES_POS_X: u8 = 64;
const FACES_POS_Y: u8 = 128;

/// What sort of body to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look(pub(crate) u8);

impl Look {
    #[inline]
    pub(crate) fn of(body: &Body) -> Self {
        let faces = |side| body.slope.is_some_and(|slope| slope.faces(side));
        let bits = [
            (STATIC, body.kind == Kind::Static),
            (KINEMATIC, body.kind == Kind::Kinematic),
            (SENSOR, body.sensor),
            (ONE_WAY, body.one_way.is_some()),
            (SLOPE, body.slope.is_some()),
            (FACES_POS_X, faces(Side::PosX)),
            (FACES_POS_Y, faces(Side::PosY)),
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

    /// Which half of its box it fills, if it is a slope.
    pub fn slope(self) -> Option<Slope> {
        let side = |axis, bit| Side::new(axis, self.0 & bit != 0);
        Slope::facing(side(Axis::X, FACES_POS_X), side(Axis::Y, FACES_POS_Y)).filter(|_| self.0 & SLOPE != 0)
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
