//! Moving a body

use std::mem::MaybeUninit;

use jostle::{Error, Move, Side};
use jostle_bindings::body_id;

use crate::errors::{JOSTLE_INVALID, jostle_status};
use crate::geometry::{jostle_id, jostle_side, jostle_vec2};
use crate::pointers::offer;
use crate::queries::jostle_hit;
use crate::translate::Translate;
use crate::worlds::jostle_world;

/// Where a move ends, and what it ran into.
#[repr(C)]
pub struct jostle_move {
    /// The body's `min` after the move.
    pub min: jostle_vec2,
    /// What stopped it, in order: at most one body on each axis.
    pub hits: [jostle_hit; 2],
    pub hit_count: u32,
    pub reserved: [u64; 5],
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_velocity(
    world: jostle_world,
    id: jostle_id,
    velocity: jostle_vec2,
) -> jostle_status {
    world.edit(|world| Ok(world.set_velocity(body_id(id)?, velocity)?))
}

/// Sets a body's velocity along x, and leaves y to gravity.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_velocity_x(world: jostle_world, id: jostle_id, speed: f64) -> jostle_status {
    world.edit(|world| Ok(world.set_velocity_x(body_id(id)?, speed)?))
}

/// Sets a body's velocity along y, as for a jump.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_velocity_y(world: jostle_world, id: jostle_id, speed: f64) -> jostle_status {
    world.edit(|world| Ok(world.set_velocity_y(body_id(id)?, speed)?))
}

/// Adds `impulse` over its mass to a dynamic body's velocity.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_impulse(world: jostle_world, id: jostle_id, impulse: jostle_vec2) -> jostle_status {
    world.edit(|world| Ok(world.impulse(body_id(id)?, impulse)?))
}

/// Puts a body of any kind at `min`. It meets nothing on the way.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_teleport(world: jostle_world, id: jostle_id, min: jostle_vec2) -> jostle_status {
    world.edit(|world| Ok(world.teleport(body_id(id)?, min)?))
}

/// Sends a kinematic body to `min`. It gets there in the next step, exactly, and stops.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_move_to(world: jostle_world, id: jostle_id, min: jostle_vec2) -> jostle_status {
    world.edit(|world| Ok(world.move_to(body_id(id)?, min)?))
}

/// Moves a body now, sliding along what it meets. It pushes nothing. `moved` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_move_by(
    world: jostle_world,
    id: jostle_id,
    by: jostle_vec2,
    moved: Option<&mut MaybeUninit<jostle_move>>,
) -> jostle_status {
    world.edit(|world| {
        offer(moved, world.move_by(body_id(id)?, by)?.into());
        Ok(())
    })
}

/// What jostle_move_by would do, without doing it.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_test_move(
    world: jostle_world,
    id: jostle_id,
    by: jostle_vec2,
    moved: Option<&mut MaybeUninit<jostle_move>>,
) -> jostle_status {
    world.tell(moved, |world| Ok(world.test_move(body_id(id)?, by)?.into()))
}

/// Resizes a body if there is room. Its `anchor` side stays put. `had_room` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_resize(
    world: jostle_world,
    id: jostle_id,
    size: jostle_vec2,
    anchor: MaybeUninit<jostle_side>,
    had_room: Option<&mut MaybeUninit<bool>>,
) -> jostle_status {
    world.edit(|world| {
        let anchor = Option::<Side>::from_c(anchor, "anchor")?;
        let anchor = anchor.ok_or_else(|| JOSTLE_INVALID.with("anchor must be a side"))?;
        match world.resize(body_id(id)?, size, anchor) {
            Err(Error::NoRoom { .. }) => offer(had_room, false),
            outcome => outcome.map(|()| offer(had_room, true))?,
        }
        Ok(())
    })
}

/// Lets a dynamic body fall through the one-way bodies that it stands on. `dropped` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_drop_through(
    world: jostle_world,
    id: jostle_id,
    dropped: Option<&mut MaybeUninit<bool>>,
) -> jostle_status {
    world.edit(|world| {
        offer(dropped, world.drop_through(body_id(id)?)?);
        Ok(())
    })
}

impl From<Move> for jostle_move {
    fn from(Move { min, hits, .. }: Move) -> Self {
        Self {
            min: min.into(),
            hits: [0, 1].map(|index| hits.get(index).copied().into()),
            hit_count: hits.len().min(2) as u32,
            reserved: [0; _],
        }
    }
}
