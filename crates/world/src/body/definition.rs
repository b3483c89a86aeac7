//! The description of a body.

use jostle_math::{DVec2, Side, Slope, Vector, Xy};

use super::chase::Chase;
use crate::id::BodyId;
use crate::kind::Kind;

/// Everything about a body, as plain data: what [`World::spawn`](crate::World::spawn) takes and
/// [`World::set`](crate::World::set) edits.
///
/// ```
/// use jostle::{Body, Side};
///
/// let ball = Body::dynamic([0, 0], [1, 1]).center([4, 10]).restitution(0.8);
/// let ledge = Body::fixed([0, 2], [8, 1]).one_way(Side::PosY);
/// assert_eq!((ball.friction, ledge.friction), (0.0, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Body {
    /// What moves it.
    pub kind: Kind,
    /// The corner with the smallest coordinates. The whole box lies within ±1e9.
    pub min: DVec2,
    /// Width and height, each at least 0.001.
    pub size: DVec2,
    /// 64 bits of your own, which come back in events and hits.
    pub user: u64,
    /// Units a second, relative to its carrier if it has one. At most 1,000 units a tick on each axis.
    pub velocity: DVec2,
    /// From 1e-6 to 1e12. The default is 1.
    pub mass: f64,
    /// From 0, the default, to 1; or to 4 for a bumper, which is static or kinematic. A pair uses the larger of
    /// the two.
    pub restitution: f64,
    /// Coulomb's coefficient; a pair uses the geometric mean. The default is 0 if dynamic, else 1.
    pub friction: f64,
    /// Multiplies the world's gravity. The default is 1.
    pub gravity_scale: f64,
    /// After gravity and steering, the velocity is divided by 1 + `damping` / tick rate.
    pub damping: f64,
    /// A cap on the speed along each axis, after damping.
    pub max_speed: Option<DVec2>,
    /// Steers it on every tick.
    pub chase: Option<Chase>,
    /// If false, other dynamic bodies can slow or stop it, but never move it.
    pub pushable: bool,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    /// The layers that it meets; all by default. A pair meets if each one's mask has a bit of the other's
    /// layer.
    pub mask: u32,
    /// One body that it never meets, such as its shooter.
    pub ignore: Option<BodyId>,
    /// A sensor blocks nothing and is blocked by nothing. It detects every body that it meets, unless both
    /// are static.
    pub sensor: bool,
    /// Layers that it detects as a sensor would, among the bodies that it does not block.
    pub detect: u32,
    /// Only this face blocks, and only bodies that began the tick wholly beyond it. Not on dynamic bodies.
    pub one_way: Option<Side>,
    /// Whether a kinematic body takes its riders along, as it does by default, or leaves them to friction.
    pub carry: bool,
    /// Makes a conveyor, which carries riders along its face. Not on dynamic bodies.
    pub surface_velocity: DVec2,
    /// The side that it stands on. With `None`, where the world's gravity mainly points.
    pub down: Option<Side>,
    /// How far it is shifted, on each axis, to get past a corner that it would catch: y climbs steps, and
    /// x slips a jump past a ceiling. The default, 0.001, forgives coordinates computed in `f32`. A soft
    /// body that chases [`around`](field@Chase::around) walls has at least a quarter of its size.
    pub nudge: DVec2,
    /// Whether it reports [events](crate::Event).
    pub events: bool,
    /// Two soft bodies meet as discs as wide as their smaller sides, and give way: they may overlap, are pushed
    /// apart by inverse mass, queue, and step round each other. To any other body it is the same exact box. Only on
    /// dynamic bodies.
    pub soft: bool,
    /// It keeps its speed in the world when it leaves a carrier or lands on one, so its
    /// [`velocity`](field@Self::velocity) changes then. Only on dynamic bodies.
    pub inherit: bool,
    /// It carries what stands on it, by what it really moves. Only on dynamic bodies.
    pub rideable: bool,
    /// A body that it goes along with, as a sword does with its bearer: it moves as far in the same tick, on top of
    /// its own velocity. The two never block each other. It ends if that body is removed. Only on kinematic bodies.
    pub attach: Option<BodyId>,
    /// How fast its own time runs, from 0 to 16. The default is 1. At 0 it keeps its velocity, and nothing dynamic
    /// moves it.
    pub time_scale: f64,
    /// The longest push that may free it from static or kinematic bodies that it is inside. If it needs more, it
    /// stays and is [crushed](crate::EventKind::Crushed). Only on dynamic bodies.
    pub max_eject: Option<f64>,
    /// Makes it a right triangle: the half of its box behind a slanted face. If it is
    /// [`one_way`](field@Self::one_way) on a side towards which that face looks, only that face blocks. Not on dynamic
    /// bodies.
    pub slope: Option<Slope>,
    /// The steepest slope that is ground to it, as rise over run. The default is 1. A steeper one is a cliff, which
    /// stops it as a wall does. Only on dynamic bodies.
    pub max_slope: f64,
    /// No slope is ground or cliff to it: it slides down, unless friction holds it. Only on dynamic bodies.
    pub slides: bool,
    /// If it stood on the ground and is not moving up, it follows a drop of up to this. Only on dynamic bodies.
    pub snap: f64,
    /// The `time_scale` that it gets back when it is no longer suspended. Users never see one that has it.
    pub(crate) own_time_scale: Option<f64>,
    /// Whether it is suspended because it is in a large heap that has no room. Users never see that either.
    pub(crate) jammed: bool,
}

