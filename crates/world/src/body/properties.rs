//! The properties that many bodies have in common.

use jostle_math::Axis::{X, Y};
use jostle_math::{DVec2, Length, Side, Vector};

use super::chase::{Chase, Target};
use super::definition::Body;
use crate::error::Error;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits;
use crate::limits::{HUGE, MAX_MOVE};
use crate::settings::Settings;

/// A [`Body`] less its place, velocity, mass and `user`, checked and rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Properties {
    pub(crate) kind: Kind,
    pub(crate) restitution: f64,
    pub(crate) friction: f64,
    pub(crate) gravity_scale: f64,
    pub(crate) damping: f64,
    pub(crate) max_speed: Option<DVec2>,
    pub(crate) chase: Option<Chase>,
    pub(crate) pushable: bool,
    pub(crate) layer: u32,
    pub(crate) mask: u32,
    pub(crate) ignore: Option<BodyId>,
    pub(crate) sensor: bool,
    pub(crate) detect: u32,
    pub(crate) one_way: Option<Side>,
    pub(crate) carry: bool,
    pub(crate) surface_velocity: DVec2,
    pub(crate) down: Option<Side>,
    pub(crate) nudge: Vector,
    pub(crate) events: bool,
}

/// Properties as plain numbers, equal exactly when the properties are.
pub(crate) type Words = [u64; 19];

impl Properties {
    pub(crate) fn of(body: &Body, settings: &Settings) -> Result<Self, Error> {
        let kind = body.kind;
        let misplaced = [
            ("one_way", kind == Kind::Dynamic && body.one_way.is_some()),
            ("surface_velocity", kind == Kind::Dynamic && body.surface_velocity != DVec2::ZERO),
        ];
        let properties = Self {
            kind,
            restitution: limits::number("restitution", body.restitution, 0.0, 1.0)?,
            friction: limits::number("friction", body.friction, 0.0, HUGE)?,
            gravity_scale: limits::number("gravity_scale", body.gravity_scale, -HUGE, HUGE)?,
            damping: limits::number("damping", body.damping, 0.0, HUGE)?,
            max_speed: body.max_speed.map(|speed| limits::pair("max_speed", speed, 0.0, HUGE)).transpose()?,
            chase: body.chase.map(|chase| checked_chase(chase, settings)).transpose()?,
            pushable: body.pushable,
            layer: body.layer,
            mask: body.mask,
            ignore: body.ignore,
            sensor: body.sensor,
            detect: body.detect,
            one_way: body.one_way,
            carry: body.carry,
            surface_velocity: settings.checked_velocity("surface_velocity", body.surface_velocity)?,
            down: body.down,
            nudge: limits::vector("nudge", body.nudge, 0.0, MAX_MOVE.to_f64())?,
            events: body.events,
        };
        match misplaced.into_iter().find(|&(_, is_misplaced)| is_misplaced) {
            Some((name, _)) => Err(Error::WrongKind { name, kind }),
            None => Ok(properties),
        }
    }

    /// A body of these properties, with no size yet.
    pub(crate) fn to_body(self) -> Body {
        Body {
            restitution: self.restitution,
            friction: self.friction,
            gravity_scale: self.gravity_scale,
            damping: self.damping,
            max_speed: self.max_speed,
            chase: self.chase,
            pushable: self.pushable,
            layer: self.layer,
            mask: self.mask,
            ignore: self.ignore,
            sensor: self.sensor,
            detect: self.detect,
            one_way: self.one_way,
            carry: self.carry,
            surface_velocity: self.surface_velocity,
            down: self.down,
            nudge: self.nudge.to_dvec2(),
            events: self.events,
            ..Body::new(self.kind, DVec2::ZERO, DVec2::ZERO)
        }
    }

    /// The body that it follows.
    pub(crate) fn chased(&self) -> Option<BodyId> {
        match self.chase?.target {
            Target::Body(id) => Some(id),
            Target::Point(_) => None,
        }
    }

