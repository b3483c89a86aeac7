//! The world's constants, and what follows from them.

use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};

use crate::error::Error;
use crate::geometry::{Displacement, SideMask};
use crate::limits::{self, HUGE, MAX_MOVE};
use crate::util::float::clamped;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) gravity: DVec2,
    pub(crate) tick_rate: f64,
    pub(crate) bounds: Option<Aabb>,
    /// Where gravity mainly points.
    pub(crate) down: Option<Side>,
    pub(crate) down_face: SideMask,
    pub(crate) gravity_per_tick: DVec2,
    /// No slower hit bounces, at a gravity scale of 1.
    pub(crate) bounce_threshold: f64,
    pub(crate) speed_limit: f64,
    /// Lattice steps in one tick at a speed of 1.
    steps_per_speed: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(DVec2::ZERO, 60.0, None).expect("the defaults are in range")
    }
}

impl Settings {
    pub(crate) fn new(gravity: DVec2, tick_rate: f64, bounds: Option<Aabb>) -> Result<Self, Error> {
        let gravity = limits::pair("gravity", gravity, -HUGE, HUGE)?;
        let tick_rate = limits::number("tick_rate", tick_rate, 0.001, 1e6)?;
        let main_axis = if gravity.x.abs() > gravity.y.abs() { Axis::X } else { Axis::Y };
        let down = (gravity != DVec2::ZERO).then(|| Side::new(main_axis, gravity[main_axis] > 0.0));
        let per_tick = gravity / tick_rate;
        Ok(Self {
            gravity,
            tick_rate,
            bounds,
            down,
            down_face: down.map_or(SideMask::NONE, SideMask::only),
            gravity_per_tick: per_tick,
            bounce_threshold: 2.0 * (per_tick.x * per_tick.x + per_tick.y * per_tick.y).sqrt(),
            speed_limit: MAX_MOVE.to_f64() * tick_rate,
            steps_per_speed: Length::UNIT.steps() as f64 / tick_rate,
        })
    }

    pub(crate) fn checked_velocity(&self, name: &'static str, velocity: DVec2) -> Result<DVec2, Error> {
        limits::pair(name, velocity, -self.speed_limit, self.speed_limit)
    }

    /// Within the speed limit, and never `-0.0`.
    #[inline]
    pub(crate) fn limited(&self, speed: f64) -> f64 {
        clamped(speed, -self.speed_limit, self.speed_limit) + 0.0
    }

    /// One tick's travel at `speed`.
    #[inline]
    pub(crate) fn distance(&self, speed: f64) -> Length {
        Length::nearest(speed * self.steps_per_speed)
    }

    /// One tick's travel at a velocity that is within the limit.
    #[inline]
    pub(crate) fn displacement(&self, velocity: DVec2) -> Displacement {
        Displacement::from_steps([
            self.distance(velocity.x).steps() as i32,
            self.distance(velocity.y).steps() as i32,
        ])
    }

    /// The speed that covers `distance` in one tick.
    #[inline]
    pub(crate) fn speed(&self, distance: Length) -> f64 {
        distance.to_f64() * self.tick_rate
    }

    pub(crate) fn velocity(&self, travel: Vector) -> DVec2 {
        Axis::BOTH.map(|axis| self.speed(travel[axis])).into()
    }
}
