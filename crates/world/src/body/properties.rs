//! The properties that many bodies have in common. `CONTRIBUTING.md` says how to add one.

use std::fmt::Debug;

use jostle_broadphase::Tag;
use jostle_math::{Axis, DVec2, Length, Side, Slope, Vector};

use super::chase::{Chase, Target};
use super::definition::Body;
use crate::error::Error;
use crate::geometry::Footing;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits::{self, HUGE, MAX_MOVE};
use crate::settings::Settings;
use crate::util::float::{from_word, to_word};

/// Declares each property once: its type, its checked value, and any method that turns it back into a field.
macro_rules! properties {
    (|$body:ident, $settings:ident| $($name:ident: $type:ty = $checked:expr $(=> $unchecked:ident)?;)*) => {
        /// A [`Body`] less its place, velocity, mass and `user`, checked and rounded.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct Properties {
            $(pub(crate) $name: $type,)*
        }

        impl Properties {
            fn checked($body: &Body, $settings: &Settings) -> Result<Self, Error> {
                Ok(Self { $($name: $checked,)* })
            }

            /// A body of these properties, with no size yet.
            pub(crate) fn to_body(self) -> Body {
                Body { $($name: self.$name$(.$unchecked())?,)* ..Body::dynamic(DVec2::ZERO, DVec2::ZERO) }
            }

            /// Visits each property in which the two differ, with its name and both values.
            pub(crate) fn differences([a, b]: [&Self; 2], mut visit: impl FnMut(&'static str, [&dyn Debug; 2])) {
                $(if a.$name != b.$name {
                    visit(stringify!($name), [&a.$name, &b.$name]);
                })*
            }
        }
    };
}

properties! { |body, settings|
    kind: Kind = body.kind;
    restitution: f64 = limits::number("restitution", body.restitution, 0.0, most_restitution(body.kind))?;
    friction: f64 = limits::number("friction", body.friction, 0.0, HUGE)?;
    gravity_scale: f64 = limits::number("gravity_scale", body.gravity_scale, -HUGE, HUGE)?;
    damping: f64 = limits::number("damping", body.damping, 0.0, HUGE)?;
    max_speed: Option<DVec2> = body.max_speed.map(|it| limits::pair("max_speed", it, 0.0, HUGE)).transpose()?;
    chase: Option<Chase> = body.chase.map(|chase| checked_chase(chase, settings)).transpose()?;
    pushable: bool = body.pushable;
    layer: u32 = body.layer;
    mask: u32 = body.mask;
    ignore: Option<BodyId> = body.ignore;
    sensor: bool = body.sensor;
    detect: u32 = body.detect;
    one_way: Option<Side> = body.one_way;
    carry: bool = body.carry;
    surface_velocity: DVec2 = settings.checked_velocity("surface_velocity", body.surface_velocity)?;
    down: Option<Side> = body.down;
    nudge: Vector = limits::vector("nudge", body.nudge, 0.0, MAX_MOVE.to_f64())? => to_dvec2;
    events: bool = body.events;
    soft: bool = body.soft;
    inherit: bool = body.inherit;
    rideable: bool = body.rideable;
    attach: Option<BodyId> = body.attach;
    time_scale: f64 = limits::time_scale(body.time_scale)?;
    max_eject: Option<f64> = body.max_eject.map(|it| limits::number("max_eject", it, 0.0, HUGE)).transpose()?;
    slope: Option<Slope> = body.slope;
    max_slope: f64 = limits::number("max_slope", body.max_slope, 0.0, HUGE)?;
    slides: bool = body.slides;
    snap: Length = limits::distance("snap", body.snap)? => to_f64;
    own_time_scale: Option<f64> = body.own_time_scale.map(limits::time_scale).transpose()?;
    jammed: bool = body.jammed;
}

/// A property that came after the first format. Files and hashes leave it out while it is at its default, so a
/// world that does not use it keeps its bytes and its hash.
pub(crate) struct Optional {
    /// The version of the formats that added it.
    pub(crate) since: u32,
    /// Its value as 64 bits; `None` at the default.
    pub(crate) get: fn(&Body) -> Option<u64>,
    /// `None` if the body cannot have that value.
    pub(crate) set: fn(&mut Body, u64) -> Option<()>,
}

