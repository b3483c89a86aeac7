//! Levels
//!
//! Tiled maps and LDtk projects, as boxes and slopes in pixels with y down. Images are never opened. Strings last as
//! long as the level or the world that gave them.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Arc;
use std::{io, ptr};

use ::jostle_level::{Level, Piece, Source, Value};
use jostle_bindings::{Value as Given, body_id, level};

use crate::errors::{JOSTLE_NOT_FOUND, Refusal, Result, c_string, call, jostle_status};
use crate::geometry::{jostle_box, jostle_id, jostle_side, jostle_slope, jostle_vec2};
use crate::grids::jostle_grid;
use crate::pointers::{Strings, answer, items, list, required, text};
use crate::registry::Registry;
use crate::translate::{COOKIE, Translate, check_definition};
use crate::worlds::{Levels, WORLDS, jostle_world};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct jostle_level {
    pub id: u64,
}

/// Gives the bytes of a file, which must last until it is called again or the load ends. It returns NULL if it has none.
pub type jostle_open_fn = Option<
    unsafe extern "C" fn(context: *mut c_void, path: *const c_char, size: *mut usize) -> *const c_void,
>;

/// What to take from a level, and from where. By default it picks what is plainly solid, and reads from the disk.
#[repr(C)]
pub struct jostle_level_def {
    /// The flags of `jostle import`, such as "--solid layer:Ground --spawn name:hero --grid".
    pub flags: *const c_char,
    /// Reads one level of an LDtk project, or one map of a Tiled world.
    pub level: *const c_char,
    /// Is asked for the level, and for each file that it refers to.
    pub open: jostle_open_fn,
    pub context: *mut c_void,
    pub cookie: u32,
    pub reserved: [u64; 8],
}

/// The tile or object behind a piece or a spawn point. A string that it lacks is NULL, and an id -1.
#[repr(C)]
pub struct jostle_source {
    /// The name of the LDtk level, or of the map in a Tiled world.
    pub level: *const c_char,
    pub layer: *const c_char,
    pub tileset: *const c_char,
    /// The name of an object, or the identifier of an LDtk entity.
    pub name: *const c_char,
    /// Its class in Tiled, or the identifier of an LDtk entity or IntGrid value.
    pub class_name: *const c_char,
    /// For jostle_get_property: a name, its value, and so on, each ending in a zero, and then an empty name.
    pub properties: *const c_char,
    /// The id of the tile within its tileset, or the value of an IntGrid cell.
    pub tile_id: i64,
    pub object_id: i64,
    /// The place of a tile in its layer. A merged piece gives its top left tile.
    pub column: i32,
    pub row: i32,
    pub reserved: [u64; 4],
}

/// One box or slope of a level.
#[repr(C)]
pub struct jostle_piece {
    pub place: jostle_box,
    pub slope: MaybeUninit<jostle_slope>,
    pub one_way: MaybeUninit<jostle_side>,
    pub sensor: bool,
    /// With --grid, a tile's global id in Tiled, and its IntGrid value or its id in LDtk. Otherwise 0.
    pub user: u64,
    pub source: jostle_source,
    pub reserved: [u64; 4],
}

/// A place where the game puts something of its own.
#[repr(C)]
pub struct jostle_spawn_point {
    /// Its name or, failing that, its class or its layer's name.
    pub name: *const c_char,
    /// The position that the editor shows: an object's anchor, an entity's pivot, a cell's top left.
    pub position: jostle_vec2,
    /// Its box before any rotation, which for a point has no size.
    pub place: jostle_box,
    /// Degrees clockwise around `position`.
    pub rotation: f64,
    pub source: jostle_source,
    pub reserved: [u64; 4],
}

