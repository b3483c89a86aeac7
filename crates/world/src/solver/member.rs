//! A batch's bodies, copied out of the world.

use jostle_math::{Aabb, Axis, DVec2, Vector};

use super::lane::Lane;
use super::{Batch, Context, LANES_IN_PARALLEL_FROM};
use crate::Kind;
use crate::crew::Crew;
use crate::limits::EVERYWHERE;
use crate::settings::Settings;
use crate::store::{Bodies, Place, Record, Stride, Traits, TraitsKey};

/// A dynamic body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) aabb: Aabb,
    /// The least and most that it may move.
    pub(super) limits: [Stride; 2],
    /// The least and most that it is expected to move.
    pub(super) expected: [Stride; 2],
    pub(super) velocity: DVec2,
    pub(super) mass: f64,
    pub(super) lent: Stride,
    pub(super) mover: u32,
    pub(super) traits: TraitsKey,
    pub(super) pushable: bool,
}

/// A body that one member cannot move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub(super) aabb: Aabb,
    pub(super) moved: Stride,
    pub(super) member: u32,
    pub(super) traits: TraitsKey,
    pub(super) place: Place,
}

/// What the lanes share, and only read.
pub(super) struct Problem<'a> {
    pub(super) members: &'a [Member],
    pub(super) walls: &'a [Wall],
    pub(super) settings: &'a Settings,
    pub(super) bodies: &'a Bodies,
    /// Whether overlaps are to be undone, and not just kept from deepening.
    pub(super) parting: bool,
    /// Whether anything in the batch has the property at all.
    pub(super) any: Any,
    crew: &'a Crew<'a>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Any {
    pub(super) friction: bool,
    pub(super) restitution: bool,
    pub(super) events: bool,
    pub(super) unpushable: bool,
}

impl<'a> Problem<'a> {
    pub(super) fn gather(
        context: Context<'a>,
        batch: &Batch,
        parting: bool,
        members: &'a mut Vec<Member>,
        walls: &'a mut Vec<Wall>,
    ) -> Self {
        let Context { crew, settings, bodies, .. } = context;
        let mut any = Any::default();
        members.clear();
        members.extend(batch.movers.iter().map(|&mover| {
            let traits = &bodies.traits[bodies.movers[mover as usize].traits];
            any.friction |= traits.friction > 0.0;
            any.restitution |= traits.restitution > 0.0;
            any.events |= traits.events;
            any.unpushable |= !traits.pushable;
            Member::new(context, mover, traits, parting)
        }));
        // Two that nothing can push would otherwise stay inside each other.
        for pair in batch.partings.iter().map(|parting| parting.members.map(|member| member as usize)) {
            if pair.iter().all(|&member| !bodies.traits[members[member].traits].pushable) {
                pair.into_iter().for_each(|member| members[member].pushable = true);
            }
        }

        walls.clear();
        walls.extend(batch.walls.iter().map(|&(member, place)| {
            let Record { aabb, wanted, traits, .. } = bodies[place];
            any.restitution |= bodies.traits[traits].restitution > 0.0;
            any.events |= bodies.traits[traits].events;
            Wall { aabb, moved: if parting { Stride::ZERO } else { wanted }, member, traits, place }
        }));
        Self { members, walls, settings, bodies, parting, any, crew }
    }

    pub(super) fn on_both(&self, [x, y]: &mut [Lane; 2], work: impl Fn(&mut Lane, Axis) + Sync) {
        self.both(|| work(x, Axis::X), || work(y, Axis::Y));
    }

    pub(super) fn both(&self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        self.crew.both(self.members.len() >= LANES_IN_PARALLEL_FROM, first, second);
    }

    #[inline]
    pub(super) fn traits(&self, key: TraitsKey) -> &'a Traits {
        &self.bodies.traits[key]
    }

    pub(super) fn record(&self, member: u32) -> &'a Record {
        &self.bodies.movers[self.members[member as usize].mover as usize]
    }

    pub(super) fn is_kinematic(&self, wall: &Wall) -> bool {
        self.traits(wall.traits).kind == Kind::Kinematic
    }
}

impl Member {
    #[inline]
    fn new(context: Context, mover: u32, traits: &Traits, parting: bool) -> Self {
        let record = &context.bodies.movers[mover as usize];
        let (aabb, mut reach) = (record.aabb, context.reaches[mover as usize]);
        if parting {
            reach = Aabb { min: reach.min.highest(EVERYWHERE.min), max: reach.max.lowest(EVERYWHERE.max) };
        }
        let limits = [reach.min - aabb.min, reach.max - aabb.max].map(Stride::new);
        let free = record.free_move().get();
        let shoved = !context.shoved.is_empty() && context.shoved.contains_key(&mover);
        Self {
            aabb,
            limits,
            expected: if shoved {
                limits
            } else {
                [free.lowest(Vector::ZERO), free.highest(Vector::ZERO)].map(Stride::new)
            },
            velocity: if parting { DVec2::ZERO } else { record.velocity },
            mass: record.mass,
            lent: if parting { Stride::ZERO } else { record.lent },
            mover,
            traits: record.traits,
            pushable: traits.pushable,
        }
    }

    /// The part of its box that it is expected to cover for the whole tick. It may be inside out.
    #[inline]
    pub(super) fn core(&self) -> Aabb {
        Aabb { min: self.aabb.min + self.expected[1].get(), max: self.aabb.max + self.expected[0].get() }
    }
}

impl Wall {
    #[inline]
    pub(super) fn core(&self) -> Aabb {
        let moved = self.moved.get();
        Aabb {
            min: self.aabb.min + moved.highest(Vector::ZERO),
            max: self.aabb.max + moved.lowest(Vector::ZERO),
        }
    }
}
