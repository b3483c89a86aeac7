//! Which part of the world a picture shows.

use std::ops::{Range, RangeInclusive};

use jostle::{Aabb, Axis, DVec2, Kind, Length, Slope, TileGrid, Vector, World};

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
    /// Frames the bodies and the cells as they are now. If gravity points to `+y`, so does the bottom of the picture.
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
        Axis::BOTH.map(|axis| self.project_on(axis, [aabb.min[axis], aabb.max[axis]]))
    }

    /// As [`project`](Self::project), for the two sides of a box on one axis.
    pub(super) fn project_on(&self, axis: Axis, sides: [Length; 2]) -> Range<i64> {
        let [a, b] = sides.map(|side| {
            let offset = (side.to_f64() - self.center[axis]) * self.scale[axis];
            (offset + f64::from(self.size[axis]) / 2.0).round() as i64
        });
        a.min(b)..a.max(b).max(a.min(b) + 1)
    }

    /// All columns and rows.
    pub(super) fn whole(&self) -> [Range<i64>; 2] {
        self.size.map(|side| 0..side.into())
    }

    /// A part of the world that a box must meet to cover any of these columns and rows.
    pub(super) fn reach(&self, pixels: &[Range<i64>; 2]) -> [RangeInclusive<f64>; 2] {
        Axis::BOTH.map(|axis| {
            let [a, b] = [pixels[axis].start - 1, pixels[axis].end + 1].map(|pixel| {
                self.center[axis] + (pixel as f64 - f64::from(self.size[axis]) / 2.0) / self.scale[axis]
            });
            a.min(b)..=a.max(b)
        })
    }
}

/// Every body and cell, less the far reaches of a floor so long that what moves would be lost on it.
fn view(world: &World) -> Option<Aabb> {
    let cells = world.grids().iter().filter_map(TileGrid::bounds);
    let everything = world.bodies().map(|body| body.aabb()).chain(cells).reduce(Aabb::hull)?;
    let movers: Vec<_> =
        world.bodies().filter(|body| body.kind() != Kind::Static).map(|body| body.aabb()).collect();
    let Some(action) = movers.iter().copied().reduce(Aabb::hull) else { return Some(everything) };

    let longer_side = |aabb: Aabb| aabb.size()[Axis::X].max(aabb.size()[Axis::Y]);
    let largest = movers.into_iter().map(longer_side).max()?;
    let near = action.grown(Vector::splat((longer_side(action) * 2).max(largest * 30)));
    Some(Aabb { min: everything.min.highest(near.min), max: everything.max.lowest(near.max) })
}
