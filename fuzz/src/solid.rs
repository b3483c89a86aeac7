//! Checks that a step puts no body inside another, and takes none through a wall.

use jostle::{Aabb, Axis, Body, BodyId, Kind, Length, Side, World};

/// The bodies before a step, in order of id.
pub struct Survey {
    solids: Vec<Solid>,
    /// The box of each slope that can turn a body aside, one-way ones too.
    slopes: Vec<(BodyId, Aabb)>,
}

/// A body that blocks from every side.
#[derive(Debug)]
struct Solid {
    id: BodyId,
    aabb: Aabb,
    body: Body,
}

impl Survey {
    pub fn of(world: &World) -> Self {
        let all = world.bodies().map(|it| Solid { id: it.id(), aabb: it.aabb(), body: it.to_body() });
        let mut solids: Vec<_> = all.filter(|solid| !solid.body.sensor).collect();
        let slopes = solids.iter().filter(|it| it.body.slope.is_some()).map(|it| (it.id, it.aabb)).collect();
        solids.retain(|solid| solid.body.one_way.is_none());
        Self { solids, slopes }
    }

    /// Holds the world after the step to the promises.
    pub fn check(&self, world: &World) {
        let paths: Vec<_> =
            self.solids.iter().filter_map(|it| Some((it, world.body(it.id).ok()?.aabb()))).collect();
        for &(a, a_now) in paths.iter().filter(|(a, _)| a.body.kind == Kind::Dynamic) {
            let way = a.aabb.hull(a_now);
            for &(b, b_now) in paths.iter().filter(|(b, now)| way.overlaps(*now) && a.blocks(b)) {
                let enters = b.covers(b_now, a_now) && !b.covers(b.aabb, a.aabb);
                let is_broken = match b.body.kind {
                    Kind::Static => {
                        let crosses = b.is_pierced(a.aabb, a_now) && !a.may_step_over(b);
                        enters || (crosses && !self.is_tangled(a) && !self.has_detour(world, way, b))
                    }
                    Kind::Dynamic => enters && !self.is_tangled(a) && !self.is_tangled(b),
                    // It may crush.
                    _ => false,
                };
                assert!(!is_broken, "tick {}: {a:?} went to {a_now:?}, and {b:?} to {b_now:?}", world.tick());
            }
        }
    }

    /// Whether it began inside another, and so may have been pushed out to anywhere.
    fn is_tangled(&self, solid: &Solid) -> bool {
        self.solids.iter().any(|other| other.covers(other.aabb, solid.aabb) && solid.blocks(other))
    }

    /// Whether another slope on the `way` may have led a body, or what it stands on, over or round `wall`.
    fn has_detour(&self, world: &World, way: Aabb, wall: &Solid) -> bool {
        self.slopes.iter().any(|&(id, before)| {
            let swept = world.body(id).map_or(before, |now| before.hull(now.aabb()));
            id != wall.id && Axis::BOTH.iter().all(|&axis| way.shared(swept, axis) >= Length::ZERO)
        })
    }
}

impl Solid {
    /// Whether, with its box at `place`, its true shape shares area with the box `other`.
    fn covers(&self, place: Aabb, other: Aabb) -> bool {
        place.overlaps(other) && self.is_behind_face(place, other)
    }

    /// Whether a corner of `other` is behind the line of its slanted face, if it has one. It is exact.
    fn is_behind_face(&self, place: Aabb, other: Aabb) -> bool {
        let Some(slope) = self.body.slope else { return true };
        let [width, height] = Axis::BOTH.map(|axis| i128::from(place.size()[axis].steps()));
        // From the right angle to the nearest corner of `other`.
        let [x, y] = slope.sides().map(|side| {
            let axis = side.axis();
            let offset = if side.is_positive() { other.min - place.min } else { place.max - other.max };
            i128::from(offset[axis].steps())
        });
        x * height + y * width < width * height
    }

    /// Whether a box went from one side of it to the other, in line with it at both ends. With a slope only the
    /// way from its back counts: from the front, a body may go up the face and over the top.
    fn is_pierced(&self, from: Aabb, to: Aabb) -> bool {
        let Some(slope) = self.body.slope else { return passes(from, to, self.aabb) };
        slope.sides().into_iter().any(|side| {
            let in_line = |end: Aabb| end.shared(self.aabb, side.axis().other()) > Length::ZERO;
            let was_behind = from.gap(side, self.aabb) >= Length::ZERO;
            in_line(from) && in_line(to) && was_behind && !self.is_behind_face(self.aabb, to)
        })
    }

    /// Whether a nudge may put it on top of `wall`, and a slanted face or its snap bring it down beyond.
    fn may_step_over(&self, wall: &Self) -> bool {
        let is_within_nudge = |axis: Axis| {
            let caught = self.aabb.shared(wall.aabb, axis);
            caught > Length::ZERO && caught.to_f64() <= self.body.nudge[axis]
        };
        (wall.body.slope.is_some() || self.body.snap > 0.0) && Axis::BOTH.into_iter().any(is_within_nudge)
    }

    fn blocks(&self, other: &Self) -> bool {
        let admits = |a: &Self, b: &Self| a.body.mask & b.body.layer != 0 && a.body.ignore != Some(b.id);
        let give_way = self.body.soft && other.body.soft;
        self.id != other.id && !give_way && admits(self, other) && admits(other, self)
    }
}

/// Whether a box went from one side of `wall` to the other, in line with it at both ends.
fn passes(from: Aabb, to: Aabb, wall: Aabb) -> bool {
    Side::ALL.into_iter().any(|side| {
        [from, to].iter().all(|end| end.shared(wall, side.axis().other()) > Length::ZERO)
            && from.gap(side, wall) >= Length::ZERO
            && to.gap(side.opposite(), wall) >= Length::ZERO
    })
}
