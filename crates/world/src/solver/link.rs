//! What two bodies within reach of each other ask of the solver.

use jostle_math::Axis::{X, Y};
use jostle_math::{Aabb, Axis, Length, Vector};

use crate::store::Record;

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

/// A body's box, and the least and most that it is expected to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub(crate) aabb: Aabb,
    least: Vector,
    most: Vector,
}

impl Outline {
    #[inline]
    pub(crate) fn moving(aabb: Aabb, by: Vector) -> Self {
        Self { aabb, least: by.lowest(Vector::ZERO), most: by.highest(Vector::ZERO) }
    }

    /// A body that is being shoved may end anywhere in its `reach`.
    #[inline(always)]
    pub(crate) fn of(record: &Record, reach_if_shoved: Option<Aabb>) -> Self {
        let aabb = record.aabb;
        match reach_if_shoved {
            None => Self::moving(aabb, record.wanted.get() + record.lent.get()),
            Some(reach) => Self { aabb, least: reach.min - aabb.min, most: reach.max - aabb.max },
        }
    }

    #[inline]
    pub(crate) fn may_meet(&self, other: &Self) -> bool {
        let swept = |it: &Self| Aabb { min: it.aabb.min + it.least, max: it.aabb.max + it.most };
        swept(self).meets(swept(other))
    }

    /// The axis on which the two are apart, x if on both, and whether they are certain not to get past each
    /// other; `None` if they overlap.
    #[inline(always)]
    pub(super) fn bearing(&self, other: &Self) -> Option<(Axis, bool)> {
        let (x, y) = (self.aabb.shared(other.aabb, X), self.aabb.shared(other.aabb, Y));
        let (beside_on_x, beside_on_y) = (x > Length::ZERO, y > Length::ZERO);
        let certain = (beside_on_x & ((y == Length::ZERO) | self.stays_beside(other, X)))
            | (beside_on_y & ((x == Length::ZERO) | self.stays_beside(other, Y)));
        (!(beside_on_x & beside_on_y)).then_some((Axis::BOTH[usize::from(beside_on_x)], certain))
    }

    /// Whether their ranges on `axis` overlap for the whole tick.
    #[inline(always)]
    fn stays_beside(&self, other: &Self, axis: Axis) -> bool {
        let reaches = |a: &Self, b: &Self| b.aabb.min[axis] + b.most[axis] < a.aabb.max[axis] + a.least[axis];
        reaches(self, other) & reaches(other, self)
    }
}

/// Pairs of dynamic bodies, by the axis on which they are apart; by x if they are on both.
#[derive(Debug, Default)]
pub(crate) struct Links([Vec<Edge>; 4]);

impl Links {
    /// Those that stay side by side, and so cannot get past each other.
    pub(super) fn certain(&self, axis: Axis) -> &[Edge] {
        &self.0[axis as usize]
    }

    /// Those that limit each other only if a sweep shows that they really meet.
    pub(super) fn watched(&self, axis: Axis) -> &[Edge] {
        &self.0[2 + axis as usize]
    }

    pub(crate) fn lists(&self) -> &[Vec<Edge>; 4] {
        &self.0
    }

    pub(crate) fn list_mut(&mut self, list: usize) -> &mut Vec<Edge> {
        &mut self.0[list]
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

    /// Files a pair. The list is picked by arithmetic, as no branch predictor could guess it.
    #[inline(always)]
    pub(crate) fn add(&mut self, [a, b]: [u32; 2], first: &Outline, second: &Outline) {
        let (list, gap) = match first.bearing(second) {
            Some((axis, certain)) => {
                let (x, y) = (first.aabb.shared(second.aabb, X), first.aabb.shared(second.aabb, Y));
                (axis as usize + 2 * usize::from(!certain), -std::hint::select_unpredictable(axis == X, x, y))
            }
            // They overlap, and are kept from sinking deeper until there is room to part them.
            None => (
                first.aabb.shortest_push(second.aabb).map_or(X, |push| push.towards.axis()) as usize,
                Length::ZERO,
            ),
        };
        self.0[list].push(Edge { a, b, gap });
    }
}
