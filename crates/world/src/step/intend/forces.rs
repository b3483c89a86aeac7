//! Gravity and steering.

use jostle_math::{Aabb, Axis, DVec2, Vector};
use rustc_hash::FxHashMap;

use crate::body::{Chase, Properties, Target};
use crate::geometry::Displacement;
use crate::id::BodyId;
use crate::settings::Settings;
use crate::step::route::Heading;
use crate::store::{PropertyTable, Record};
use crate::util::float::{clamped, length, unit};

pub(super) struct Forces<'a> {
    pub(super) settings: Settings,
    pub(super) table: &'a PropertyTable,
    /// Where each body that is being chased is.
    pub(super) targets: &'a FxHashMap<BodyId, Aabb>,
    /// By mover, for those that go around walls.
    pub(super) headings: &'a [Heading],
}

impl Forces<'_> {
    /// Changes the body's velocity and its wanted move. If it is steered, returns how far it would have coasted.
    #[inline(always)]
    pub(super) fn act_on(&self, record: &mut Record, mover: usize) -> Displacement {
        let (settings, derived) = (&self.settings, self.table.derived(record.property_key));
        let mut velocity = record.velocity + settings.gravity_per_tick * derived.gravity_scale;
        let mut coasting = Displacement::ZERO;
        if derived.is_steered && !record.arriving {
            if derived.is_timed {
                return self.act_in_own_time(record, velocity, mover);
            }
            coasting = settings.displacement(record.velocity);
            velocity = self.steered(velocity, record, mover, settings.tick_rate);
        }
        record.velocity = DVec2::new(settings.limited(velocity.x), settings.limited(velocity.y));
        (record.wanted, record.lent) = (settings.displacement(record.velocity), Displacement::ZERO);
        coasting
    }

    /// The rest of [`act_on`](Self::act_on), for a body with a `time_scale`.
    #[cold]
    fn act_in_own_time(&self, record: &mut Record, velocity: DVec2, mover: usize) -> Displacement {
        let (settings, properties) = (&self.settings, &self.table[record.property_key]);
        let travel =
            |velocity: DVec2| settings.displacement(velocity.map(|it| properties.scaled(it, settings)));
        let coasting = travel(record.velocity);
        if !properties.is_frozen() {
            let velocity = self.steered(velocity, record, mover, settings.tick_rate / properties.time_scale);
            record.velocity = velocity.map(|speed| settings.limited(speed));
        }
        (record.wanted, record.lent) = (travel(record.velocity), Displacement::ZERO);
        coasting
    }

    /// `rate` is how many ticks make one of its own seconds.
    #[inline(always)]
    fn steered(&self, mut velocity: DVec2, record: &Record, mover: usize, rate: f64) -> DVec2 {
        let (properties, derived) =
            (&self.table[record.property_key], self.table.derived(record.property_key));
        if let Some(chase) = &properties.chase {
            let heading = if derived.is_routed { self.headings[mover] } else { Heading::Straight };
            velocity = self.chasing(velocity, record.aabb, chase, derived.aim, heading, rate);
        }
        if properties.damping != 0.0 || properties.max_speed.is_some() {
            velocity = Self::restrained(velocity, properties, rate);
        }
        velocity
    }

    /// Out of line, or every chaser would pay for the division.
    #[inline(never)]
    fn restrained(mut velocity: DVec2, properties: &Properties, rate: f64) -> DVec2 {
        if properties.damping != 0.0 {
            velocity /= 1.0 + properties.damping / rate;
        }
        if let Some(cap) = properties.max_speed {
            velocity = Axis::BOTH.map(|axis| clamped(velocity[axis], -cap[axis], cap[axis])).into();
        }
        velocity
    }

    #[inline(always)]
    fn chasing(
        &self,
        velocity: DVec2,
        aabb: Aabb,
        chase: &Chase,
        aim: Vector,
        heading: Heading,
        rate: f64,
    ) -> DVec2 {
        let doubled_target = match chase.target {
            Target::Point(_) => aim,
            Target::Body(id) => match self.targets.get(&id) {
                Some(chased) => chased.min + chased.max,
                None => return velocity,
            },
        };
        // Twice the way from centre to centre, which is exact wherever the two are.
        let way = doubled_target - (aabb.min + aabb.max);
        let way = DVec2::new(way[Axis::X].steps() as f64, way[Axis::Y].steps() as f64);
        let desired = match heading {
            Heading::Straight => unit(way),
            Heading::Along(direction) => direction,
        } * chase.speed;
        let Some(acceleration) = chase.acceleration else { return desired };
        let (turn, most) = (desired - velocity, acceleration / rate);
        if length(turn) <= most { desired } else { velocity + turn / length(turn) * most }
    }
}
