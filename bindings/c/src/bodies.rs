//! Bodies

use std::mem::MaybeUninit;

use jostle::{Body, BodyRef, Chase, Contact, DVec2, Kind, Target, World};
use jostle_bindings::{body_id, with_properties};

use crate::errors::{Result, jostle_status};
use crate::geometry::{jostle_id, jostle_side, jostle_slope, jostle_vec2, side_to_c};
use crate::pointers::{offer, required};
use crate::translate::{COOKIE, Translate, check_definition, enumerate, number_of};
use crate::worlds::jostle_world;

/// What moves a body.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum jostle_kind {
    /// Gravity, steering and other bodies move it.
    JOSTLE_DYNAMIC = 0,
    /// It stays where it is put.
    JOSTLE_STATIC = 1,
    /// It follows its velocity whatever is in the way, and pushes and carries dynamic bodies.
    JOSTLE_KINEMATIC = 2,
}

/// Steering: each tick, the velocity turns to `speed` from the body's centre towards a body or a point.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct jostle_chase {
    /// Off by default.
    pub enabled: bool,
    /// The chase ends if that body is removed. With 0, it heads for `point`.
    pub body: jostle_id,
    pub point: jostle_vec2,
    /// Units a second.
    pub speed: f64,
    /// The most that the velocity changes in a second. The default is INFINITY.
    pub acceleration: f64,
    /// Unless it is 0, it goes round the static bodies that block it, by a field of cells of this size.
    pub around: f64,
    pub reserved: [u64; 4],
}

/// Everything about a body. Set at least its `size`.
#[repr(C)]
pub struct jostle_body_def {
    /// The corner with the smallest coordinates. The whole box lies within 1e9 of the origin.
    pub min: jostle_vec2,
    /// Width and height, each at least 0.001.
    pub size: jostle_vec2,
    /// Units a second, relative to its carrier if it has one. At most 1,000 units a tick on each axis.
    pub velocity: jostle_vec2,
    /// 64 bits of your own, which come back in events and hits.
    pub user: u64,
    /// From 1e-6 to 1e12. The default is 1.
    pub mass: f64,
    /// From 0, the default, to 1; or to 4 for a static or kinematic bumper. A pair uses the larger of the two.
    pub restitution: f64,
    /// Coulomb's coefficient; a pair uses the geometric mean. The default is 0 if dynamic, else 1.
    pub friction: f64,
    /// Multiplies the world's gravity. The default is 1.
    pub gravity_scale: f64,
    /// After gravity and steering, the velocity is divided by 1 + damping / tick rate.
    pub damping: f64,
    /// A cap on the speed along each axis. The default is INFINITY.
    pub max_speed: jostle_vec2,
    pub chase: jostle_chase,
    /// Makes a conveyor. Not on dynamic bodies.
    pub surface_velocity: jostle_vec2,
    /// How far it is shifted to get past a corner: y climbs steps, and x slips a jump past a ceiling.
    pub nudge: jostle_vec2,
    /// How fast its own time runs, from 0 to 16. The default is 1.
    pub time_scale: f64,
    /// The longest push that may free it from a wall; past that it is crushed. The default is INFINITY. Only if dynamic.
    pub max_eject: f64,
    /// The steepest slope that is ground to it, as rise over run. The default is 1. Only if dynamic.
    pub max_slope: f64,
    /// If it stood on the ground and is not moving up, it follows a drop of up to this. Only if dynamic.
    pub snap: f64,
    /// One body that it never meets, such as its shooter.
    pub ignore: jostle_id,
    /// A body that it goes along with, as a sword does with its bearer. Only if kinematic.
    pub attach: jostle_id,
    pub kind: MaybeUninit<jostle_kind>,
    /// Only this face blocks. Not on dynamic bodies.
    pub one_way: MaybeUninit<jostle_side>,
    /// The side that it stands on. By default, where the world's gravity mainly points.
    pub down: MaybeUninit<jostle_side>,
    /// Makes it a right triangle. Not on dynamic bodies.
    pub slope: MaybeUninit<jostle_slope>,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    /// The layers that it meets; all by default. A pair meets if each one's mask has a bit of the other's layer.
    pub mask: u32,
    /// Layers that it detects as a sensor would, among the bodies that it does not block. It needs `events`.
    pub detect: u32,
    /// Whether it reports events.
    pub events: bool,
    /// It blocks nothing and is blocked by nothing, and detects what it meets. Turn its `events` on too.
    pub sensor: bool,
    /// Whether other dynamic bodies can move it, as they can by default.
    pub pushable: bool,
    /// Whether a kinematic body takes its riders along, as it does by default.
    pub carry: bool,
    /// Two soft bodies meet as discs, and give way. To any other it is the same exact box. Only if dynamic.
    pub soft: bool,
    /// It keeps its speed in the world when it leaves a carrier or lands on one. Only if dynamic.
    pub inherit: bool,
    /// It carries what stands on it. Only if dynamic.
    pub rideable: bool,
    /// No slope is ground to it: it slides down, unless friction holds it. Only if dynamic.
    pub slides: bool,
    pub cookie: u32,
    pub reserved: [u64; 24],
}

