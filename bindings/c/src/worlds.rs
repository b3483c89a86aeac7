//! Worlds

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use jostle::{World, WorldBuilder};
use jostle_bindings::Slot;
use jostle_scene::Director;

use crate::errors::{Result, call, jostle_status};
use crate::geometry::{jostle_box, jostle_side, jostle_vec2};
use crate::pointers::{Strings, answer, list};
use crate::registry::Registry;
use crate::translate::{COOKIE, Translate, check_definition};

/// Boxes, and the rules that move them one fixed tick at a time.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct jostle_world {
    pub id: u64,
}

/// Sets up a world. One that is loaded takes only `threads`, `sleep` and `history` from this.
#[repr(C)]
pub struct jostle_world_def {
    /// Units a second, squared. The default is none. Units and the direction of y are yours.
    pub gravity: jostle_vec2,
    /// Steps a second. The default is 60.
    pub tick_rate: f64,
    /// A moving body wholly outside this box is removed, with a JOSTLE_LEFT event. With no size, there is none.
    pub bounds: jostle_box,
    /// How many share a step, from 1, the default, to 1,024. Results are the same on any number.
    pub threads: u32,
    /// How many ticks back a query may look. The default is 0.
    pub history: u32,
    /// Whether what rests is left out of the step, as it is by default. Results are the same either way.
    pub sleep: bool,
    pub cookie: u32,
    pub reserved: [u64; 16],
}

