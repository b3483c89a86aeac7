//! Checks that a step puts no body inside another, and takes none through a wall.

use jostle::{Aabb, Body, BodyId, Kind, Length, Side, World};

/// The bodies before a step, in order of id.
pub struct Survey(Vec<Solid>);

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
        Self(all.filter(|solid| !solid.body.sensor && solid.body.one_way.is_none()).collect())
    }

    /// Holds the world after the step to the promises.
    pub fn check(&self, world: &World) {
        let paths: Vec<_> =
            self.0.iter().filter_map(|it| Some((it, world.body(it.id).ok()?.aabb()))).collect();
        for &(a, a_now) in paths.iter().filter(|(a, _)| a.body.kind == Kind::Dynamic) {
            let way = a.aabb.hull(a_now);
            for &(b, b_now) in paths.iter().filter(|(b, now)| way.overlaps(*now) && a.blocks(b)) {
                let enters = a_now.overlaps(b_now) && !a.aabb.overlaps(b.aabb);
                let is_broken = match b.body.kind {
                    Kind::Static => enters || (passes(a.aabb, a_now, b.aabb) && !self.is_tangled(a)),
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
        self.0.iter().any(|other| solid.aabb.overlaps(other.aabb) && solid.blocks(other))
    }
}

impl Solid {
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
