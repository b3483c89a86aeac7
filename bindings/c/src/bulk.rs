//! Many bodies at once
//!
//! Each array has `count` items. Each call does all of its work or none.

use std::mem::MaybeUninit;

use jostle::{BodyId, BodyRef, DVec2, World};
use jostle_bindings::{Reading, bulk};

use crate::bodies::jostle_body_def;
use crate::errors::{Result, jostle_status};
use crate::geometry::{jostle_id, jostle_vec2};
use crate::pointers::{copy_to, items};
use crate::worlds::jostle_world;

/// `ids` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_spawn_many(
    world: jostle_world,
    defs: *const jostle_body_def,
    count: usize,
    ids: *mut jostle_id,
) -> jostle_status {
    world.edit(|world| {
        let defs = unsafe { items(defs, count, "defs") }?.iter().enumerate();
        let bodies = defs.map(|(index, def)| def.to_body().map_err(|refusal| refusal.at(index)));
        let spawned = world.spawn_many(&bodies.collect::<Result<Vec<_>>>()?)?;
        if ids.is_null() {
            Ok(())
        } else {
            unsafe { copy_to(ids, spawned.into_iter().map(BodyId::get), "ids") }
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_remove_many(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
) -> jostle_status {
    world.edit(|world| Ok(bulk::remove(world, unsafe { items(ids, count, "ids") }?)?))
}

/// Lists every body but the cells of grids, in spawn order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_bodies(
    world: jostle_world,
    ids: *mut jostle_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((ids, capacity, count), |world| Ok(Vec::from_iter(world.bodies().map(number)))) }
}

/// Lists the bodies that the last step moved, in spawn order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_moved(
    world: jostle_world,
    ids: *mut jostle_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((ids, capacity, count), |world| Ok(Vec::from_iter(world.moved().map(number)))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_read_mins(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    mins: *mut jostle_vec2,
) -> jostle_status {
    unsafe { read(world, Reading::Min, ids, count, mins) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_read_centers(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    centers: *mut jostle_vec2,
) -> jostle_status {
    unsafe { read(world, Reading::Center, ids, count, centers) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_read_sizes(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    sizes: *mut jostle_vec2,
) -> jostle_status {
    unsafe { read(world, Reading::Size, ids, count, sizes) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_read_velocities(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    velocities: *mut jostle_vec2,
) -> jostle_status {
    unsafe { read(world, Reading::Velocity, ids, count, velocities) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_read_previous_mins(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    mins: *mut jostle_vec2,
) -> jostle_status {
    unsafe { read(world, Reading::PreviousMin, ids, count, mins) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_set_velocities(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    velocities: *const jostle_vec2,
) -> jostle_status {
    unsafe { write(world, bulk::set_velocities, ids, count, velocities) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_teleport_many(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    mins: *const jostle_vec2,
) -> jostle_status {
    unsafe { write(world, bulk::teleport, ids, count, mins) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_impulse_many(
    world: jostle_world,
    ids: *const jostle_id,
    count: usize,
    impulses: *const jostle_vec2,
) -> jostle_status {
    unsafe { write(world, bulk::impulse, ids, count, impulses) }
}

fn number(body: BodyRef<'_>) -> jostle_id {
    body.id().get()
}

unsafe fn read(
    world: jostle_world,
    reading: Reading,
    ids: *const jostle_id,
    count: usize,
    out: *mut jostle_vec2,
) -> jostle_status {
    world.read(|world| {
        let pairs = bulk::read(world, reading, unsafe { items(ids, count, "ids") }?)?;
        unsafe {
            copy_to(out, pairs.into_iter().map(|pair| DVec2::from(pair).into()), "the array for the answers")
        }
    })
}

unsafe fn write(
    world: jostle_world,
    edit: fn(&mut World, &[u64], &[f64]) -> jostle_bindings::Result,
    ids: *const jostle_id,
    count: usize,
    pairs: *const jostle_vec2,
) -> jostle_status {
    world.edit(|world| {
        let pairs = unsafe { items(pairs.cast::<[f64; 2]>(), count, "the array of values") }?;
        Ok(edit(world, unsafe { items(ids, count, "ids") }?, pairs.as_flattened())?)
    })
}
