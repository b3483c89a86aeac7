//! The rest of one body's tick, from its first hit: straight legs from wall to wall, while all others stand still.

use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};
use smallvec::SmallVec;

use crate::body::Properties;
use crate::geometry::{
    Displacement, Footing, Nudge, Obstacle, Path, Shape, Slant, Slide, Stance, Trip, Waypoint, nudge,
};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits::MAX_MOVE;
use crate::settings::Settings;
use crate::solver::Rebound;
use crate::state::Meeting;
use crate::store::{Record, Space};
use crate::util::compact::CompactSort;
use crate::util::float::{clamped, greater};

/// After so many in one tick, it waits at the next wall.
const MOST_BOUNCES: usize = 8;
/// Two rough walls that move along themselves can drive a body from one to the other for ever.
const MOST_HITS: usize = 4 * MOST_BOUNCES;

/// Most flights meet little, and so allocate nothing.
type Few<T> = SmallVec<[T; 8]>;

/// A straight part of a flight.
struct Leg {
    by: Vector,
    /// What is then left of its move, and the share of the time left that it takes.
    rest: Vector,
    fraction: f64,
    hit: Option<Hit>,
}

struct Hit {
    obstacle: usize,
    side: Side,
    is_slanted: bool,
}

pub(super) struct Flight<'a> {
    settings: &'a Settings,
    space: Space<'a>,
    record: &'a Record,
    own: &'a Properties,
    /// Where the tick began.
    start: Shape,
    /// How far it has come, and what is left of its move and of the tick.
    pub(super) moved: Vector,
    rest: Vector,
    time: f64,
    /// In the world's time.
    pub(super) velocity: DVec2,
    bounces: usize,
    /// What has stopped it, and on which of its sides.
    pub(super) hits: Few<(BodyId, Side)>,
    /// Whether one of those came into its way only in this tick, and so perhaps after it had passed.
    pub(super) is_doubtful: bool,
    /// What blocks it within `area`, in order of place.
    near: Few<Record>,
    obstacles: Few<Obstacle>,
    area: Aabb,
}

impl<'a> Flight<'a> {
    /// Takes a body that has moved back to its hit; `None` if another has since come there.
    pub(super) fn new(settings: &'a Settings, space: Space<'a>, rebound: &Rebound) -> Option<Self> {
        let record = &space.bodies.movers[rebound.mover as usize];
        let start = Shape::solid(record.aabb.shifted(-record.moved.get()));
        let Rebound { before: moved, rest, fraction: time, velocity, .. } = *rebound;
        let (own, area) = (&space.bodies.properties[record.property_key], Aabb::at(start.bounds().min));
        let (hits, near, obstacles) = Default::default();
        let mut flight = Self {
            settings,
            space,
            record,
            own,
            start,
            moved,
            rest,
            time,
            velocity,
            bounces: 0,
            hits,
            is_doubtful: false,
            near,
            obstacles,
            area,
        };
        flight.look_round();
        flight.obstacles.iter().all(|obstacle| !flight.at().penetrates(obstacle.shape)).then_some(flight)
    }

    /// Flies on from its first hit, which is of `wall`, and lists its `waypoints` and `contacts`.
    pub(super) fn fly(
        &mut self,
        rebound: &Rebound,
        mut wall: Record,
        waypoints: &mut Vec<Waypoint>,
        contacts: &mut Vec<Meeting>,
    ) {
        let (table, mut side, mut is_slanted) =
            (&self.space.bodies.properties, rebound.side, rebound.is_slanted);
        self.advance(Vector::ZERO, 0.0, waypoints);
        loop {
            self.hits.push((wall.id, side));
            match self.at().slant(wall.shape(table)).filter(|_| is_slanted) {
                Some(slant) => self.meet_slant(slant, &wall, contacts),
                None => self.meet(side, &wall, contacts),
            }
            if self.hits.len() == MOST_HITS {
                return self.advance(Vector::ZERO, 1.0, waypoints);
            }
            let Leg { by, rest, fraction, hit } = self.next_leg();
            self.advance(by, fraction, waypoints);
            let Some(hit) = hit else { return };
            (wall, side, is_slanted, self.rest) = (self.near[hit.obstacle], hit.side, hit.is_slanted, rest);
            if wall.moved != Displacement::ZERO {
                let was = wall.shape(table).shifted(-wall.moved.get());
                self.is_doubtful |= is_slanted || self.at().shared(was, side.axis().other()) <= Length::ZERO;
            }
        }
    }