    /// The point that it chases, or the origin.
    pub(super) fn aim(&self) -> DVec2 {
        match self.chase.map(|chase| chase.target) {
            Some(Target::Point(point)) => point,
            _ => DVec2::ZERO,
        }
    }

    /// The bodies that it names, each with the property that does.
    pub(crate) fn others(&self) -> impl Iterator<Item = (&'static str, BodyId)> {
        [("chase", self.chased()), ("ignore", self.ignore)]
            .into_iter()
            .filter_map(|(name, id)| Some((name, id?)))
    }

    #[inline]
    pub(crate) fn down(&self, settings: &Settings) -> Option<Side> {
        self.down.or(settings.down)
    }

    #[inline]
    pub(crate) fn masks_admit(&self, other: &Self) -> bool {
        self.mask & other.layer != 0 && other.mask & self.layer != 0
    }

    /// What bodies of the two are to each other, unless one ignores the other.
    #[inline]
    pub(crate) fn relation(&self, other: &Self) -> Relation {
        let (a, b) = (self, other);
        let meet = a.masks_admit(b);
        let sensing = a.sensor || b.sensor;
        if meet && !sensing && (a.kind == Kind::Dynamic || b.kind == Kind::Dynamic) {
            return Relation::Blocking;
        }
        let detected = (meet && sensing) || a.detect & b.layer != 0 || b.detect & a.layer != 0;
        if detected && (a.events || b.events) && (a.kind != Kind::Static || b.kind != Kind::Static) {
            Relation::Detecting
        } else {
            Relation::Strangers
        }
    }

    /// Whether what stands on it moves with it.
    #[inline]
    pub(crate) fn is_carrier(&self) -> bool {
        match self.kind {
            Kind::Kinematic => self.carry,
            Kind::Static => self.surface_velocity != DVec2::ZERO,
            Kind::Dynamic => false,
        }
    }

    /// Ids come last, so that an order by these words depends on spawn order as little as it can.
    pub(crate) fn words(&self) -> Words {
        let side = |side: Option<Side>| side.map_or(0, |side| side as u64 + 1);
        let length = |length: Length| length.steps() as u64;
        let absent = -1.0;
        let flags = [self.pushable, self.sensor, self.carry, self.events].map(u64::from);
        let small = [self.kind as u64, side(self.one_way), side(self.down)].into_iter().chain(flags);
        let max_speed = self.max_speed.unwrap_or(DVec2::splat(absent));
        let aim = self.aim();
        [
            small.fold(0, |word, byte| (word << 8) | byte),
            (u64::from(self.layer) << 32) | u64::from(self.mask),
            u64::from(self.detect),
            self.restitution.to_bits(),
            self.friction.to_bits(),
            self.gravity_scale.to_bits(),
            self.damping.to_bits(),
            max_speed.x.to_bits(),
            max_speed.y.to_bits(),
            self.surface_velocity.x.to_bits(),
            self.surface_velocity.y.to_bits(),
            length(self.nudge[X]),
            length(self.nudge[Y]),
            self.chase.map_or(absent, |chase| chase.speed).to_bits(),
            self.chase.and_then(|chase| chase.acceleration).unwrap_or(absent).to_bits(),
            aim.x.to_bits(),
            aim.y.to_bits(),
            self.chased().map_or(0, BodyId::get),
            self.ignore.map_or(0, BodyId::get),
        ]
    }
}

fn checked_chase(chase: Chase, settings: &Settings) -> Result<Chase, Error> {
    let acceleration = |value| limits::number("chase.acceleration", value, 0.0, HUGE);
    Ok(Chase {
        target: match chase.target {
            Target::Point(point) => Target::Point(limits::point("chase.target", point)?.to_dvec2()),
            body @ Target::Body(_) => body,
        },
        speed: limits::number("chase.speed", chase.speed, 0.0, settings.speed_limit)?,
        acceleration: chase.acceleration.map(acceleration).transpose()?,
    })
}

/// What two bodies are to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Strangers,
    Blocking,
    /// One detects the other, and somebody is listening.
    Detecting,
}
