//! Gravity and steering.

use jostle_math::{Aabb, Axis, DVec2, Vector};
use rustc_hash::FxHashMap;

use crate::float::clamped;
use crate::settings::Settings;
use crate::store::{Record, Stride, Traits, TraitsTable};
use crate::{BodyId, Chase, Target};

pub(super) struct Forces<'a> {
    pub(super) settings: Settings,
    pub(super) table: &'a TraitsTable,
    /// Where each body that is being chased is.
    pub(super) quarries: &'a FxHashMap<BodyId, Aabb>,
}

impl Forces<'_> {
    /// Changes the body's velocity and its wanted move. If it is steered, returns how far it would have coasted.
    #[inline(always)]
    pub(super) fn act_on(&self, record: &mut Record) -> Stride {
        let (settings, brief) = (&self.settings, self.table.brief(record.traits));
        let mut velocity = record.velocity + settings.gravity_per_tick * brief.gravity_scale;
        let mut coasting = Stride::ZERO;
        if brief.is_steered && !record.arriving {
            coasting = settings.stride(record.velocity);
            let traits = &self.table[record.traits];
            if let Some(chase) = &traits.chase {
                velocity = self.chasing(velocity, record.aabb, chase, brief.aim);
            }
            if traits.damping != 0.0 || traits.max_speed.is_some() {
                velocity = self.restrained(velocity, traits);
            }
        }
        record.velocity = DVec2::new(settings.limited(velocity.x), settings.limited(velocity.y));
        (record.wanted, record.lent) = (settings.stride(record.velocity), Stride::ZERO);
        coasting
    }

    /// Out of line, or every chaser would pay for the division.
    #[inline(never)]
    fn restrained(&self, mut velocity: DVec2, traits: &Traits) -> DVec2 {
        if traits.damping != 0.0 {
            velocity /= 1.0 + traits.damping / self.settings.tick_rate;
        }
        if let Some(cap) = traits.max_speed {
            velocity = Axis::BOTH.map(|axis| clamped(velocity[axis], -cap[axis], cap[axis])).into();
        }
        velocity
    }

    #[inline(always)]
    fn chasing(&self, velocity: DVec2, aabb: Aabb, chase: &Chase, aim: Vector) -> DVec2 {
        let doubled_target = match chase.target {
            Target::Point(_) => aim,
            Target::Body(id) => match self.quarries.get(&id) {
                Some(quarry) => quarry.min + quarry.max,
                None => return velocity,
            },
        };
        // Twice the way from centre to centre, which is exact wherever the two are.
        let way = doubled_target - (aabb.min + aabb.max);
        let way = DVec2::new(way[Axis::X].steps() as f64, way[Axis::Y].steps() as f64);
        let desired = if way == DVec2::ZERO { way } else { way / length(way) * chase.speed };
        let Some(acceleration) = chase.acceleration else { return desired };
        let (turn, most) = (desired - velocity, acceleration / self.settings.tick_rate);
        if length(turn) <= most { desired } else { velocity + turn / length(turn) * most }
    }
}

fn length(vector: DVec2) -> f64 {
    (vector.x * vector.x + vector.y * vector.y).sqrt()
}
