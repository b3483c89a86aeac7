//! Moves one body at once, while all others stand still.

use jostle_math::{Aabb, DVec2, Length, Side, Vector, Xy};
use rustc_hash::FxHashSet;

use super::core::World;
use crate::command::Command;
use crate::error::Error;
use crate::geometry::{Nudge, Path, Shape, Slide, SlideHit, Trip, nudge};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits;
use crate::query::Hit;
use crate::state::State;
use crate::store::{Collider, Record, SpaceMut};
use crate::util::compact::CompactSort;

/// Where a [move](World::move_by) ends, and what it ran into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// The body's `min` after the move.
    pub min: DVec2,
    /// What stopped it, in order: at most one body on each axis.
    pub hits: Vec<Hit>,
}

/// A move that is yet to be made.
struct Plan {
    slide: Slide,
    moved: Move,
    /// What stands on the body, and how far a step lifts that.
    load: Vec<BodyId>,
    lift: Vector,
}

impl World {
    /// Moves a body now, sliding along what it meets, by the rules of one-way bodies, slopes, the nudge and the snap.
    ///
    /// It keeps its velocity, and pushes nothing, but a step that it climbs lifts what stands on it. Sensors that it
    /// crosses report in the next step.
    ///
    /// ```
    /// use jostle::{Body, Side, World};
    ///
    /// let mut world = World::builder().build()?;
    /// world.spawn(Body::fixed([-50, -1], [100, 1]))?;
    /// let hero = world.spawn(Body::dynamic([0, 1], [1, 1]))?;
    ///
    /// let moved = world.move_by(hero, [10, -5])?;
    /// assert_eq!(moved.min, [10.0, 0.0].into());
    /// assert_eq!(moved.hits[0].side, Side::PosY);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it does not exist or is static, or would end out of range.
    #[doc(alias = "move", alias = "move_and_slide")]
    pub fn move_by(&mut self, id: BodyId, by: impl Xy) -> Result<Move, Error> {
        let by = by.to_dvec2();
        let Plan { slide, moved, load, lift } = self.plan_move(id, by)?;
        for other in load {
            let start = Shape::solid(self.record(other)?.aabb);
            self.walk(other, &[Path::straight(start, lift)])?;
        }
        self.walk(id, slide.legs())?;
        self.note(Command::Move { body: id, by });
        Ok(moved)
    }

    /// What [`move_by`](Self::move_by) would do, without doing it.
    ///
    /// # Errors
    /// As for `move_by`.
    pub fn test_move(&self, id: BodyId, by: impl Xy) -> Result<Move, Error> {
        self.plan_move(id, by.to_dvec2()).map(|plan| plan.moved)
    }

    /// Takes a body along `legs`, and with it what is attached to it.
    fn walk(&mut self, id: BodyId, legs: &[Path]) -> Result<(), Error> {
        let place = self.place(id)?;
        let State { bodies, meetings, walks, .. } = &mut self.state;
        let mut space = SpaceMut::new(bodies, &mut self.index);
        let (origin, by) =
            (space.at(place).aabb.min, legs.iter().fold(Vector::ZERO, |sum, leg| sum + leg.moved));
        for mover in space.wake_at(place).into_iter().chain(space.index.followers(id)) {
            let record = space.movers[mover as usize];
            for leg in legs {
                let start = record.shape(&space.properties).shifted(leg.start.bounds().min - origin);
                meetings.note_crossings(space.read(), &record, &Path { start, ..*leg });
            }
            space.relocate(mover, record.aabb.shifted(by));
            if record.id != id {
                space.unsettle_around(&space.movers[mover as usize].clone());
            }
            walks.add(record.id, by);
        }
        Ok(())
    }

