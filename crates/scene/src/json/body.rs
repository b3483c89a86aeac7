//! The keys of a body.

use jostle::{BodyId, DVec2, Kind, Side, Slope};

use super::keys::keys;
use super::{Chase, Reference};
use crate::CommandError;

keys! {
    "a body";
    /// The JSON form of [`jostle::Body`], whose fields these keys stand for.
    ///
    /// A key that is absent is `None`: a new body then takes the default, and `set` leaves it alone. A key
    /// that is `null`, where that is allowed, is `Some(None)`.
    #[non_exhaustive]
    pub struct Body {
        /// What scripts and logs call it.
        name: Option<String>,
        /// What moves it.
        kind: Kind,
        /// The corner with the smallest coordinates.
        min: [f64; 2],
        /// The middle, in place of `min`.
        center: [f64; 2],
        /// Width and height.
        size: [f64; 2],
        /// Units a second.
        velocity: [f64; 2],
        /// 64 bits of your own.
        user: u64,
        /// Its share in a push.
        mass: f64,
        /// How much it bounces, from 0 to 1; to 4 unless it is dynamic.
        restitution: f64,
        /// Coulomb's coefficient.
        friction: f64,
        /// Multiplies the world's gravity.
        gravity_scale: f64,
        /// How fast it loses speed.
        damping: f64,
        /// A cap on the speed along each axis.
        max_speed: Option<[f64; 2]>,
        /// Steers it on every tick.
        chase: Option<Chase>,
        /// Whether other dynamic bodies can move it.
        pushable: bool,
        /// The layers that it is on.
        layer: u32,
        /// The layers that it meets.
        mask: u32,
        /// One body that it never meets.
        ignore: Option<Reference>,
        /// Whether it only detects, and blocks nothing.
        sensor: bool,
        /// Layers that it detects as a sensor would.
        detect: u32,
        /// The only face that blocks.
        one_way: Option<Side>,
        /// Whether a kinematic body takes its riders along.
        carry: bool,
        /// Makes a conveyor.
        surface_velocity: [f64; 2],
        /// The side that it stands on.
        down: Option<Side>,
        /// How far it is shifted to get past a corner.
        nudge: [f64; 2],
        /// Whether it reports events.
        events: bool,
        /// Whether it gives way to other soft bodies.
        soft: bool,
        /// Whether it keeps its speed in the world when it leaves a carrier or lands on one.
        inherit: bool,
        /// Whether a dynamic body carries its riders.
        rideable: bool,
        /// A body that this kinematic one goes along with.
        attach: Option<Reference>,
        /// How fast its own time runs.
        time_scale: f64,
        /// The longest push that may free it from a body that it is inside.
        max_eject: Option<f64>,
        /// The two sides towards which its slanted face looks, which make it a right triangle.
        slope: Option<Slope>,
        /// The steepest slope that is ground to it, as rise over run.
        max_slope: f64,
        /// Whether it slides down slopes.
        slides: bool,
        /// The longest drop that it follows.
        snap: f64,
    }
}

/// Expands `$each!` for the keys that differ from the fields of [`jostle::Body`] by no more than `into`.
macro_rules! for_plain_keys {
    ($each:ident) => {
        $each!(
            kind velocity user mass restitution friction gravity_scale damping pushable layer mask sensor detect
            one_way carry surface_velocity down nudge events soft inherit rideable time_scale max_eject
            slope max_slope slides snap
        )
    };
}

impl Body {
    /// The keys that say all about `body`: its box, its velocity unless it is static, and whatever differs from
    /// the default. `refer` says what to call the bodies that it names.
    pub fn describing(body: &jostle::Body, refer: impl Fn(BodyId) -> Reference) -> Self {
        let mut default = jostle::Body::new(body.kind, body.min, body.size);
        (default.kind, default.events) = (Kind::default(), body.sensor);

        let mut keys = Self {
            min: Some(body.min.into()),
            size: Some(body.size.into()),
            velocity: (body.kind != Kind::Static).then(|| body.velocity.into()),
            max_speed: body.max_speed.map(|speed| Some(speed.into())),
            chase: body.chase.map(|chase| Chase::describing(chase, &refer)),
            ignore: body.ignore.map(|id| Some(refer(id))),
            attach: body.attach.map(|id| Some(refer(id))),
            ..Self::default()
        };
        macro_rules! keep_if_changed {
            ($($key:ident)*) => {$(
                if body.$key != default.$key {
                    keys.$key = Some(body.$key.into());
                }
            )*};
        }
        for_plain_keys!(keep_if_changed);
        keys
    }

    /// A new body with these keys, and defaults for the rest. It names no body that `find` does not find.
    ///
    /// # Errors
    /// Unless it has a `size`, and either `min` or `center`.
    pub fn to_body(&self, find: impl Fn(&Reference) -> Option<BodyId>) -> Result<jostle::Body, CommandError> {
        let size = self.size.ok_or(CommandError::NoBox("a body needs a `size`"))?;
        let place =
            self.min.or(self.center).ok_or(CommandError::NoBox("a body needs a `min` or a `center`"))?;
        let mut body = jostle::Body::new(self.kind.unwrap_or_default(), place, size);
        body.events = self.sensor == Some(true);
        self.over(body, find)
    }

    /// `body` with these keys changed. `find` is as for [`to_body`](Self::to_body).
    ///
    /// # Errors
    /// If it has both `min` and `center`.
    pub fn over(
        &self,
        mut body: jostle::Body,
        find: impl Fn(&Reference) -> Option<BodyId>,
    ) -> Result<jostle::Body, CommandError> {
        macro_rules! copy_if_given {
            ($($key:ident)*) => {$(
                if let Some(value) = self.$key {
                    body.$key = value.into();
                }
            )*};
        }
        for_plain_keys!(copy_if_given);
        copy_if_given!(min size);
        if let Some(speed) = self.max_speed {
            body.max_speed = speed.map(DVec2::from);
        }
        if let Some(chase) = &self.chase {
            body.chase = chase.as_ref().and_then(|chase| chase.to_chase(&find));
        }
        if let Some(ignore) = &self.ignore {
            body.ignore = ignore.as_ref().and_then(&find);
        }
        if let Some(attach) = &self.attach {
            body.attach = attach.as_ref().and_then(&find);
        }
        match (self.min, self.center) {
            (Some(_), Some(_)) => Err(CommandError::NoBox("give a `min` or a `center`, not both")),
            (_, Some(center)) => Ok(body.center(center)),
            _ => Ok(body),
        }
    }

    /// The name that it gives, if any.
    pub(crate) fn new_name(&self) -> Option<&str> {
        self.name.as_ref()?.as_deref()
    }

    /// The bodies that it chases, ignores and is attached to.
    pub(crate) fn references(&self) -> impl Iterator<Item = &Reference> {
        let chased = self.chase.iter().flatten().filter_map(Chase::body);
        chased.chain(self.ignore.iter().chain(&self.attach).flatten())
    }
}
