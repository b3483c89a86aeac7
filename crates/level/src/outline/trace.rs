//! The corners of a shape, on the lattice.

use std::f64::consts::FRAC_PI_2;

use glam::DAffine2;
use jostle::{DVec2, Vector};

use super::{Budget, TOLERANCE};
use crate::base::error::{Result, Within};
use crate::map::geometry::{Geometry, ShapeKind, turn};

/// `frame` leads from the shape's own space.
pub(super) fn corners(shape: &Geometry, frame: DAffine2, budget: &mut Budget) -> Result<Vec<Vector>> {
    let placed = |points: &[DVec2]| points.iter().map(|&point| snap(frame.transform_point2(point))).collect();
    let size = shape.size;
    match shape.kind {
        Some(ShapeKind::Polygon | ShapeKind::Polyline) => {
            budget.add_corners(shape.points.len())?;
            placed(&shape.points)
        }
        Some(ShapeKind::Ellipse) => placed(&rounded(size, size / 2.0, frame, budget)?),
        Some(ShapeKind::Capsule) => {
            placed(&rounded(size, DVec2::splat(size.min_element() / 2.0), frame, budget)?)
        }
        _ => {
            budget.add_corners(4)?;
            // Rounding the sides and not the corners keeps them parallel, so that 45° is never a hair steeper.
            let origin = snap(frame.translation)?;
            let (across, down) = (snap(frame.x_axis * size.x)?, snap(frame.y_axis * size.y)?);
            Ok(vec![origin, origin + across, origin + across + down, origin + down])
        }
    }
}

fn snap(point: DVec2) -> Result<Vector> {
    Vector::new(point).within(|| "its outline is out of range")
}

/// A rectangle whose corners are quarters of an ellipse, in chords that stay close once `frame` stretches them.
fn rounded(size: DVec2, radii: DVec2, frame: DAffine2, budget: &mut Budget) -> Result<Vec<DVec2>> {
    // No radius is longer than this, even under a shear.
    let reach = (frame.x_axis.abs() * radii.x + frame.y_axis.abs() * radii.y).length();
    // A chord over an angle `a` strays from its arc by under `reach * a² / 8`.
    let chords = (FRAC_PI_2 / (8.0 * TOLERANCE / reach).sqrt()).ceil().clamp(1.0, 1e9) as usize;
    budget.add_corners((chords + 1).saturating_mul(4))?;

    let quarters = [(0.0, [1.0, 1.0]), (90.0, [-1.0, 1.0]), (180.0, [-1.0, -1.0]), (270.0, [1.0, -1.0])];
    let arcs = quarters.into_iter().flat_map(|(start, towards)| {
        let center = size / 2.0 + DVec2::from(towards) * (size / 2.0 - radii);
        (0..=chords).map(move |nth| center + radii * turn(start + 90.0 * nth as f64 / chords as f64).x_axis)
    });
    Ok(arcs.collect())
}