/// Where a body is, and what the last step did to it.
#[repr(C)]
pub struct jostle_body_state {
    pub min: jostle_vec2,
    pub size: jostle_vec2,
    pub center: jostle_vec2,
    pub velocity: jostle_vec2,
    /// The velocity that its carrier lent it.
    pub carrier_velocity: jostle_vec2,
    /// How far it really moved, less what its velocity asked for.
    pub push: jostle_vec2,
    /// Its `min` before the step, for drawing between ticks.
    pub previous_min: jostle_vec2,
    pub user: u64,
    /// The bit of each jostle_side that touches a blocking body.
    pub touching: u32,
    /// Whether its `down` side does.
    pub is_grounded: bool,
    /// Whether it is not static and meets the suspended region.
    pub is_suspended: bool,
    pub reserved: [u64; 8],
}

/// A blocking body whose face lies against another's.
#[repr(C)]
pub struct jostle_contact {
    pub other: jostle_id,
    pub other_user: u64,
    /// The unit vector from the face of `other` towards the body.
    pub normal: jostle_vec2,
    /// The face of the body that was asked.
    pub side: MaybeUninit<jostle_side>,
    pub reserved: [u64; 3],
}

/// The defaults of a kind of body, at the origin and with no size.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_default_body_def(kind: MaybeUninit<jostle_kind>) -> jostle_body_def {
    // One that is no kind is kept, for whatever takes the definition to refuse.
    let like = Kind::from_c(kind, "kind").unwrap_or_default();
    jostle_body_def { kind, ..Body::new(like, DVec2::ZERO, DVec2::ZERO).into() }
}

/// Adds a body. If it is inside another, the next step pushes it out. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_spawn(
    world: jostle_world,
    def: Option<&jostle_body_def>,
    id: Option<&mut MaybeUninit<jostle_id>>,
) -> jostle_status {
    world.edit(|world| {
        offer(id, world.spawn(required(def, "def")?.to_body()?)?.get());
        Ok(())
    })
}

/// Removes a body, or empties a cell. Its contacts end in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_remove(world: jostle_world, id: jostle_id) -> jostle_status {
    world.edit(|world| Ok(world.remove(body_id(id)?)?))
}

/// Whether both the world and the body exist.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_contains(world: jostle_world, id: jostle_id) -> bool {
    let mut is_there = false;
    world.read(|world| {
        is_there = body_id(id).is_ok_and(|id| world.contains(id));
        Ok(())
    });
    is_there
}

/// Describes a body as it is now. Change the description, and give it to jostle_set_body or jostle_spawn.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_body(
    world: jostle_world,
    id: jostle_id,
    def: Option<&mut MaybeUninit<jostle_body_def>>,
) -> jostle_status {
    world.tell(def, |world| Ok(body(world, id)?.to_body().into()))
}

