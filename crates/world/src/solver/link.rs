//! What two bodies within reach of each other ask of the solver.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

/// `moved[a] - moved[b] <= gap`. In a lane, `a` and `b` are nodes and `a < b`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) a: u32,
    pub(crate) b: u32,
    pub(crate) gap: Length,
}

impl Edge {
    #[inline]
    pub(super) fn key(&self) -> u64 {
        (u64::from(self.a) << 32) | u64::from(self.b)
    }

    /// The room that is left; negative if the moves are too much.
    #[inline]
    pub(super) fn slack(&self, moved: &[Length]) -> Length {
        self.gap - moved[self.a as usize] + moved[self.b as usize]
    }
}

/// A body's box, and the part of it that it is expected to cover for the whole tick, which may be inside out.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Outline {
    pub(super) aabb: Aabb,
    core: Aabb,
}

impl Outline {
    #[inline]
    pub(crate) fn moving(aabb: Aabb, by: Vector) -> Self {
        Self {
            aabb,
            core: Aabb { min: aabb.min + by.highest(Vector::ZERO), max: aabb.max + by.lowest(Vector::ZERO) },
        }
    }

    /// A body that is being shoved may end anywhere in its `reach`.
    pub(crate) fn anywhere_in(aabb: Aabb, reach: Aabb) -> Self {
        Self { aabb, core: Aabb { min: reach.max - aabb.size(), max: reach.min + aabb.size() } }
    }

    /// How the two lie; `None` if they overlap.
    #[inline(always)]
    pub(super) fn bearing(&self, other: &Self) -> Option<Bearing> {
        let apart = |a: &Aabb, b: &Aabb, axis| (a.min[axis] - b.max[axis]).max(b.min[axis] - a.max[axis]);
        let (x, y) = (apart(&self.aabb, &other.aabb, X), apart(&self.aabb, &other.aabb, Y));
        let (core_x, core_y) = (apart(&self.core, &other.core, X), apart(&self.core, &other.core, Y));
        let on_y = x < Length::ZERO;
        let (gap, across, core_across) =
            std::hint::select_unpredictable(on_y, (y, x, core_x), (x, y, core_y));
        let certain = (across < Length::ZERO) & ((gap == Length::ZERO) | (core_across < Length::ZERO));
        (gap >= Length::ZERO).then_some(Bearing { axis: Axis::BOTH[usize::from(on_y)], gap, certain })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bearing {
    /// The axis on which they are apart; x if they are on both.
    pub(super) axis: Axis,
    pub(super) gap: Length,
    /// Whether they stay side by side, and so cannot get past each other.
    pub(super) certain: bool,
}

impl Bearing {
    /// Which of four lists the pair belongs in. It is arithmetic, as no branch predictor could guess it.
    #[inline]
    pub(super) fn list(self) -> usize {
        self.axis as usize * 2 + usize::from(!self.certain)
    }
}

/// Pairs of dynamic bodies, by the axis on which they are apart; by x if they are on both.
#[derive(Debug, Default)]
pub(crate) struct Links([Vec<Edge>; 4]);

impl Links {
    /// Those that stay side by side, and so cannot get past each other.
    pub(super) fn certain(&self, axis: Axis) -> &[Edge] {
        &self.0[axis as usize * 2]
    }

    /// Those that limit each other only if a sweep shows that they really meet.
    pub(super) fn watched(&self, axis: Axis) -> &[Edge] {
        &self.0[axis as usize * 2 + 1]
    }

    pub(crate) fn lists(&self) -> &[Vec<Edge>; 4] {
        &self.0
    }

    pub(crate) fn lists_mut(&mut self) -> &mut [Vec<Edge>; 4] {
        &mut self.0
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.0.iter().flatten().map(|edge| [edge.a, edge.b])
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    pub(crate) fn add(&mut self, pair: [u32; 2], first: &Outline, second: &Outline) {
        self.file(pair, first.bearing(second).unwrap_or_else(|| held(first, second)));
    }

    /// Adds pairs of indices into `outlines`. A block is classified before any of it is filed, so that no
    /// read waits to learn where an earlier pair is written.
    pub(crate) fn extend(&mut self, pairs: &[[u32; 2]], outlines: &[Outline]) {
        let mut bearings = [Bearing { axis: X, gap: Length::ZERO, certain: false }; 64];
        for block in pairs.chunks(bearings.len()) {
            for (bearing, &[a, b]) in bearings.iter_mut().zip(block) {
                let (first, second) = (&outlines[a as usize], &outlines[b as usize]);
                *bearing = first.bearing(second).unwrap_or_else(|| held(first, second));
            }
            block.iter().zip(&bearings).for_each(|(&pair, &bearing)| self.file(pair, bearing));
        }
    }

    #[inline(always)]
    fn file(&mut self, [a, b]: [u32; 2], bearing: Bearing) {
        self.0[bearing.list()].push(Edge { a, b, gap: bearing.gap });
    }
}

/// Two that overlap are kept from sinking deeper until there is room to part them.
#[cold]
fn held(first: &Outline, second: &Outline) -> Bearing {
    let axis = first.aabb.shortest_push(second.aabb).map_or(X, |push| push.towards.axis());
    Bearing { axis, gap: Length::ZERO, certain: true }
}