#[repr(C)]
pub struct jostle_level_info {
    pub tile_size: jostle_vec2,
    /// What was picked and skipped, and what the import may have got wrong, one line each.
    pub notes: *const c_char,
    pub reserved: [u64; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_default_level_def() -> jostle_level_def {
    let (flags, level, context) = (ptr::null(), ptr::null(), ptr::null_mut());
    jostle_level_def { flags, level, open: None, context, cookie: COOKIE, reserved: [0; _] }
}

/// Reads a level, and the files that it refers to. `def` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_load_level(
    path: *const c_char,
    def: Option<&jostle_level_def>,
    level: Option<&mut MaybeUninit<jostle_level>>,
) -> jostle_status {
    call(|| {
        answer(level, || {
            let read = unsafe {
                read(required(text(path, "path")?, "path")?, def.unwrap_or(&jostle_default_level_def()))
            };
            Ok(jostle_level { id: LEVELS.add((read?, Strings::default())) })
        })
    })
}

/// What it has spawned stays.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_destroy_level(level: jostle_level) -> jostle_status {
    call(|| LEVELS.remove(level.id))
}

#[unsafe(no_mangle)]
pub extern "C" fn jostle_get_level_info(
    level: jostle_level,
    info: Option<&mut MaybeUninit<jostle_level_info>>,
) -> jostle_status {
    level.with(|level, strings| {
        let notes =
            strings.keep(Some(&String::from_iter(level::notes(level).into_iter().map(|note| note + "\n"))));
        answer(info, || {
            Ok(jostle_level_info { tile_size: level.tile_size().into(), notes, reserved: [0; _] })
        })
    })
}

/// Lists every box and slope that is in no grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_pieces(
    level: jostle_level,
    pieces: *mut jostle_piece,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    level.with(|level, strings| {
        unsafe { list((pieces, capacity, count), level.pieces().iter().map(|it| piece_of(it, strings))) }
            .map(drop)
    })
}

/// Lists what --spawn selected, in the order of the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_spawn_points(
    level: jostle_level,
    points: *mut jostle_spawn_point,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> jostle_status {
    level.with(|level, strings| {
        let all = level.spawn_points().iter().map(|point| jostle_spawn_point {
            name: strings.keep(Some(&point.name)),
            position: point.position.into(),
            place: jostle_box { min: point.min.into(), size: point.size.into() },
            rotation: point.rotation,
            source: source_of(&point.source, strings),
            reserved: [0; _],
        });
        unsafe { list((points, capacity, count), all) }.map(drop)
    })
}

/// A custom property, or NULL. A string is given as it is, and any other value as JSON, such as "true" or "2.5".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_get_property(
    source: Option<&jostle_source>,
    name: *const c_char,
) -> *const c_char {
    let Some(mut next) = source.map(|it| it.properties).filter(|first| !first.is_null() && !name.is_null())
    else {
        return ptr::null();
    };
    let mut take = || unsafe {
        let text = CStr::from_ptr(next);
        next = next.add(text.count_bytes() + 1);
        text
    };
    let mut pairs =
        std::iter::from_fn(|| Some(take()).filter(|key| !key.is_empty()).map(|key| (key, take())));
    pairs
        .find(|&(key, _)| key == unsafe { CStr::from_ptr(name) })
        .map_or(ptr::null(), |(_, value)| value.as_ptr())
}

/// Adds a level's grids, and a static body for each of its pieces.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_spawn_level(world: jostle_world, level: jostle_level) -> jostle_status {
    call(|| {
        WORLDS.write(world.id, |held| {
            let world = held.slot.world_mut()?;
            let before = world.checkpoint();
            let spawned = LEVELS
                .read(level.id, |(it, _)| Ok(it.spawn(world).inspect_err(|_| world.restore(&before))?))?;
            held.levels.push((level.id, spawned.into()));
            Ok(())
        })
    })
}

/// Takes what is left of a level out of a world again.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_remove_level(world: jostle_world, level: jostle_level) -> jostle_status {
    call(|| {
        WORLDS.write(world.id, |held| {
            let world = held.slot.world_mut()?;
            Arc::unwrap_or_clone(held.levels.remove(position(&held.levels, level)?).1).remove(world);
            Ok(())
        })
    })
}