#[repr(C)]
pub struct jostle_world_info {
    /// The last step that was taken. The first is 1.
    pub tick: u64,
    pub tick_rate: f64,
    pub gravity: jostle_vec2,
    pub bounds: jostle_box,
    /// How many bodies there are, less the cells of grids.
    pub body_count: u64,
    /// How many the next step will work on: those neither static nor asleep.
    pub awake: u64,
    /// The first and the last tick that the history holds; 0 if it is empty.
    pub first_past_tick: u64,
    pub last_past_tick: u64,
    /// How long the last step took.
    pub step_seconds: f64,
    pub history: u32,
    /// Where gravity mainly points: the side that bodies stand on by default.
    pub down: MaybeUninit<jostle_side>,
    pub is_recording: bool,
    pub reserved: [u64; 16],
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn jostle_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Goes up whenever some world gets another future. Peers and recordings agree only if theirs is the same.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_step_version() -> u32 {
    jostle::STEP_VERSION
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_default_world_def() -> jostle_world_def {
    jostle_world_def {
        gravity: jostle_vec2::default(),
        tick_rate: 60.0,
        bounds: jostle_box::default(),
        threads: 1,
        history: 0,
        sleep: true,
        cookie: COOKIE,
        reserved: [0; _],
    }
}

/// Makes an empty world at tick 0. `def` may be NULL, here and wherever a world is made.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_create_world(
    def: Option<&jostle_world_def>,
    world: Option<&mut MaybeUninit<jostle_world>>,
) -> jostle_status {
    call(|| answer(world, || Ok(jostle_world::of(builder(def)?.build()?))))
}

/// Makes another world with the same future. Its bodies have the same ids.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_copy_world(
    world: jostle_world,
    copy: Option<&mut MaybeUninit<jostle_world>>,
) -> jostle_status {
    let duplicate = |held: &Held| {
        let (director, levels) = (held.director.clone(), held.levels.clone());
        Ok(Held { director, levels, ..Held::new(held.slot.world()?.clone()) }.register())
    };
    call(|| answer(copy, || WORLDS.read(world.id, duplicate)))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_destroy_world(world: jostle_world) -> jostle_status {
    call(|| WORLDS.remove(world.id))
}

/// Advances the world by one tick.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_step(world: jostle_world) -> jostle_status {
    world.change(World::step)
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_world_info(
    world: jostle_world,
    info: Option<&mut MaybeUninit<jostle_world_info>>,
) -> jostle_status {
    world.tell(info, |world| {
        Ok(jostle_world_info {
            tick: world.tick().0,
            tick_rate: world.tick_rate(),
            gravity: world.gravity().into(),
            bounds: world.bounds().map(Into::into).unwrap_or_default(),
            body_count: world.len() as u64,
            awake: world.awake() as u64,
            first_past_tick: world.past_ticks().map_or(0, |ticks| ticks.start().0),
            last_past_tick: world.past_ticks().map_or(0, |ticks| ticks.end().0),
            step_seconds: world.profile().total().as_secs_f64(),
            history: world.history() as u32,
            down: world.down().to_c(),
            is_recording: world.is_recording(),
            reserved: [0; _],
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_gravity(world: jostle_world, gravity: jostle_vec2) -> jostle_status {
    world.edit(|world| Ok(world.set_gravity(gravity)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_threads(world: jostle_world, threads: u32) -> jostle_status {
    world.edit(|world| Ok(world.set_threads(threads as usize)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_sleep(world: jostle_world, sleep: bool) -> jostle_status {
    world.change(|world| world.set_sleep(sleep))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_set_history(world: jostle_world, ticks: u32) -> jostle_status {
    world.change(|world| world.set_history(ticks as usize))
}

/// Stops time for each body that touches a box, or comes to it later, as when a game unloads the cells there.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_suspend_region(world: jostle_world, region: jostle_box) -> jostle_status {
    world.edit(|world| Ok(world.suspend_region(region.min, region.size)?))
}

/// Takes a box out of the suspended region.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_resume_region(world: jostle_world, region: jostle_box) -> jostle_status {
    world.edit(|world| Ok(world.resume_region(region.min, region.size)?))
}

/// Lists the suspended region, as boxes that do not overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_suspended_region(
    world: jostle_world,
    boxes: *mut jostle_box,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    unsafe { world.list((boxes, capacity, count), |world| Ok(world.suspended_region().to_vec())) }
}

pub(crate) static WORLDS: Registry<Held> = Registry::new("world");

/// Each level that was spawned, with the number of its handle.
pub(crate) type Levels = Vec<(u64, Arc<jostle_level::Spawned>)>;

/// A world, and what the library keeps beside it.
pub(crate) struct Held {
    pub(crate) slot: Slot,
    /// The names and the script of a scene.
    pub(crate) director: Director,
    pub(crate) levels: Levels,
    pub(crate) strings: Strings,
    /// A part of the recording that is yet to be handed over.
    pub(crate) recorded: Vec<u8>,
}

impl Held {
    pub(crate) fn new(slot: impl Into<Slot>) -> Self {
        let (director, levels, strings, recorded) = Default::default();
        Self { slot: slot.into(), director, levels, strings, recorded }
    }

    pub(crate) fn register(self) -> jostle_world {
        jostle_world { id: WORLDS.add(self) }
    }
}

impl jostle_world {
    pub(crate) fn of(slot: impl Into<Slot>) -> Self {
        Held::new(slot).register()
    }

    pub(crate) fn read(self, read: impl FnOnce(&World) -> Result) -> jostle_status {
        call(|| WORLDS.read(self.id, |held| read(held.slot.world()?)))
    }

    pub(crate) fn tell<T>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        tell: impl FnOnce(&World) -> Result<T>,
    ) -> jostle_status {
        self.read(|world| answer(out, || tell(world)))
    }

    pub(crate) unsafe fn list<T, L>(
        self,
        buffer: (*mut T, usize, Option<&mut MaybeUninit<usize>>),
        find: impl FnOnce(&World) -> Result<L>,
    ) -> jostle_status
    where
        L: IntoIterator<Item: Into<T>, IntoIter: ExactSizeIterator>,
    {
        self.read(|world| unsafe { list(buffer, find(world)?.into_iter().map(Into::into)) }.map(drop))
    }

    pub(crate) fn edit(self, edit: impl FnOnce(&mut World) -> Result) -> jostle_status {
        call(|| WORLDS.write(self.id, |held| edit(held.slot.world_mut()?)))
    }

    /// An edit that cannot be refused.
    pub(crate) fn change(self, change: impl FnOnce(&mut World)) -> jostle_status {
        self.edit(|world| {
            change(world);
            Ok(())
        })
    }
}

pub(crate) fn builder(def: Option<&jostle_world_def>) -> Result<WorldBuilder> {
    let default = jostle_default_world_def();
    let &jostle_world_def { gravity, tick_rate, bounds, threads, history, sleep, .. } =
        checked(def.unwrap_or(&default))?;
    let builder = World::builder().gravity(gravity).tick_rate(tick_rate);
    let builder = builder.threads(threads as usize).history(history as usize).sleep(sleep);
    let has_bounds = bounds.size.x != 0.0 || bounds.size.y != 0.0;
    Ok(if has_bounds { builder.bounds(bounds.min, bounds.size) } else { builder })
}

pub(crate) fn checked(def: &jostle_world_def) -> Result<&jostle_world_def> {
    check_definition(def.cookie, &def.reserved, "jostle_default_world_def").map(|()| def)
}