    fn next_leg(&mut self) -> Leg {
        let reach = self.look_round();
        let (allowance, down) = (self.own.allowance(self.record.aabb.size()), self.own.down(self.settings));
        let (start, obstacles) = (self.at(), self.obstacles.as_slice());
        let to_the_end = |by| Leg { by, rest: Vector::ZERO, fraction: 1.0, hit: None };
        if obstacles.iter().any(|it| it.shape.is_slope() && it.shape.bounds().meets(reach)) {
            let room = Aabb { min: reach.min - start.bounds().min, max: reach.max - start.bounds().max };
            let trip = Trip::plain(start, self.rest, Footing { down, ..Footing::NONE }, obstacles);
            let course = Trip { allowance, room, ..trip }.follow_until(&|_| true);
            return course.hits.first().map_or(to_the_end(course.moved), |hit| {
                let (side, is_slanted) = (hit.touch.side, hit.touch.slant.is_some());
                let found = Hit { obstacle: hit.obstacle, side, is_slanted };
                Leg { by: hit.before, rest: hit.rest, fraction: hit.fraction, hit: Some(found) }
            });
        }
        let path = Path::straight(start, self.rest);
        let slide = Slide::along(Nudge { path, allowance, down, reach, obstacles });
        slide.hits.first().map_or(to_the_end(slide.path.moved), |hit| {
            let (fraction, found) = (
                hit.impact.fraction,
                Hit { obstacle: hit.obstacle, side: hit.impact.side, is_slanted: false },
            );
            Leg {
                by: hit.at - start.bounds().min,
                rest: self.rest - path.progress(fraction),
                fraction,
                hit: Some(found),
            }
        })
    }

    fn at(&self) -> Shape {
        self.start.shifted(self.moved)
    }

    fn advance(&mut self, by: Vector, share: f64, waypoints: &mut Vec<Waypoint>) {
        (self.moved, self.time) = (self.moved + by, self.time + (1.0 - self.time) * share);
        waypoints.push(Waypoint { time: self.time, moved: self.moved });
    }

    /// Sees to it that all is known which the rest of its move may meet, and returns the box that that stays in.
    fn look_round(&mut self) -> Aabb {
        let (at, table, most) = (self.at().bounds(), &self.space.bodies.properties, Vector::splat(MAX_MOVE));
        self.rest = Displacement::new(self.moved + self.rest).get() - self.moved;
        let nudges = nudge::range(self.own.allowance(at.size()), self.rest);
        let (reach, limit) = (at.swept(self.rest).grown(nudges), self.start.bounds().grown(most));
        if !self.area.contains(reach) {
            // One look mostly serves for the way back too.
            self.area = reach.swept(-self.rest);
            self.near.clear();
            self.space.search(self.space.noticed_by(self.record), self.area, |_, other| {
                self.near.extend(self.record.blocks(other, table).then_some(*other));
            });
            self.near.order_by(|a, b| a.canonical_order(b, table));
            self.obstacles.clear();
            self.obstacles.extend(self.near.iter().map(|other| other.obstacle(table)));
        }
        Aabb { min: reach.min.highest(limit.min), max: reach.max.lowest(limit.max) }
    }

    /// Bounces and rubs on `wall`, and on all that make one surface with it. At anything that moves to meet it, it only
    /// waits: the next step solves that.
    fn meet(&mut self, side: Side, wall: &Record, contacts: &mut Vec<Meeting>) {
        let (at, table, axis) = (self.at(), &self.space.bodies.properties, side.axis());
        let is_still = |other: &&Record| other.kind != Kind::Dynamic && other.moved.on(axis) == Length::ZERO;
        let is_flush = |other: &&Record| {
            at.touch(other.shape(table), Footing::NONE)
                .is_some_and(|it| it.side == side && it.slant.is_none())
        };
        let touched = self.near.iter().filter(is_flush);
        let mut walls = Few::from_iter(touched.filter(is_still).copied());
        if walls.is_empty() || wall.moved != Displacement::ZERO {
            walls = Few::from_iter(Some(wall).filter(is_still).copied());
        }
        let (closing, rest) = (self.velocity.dot(side.normal()), std::mem::take(&mut self.rest[axis]));
        if walls.is_empty() || closing <= 0.0 {
            return;
        }

        let restitution =
            walls.iter().map(|wall| table[wall.property_key].restitution).fold(self.own.restitution, greater);
        let restitution = if closing > self.own.bounce_threshold(self.settings) { restitution } else { 0.0 };
        self.velocity[axis] = 0.0;
        if restitution > 0.0 {
            let (back, speed) = self.bounce(-side.normal(), restitution, closing, rest.abs().to_f64());
            let outwards = -side.normal()[axis];
            self.rest[axis] = Length::nearest(outwards * back * Length::UNIT.steps() as f64);
            self.velocity[axis] = self.settings.limited(outwards * speed);
        }
        let length = |wall: &Record| at.shared(wall.shape(table), axis.other()).max(Length::STEP);
        let total = walls.iter().fold(Length::ZERO, |sum, wall| sum + length(wall));
        for wall in &walls {
            let change = (1.0 + restitution) * closing * length(wall).ratio(total);
            self.rub(side, wall, change);
            let (speed, impulse) = (closing, change * self.record.mass / self.own.time_scale);
            contacts.extend(Meeting::new(self.record, side, wall, table).map(|it| Meeting {
                speed,
                impulse,
                ..it
            }));
        }
    }

