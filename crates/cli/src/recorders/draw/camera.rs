//! Which part of the world a picture shows.

use std::ops::Range;

use jostle::{Aabb, Axis, DVec2, Kind, Slope, Vector, World};

/// The border around the view, as a share of its longer side.
const BORDER: f64 = 0.02;
/// The least that the shorter side of a picture is, as a share of the longer.
const NARROWEST: f64 = 0.125;

/// Maps the world to pixels.
pub(super) struct Camera {
    /// Width and height in pixels.
    pub(super) size: [u16; 2],
    center: DVec2,
    /// Pixels to a unit, negative on y if that points up.
    scale: DVec2,
}

impl Camera {
    /// Frames the bodies as they are now. If gravity points to `+y`, so does the bottom of the picture.
    pub(super) fn framing(world: &World, pixels: u16) -> Self {
        let view = view(world).unwrap_or_default();
        let extent = view.size().to_dvec2().max(DVec2::splat(0.001));
        let extent = extent + 2.0 * BORDER * extent.max_element();
        let extent = extent.max(DVec2::splat(NARROWEST * extent.max_element()));
        let scale = f64::from(pixels) / extent.max_element();
        let flip = if world.gravity().y > 0.0 { 1.0 } else { -1.0 };
        Self {
            size: (extent * scale).to_array().map(|side| side.round() as u16),
            center: view.center(),
            scale: DVec2::new(scale, flip * scale),
        }
    }

    /// Whether a slope's face looks to the right of the picture, and whether to its bottom.
    pub(super) fn facing(&self, slope: Slope) -> [bool; 2] {
        slope.sides().map(|side| side.is_positive() == (self.scale[side.axis()] > 0.0))
    }

    /// The columns and rows that a box covers: at least one of each, and not cut to the picture.
    pub(super) fn project(&self, aabb: Aabb) -> [Range<i64>; 2] {
        Axis::BOTH.map(|axis| {
            let pixel = |corner: Vector| {
                let offset = (corner[axis].to_f64() - self.center[axis]) * self.scale[axis];
                (offset + f64::from(self.size[axis]) / 2.0).round() as i64
            };
            let (a, b) = (pixel(aabb.min), pixel(aabb.max));
            a.min(b)..a.max(b).max(a.min(b) + 1)
        })
    }
}

/// Every body, less the far reaches of a floor so long that what moves would be lost on it.
fn view(world: &World) -> Option<Aabb> {
    let everything = world.bodies().map(|body| body.aabb()).reduce(Aabb::hull)?;
    let movers: Vec<_> =
        world.bodies().filter(|body| body.kind() != Kind::Static).map(|body| body.aabb()).collect();
    let Some(action) = movers.iter().copied().reduce(Aabb::hull) else { return Some(everything) };

    let longer_side = |aabb: Aabb| aabb.size()[Axis::X].max(aabb.size()[Axis::Y]);
    let largest = movers.into_iter().map(longer_side).max()?;
    let near = action.grown(Vector::splat((longer_side(action) * 2).max(largest * 30)));
    Some(Aabb { min: everything.min.highest(near.min), max: everything.max.lowest(near.max) })
}
