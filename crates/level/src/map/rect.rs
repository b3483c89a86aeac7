//! Boxes in pixels. They stay off the lattice, so that a piece beyond a world's range can still be read.

use glam::DAffine2;
use jostle::DVec2;

#[derive(Clone, Copy, Default)]
pub(crate) struct Rect {
    pub(crate) min: DVec2,
    pub(crate) max: DVec2,
}

impl Rect {
    pub(crate) fn new(min: DVec2, size: DVec2) -> Self {
        Self { min, max: min + size }
    }

    pub(crate) fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// From the unit square to this box.
    pub(crate) fn frame(self) -> DAffine2 {
        DAffine2::from_translation(self.min) * DAffine2::from_scale(self.size())
    }

    pub(crate) fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }
}
