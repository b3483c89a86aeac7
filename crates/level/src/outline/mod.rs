//! From the outline of any shape to boxes and slopes. It may use `base`, `map` and `output`.
//!
//! All of it works on the world's lattice, so that parts which share a corner meet exactly.

mod budget;
mod columns;
mod edge;
mod edge_tree;
mod fill;
mod line;
mod stairs;
mod tidy;
mod trace;

use glam::DAffine2;
use jostle::{DVec2, Length, Slope, Vector};

pub(crate) use self::budget::Budget;
use crate::base::error::Result;
use crate::map::geometry::{Geometry, ShapeKind};
use crate::map::rect::Rect;
use crate::output::level::Role;

/// The smallest size of a body.
const THINNEST: Length = Length::from_steps(1000);
/// How far, in pixels, chords may stray from a curve, and parts from those chords.
const TOLERANCE: f64 = 0.25;

/// A box or a slope.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) bounds: Rect,
    pub(crate) slope: Option<Slope>,
    pub(crate) role: Role,
}

impl Part {
    /// The part with two opposite corners, grown right and down if it is too thin for a body.
    fn between(a: Vector, b: Vector, slope: Option<Slope>, role: Role) -> Self {
        let min = a.lowest(b);
        let max = a.highest(b).highest(min + Vector::splat(THINNEST));
        Self { bounds: Rect { min: min.to_dvec2(), max: max.to_dvec2() }, slope, role }
    }
}

/// The parts of a shape that is carried to its place by `frame`. None if it encloses or traces nothing.
pub(crate) fn cut(shape: &Geometry, frame: DAffine2, role: Role, budget: &mut Budget) -> Result<Vec<Part>> {
    if !shape.has_outline() {
        return Ok(Vec::new());
    }
    budget.start_outline();
    let mut corners = trace::corners(shape, frame * shape.frame(), budget)?;
    tidy::weld(&mut corners);
    match shape.kind {
        Some(ShapeKind::Polyline) => line::parts(&corners, role, budget),
        _ => fill::parts(corners, role, budget),
    }
}

/// The part of the unit square that lies under a line between two heights.
pub(crate) fn ramp([left, right]: [f64; 2]) -> Geometry {
    let corners = [[0.0, 1.0 - left], [1.0, 1.0 - right], [1.0, 1.0], [0.0, 1.0]];
    Geometry {
        kind: Some(ShapeKind::Polygon),
        points: corners.map(DVec2::from).into(),
        ..Geometry::default()
    }
}
