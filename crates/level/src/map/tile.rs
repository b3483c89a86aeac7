//! Tiles, their collision shapes, and where those lie once a tile is placed.

use std::sync::Arc;

use glam::DAffine2;
use jostle::DVec2;

use super::geometry::{Geometry, ShapeKind};
use super::metadata::Metadata;
use super::rect::Rect;

#[derive(Default)]
pub(crate) struct Tile {
    pub(crate) meta: Arc<Metadata>,
    /// Set if this is an IntGrid value and not a picture.
    pub(crate) value: Option<u32>,
    /// As it is drawn on a tile layer.
    pub(crate) size: DVec2,
    pub(crate) offset: DVec2,
    /// The size of an object that shows it and has none of its own.
    pub(crate) image_size: DVec2,
    /// The part of `size` that its image fills, in fractions.
    pub(crate) picture: Rect,
    /// The [`Geometry::pivot`] of an object that shows it.
    pub(crate) pivot: DVec2,
    pub(crate) shapes: Vec<Shape>,
}

/// One of a tile's collision shapes.
pub(crate) struct Shape {
    /// It inherits from its template, its collision group and, last, its tile.
    pub(crate) meta: Arc<Metadata>,
    /// From the top left corner of the tile as it is drawn, or why it is no box.
    pub(crate) bounds: Result<Rect, ShapeKind>,
    /// In the tile's image. `None` if it has no outline to follow.
    pub(crate) outline: Option<Geometry>,
}

impl Shape {
    /// Whether it has an outline, and that is no box.
    pub(crate) fn needs_polygons(&self) -> bool {
        self.bounds.is_err() && self.outline.is_some()
    }
}

impl Tile {
    pub(crate) fn has_boxes(&self) -> bool {
        self.shapes.iter().any(|shape| shape.bounds.is_ok())
    }

    pub(crate) fn has_outlines(&self) -> bool {
        self.shapes.iter().any(|shape| shape.outline.is_some())
    }

    pub(crate) fn is_slanted(&self) -> bool {
        self.shapes.iter().filter_map(|shape| shape.outline.as_ref()).any(Geometry::is_slanted)
    }

    /// Where one of its boxes lies when the tile, flipped, stands on the bottom left of a cell.
    pub(crate) fn place(&self, mut shape: Rect, flip: Flip, cell: Rect) -> Rect {
        let size = flip.size(self.size);
        (shape.min, shape.max) = (flip.size(shape.min), flip.size(shape.max));
        for axis in [0, 1].into_iter().filter(|&axis| flip.mirror[axis]) {
            (shape.min[axis], shape.max[axis]) = (size[axis] - shape.max[axis], size[axis] - shape.min[axis]);
        }
        shape.moved(DVec2::new(cell.min.x, cell.max.y - size.y) + self.offset)
    }

    /// From its image to a cell at the origin, as [`place`](Self::place) does for a box.
    pub(crate) fn frame_in_cell(&self, flip: Flip, cell_size: DVec2) -> DAffine2 {
        let size = flip.size(self.size);
        let corner = DVec2::new(0.0, cell_size.y - size.y) + self.offset;
        DAffine2::from_translation(corner) * flip.frame(size) * self.picture.frame() * self.unit_frame()
    }

    /// From its image to the unit square.
    pub(crate) fn unit_frame(&self) -> DAffine2 {
        DAffine2::from_scale(self.image_size.recip())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flip {
    /// It comes before the mirrors.
    pub(crate) diagonal: bool,
    /// Horizontal, then vertical.
    pub(crate) mirror: [bool; 2],
}

impl Flip {
    fn size(self, size: DVec2) -> DVec2 {
        if self.diagonal { DVec2::new(size.y, size.x) } else { size }
    }

    /// Flips the unit square, and stretches it to `size`.
    pub(crate) fn frame(self, size: DVec2) -> DAffine2 {
        let corner = DVec2::from(self.mirror.map(f64::from)) * size;
        let stretch = size - 2.0 * corner;
        DAffine2::from_cols(self.size(DVec2::X) * stretch, self.size(DVec2::Y) * stretch, corner)
    }
}