/// Writes a builder method for each field.
macro_rules! setters {
    ($($field:ident($argument:ident: $type:ty) = $value:expr;)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $field(self, $argument: $type) -> Self {
            Self { $field: $value, ..self }
        }
    )*};
}

impl Body {
    /// A body of any kind with its smallest corner at `min`, and that kind's defaults.
    pub fn new(kind: Kind, min: impl Xy, size: impl Xy) -> Self {
        Self {
            kind,
            min: min.to_dvec2(),
            size: size.to_dvec2(),
            user: 0,
            velocity: DVec2::ZERO,
            mass: 1.0,
            restitution: 0.0,
            friction: if kind == Kind::Dynamic { 0.0 } else { 1.0 },
            gravity_scale: 1.0,
            damping: 0.0,
            max_speed: None,
            chase: None,
            pushable: true,
            layer: 1,
            mask: u32::MAX,
            ignore: None,
            sensor: false,
            detect: 0,
            one_way: None,
            carry: true,
            surface_velocity: DVec2::ZERO,
            down: None,
            nudge: DVec2::splat(0.001),
            events: false,
            soft: false,
            inherit: false,
            rideable: false,
            attach: None,
            time_scale: 1.0,
            max_eject: None,
            slope: None,
            max_slope: 1.0,
            slides: false,
            snap: 0.0,
            own_time_scale: None,
            jammed: false,
        }
    }

    /// A [dynamic](Kind::Dynamic) body: a character, a crate, a bullet.
    pub fn dynamic(min: impl Xy, size: impl Xy) -> Self {
        Self::new(Kind::Dynamic, min, size)
    }

    /// A [static](Kind::Static) body: a floor, a wall, a tile.
    #[doc(alias = "static")]
    pub fn fixed(min: impl Xy, size: impl Xy) -> Self {
        Self::new(Kind::Static, min, size)
    }

    /// A [kinematic](Kind::Kinematic) body: a lift, a door, a piston.
    pub fn kinematic(min: impl Xy, size: impl Xy) -> Self {
        Self::new(Kind::Kinematic, min, size)
    }

    /// Places it by its centre instead of its `min`. Give it its size first.
    pub fn center(self, center: impl Xy) -> Self {
        // Halving on the lattice rounds an odd size the same way wherever the body is.
        let half = Vector::new(self.size).map_or(DVec2::ZERO, |size| (size / 2).to_dvec2());
        Self { min: center.to_dvec2() - half, ..self }
    }

    /// Makes it a [`sensor`](field@Self::sensor), with its events on.
    pub fn sensor(self) -> Self {
        Self { sensor: true, events: true, ..self }
    }

    /// Sets the layers that it [detects](field@Self::detect), and turns its events on.
    pub fn detect(self, layers: u32) -> Self {
        Self { detect: layers, events: true, ..self }
    }

    /// Turns its [`events`](field@Self::events) on.
    pub fn events(self) -> Self {
        Self { events: true, ..self }
    }

    /// Makes it [`soft`](field@Self::soft).
    pub fn soft(self) -> Self {
        Self { soft: true, ..self }
    }

    /// Has it [`inherit`](field@Self::inherit) the speed of its carriers.
    pub fn inherit(self) -> Self {
        Self { inherit: true, ..self }
    }

    /// Makes it [`rideable`](field@Self::rideable).
    pub fn rideable(self) -> Self {
        Self { rideable: true, ..self }
    }

    /// Has it [slide](field@Self::slides) down slopes.
    pub fn slides(self) -> Self {
        Self { slides: true, ..self }
    }

    /// The same, as it would be if it were not suspended.
    pub(crate) fn resumed(self) -> Self {
        Self {
            time_scale: self.own_time_scale.unwrap_or(self.time_scale),
            own_time_scale: None,
            jammed: false,
            ..self
        }
    }

    /// The same, naming only a body that `exists`.
    pub(crate) fn naming_only(self, exists: impl Fn(BodyId) -> bool) -> Self {
        let chase = self.chase.filter(|chase| chase.body_id().is_none_or(&exists));
        let [ignore, attach] = [self.ignore, self.attach].map(|other| other.filter(|&id| exists(id)));
        Self { chase, ignore, attach, ..self }
    }

    setters! {
        min(min: impl Xy) = min.to_dvec2();
        size(size: impl Xy) = size.to_dvec2();
        user(user: u64) = user;
        velocity(velocity: impl Xy) = velocity.to_dvec2();
        mass(mass: impl Into<f64>) = mass.into();
        restitution(restitution: impl Into<f64>) = restitution.into();
        friction(friction: impl Into<f64>) = friction.into();
        gravity_scale(scale: impl Into<f64>) = scale.into();
        damping(damping: impl Into<f64>) = damping.into();
        max_speed(speed: impl Xy) = Some(speed.to_dvec2());
        chase(chase: Chase) = Some(chase);
        pushable(pushable: bool) = pushable;
        layer(layer: u32) = layer;
        mask(mask: u32) = mask;
        ignore(body: BodyId) = Some(body);
        one_way(face: Side) = Some(face);
        carry(carry: bool) = carry;
        surface_velocity(velocity: impl Xy) = velocity.to_dvec2();
        down(side: Side) = Some(side);
        nudge(distance: impl Xy) = distance.to_dvec2();
        attach(body: BodyId) = Some(body);
        time_scale(scale: impl Into<f64>) = scale.into();
        max_eject(distance: impl Into<f64>) = Some(distance.into());
        slope(slope: Slope) = Some(slope);
        max_slope(steepness: impl Into<f64>) = steepness.into();
        snap(distance: impl Into<f64>) = distance.into();
    }
}