/// A property's index here is its tag in files, so this list only ever grows at its end.
pub(crate) const OPTIONAL: [Optional; 13] = [
    Optional {
        since: 2,
        get: |body| body.soft.then_some(1),
        set: |body, bits| (bits == 1).then(|| body.soft = true),
    },
    Optional {
        since: 2,
        get: |body| body.chase?.around.map(to_word),
        set: |body, word| body.chase.as_mut().map(|chase| chase.around = Some(from_word(word))),
    },
    Optional {
        since: 2,
        get: |body| body.inherit.then_some(1),
        set: |body, bits| (bits == 1).then(|| body.inherit = true),
    },
    Optional {
        since: 2,
        get: |body| body.rideable.then_some(1),
        set: |body, bits| (bits == 1).then(|| body.rideable = true),
    },
    Optional {
        since: 2,
        get: |body| (body.time_scale != 1.0).then(|| to_word(body.time_scale)),
        set: |body, word| (from_word(word) != 1.0).then(|| body.time_scale = from_word(word)),
    },
    Optional {
        since: 2,
        get: |body| body.max_eject.map(to_word),
        set: |body, word| body.max_eject.replace(from_word(word)).is_none().then_some(()),
    },
    Optional {
        since: 2,
        get: |body| body.attach.map(BodyId::get),
        set: |body, id| BodyId::new(id).map(|id| body.attach = Some(id)),
    },
    Optional {
        since: 2,
        get: |body| body.slope.map(|slope| slope as u64),
        set: |body, index| Slope::ALL.get(usize::try_from(index).ok()?).map(|&it| body.slope = Some(it)),
    },
    Optional {
        since: 2,
        get: |body| (body.max_slope != 1.0).then(|| to_word(body.max_slope)),
        set: |body, word| (from_word(word) != 1.0).then(|| body.max_slope = from_word(word)),
    },
    Optional {
        since: 2,
        get: |body| body.slides.then_some(1),
        set: |body, bits| (bits == 1).then(|| body.slides = true),
    },
    Optional {
        since: 2,
        get: |body| (body.snap != 0.0).then(|| to_word(body.snap)),
        set: |body, word| (from_word(word) != 0.0).then(|| body.snap = from_word(word)),
    },
    Optional {
        since: 2,
        get: |body| body.own_time_scale.map(to_word),
        set: |body, word| {
            let is_stopped = body.kind != Kind::Static && body.time_scale == 0.0;
            is_stopped.then(|| body.own_time_scale = Some(from_word(word)))
        },
    },
    Optional {
        since: 2,
        get: |body| body.jammed.then_some(1),
        set: |body, bits| {
            let may_jam = body.kind == Kind::Dynamic && body.own_time_scale.is_some();
            (bits == 1 && may_jam).then(|| body.jammed = true)
        },
    },
];

impl Properties {
    pub(crate) fn of(body: &Body, settings: &Settings) -> Result<Self, Error> {
        let (properties, kind) = (Self::checked(body, settings)?, body.kind);
        let misplaced = [
            ("one_way", kind == Kind::Dynamic && body.one_way.is_some()),
            ("surface_velocity", kind == Kind::Dynamic && body.surface_velocity != DVec2::ZERO),
            ("soft", kind != Kind::Dynamic && body.soft),
            ("inherit", kind != Kind::Dynamic && body.inherit),
            ("rideable", kind != Kind::Dynamic && body.rideable),
            ("max_eject", kind != Kind::Dynamic && body.max_eject.is_some()),
            ("slope", kind == Kind::Dynamic && body.slope.is_some()),
            ("max_slope", kind != Kind::Dynamic && body.max_slope != 1.0),
            ("slides", kind != Kind::Dynamic && body.slides),
            ("snap", kind != Kind::Dynamic && body.snap != 0.0),
            ("attach", kind != Kind::Kinematic && body.attach.is_some()),
        ];
        match misplaced.into_iter().find(|&(_, is_misplaced)| is_misplaced) {
            Some((name, _)) => Err(Error::WrongKind { name, kind }),
            None => Ok(properties),
        }
    }

    /// The body that it follows.
    pub(crate) fn chased(&self) -> Option<BodyId> {
        self.chase?.body_id()
    }

    /// Whether it chases [`around`](field@Chase::around) walls.
    pub(crate) fn is_routed(&self) -> bool {
        self.chase.is_some_and(|chase| chase.around.is_some())
    }

    /// Whether it slips round corners unasked. Without that, two that line up for one narrow door would lock.
    #[inline]
    pub(super) fn slips(&self) -> bool {
        self.soft && self.is_routed()
    }

    /// How far a body of this `size` may be nudged. What it has beyond its `nudge` is within its margin.
    #[inline]
    pub(crate) fn allowance(&self, size: Vector) -> Vector {
        if self.slips() { self.nudge.highest(size / 4) } else { self.nudge }
    }

    /// Whether its time runs at a rate of its own.
    #[inline]
    pub(crate) fn is_timed(&self) -> bool {
        self.time_scale != 1.0
    }

    #[inline]
    pub(crate) fn is_frozen(&self) -> bool {
        self.time_scale == 0.0
    }

    #[inline]
    pub(crate) fn is_suspended(&self) -> bool {
        self.own_time_scale.is_some()
    }

