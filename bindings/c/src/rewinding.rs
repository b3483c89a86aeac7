//! Saving and rewinding
//!
//! Snapshots and recordings are the same bytes in every language. They are handed over as lists of bytes.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use jostle::{Checkpoint, World};
use jostle_bindings::Slot;

use crate::errors::{Result, c_string, call, jostle_status};
use crate::pointers::{answer, items, list, required};
use crate::registry::Registry;
use crate::worlds::{Held, Levels, WORLDS, builder, jostle_world, jostle_world_def};

/// A world at one moment, to go back to. It copies the bodies that are awake, and shares the rest with the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct jostle_checkpoint {
    pub id: u64,
}

#[repr(C)]
pub struct jostle_replay_info {
    /// The first tick that has differed from the recording so far, if it `has_differed`.
    pub first_difference: u64,
    pub has_differed: bool,
    /// Whether it has been played to where jostle_take_recording ended it.
    pub has_ended: bool,
    /// The jostle_step_version that made the recording.
    pub step_version: u32,
    pub reserved: [u64; 6],
}

/// A hash of all that decides the world's future, the same on every machine and in every language.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_hash(world: jostle_world, hash: Option<&mut MaybeUninit<u64>>) -> jostle_status {
    world.tell(hash, |world| Ok(world.hash()))
}

/// Says how two worlds differ in all that the hash covers, one line each. `size` counts the zero at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_diff(
    world: jostle_world,
    other: jostle_world,
    text: *mut c_char,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    call(|| {
        // A copy, as two locks at once could wait for each other.
        let other = WORLDS.read(other.id, |held| Ok(held.slot.world()?.clone()))?;
        let differences = WORLDS.read(world.id, |held| Ok(held.slot.world()?.diff(&other)))?;
        let lines = c_string(&String::from_iter(differences.iter().map(|it| format!("{it}\n"))));
        unsafe { list((text.cast(), capacity, size), lines.into_bytes_with_nul()) }.map(drop)
    })
}

/// The world as bytes, for a file or the wire.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_snapshot(
    world: jostle_world,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((bytes.cast::<u8>(), capacity, size), |world| Ok(world.snapshot())) }
}

/// Makes the world in a snapshot, which has the same future as the original.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_load_snapshot(
    bytes: *const c_void,
    size: usize,
    def: Option<&jostle_world_def>,
    world: Option<&mut MaybeUninit<jostle_world>>,
) -> jostle_status {
    call(|| {
        answer(world, || {
            Ok(jostle_world::of(builder(def)?.load(unsafe { items(bytes.cast(), size, "bytes") }?)?))
        })
    })
}

/// Makes a checkpoint of an empty world, to be overwritten by jostle_save_checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_create_checkpoint(
    checkpoint: Option<&mut MaybeUninit<jostle_checkpoint>>,
) -> jostle_status {
    call(|| answer(checkpoint, || Ok(jostle_checkpoint { id: CHECKPOINTS.add(Moment::default()) })))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_destroy_checkpoint(checkpoint: jostle_checkpoint) -> jostle_status {
    call(|| CHECKPOINTS.remove(checkpoint.id))
}

/// Notes the world as it is. That allocates nothing once the checkpoint has held a world as large.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_save_checkpoint(
    world: jostle_world,
    checkpoint: jostle_checkpoint,
) -> jostle_status {
    let save = |held: &Held, moment: &mut Moment| {
        held.slot.world()?.checkpoint_into(&mut moment.world);
        moment.levels.clone_from(&held.levels);
        Ok(())
    };
    call(|| WORLDS.read(world.id, |held| CHECKPOINTS.write(checkpoint.id, |moment| save(held, moment))))
}

