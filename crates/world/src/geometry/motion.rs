//! Where a body is and will stay during a tick, and how two such lie.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

use super::displacement::Displacement;
use super::extents::Extents;

/// A body's box as the tick starts, and its *core*: the part that it is expected to cover for the whole
/// tick, which may be inside out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub(crate) aabb: Aabb,
    core: Aabb,
}

/// A [`Motion`] in [`Extents`], as the step keeps it for each mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct PackedMotion {
    pub(crate) aabb: Extents,
    pub(crate) core: Extents,
}

impl PackedMotion {
    #[inline]
    pub(crate) fn moving(aabb: Extents, by: Displacement) -> Self {
        Self { aabb, core: aabb + Extents::shift(by).lowest(Extents::ZERO) }
    }

    /// A body that is being shoved may end anywhere in its `reach`.
    pub(crate) fn anywhere_in(aabb: Extents, reach: Extents) -> Self {
        Self { aabb, core: aabb - (reach - aabb).flipped() }
    }

    /// What its move adds to its box. For a body that is being shoved this means nothing.
    #[inline]
    pub(crate) fn shift(self) -> Extents {
        let trailing = self.core - self.aabb;
        trailing - trailing.flipped()
    }

    /// The motion of the body that is at `aabb`.
    #[inline]
    pub(crate) fn placed(self, aabb: Aabb) -> Motion {
        Motion { aabb, core: (self.core - self.aabb).around(aabb) }
    }
}

impl Motion {
    #[inline]
    pub(crate) fn moving(aabb: Aabb, by: Vector) -> Self {
        Self {
            aabb,
            core: Aabb { min: aabb.min + by.highest(Vector::ZERO), max: aabb.max + by.lowest(Vector::ZERO) },
        }
    }

    /// How the two lie; `None` if they overlap.
    #[inline(always)]
    pub(crate) fn separation(&self, other: &Self) -> Option<Separation> {
        let apart = |a: &Aabb, b: &Aabb, axis| (a.min[axis] - b.max[axis]).max(b.min[axis] - a.max[axis]);
        let (x, y) = (apart(&self.aabb, &other.aabb, X), apart(&self.aabb, &other.aabb, Y));
        let (core_x, core_y) = (apart(&self.core, &other.core, X), apart(&self.core, &other.core, Y));
        let on_y = x < Length::ZERO;
        let (gap, across, core_across) =
            std::hint::select_unpredictable(on_y, (y, x, core_x), (x, y, core_y));
        let certain = (across < Length::ZERO) & ((gap == Length::ZERO) | (core_across < Length::ZERO));
        (gap >= Length::ZERO).then_some(Separation { axis: Axis::BOTH[usize::from(on_y)], gap, certain })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Separation {
    /// The axis on which they are apart; x if they are on both.
    pub(crate) axis: Axis,
    pub(crate) gap: Length,
    /// Whether they stay side by side, and so cannot get past each other.
    pub(crate) certain: bool,
}

impl Separation {
    /// Which of four lists the pair belongs in. It is arithmetic, as no branch predictor could guess it.
    #[inline]
    pub(crate) fn list(self) -> usize {
        self.axis as usize * 2 + usize::from(!self.certain)
    }
}

/// The [`Separation`] of up to 64 pairs, a bit or an element each.
pub(crate) struct Separations {
    pub(crate) on_y: u64,
    pub(crate) certain: u64,
    pub(crate) overlapping: u64,
    pub(crate) gaps: [[i32; 4]; 16],
}

impl Separations {
    /// Works on four pairs at a time. The bits past the last pair mean nothing.
    #[inline]
    pub(crate) fn of(pairs: &[[u32; 2]], motions: &[PackedMotion]) -> Self {
        let mut all = Self { on_y: 0, certain: 0, overlapping: 0, gaps: [[0; 4]; 16] };
        let (fours, rest) = pairs.as_chunks::<4>();
        for (index, four) in fours.iter().enumerate() {
            all.classify(index, four, motions);
        }
        if let Some(last) = rest.last() {
            all.classify(
                fours.len(),
                &std::array::from_fn(|index| *rest.get(index).unwrap_or(last)),
                motions,
            );
        }
        all
    }

    #[inline(always)]
    fn classify(&mut self, index: usize, pairs: &[[u32; 2]; 4], motions: &[PackedMotion]) {
        let (mut boxes, mut cores) = ([Extents::ZERO; 4], [Extents::ZERO; 4]);
        for (lane, &[a, b]) in pairs.iter().enumerate() {
            let (a, b) = (&motions[a as usize], &motions[b as usize]);
            (boxes[lane], cores[lane]) = (a.aabb.depths(b.aabb), a.core.depths(b.core));
        }
        let ([left, right, below, above], cores) = (Extents::by_side(boxes), Extents::by_side(cores));
        let (x, y) = (left.min(right), below.min(above));
        let on_y = x.is_positive();
        let depth = on_y.select(y, x);
        let stays =
            |axis: Axis| cores[axis as usize * 2].is_positive() & cores[axis as usize * 2 + 1].is_positive();
        let certain = (on_y | y.is_positive()) & (!depth.is_negative() | on_y.select(stays(X), stays(Y)));
        self.on_y |= u64::from(on_y.to_bitmask()) << (index * 4);
        self.certain |= u64::from(certain.to_bitmask()) << (index * 4);
        self.overlapping |= u64::from(depth.is_positive().to_bitmask()) << (index * 4);
        self.gaps[index] = (-depth).to_array();
    }
}