    /// The same with its time stopped, or given back.
    pub(crate) fn suspended(&self, is_suspended: bool) -> Self {
        let own = self.own_time_scale.unwrap_or(self.time_scale);
        let (time_scale, own_time_scale) = if is_suspended { (0.0, Some(own)) } else { (own, None) };
        Self { time_scale, own_time_scale, ..*self }
    }

    /// Whether other dynamic bodies can move it.
    #[inline]
    pub(crate) fn yields(&self) -> bool {
        self.pushable && !self.is_frozen()
    }

    /// No slower hit makes it bounce.
    #[inline]
    pub(crate) fn bounce_threshold(&self, settings: &Settings) -> f64 {
        self.gravity_scale.abs() * (self.time_scale * self.time_scale) * settings.bounce_threshold
    }

    /// Its `own` speed, in the world's time.
    #[inline]
    pub(crate) fn scaled(&self, own: f64, settings: &Settings) -> f64 {
        settings.limited(own * self.time_scale)
    }

    /// What becomes of its `own` speed, if in the world's time that is now `scaled`.
    pub(crate) fn unscaled(&self, own: f64, scaled: f64, settings: &Settings) -> f64 {
        let is_kept = self.is_frozen() || scaled == self.scaled(own, settings);
        if is_kept { own } else { settings.limited(scaled / self.time_scale) }
    }

    /// Its `own` speed, after a gain of so much in the world's time.
    pub(crate) fn sped_up(&self, own: f64, gain: f64, settings: &Settings) -> f64 {
        if self.is_frozen() { own } else { settings.limited(own + gain / self.time_scale) }
    }

    /// How fast its face runs along `axis`, in the world's time.
    #[inline]
    pub(crate) fn surface_speed(&self, axis: Axis) -> f64 {
        self.surface_velocity[axis] * self.time_scale
    }

    /// How far that is in a tick.
    pub(crate) fn surface_move(&self, axis: Axis, settings: &Settings) -> Length {
        settings.distance(settings.limited(self.surface_speed(axis)))
    }

    /// Whether a push this long may free it from a body that it is inside.
    pub(crate) fn may_eject(&self, distance: Length) -> bool {
        self.max_eject.is_none_or(|most| distance.to_f64() <= most)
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
        [("chase", self.chased()), ("ignore", self.ignore), ("attach", self.attach)]
            .into_iter()
            .filter_map(|(name, id)| Some((name, id?)))
    }

    #[inline]
    pub(crate) fn down(&self, settings: &Settings) -> Option<Side> {
        self.down.or(settings.down)
    }

    #[inline]
    pub(crate) fn footing(&self, settings: &Settings) -> Footing {
        Footing { down: self.down(settings), max_slope: self.max_slope, slides: self.slides }
    }

    #[inline]
    pub(crate) fn masks_admit(&self, other: &Self) -> bool {
        self.mask & other.layer != 0 && other.mask & self.layer != 0
    }

    /// For the grids. Bodies whose tags do not meet are strangers.
    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        // A plain static body keeps the plain tag, which takes no memory.
        let is_active = !self.jammed && (self.events || !(self.sensor || self.kind == Kind::Kinematic));
        Tag { categories: self.layer, mask: self.mask, detect: self.detect, is_active }
    }

    /// What bodies of the two are to each other, unless one ignores the other.
    #[inline]
    pub(crate) fn relation(&self, other: &Self) -> Relation {
        let (a, b) = (self, other);
        if a.jammed | b.jammed {
            return if a.tag().is_active || b.tag().is_active {
                a.relation_in_passing(b)
            } else {
                Relation::Strangers
            };
        }
        if a.masks_admit(b) && !(a.sensor || b.sensor) && (a.kind == Kind::Dynamic || b.kind == Kind::Dynamic)
        {
            return if a.soft && b.soft { Relation::Soft } else { Relation::Blocking };
        }
        a.relation_in_passing(b)
    }

    /// The same, for two that pass through each other.
    #[inline]
    pub(crate) fn relation_in_passing(&self, other: &Self) -> Relation {
        let (a, b) = (self, other);
        let detected = (a.masks_admit(b) && (a.sensor || b.sensor))
            || a.detect & b.layer != 0
            || b.detect & a.layer != 0;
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
            Kind::Dynamic => self.rideable,
        }
    }
}

/// Two dynamic bodies that each added speed to the other would never stop gaining it.
fn most_restitution(kind: Kind) -> f64 {
    if kind == Kind::Dynamic { 1.0 } else { 4.0 }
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
        around: chase.around.map(|cell| limits::number("chase.around", cell, 0.001, 1e6)).transpose()?,
    })
}

/// What two bodies are to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Strangers,
    Blocking,
    /// They would block each other, but both are soft.
    Soft,
    /// One detects the other, and somebody is listening.
    Detecting,
}