    /// Bounces and rubs along the true normal. If it does not bounce, it waits there.
    fn meet_slant(&mut self, slant: Slant, wall: &Record, contacts: &mut Vec<Meeting>) {
        let (table, normal, rest) =
            (&self.space.bodies.properties, slant.normal(), std::mem::take(&mut self.rest));
        let (its, tangent, closing) = (&table[wall.property_key], normal.perp(), -self.velocity.dot(normal));
        if closing <= 0.0 || wall.moved != Displacement::ZERO {
            return;
        }
        let touch = self.own.footing(self.settings).on(slant);
        let bounces = closing > self.own.bounce_threshold(self.settings);
        let restitution = if bounces { greater(self.own.restitution, its.restitution) } else { 0.0 };
        let (change, sliding) = ((1.0 + restitution) * closing, self.velocity.dot(tangent));
        let most = (self.own.friction * its.friction).sqrt() * change;
        let belt = tangent.dot(Axis::BOTH.map(|axis| its.surface_speed(axis)).into());
        let rubbed = clamped(belt, sliding - most, sliding + most);
        if restitution > 0.0 {
            let (back, speed) = self.bounce(normal, restitution, closing, rest.to_dvec2().dot(normal).abs());
            let onwards = rest.to_dvec2().dot(tangent)
                + (rubbed - sliding) * (1.0 - self.time) / self.settings.tick_rate;
            let steps = (normal * back + tangent * onwards) * Length::UNIT.steps() as f64;
            self.rest = Vector::from_fn(|axis| Length::nearest(steps[axis]));
            self.velocity = (normal * speed + tangent * rubbed).map(|speed| self.settings.limited(speed));
        } else if matches!(touch.slant, Some((_, Stance::Loose))) {
            self.velocity = (tangent * rubbed).map(|speed| self.settings.limited(speed));
        } else {
            self.velocity[touch.side.axis()] = 0.0;
        }
        let (speed, impulse) = (closing, change * self.record.mass / self.own.time_scale);
        contacts.extend(Meeting::of_touch(self.record, touch, wall, table).map(|it| Meeting {
            speed,
            impulse,
            ..it
        }));
    }

    /// How far it goes back along a `normal`, if it had so much `left` of its move that way, and how fast. Under gravity it
    /// is given the speed that its new height is worth.
    fn bounce(&mut self, normal: DVec2, restitution: f64, closing: f64, left: f64) -> (f64, f64) {
        let settings = self.settings;
        self.bounces += 1;
        let mut back = if self.bounces > MOST_BOUNCES { 0.0 } else { restitution * left };
        let mut speed = restitution * closing;
        // What a tick adds to its speed towards the wall. A stored speed is half a tick behind the true one.
        let gain = -normal.dot(settings.gravity_per_tick)
            * self.own.gravity_scale
            * self.own.time_scale
            * self.own.time_scale;
        if gain != 0.0 {
            let (unhindered, twice_gravity) = (closing + gain / 2.0, 2.0 * gain * settings.tick_rate);
            let at_wall = greater(0.0, unhindered * unhindered - twice_gravity * left);
            let leaving = restitution * restitution * at_wall;
            if leaving < twice_gravity * back {
                back = leaving / twice_gravity;
            }
            speed = greater(0.0, leaving - twice_gravity * back).sqrt() + gain / 2.0;
        }
        (back, speed)
    }

    /// Coulomb's friction, for a hit that changed its speed by `load`.
    fn rub(&mut self, side: Side, wall: &Record, load: f64) {
        let (settings, table, along) = (self.settings, &self.space.bodies.properties, side.axis().other());
        let its = &table[wall.property_key];
        let most = (self.own.friction * its.friction).sqrt() * load;
        if most > 0.0 {
            let is_carried = its.is_carrier() && self.own.down(settings) == Some(side) && !self.own.inherit;
            let face = settings.speed(wall.moved.on(along)) + its.surface_speed(along);
            let (speed, face) = (self.velocity[along], if is_carried { 0.0 } else { face });
            self.velocity[along] = settings.limited(clamped(face, speed - most, speed + most));
            let pace = settings.distance(self.velocity[along]) + self.record.lent.on(along);
            self.rest[along] = Length::nearest(pace.steps() as f64 * (1.0 - self.time));
        }
    }
}