/// Gives a body all of a description. A cell cannot be changed: give it another kind.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_body(
    world: jostle_world,
    id: jostle_id,
    def: Option<&jostle_body_def>,
) -> jostle_status {
    world.edit(|world| {
        let to = required(def, "def")?.to_body()?;
        Ok(world.set(body_id(id)?, |body| *body = to)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_state(
    world: jostle_world,
    id: jostle_id,
    state: Option<&mut MaybeUninit<jostle_body_state>>,
) -> jostle_status {
    world.tell(state, |world| {
        let body = body(world, id)?;
        Ok(jostle_body_state {
            min: body.min().into(),
            size: body.size().into(),
            center: body.center().into(),
            velocity: body.velocity().into(),
            carrier_velocity: body.carrier_velocity().into(),
            push: body.push().into(),
            previous_min: body.previous_min().into(),
            user: body.user(),
            touching: body.touching().iter().map(|side| number_of(side_to_c(side)) as u32).sum(),
            is_grounded: body.is_grounded(),
            is_suspended: body.is_suspended(),
            reserved: [0; _],
        })
    })
}

/// Lists the blocking bodies that a body touches, by side and then in spawn order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_contacts(
    world: jostle_world,
    id: jostle_id,
    contacts: *mut jostle_contact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((contacts, capacity, count), |world| Ok(body(world, id)?.contacts())) }
}

fn body(world: &World, id: jostle_id) -> Result<BodyRef<'_>> {
    Ok(world.body(body_id(id)?)?)
}

enumerate! { Kind, jostle_kind:
    JOSTLE_DYNAMIC = Kind::Dynamic,
    JOSTLE_STATIC = Kind::Static,
    JOSTLE_KINEMATIC = Kind::Kinematic,
}

impl jostle_body_def {
    pub(crate) fn to_body(&self) -> Result<Body> {
        check_definition(self.cookie, &self.reserved, "jostle_default_body_def")?;
        let mut body = Body::dynamic(DVec2::ZERO, DVec2::ZERO);
        macro_rules! read {
            ($($name:ident)*) => {
                $(body.$name = Translate::from_c(self.$name, stringify!($name))?;)*
            };
        }
        with_properties!(read);
        Ok(body)
    }
}

impl From<Body> for jostle_body_def {
    fn from(body: Body) -> Self {
        macro_rules! written {
            ($($name:ident)*) => {
                Self { $($name: body.$name.to_c(),)* cookie: COOKIE, reserved: [0; _] }
            };
        }
        with_properties!(written)
    }
}

impl Translate<jostle_chase> for Option<Chase> {
    fn from_c(given: jostle_chase, name: &str) -> Result<Self> {
        check_definition(COOKIE, &given.reserved, name)?;
        let towards_point = Chase::point(given.point, given.speed);
        let mut chase = body_id(given.body).map_or(towards_point, |body| Chase::body(body, given.speed));
        chase.acceleration = Translate::from_c(given.acceleration, name)?;
        chase.around = (given.around != 0.0).then_some(given.around);
        Ok(given.enabled.then_some(chase))
    }

    fn to_c(self) -> jostle_chase {
        let chase = self.unwrap_or(Chase::point(DVec2::ZERO, 0));
        let (body, point) = match chase.target {
            Target::Body(body) => (body.get(), DVec2::ZERO),
            Target::Point(point) => (0, point),
            _ => (0, DVec2::NAN),
        };
        jostle_chase {
            enabled: self.is_some(),
            body,
            point: point.into(),
            speed: chase.speed,
            acceleration: chase.acceleration.to_c(),
            around: chase.around.unwrap_or(0.0),
            reserved: [0; _],
        }
    }
}

impl From<Contact> for jostle_contact {
    fn from(contact: Contact) -> Self {
        Self {
            other: contact.other.get(),
            other_user: contact.other_user,
            normal: contact.normal().into(),
            side: side_to_c(contact.side),
            reserved: [0; _],
        }
    }
}