    fn plan_move(&self, id: BodyId, by: DVec2) -> Result<Plan, Error> {
        let (record, by) = (&self.record(id)?, limits::offset("by", by)?);
        if record.kind == Kind::Static {
            return Err(Error::WrongKind { name: "move", kind: record.kind });
        }
        let (table, start) = (&self.state.bodies.properties, record.shape(&self.state.bodies.properties));
        let (properties, path) = (&table[record.property_key], Path::straight(start, by));
        let (allowance, footing) =
            (properties.allowance(record.aabb.size()), properties.footing(&self.state.settings));
        let (down, mut leeway) = (footing.down, nudge::range(allowance, by));
        let mut near = self.obstacles(record, record.aabb.swept(by).grown(leeway));

        let stands = |other: &Record| start.touch(other.shape(table), footing).map(|it| it.side) == down;
        let may_snap = down.is_some_and(|down| by.along(down) >= Length::ZERO) && near.iter().any(stands);
        let snap = if may_snap { properties.snap } else { Length::ZERO };
        let has_terrain = snap > Length::ZERO || near.iter().any(|it| start.slant(it.shape(table)).is_some());
        if has_terrain {
            let slants = near.iter().filter_map(|other| start.slant(other.shape(table)));
            leeway += footing.detour(slants, by.highest(-by), snap, Length::MAX);
            near = self.obstacles(record, record.aabb.swept(by).grown(leeway));
        }
        let reach = record.aabb.swept(by).grown(leeway);
        let slide_among = |near: &[Record], reach: Aabb| {
            let obstacles = &mut Vec::from_iter(near.iter().map(|other| other.obstacle(table)));
            Shape::join_stairs(start, obstacles, |obstacle| &mut obstacle.shape);
            let room = Aabb { min: reach.min - record.aabb.min, max: reach.max - record.aabb.max };
            match has_terrain {
                true => Slide::over_terrain(Trip {
                    allowance,
                    snap,
                    room,
                    ..Trip::plain(start, by, footing, obstacles)
                }),
                false => Slide::walking(Nudge { path, allowance, down, reach, obstacles }),
            }
        };

        let (mut slide, mut load, mut lift) = (slide_among(&near, reach), Vec::new(), Vector::ZERO);
        // What stands on it would bar a step. Try again without that, rising no further than that has room to.
        if let Some(up) = down.map(Side::opposite)
            && by.along(up) <= Length::ZERO
            && near.iter().any(|other| self.is_load(record, other, up))
        {
            let (stack, headroom) = self.load_on(record, up, leeway[up.axis()]);
            let others = Vec::from_iter(near.iter().copied().filter(|other| !stack.contains(&other.id)));
            let mut low = reach;
            *(if up.is_positive() { &mut low.max } else { &mut low.min }) -=
                Vector::towards(up, leeway[up.axis()] - headroom);
            let lifting = slide_among(&others, low);
            let rise = lifting.path.moved.along(up);
            if rise > Length::ZERO {
                (slide, near, load, lift) = (lifting, others, stack, Vector::towards(up, rise));
            }
        }

        for (id, shift) in load.iter().map(|&id| (id, lift)).chain([(id, slide.path.moved)]) {
            limits::in_range(self.record(id)?.aabb.shifted(shift))?;
            self.check_followers(id, shift)?;
        }
        let hit = |hit: &SlideHit| {
            let face = (hit.impact.side, hit.tilt);
            Hit::new(Collider::of(&near[hit.obstacle], table), face, hit.impact.fraction, hit.at.to_dvec2())
        };
        let moved = Move {
            min: slide.path.end().bounds().min.to_dvec2(),
            hits: slide.hits.iter().map(hit).collect(),
        };
        Ok(Plan { slide, moved, load, lift })
    }

    /// What would stop a body in `area`, in order of place, so that spawn order decides no tie. A kinematic body that is
    /// moved this way is a character, so walls stop it too.
    fn obstacles(&self, record: &Record, area: Aabb) -> Vec<Record> {
        let (table, mut near) = (&self.state.bodies.properties, Vec::<Record>::new());
        let own = &table[record.property_key];
        self.space().search(
            |tag| tag.categories & own.mask != 0,
            area,
            |_, other| {
                let its = &table[other.property_key];
                let passes = own.sensor
                    || its.sensor
                    || (own.soft && its.soft)
                    || record.is_attached_with(other, table);
                near.extend((!passes && record.meets(other, table)).then_some(other));
            },
        );
        near.order_by_key(|other| (other.aabb, other.id));
        near
    }

    /// Whether `other`, which would stop `record`, stands on it and can be lifted.
    fn is_load(&self, record: &Record, other: &Record, up: Side) -> bool {
        let table = &self.state.bodies.properties;
        other.kind == Kind::Dynamic
            && table[other.property_key].yields()
            && record.shape(table).contact(other.shape(table)) == Some(up)
    }

    /// The stack on a body, and how much of `rise` it has room for.
    fn load_on(&self, record: &Record, up: Side, mut rise: Length) -> (Vec<BodyId>, Length) {
        let table = &self.state.bodies.properties;
        let (mut stack, mut listed, mut above, mut next) =
            (vec![*record], FxHashSet::default(), Vec::new(), 0);
        while let Some(lower) = &stack.get(next).copied() {
            for upper in &self.obstacles(lower, lower.aabb.swept(Vector::towards(up, rise))) {
                stack.extend((self.is_load(lower, upper, up) && listed.insert(upper.id)).then_some(upper));
                above.extend(
                    lower
                        .shape(table)
                        .clearance(up, upper.shape(table))
                        .filter(|_| next > 0)
                        .map(|gap| (upper.id, gap)),
                );
            }
            next += 1;
        }
        above.iter().filter(|(id, _)| !listed.contains(id)).for_each(|&(_, gap)| rise = rise.min(gap));
        (stack[1..].iter().map(|other| other.id).collect(), rise)
    }
}
