//! What the loops over every mover read of its properties, in one cache line.

use jostle_math::{Length, Vector};

use super::properties::Properties;
use crate::geometry::{Displacement, Extents, SideMask};
use crate::kind::Kind;
use crate::settings::Settings;

/// What every step needs of a mover's properties, worked out once.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Derived {
    /// `MAX_MOVE` unless it is dynamic, which forces the slow way to its reach.
    pub(crate) nudge: Extents,
    /// By its own time. Zero unless it is dynamic.
    pub(crate) gravity_scale: f64,
    /// Twice the point that it chases, if it chases one.
    pub(crate) aim: Vector,
    /// It may be pushed by its size shifted right by this, beyond where it was going, in one tick.
    pub(crate) margin_shift: u8,
    pub(crate) is_steered: bool,
    pub(crate) is_routed: bool,
    pub(crate) is_timed: bool,
    pub(crate) yields: bool,
    /// Whether to lie against another body changes nothing for it.
    pub(crate) may_lean: bool,
    /// Whether it has no snap, and no slope is ground or cliff to it that turns it by more than half a right angle.
    pub(crate) has_usual_footing: bool,
    /// Its own `down`, if set.
    down: SideMask,
    /// Whether touching it has no consequence but to be stopped, and perhaps rubbed.
    pub(crate) is_quiet: bool,
}

impl Derived {
    pub(crate) fn of(properties: &Properties) -> Self {
        Self {
            nudge: if properties.kind == Kind::Dynamic {
                Extents::margin(Displacement::new(properties.nudge))
            } else {
                Extents::MAX_MOVE
            },
            gravity_scale: if properties.kind == Kind::Dynamic {
                properties.gravity_scale * properties.time_scale
            } else {
                0.0
            },
            is_quiet: !properties.events
                && properties.restitution == 0.0
                && !properties.is_carrier()
                && !properties.is_timed(),
            aim: Vector::new(properties.aim()).unwrap_or_default() * 2,
            margin_shift: 4 - u8::from(properties.soft) - u8::from(properties.slips()),
            is_routed: properties.is_routed() && !properties.is_suspended(),
            has_usual_footing: properties.snap == Length::ZERO
                && (properties.slides || properties.max_slope == 1.0),
            is_timed: properties.is_timed(),
            yields: properties.yields(),
            may_lean: !properties.events && !properties.is_timed(),
            down: properties.down.map_or(SideMask::NONE, SideMask::only),
            is_steered: properties.chase.is_some()
                || properties.damping != 0.0
                || properties.max_speed.is_some()
                || properties.is_timed(),
        }
    }

    /// The side that it stands on, if any.
    #[inline]
    pub(crate) fn down(&self, settings: &Settings) -> SideMask {
        if self.down.any() { self.down } else { settings.down_face }
    }
}
