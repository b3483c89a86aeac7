//! What the outlines of one import may cost.

use crate::base::error::Result;
use crate::base::limits::Quota;

pub(crate) struct Budget {
    corners_of_one: Quota,
    corners: Quota,
    comparisons: Quota,
}

impl Budget {
    pub(crate) const FULL: Self = Self {
        corners_of_one: Quota::CORNERS_OF_ONE,
        corners: Quota::CORNERS,
        comparisons: Quota::COMPARISONS,
    };

    pub(super) fn start_outline(&mut self) {
        self.corners_of_one = Quota::CORNERS_OF_ONE;
    }

    pub(super) fn add_corners(&mut self, count: usize) -> Result<()> {
        self.corners_of_one.spend(count as u64)?;
        self.corners.spend(count as u64)
    }

    pub(super) fn compare(&mut self, count: usize) -> Result<()> {
        self.comparisons.spend(count as u64)
    }
}
