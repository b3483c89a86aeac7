//! The rules of who blocks and detects whom, written the slow and obvious way.

use jostle::{Aabb, Axis, Body, BodyId, BodyRef, DVec2, Kind, Side, World};

/// A body as it was at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seen {
    pub(crate) id: BodyId,
    pub(crate) aabb: Aabb,
    pub(crate) body: Body,
    /// In the last step.
    pub(crate) moved: DVec2,
}

/// Every body, in spawn order.
pub(crate) fn survey(world: &World) -> Vec<Seen> {
    let moved = |body: BodyRef| body.min() - body.previous_min();
    world
        .bodies()
        .map(|body| Seen { id: body.id(), aabb: body.aabb(), body: body.to_body(), moved: moved(body) })
        .collect()
}

pub(crate) fn find(bodies: &[Seen], id: BodyId) -> Option<&Seen> {
    bodies.binary_search_by_key(&id, |seen| seen.id).ok().map(|index| &bodies[index])
}

/// Each pair that shares a point, once.
pub(crate) fn neighbours(bodies: &[Seen]) -> Vec<(&Seen, &Seen)> {
    let mut sorted: Vec<_> = bodies.iter().collect();
    sorted.sort_by_key(|seen| seen.aabb);
    let mut pairs = Vec::new();
    for (index, &a) in sorted.iter().enumerate() {
        let ahead = sorted[index + 1..].iter().take_while(|b| b.aabb.min[Axis::X] <= a.aabb.max[Axis::X]);
        pairs.extend(ahead.filter(|b| a.aabb.meets(b.aabb)).map(|&b| (a, b)));
    }
    pairs
}

/// The pairs that overlap though they block each other.
pub(crate) fn overlaps(bodies: &[Seen]) -> Vec<(&Seen, &Seen)> {
    neighbours(bodies).into_iter().filter(|(a, b)| a.is_inside(b)).collect()
}

/// How far, in steps, the hulls of two sets of points reach into each other. It is negative if they are apart, and its
/// sign is exact.
pub(crate) fn penetration(a: &[[i128; 2]], b: &[[i128; 2]]) -> f64 {
    let lines = [a, b]
        .into_iter()
        .flat_map(|points| points.iter().flat_map(move |p| points.iter().map(move |q| [p, q])));
    let normals = lines.map(|[p, q]| [p[1] - q[1], q[0] - p[0]]).filter(|&normal| normal != [0, 0]);
    let depth = |[x, y]: [i128; 2]| {
        let along = |point: &[i128; 2]| point[0] * x + point[1] * y;
        (a.iter().map(along).max().unwrap() - b.iter().map(along).min().unwrap()) as f64
            / ((x * x + y * y) as f64).sqrt()
    };
    normals.map(depth).min_by(f64::total_cmp).unwrap()
}

impl Seen {
    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.body.kind == kind
    }

    fn ignores(&self, other: &Self) -> bool {
        self.id == other.id || self.body.ignore == Some(other.id) || other.body.ignore == Some(self.id)
    }

    fn meets(&self, other: &Self) -> bool {
        let (a, b) = (&self.body, &other.body);
        !self.ignores(other) && a.mask & b.layer != 0 && b.mask & a.layer != 0
    }

    pub(crate) fn blocks(&self, other: &Self) -> bool {
        self.collides(other) && !(self.body.soft && other.body.soft)
    }

    /// Whether the two are soft and their discs overlap; `None` if that is too close to call.
    pub(crate) fn presses(&self, other: &Self) -> Option<bool> {
        let [a, b] =
            [self, other].map(|it| (it.body.min + it.body.size / 2.0, it.body.size.min_element() / 2.0));
        let depth = 1.0 - a.0.distance(b.0) / (a.1 + b.1);
        if self.collides(other) && !self.blocks(other) {
            (depth.abs() > 1e-4).then_some(depth > 0.0)
        } else {
            Some(false)
        }
    }

    fn collides(&self, other: &Self) -> bool {
        let either_is_dynamic = self.is(Kind::Dynamic) || other.is(Kind::Dynamic);
        let is_attached = self.body.attach == Some(other.id) || other.body.attach == Some(self.id);
        either_is_dynamic && !is_attached && self.meets(other) && !self.body.sensor && !other.body.sensor
    }

    /// Whether `other` would stop this body's `side`.
    pub(crate) fn is_stopped_by(&self, other: &Self, side: Side) -> bool {
        self.blocks(other)
            && self.body.one_way.is_none_or(|face| face == side)
            && other.body.one_way.is_none_or(|face| face == side.opposite())
    }

    /// In steps.
    pub(crate) fn corners(&self) -> Vec<[i128; 2]> {
        let ends = [self.aabb.min, self.aabb.max];
        let is_there = |&(x, y): &(usize, usize)| {
            self.body.slope.is_none_or(|slope| slope.sides().map(Side::is_positive) != [x == 1, y == 1])
        };
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].into_iter().filter(is_there);
        corners.map(|(x, y)| [ends[x][Axis::X], ends[y][Axis::Y]].map(|it| it.steps().into())).collect()
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let has_slope = self.body.slope.or(other.body.slope).is_some();
        self.aabb.overlaps(other.aabb) && (!has_slope || penetration(&self.corners(), &other.corners()) > 0.0)
    }

    pub(crate) fn is_inside(&self, other: &Self) -> bool {
        self.overlaps(other) && Side::ALL.into_iter().all(|side| self.is_stopped_by(other, side))
    }

    pub(crate) fn contact(&self, other: &Self) -> Option<Side> {
        let holds = |side: Side| !self.emerges(other, side) && !other.emerges(self, side.opposite());
        self.aabb.touching(other.aabb).filter(|&side| self.is_stopped_by(other, side) && holds(side))
    }

    /// Whether it is on its way out through a one-way body at its `side`.
    fn emerges(&self, other: &Self, side: Side) -> bool {
        let is_outwards = |vector: DVec2| vector.dot(side.normal()) < -1e-7;
        other.body.one_way.is_some()
            && is_outwards(self.body.velocity)
            && is_outwards(self.moved - other.moved)
    }

    /// Whether either detects the other.
    pub(crate) fn detects(&self, other: &Self) -> bool {
        let (a, b) = (&self.body, &other.body);
        let senses = (a.sensor || b.sensor) && self.meets(other);
        let asks = a.detect & b.layer != 0 || b.detect & a.layer != 0;
        let both_static = self.is(Kind::Static) && other.is(Kind::Static);
        (senses || asks) && !both_static && !self.ignores(other) && !self.collides(other)
    }
}
