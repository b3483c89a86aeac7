//! Pairs, boxes and sides

use std::mem::MaybeUninit;

use jostle::{Aabb, BodyId, DVec2, Side, Slope, Xy};

use crate::errors::Result;
use crate::translate::{Translate, enumerate};

/// Names a body, or a filled cell of a grid. Ids count from 1 in spawn order, and only a restore frees one; 0 is none.
pub type jostle_id = u64;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct jostle_vec2 {
    pub x: f64,
    pub y: f64,
}

/// A box, by its corner with the smallest coordinates and its size.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct jostle_box {
    pub min: jostle_vec2,
    pub size: jostle_vec2,
}

/// A face of a box, named for the way that it looks. Each is a bit of its own.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum jostle_side {
    JOSTLE_NO_SIDE = 0,
    JOSTLE_NEG_X = 1,
    JOSTLE_POS_X = 2,
    JOSTLE_NEG_Y = 4,
    JOSTLE_POS_Y = 8,
}

/// The two sides towards which a slanted face looks. With y up, NEG_X_POS_Y is a floor that rises to the right.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum jostle_slope {
    JOSTLE_NO_SLOPE = 0,
    JOSTLE_SLOPE_NEG_X_NEG_Y = 5,
    JOSTLE_SLOPE_POS_X_NEG_Y = 6,
    JOSTLE_SLOPE_NEG_X_POS_Y = 9,
    JOSTLE_SLOPE_POS_X_POS_Y = 10,
}

enumerate! { Option<Side>, jostle_side:
    JOSTLE_NO_SIDE = None,
    JOSTLE_NEG_X = Some(Side::NegX),
    JOSTLE_POS_X = Some(Side::PosX),
    JOSTLE_NEG_Y = Some(Side::NegY),
    JOSTLE_POS_Y = Some(Side::PosY),
}

enumerate! { Option<Slope>, jostle_slope:
    JOSTLE_NO_SLOPE = None,
    JOSTLE_SLOPE_NEG_X_NEG_Y = Some(Slope::NegXNegY),
    JOSTLE_SLOPE_POS_X_NEG_Y = Some(Slope::PosXNegY),
    JOSTLE_SLOPE_NEG_X_POS_Y = Some(Slope::NegXPosY),
    JOSTLE_SLOPE_POS_X_POS_Y = Some(Slope::PosXPosY),
}

pub(crate) fn side_to_c(side: Side) -> MaybeUninit<jostle_side> {
    Some(side).to_c()
}

impl Xy for jostle_vec2 {
    fn to_dvec2(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl From<DVec2> for jostle_vec2 {
    fn from(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }
}

impl From<Aabb> for jostle_box {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.min.to_dvec2().into(), size: aabb.size().to_dvec2().into() }
    }
}

impl Translate<jostle_vec2> for DVec2 {
    fn from_c(given: jostle_vec2, _: &str) -> Result<Self> {
        Ok(given.to_dvec2())
    }

    fn to_c(self) -> jostle_vec2 {
        self.into()
    }
}

/// A cap. On an axis that has none, it is infinite.
impl Translate<jostle_vec2> for Option<DVec2> {
    fn from_c(given: jostle_vec2, _: &str) -> Result<Self> {
        const GREATEST_CAP: f64 = 1e18;
        let cap = Some(given.to_dvec2()).filter(|&cap| cap != DVec2::INFINITY);
        Ok(cap.map(|cap| cap.map(|it| if it == f64::INFINITY { GREATEST_CAP } else { it })))
    }

    fn to_c(self) -> jostle_vec2 {
        self.unwrap_or(DVec2::INFINITY).into()
    }
}

impl Translate<jostle_id> for Option<BodyId> {
    fn from_c(given: jostle_id, _: &str) -> Result<Self> {
        Ok(BodyId::new(given))
    }

    fn to_c(self) -> jostle_id {
        self.map_or(0, BodyId::get)
    }
}
