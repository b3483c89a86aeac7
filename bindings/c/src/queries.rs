//! Queries

use std::mem::MaybeUninit;

use jostle::{BodyId, Filter, Hit, Nearby, Tick};
use jostle_bindings::body_id;

use crate::errors::{Result, jostle_status};
use crate::geometry::{jostle_box, jostle_id, jostle_side, jostle_vec2, side_to_c};
use crate::translate::{COOKIE, Translate, check_definition};
use crate::worlds::jostle_world;

/// Which bodies a query sees. By default, or if it is NULL: all but sensors.
#[repr(C)]
pub struct jostle_filter {
    /// Not this body, such as the one that is looking.
    pub ignore: jostle_id,
    /// Unless it is 0, the bodies as this step left them. It must be in the world's history.
    pub as_of: u64,
    /// Only bodies on one of these layers.
    pub mask: u32,
    /// Sensors too.
    pub sensors: bool,
    /// One-way bodies too, as it does by default.
    pub one_ways: bool,
    pub cookie: u32,
    pub reserved: [u64; 8],
}

/// A body that a ray, a cast or a move ran into.
#[repr(C)]
pub struct jostle_hit {
    /// 0 if nothing was hit.
    pub body: jostle_id,
    pub user: u64,
    /// Where the tip of the ray, or the `min` of the box, was then.
    pub point: jostle_vec2,
    /// The unit vector that points out of the face that was hit.
    pub normal: jostle_vec2,
    /// How far along the way, from 0 to 1.
    pub fraction: f64,
    /// The face that was hit.
    pub side: MaybeUninit<jostle_side>,
    pub reserved: [u64; 4],
}

/// A body that is near a point.
#[repr(C)]
pub struct jostle_nearby {
    pub body: jostle_id,
    pub user: u64,
    /// From the point to the nearest part of it.
    pub distance: f64,
    pub reserved: [u64; 3],
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_default_filter() -> jostle_filter {
    let Filter { mask, sensors, one_ways, .. } = Filter::default();
    jostle_filter { ignore: 0, as_of: 0, mask, sensors, one_ways, cookie: COOKIE, reserved: [0; _] }
}

/// Finds the first body on the way from one point to another. Edges count as solid, so no ray slips through a seam.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_ray(
    world: jostle_world,
    from: jostle_vec2,
    to: jostle_vec2,
    filter: Option<&jostle_filter>,
    hit: Option<&mut MaybeUninit<jostle_hit>>,
) -> jostle_status {
    world.tell(hit, |world| Ok(world.ray(from, to, seen(filter)?)?.into()))
}

/// Lists every body on a ray, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_ray_all(
    world: jostle_world,
    from: jostle_vec2,
    to: jostle_vec2,
    filter: Option<&jostle_filter>,
    hits: *mut jostle_hit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((hits, capacity, count), |world| Ok(world.ray_all(from, to, seen(filter)?)?)) }
}

/// Finds the first body that a box would run into as it moves `by`. It slides freely along what it only touches.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_cast(
    world: jostle_world,
    from: jostle_box,
    by: jostle_vec2,
    filter: Option<&jostle_filter>,
    hit: Option<&mut MaybeUninit<jostle_hit>>,
) -> jostle_status {
    world.tell(hit, |world| Ok(world.cast(from.min, from.size, by, seen(filter)?)?.into()))
}

/// Lists every body in the way of a cast, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_cast_all(
    world: jostle_world,
    from: jostle_box,
    by: jostle_vec2,
    filter: Option<&jostle_filter>,
    hits: *mut jostle_hit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe {
        world.list((hits, capacity, count), |world| {
            Ok(world.cast_all(from.min, from.size, by, seen(filter)?)?)
        })
    }
}

/// Lists the bodies that share area with a box, in spawn order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_overlap(
    world: jostle_world,
    area: jostle_box,
    filter: Option<&jostle_filter>,
    ids: *mut jostle_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe {
        world.list((ids, capacity, count), |world| {
            Ok(numbers(world.overlap(area.min, area.size, seen(filter)?)?))
        })
    }
}

/// Lists the bodies that a point is in or on, in spawn order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_point(
    world: jostle_world,
    at: jostle_vec2,
    filter: Option<&jostle_filter>,
    ids: *mut jostle_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((ids, capacity, count), |world| Ok(numbers(world.point(at, seen(filter)?)?))) }
}

/// Lists the bodies of which some part is no further than `radius` from a point, in spawn order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_within(
    world: jostle_world,
    at: jostle_vec2,
    radius: f64,
    filter: Option<&jostle_filter>,
    ids: *mut jostle_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe {
        world.list((ids, capacity, count), |world| Ok(numbers(world.within(at, radius, seen(filter)?)?)))
    }
}

/// Finds the `capacity` nearest bodies within `radius` of a point, nearest first. `radius` may be INFINITY.
/// Unlike other lists, it stops when the buffer is full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_nearest(
    world: jostle_world,
    at: jostle_vec2,
    radius: f64,
    filter: Option<&jostle_filter>,
    nearest: *mut jostle_nearby,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe {
        world.list((nearest, capacity, count), |world| {
            Ok(world.nearest(at, capacity, radius, seen(filter)?)?)
        })
    }
}

/// Where step `tick` left a body, even if it has been removed since. The tick must be in the world's history.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_past_box(
    world: jostle_world,
    id: jostle_id,
    tick: u64,
    place: Option<&mut MaybeUninit<jostle_box>>,
) -> jostle_status {
    world.tell(place, |world| Ok(world.past_aabb(body_id(id)?, Tick(tick))?.into()))
}

fn seen(given: Option<&jostle_filter>) -> Result<Filter> {
    let mut filter = Filter::default();
    if let Some(given) = given {
        check_definition(given.cookie, &given.reserved, "jostle_default_filter")?;
        (filter.mask, filter.sensors, filter.one_ways) = (given.mask, given.sensors, given.one_ways);
        (filter.ignore, filter.as_of) =
            (BodyId::new(given.ignore), (given.as_of != 0).then_some(Tick(given.as_of)));
    }
    Ok(filter)
}

fn numbers(ids: Vec<BodyId>) -> impl ExactSizeIterator<Item = jostle_id> {
    ids.into_iter().map(BodyId::get)
}

impl From<Hit> for jostle_hit {
    fn from(hit: Hit) -> Self {
        Self {
            body: hit.body.get(),
            user: hit.user,
            point: hit.point.into(),
            normal: hit.normal().into(),
            fraction: hit.fraction,
            side: side_to_c(hit.side),
            reserved: [0; _],
        }
    }
}

impl From<Option<Hit>> for jostle_hit {
    fn from(hit: Option<Hit>) -> Self {
        let (point, normal, side) =
            (jostle_vec2::default(), jostle_vec2::default(), None::<jostle::Side>.to_c());
        hit.map_or(
            Self { body: 0, user: 0, point, normal, fraction: 1.0, side, reserved: [0; _] },
            Self::from,
        )
    }
}

impl From<Nearby> for jostle_nearby {
    fn from(Nearby { body, user, distance, .. }: Nearby) -> Self {
        Self { body: body.get(), user, distance, reserved: [0; _] }
    }
}
