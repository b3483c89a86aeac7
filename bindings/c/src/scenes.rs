//! Scene files

use std::ffi::c_char;
use std::mem::MaybeUninit;

use jostle_scene::Scene;

use crate::errors::{JOSTLE_BAD_FILE, JOSTLE_INVALID, JOSTLE_NOT_FOUND, call, jostle_status};
use crate::geometry::jostle_id;
use crate::pointers::{answer, required, text};
use crate::worlds::{Held, WORLDS, checked, jostle_default_world_def, jostle_world, jostle_world_def};

/// Makes the world in a scene file, or in a file that `jostle run --save` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_load_scene(
    path: *const c_char,
    def: Option<&jostle_world_def>,
    world: Option<&mut MaybeUninit<jostle_world>>,
) -> jostle_status {
    let load = || {
        let (path, default) = (required(unsafe { text(path, "path") }?, "path")?, jostle_default_world_def());
        let def = checked(def.unwrap_or(&default))?;
        let Scene { mut world, director, .. } =
            Scene::read(path).map_err(|error| JOSTLE_BAD_FILE.with(error))?;
        world.set_threads(def.threads as usize)?;
        world.set_sleep(def.sleep);
        world.set_history(world.history().max(def.history as usize));
        Ok(Held { director, ..Held::new(world) }.register())
    };
    call(|| answer(world, load))
}

/// Applies the scene's script for the next tick; call it once before each jostle_step. If a command fails, those
/// before it have been applied. Snapshots and checkpoints do not hold the script.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_apply_script(world: jostle_world) -> jostle_status {
    call(|| {
        WORLDS.write(world.id, |Held { slot, director, .. }| {
            director.apply_script(slot.world_mut()?).map(drop).map_err(|error| JOSTLE_INVALID.with(error))
        })
    })
}

/// Finds the body that the scene gave a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_find_body(
    world: jostle_world,
    name: *const c_char,
    id: Option<&mut MaybeUninit<jostle_id>>,
) -> jostle_status {
    call(|| {
        let name = required(unsafe { text(name, "name") }?, "name")?;
        WORLDS.read(world.id, |held| {
            let found = held.director.names().find(held.slot.world()?, &name.into());
            let found =
                found.ok_or_else(|| JOSTLE_NOT_FOUND.with(format_args!("there is no body {name:?}")))?;
            answer(id, || Ok(found.get()))
        })
    })
}