/// Becomes the world in a checkpoint, which may be of any world. Ids that were given out since will be given again.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_restore(world: jostle_world, checkpoint: jostle_checkpoint) -> jostle_status {
    let restore = |held: &mut Held, moment: &Moment| {
        held.slot.world_mut()?.restore(&moment.world);
        held.levels.clone_from(&moment.levels);
        Ok(())
    };
    call(|| WORLDS.write(world.id, |held| CHECKPOINTS.read(checkpoint.id, |moment| restore(held, moment))))
}

/// Starts a recording, in place of any under way: a snapshot, and then every edit and each step's hash.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_start_recording(world: jostle_world) -> jostle_status {
    call(|| {
        WORLDS.write(world.id, |held| {
            held.slot.world_mut().map(World::start_recording)?;
            held.recorded.clear();
            Ok(())
        })
    })
}

/// Hands over the next part of the recording, and goes on. The parts, joined, are the recording. A part whose size
/// was asked for is kept as it is until it has been handed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_flush_recording(
    world: jostle_world,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    let next = |held: &mut Held| held.recorded.is_empty().then(|| held.slot.flush_recording());
    call(|| unsafe { hand_over(world, (bytes, capacity, size), next) })
}

/// Ends the recording, and hands over all of it that was not flushed. Asking for its size ends it too, as does
/// JOSTLE_TOO_SMALL; the bytes then wait for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_take_recording(
    world: jostle_world,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    let rest = |held: &mut Held| {
        Some(held.slot.take_recording()).filter(|rest| rest.is_ok() || held.recorded.is_empty())
    };
    call(|| unsafe { hand_over(world, (bytes, capacity, size), rest) })
}

/// Opens a recording at its start, as a world that can be read and copied, but that only jostle_step_replay changes.
/// If it is `lenient`, it goes on past a tick that differs. The bytes are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_open_replay(
    bytes: *const c_void,
    size: usize,
    lenient: bool,
    def: Option<&jostle_world_def>,
    world: Option<&mut MaybeUninit<jostle_world>>,
) -> jostle_status {
    call(|| {
        let recording = unsafe { items(bytes.cast::<u8>(), size, "bytes") }?.to_vec();
        answer(world, || Ok(jostle_world::of(Slot::replaying(builder(def)?, recording, lenient)?)))
    })
}

/// Plays the next tick's edits and its step, and checks its hash. `stepped` is false if there was no step left.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_step_replay(
    world: jostle_world,
    stepped: Option<&mut MaybeUninit<bool>>,
) -> jostle_status {
    call(|| answer(stepped, || WORLDS.write(world.id, |held| Ok(held.slot.step_replay()?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_replay_info(
    world: jostle_world,
    info: Option<&mut MaybeUninit<jostle_replay_info>>,
) -> jostle_status {
    let describe = |held: &Held| {
        let replay = held.slot.replay()?;
        Ok(jostle_replay_info {
            first_difference: replay.first_difference().unwrap_or_default().0,
            has_differed: replay.first_difference().is_some(),
            has_ended: replay.has_ended(),
            step_version: replay.step_version(),
            reserved: [0; _],
        })
    };
    call(|| answer(info, || WORLDS.read(world.id, describe)))
}

static CHECKPOINTS: Registry<Moment> = Registry::new("checkpoint");

#[derive(Default)]
struct Moment {
    world: Checkpoint,
    levels: Levels,
}

/// Adds any `more` to what is waiting, and gives all of that up if it fits.
unsafe fn hand_over(
    world: jostle_world,
    (bytes, capacity, size): (*mut c_void, usize, Option<&mut MaybeUninit<usize>>),
    more: impl FnOnce(&mut Held) -> Option<jostle_bindings::Result<Vec<u8>>>,
) -> Result {
    let size = required(size, "the pointer for the size")?;
    WORLDS.write(world.id, |held| {
        let more = more(held).transpose()?;
        held.recorded.extend(more.unwrap_or_default());
        if unsafe { list((bytes.cast(), capacity, Some(size)), held.recorded.iter().copied()) }? {
            held.recorded.clear();
        }
        Ok(())
    })
}
