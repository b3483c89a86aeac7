//! What a query sends through the world.

use jostle_math::{Aabb, Impact, Length, Vector, Xy};

use super::hit::Hit;
use crate::error::Error;
use crate::geometry::Shape;
use crate::limits;
use crate::store::Collider;

/// A point or a box, moving in a straight line.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) from: Aabb,
    pub(crate) by: Vector,
    is_ray: bool,
}

impl Probe {
    pub(crate) fn ray(from: impl Xy, to: impl Xy) -> Result<Self, Error> {
        let from = limits::point("from", from.to_dvec2())?;
        Ok(Self { from: Aabb::at(from), by: limits::point("to", to.to_dvec2())? - from, is_ray: true })
    }

    pub(crate) fn cast(min: impl Xy, size: impl Xy, by: impl Xy) -> Result<Self, Error> {
        Ok(Self { from: area(min, size)?, by: limits::offset("by", by.to_dvec2())?, is_ray: false })
    }

    pub(crate) fn impact(self, target: Shape) -> Option<Impact> {
        if self.is_ray {
            target.ray(self.from.min, self.by)
        } else {
            Shape::solid(self.from).sweep(target, self.by)
        }
    }

    pub(crate) fn hit(self, (impact, body): (Impact, Collider)) -> Hit {
        let face = (impact.side, Shape::solid(self.from).tilt(body.shape(), impact));
        Hit::new(body, face, impact.fraction, self.from.min.to_dvec2() + self.by.to_dvec2() * impact.fraction)
    }
}

pub(crate) fn area(min: impl Xy, size: impl Xy) -> Result<Aabb, Error> {
    let min = limits::point("min", min.to_dvec2())?;
    Ok(Aabb { min, max: min + limits::vector("size", size.to_dvec2(), 0.0, Length::MAX.to_f64())? })
}
