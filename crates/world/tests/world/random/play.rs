//! Plays a plan.

use std::collections::BTreeMap;

use jostle::{
    Aabb, Body, BodyId, Chase, DVec2, Error, EventKind, Side, Slope, Target, Vector, World, WorldBuilder,
};

use super::generate::{Edit, Plan};

/// Where a plan is laid out: each point is multiplied by `flip`, and then has `shift` added.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) flip: DVec2,
    pub(crate) shift: DVec2,
}

impl View {
    pub(crate) const PLAIN: Self = Self { flip: DVec2::ONE, shift: DVec2::ZERO };

    fn point(self, point: DVec2) -> DVec2 {
        point * self.flip + self.shift
    }

    fn side(self, side: Side) -> Side {
        if self.flip[side.axis()] < 0.0 { side.opposite() } else { side }
    }

    pub(crate) fn body(self, mut body: Body) -> Body {
        body.min = self.point(body.min).min(self.point(body.min + body.size));
        body.velocity *= self.flip;
        body.surface_velocity *= self.flip;
        [body.one_way, body.down] = [body.one_way, body.down].map(|side| side.map(|side| self.side(side)));
        body.slope =
            body.slope.map(Slope::sides).and_then(|[x, y]| Slope::facing(self.side(x), self.side(y)));
        if let Some(Chase { target: Target::Point(point), .. }) = &mut body.chase {
            *point = self.point(*point);
        }
        body
    }
}

/// A plan under way. Its edits can be shifted, but not flipped.
#[derive(Clone)]
pub(crate) struct Play<'a> {
    pub(crate) world: World,
    plan: &'a Plan,
    view: View,
    ids: BTreeMap<u64, BodyId>,
}

/// An event with no ids in it.
type Told = (u64, u64, EventKind, Side, [u64; 3]);

impl<'a> Play<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        Self::with(plan, World::builder(), View::PLAIN)
    }

    pub(crate) fn with(plan: &'a Plan, builder: WorldBuilder, view: View) -> Self {
        let mut world = builder.gravity(plan.gravity * view.flip).tick_rate(plan.tick_rate).build().unwrap();
        let ids =
            plan.bodies.iter().map(|&body| (body.user, world.spawn(view.body(body)).unwrap())).collect();
        Self { world, plan, view, ids }
    }

    /// Makes the next tick's edits. Some are refused, as when their body is gone.
    pub(crate) fn edit(&mut self) {
        for &(user, edit) in &self.plan.edits[self.world.tick().0 as usize] {
            _ = self.apply(user, edit);
        }
    }

    pub(crate) fn advance(&mut self) {
        self.edit();
        self.world.step();
    }

    fn apply(&mut self, user: u64, edit: Edit) -> Result<(), Error> {
        let Self { world, view, ids, .. } = self;
        if let Edit::Spawn(body) = edit {
            ids.insert(user, world.spawn(view.body(body)).unwrap());
        }
        let id = ids[&user];
        match edit {
            Edit::Spawn(_) => Ok(()),
            Edit::Remove => world.remove(id),
            Edit::Become(like) => world.set(id, |body| {
                let mut like = view.body(like).user(user);
                (like.min, like.size) = (body.min, body.size);
                *body = like;
            }),
            Edit::Ignore(other) => world.set(id, |body| body.ignore = Some(ids[&other])),
            Edit::Attach(other) => world.set(id, |body| {
                *body = Body::kinematic(body.min, body.size).user(user).attach(ids[&other]).events();
                body.sensor = other % 2 == 0;
            }),
            Edit::TimeScale(scale) => world.set(id, |body| body.time_scale = scale),
            Edit::Hunt(other, speed, around) => {
                world.set(id, |body| body.chase.insert(Chase::body(ids[&other], speed)).around = around)
            }
            Edit::SetVelocity(velocity) => world.set_velocity(id, velocity),
            Edit::Impulse(impulse) => world.impulse(id, impulse),
            Edit::Teleport(min) => world.teleport(id, view.point(min)),
            Edit::MoveTo(by) => world.move_to(id, world.body(id)?.min() + by),
            Edit::Move(by) => world.move_by(id, by).map(drop),
            Edit::Resize(size, anchor) => world.resize(id, size, anchor),
            Edit::DropThrough => world.drop_through(id).map(drop),
        }
    }

    /// Each of the plan's bodies with its box, less the shift, and its velocity.
    pub(crate) fn bodies(&self) -> Vec<(u64, Aabb, DVec2)> {
        let back = -Vector::new(self.view.shift).unwrap();
        let bodies = self.ids.values().filter_map(|&id| self.world.body(id).ok());
        bodies.map(|body| (body.user(), body.aabb().shifted(back), body.velocity())).collect()
    }

    /// The events of the plan's bodies, in an order that does not depend on ids.
    pub(crate) fn events(&self) -> Vec<Told> {
        let own = self.world.events().filter(|event| self.ids.get(&event.user) == Some(&event.body));
        let mut events: Vec<_> = own
            .map(|e| {
                (e.user, e.other_user, e.kind, e.side, [e.speed, e.impulse, e.fraction].map(f64::to_bits))
            })
            .collect();
        events.sort_unstable();
        events
    }
}