/// Finds the piece behind a body, or the kind that fills a cell. It is JOSTLE_NOT_FOUND if that is of no level.
#[unsafe(no_mangle)]
pub extern "C" fn jostle_find_piece(
    world: jostle_world,
    id: jostle_id,
    piece: Option<&mut MaybeUninit<jostle_piece>>,
) -> jostle_status {
    call(|| {
        WORLDS.write(world.id, |held| {
            let (world, id) = (held.slot.world()?, body_id(id)?);
            let found = held.levels.iter().rev().find_map(|(_, spawned)| spawned.piece_in(world, id));
            let found =
                found.ok_or_else(|| JOSTLE_NOT_FOUND.with(format_args!("body {id} is of no level")))?;
            answer(piece, || Ok(piece_of(found, &mut held.strings)))
        })
    })
}

/// Finds the grid that --grid made of a layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jostle_find_level_grid(
    world: jostle_world,
    level: jostle_level,
    layer: *const c_char,
    grid: Option<&mut MaybeUninit<jostle_grid>>,
) -> jostle_status {
    call(|| {
        let layer = required(unsafe { text(layer, "layer") }?, "layer")?;
        WORLDS.read(world.id, |held| {
            let found =
                held.levels[position(&held.levels, level)?].1.grids().find(|&(_, name)| name == layer);
            let (id, _) = found
                .ok_or_else(|| JOSTLE_NOT_FOUND.with(format_args!("the level has no grid {layer:?}")))?;
            answer(grid, || Ok(id.get() as jostle_grid))
        })
    })
}

static LEVELS: Registry<(Level, Strings)> = Registry::new("level");

impl jostle_level {
    fn with(self, work: impl FnOnce(&Level, &mut Strings) -> Result) -> jostle_status {
        call(|| LEVELS.write(self.id, |(level, strings)| work(level, strings)))
    }
}

unsafe fn read(path: &str, def: &jostle_level_def) -> Result<Level> {
    check_definition(def.cookie, &def.reserved, "jostle_default_level_def")?;
    let given = |text: Option<&str>| text.map_or(Given::Nothing, |text| Given::Word(text.into()));
    let (flags, name) = unsafe { (text(def.flags, "flags")?, text(def.level, "level")?) };
    let import = level::import(&vec![("selectors".into(), given(flags)), ("level".into(), given(name))])?;
    let Some(open) = def.open else { return Ok(import.read(path)?) };
    let open = |path: &Path| {
        let mut size = 0;
        let first = unsafe { open(def.context, c_string(&path.to_string_lossy()).as_ptr(), &mut size) };
        let bytes = (!first.is_null()).then(|| unsafe { items(first.cast::<u8>(), size, "the file") }.ok());
        bytes.flatten().ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    Ok(import.read_with(path, open)?)
}

fn position(levels: &Levels, level: jostle_level) -> Result<usize> {
    let missing = || -> Refusal { JOSTLE_NOT_FOUND.with("the level is not in this world") };
    levels.iter().rposition(|&(id, _)| id == level.id).ok_or_else(missing)
}

fn piece_of(piece: &Piece, strings: &mut Strings) -> jostle_piece {
    let body = piece.to_body();
    jostle_piece {
        place: jostle_box { min: body.min.into(), size: body.size.into() },
        slope: body.slope.to_c(),
        one_way: body.one_way.to_c(),
        sensor: body.sensor,
        user: body.user,
        source: source_of(&piece.source, strings),
        reserved: [0; _],
    }
}

fn source_of(source: &Source, strings: &mut Strings) -> jostle_source {
    let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let named = source.properties().filter(|(name, _)| !name.is_empty());
    let [column, row] = source.cell().unwrap_or_default();
    jostle_source {
        level: strings.keep(source.level()),
        layer: strings.keep(Some(source.layer())),
        tileset: strings.keep(source.tileset()),
        name: strings.keep(source.name()),
        class_name: strings.keep(source.class()),
        properties: strings.keep_in_turn(named.flat_map(|(name, value)| [name.into(), spelled(value)])),
        tile_id: source.tile_id().map_or(-1, i64::from),
        object_id: source.object_id().map_or(-1, i64::from),
        column,
        row,
        reserved: [0; _],
    }
}
