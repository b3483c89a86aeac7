use jostle::{Body, DVec2, Filter, Side, Slope, World};
use jostle_level::{Hint, Import, Level, Role};
use serde_json::json;

use crate::support::*;

const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
/// A slab, two boxes, a box that leaves its cell, a ramp, a trapezium, and the whole cell.
const SHAPES: [&str; 6] = [
    "<object x='1' y='6' width='7' height='4'/>",
    "<object width='10' height='2'/><object x='4' y='2' width='2' height='8'/>",
    "<object x='-3' y='2' width='8' height='4'/>",
    "<object><polygon points='0,10 10,0 10,10'/></object>",
    "<object><polygon points='0,10 0,6 10,2 10,10'/></object>",
    "<object width='10' height='10'/>",
];

fn spawned(level: &Level) -> World {
    let mut world = World::default();
    level.spawn(&mut world).unwrap();
    world
}

/// Whether there is something solid, something one-way and a sensor at a point.
fn roles_at(world: &World, point: DVec2) -> [bool; 3] {
    let ids = world.point(point, Filter::default().sensors()).unwrap();
    let bodies = Vec::from_iter(ids.into_iter().map(|id| world.body(id).unwrap().to_body()));
    [(false, false), (true, false), (false, true)]
        .map(|role| bodies.iter().any(|body| (body.one_way.is_some(), body.sensor) == role))
}

/// Compares the worlds with and without grids at points all over a square around the origin.
#[track_caller]
fn as_grids(import: &Import, map: &str) -> Level {
    let (plain, gridded) = (read(import, map), read(&import.clone().grid(), map));
    assert!(plain.grids().is_empty() && plain.pieces().iter().all(|piece| piece.user == 0));
    assert_eq!((plain.skipped(), plain.spawn_points()), (gridded.skipped(), gridded.spawn_points()));
    assert_eq!(plain.tile_size(), gridded.tile_size());
    let (worlds, mut covered) = ([spawned(&plain), spawned(&gridded)], 0);
    for index in 0..100 * 100 {
        let point = DVec2::new((index % 100).into(), (index / 100).into()) - DVec2::new(29.6871, 29.1237);
        let [wanted, found] = worlds.each_ref().map(|world| roles_at(world, point));
        assert_eq!(wanted, found, "at {point} in {map}");
        covered += usize::from(found.contains(&true));
    }
    assert!(covered > 0);
    gridded
}

fn names(level: &Level) -> Vec<&str> {
    level.grids().iter().map(|grid| grid.name.as_str()).collect()
}

fn shaped(rows: &str) -> String {
    tmx(&(shaped_tiles(&SHAPES) + &layer("A", rows)))
}

#[test]
fn grids_cover_what_the_pieces_of_random_maps_cover() {
    let flags = [
        "--solid layer:A --solid layer:B",
        "--solid shapes",
        "--solid shapes --polygons",
        "--solid shapes --solid layer:B --polygons --spawn tile:7",
        "--solid shapes --one-way tile:0,3 --sensor layer:B --polygons",
        "--solid layer:A --slope tile:6=0,0.5 --slope tile:7=1,1/3 --one-way tile:6 --unmerged tile:1",
    ];
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut csv = || {
            let gids =
                (0..16).map(|_| FLIPS.iter().fold(rng.u32(0..=8), |gid, flip| gid | (flip * rng.u32(0..2))));
            Vec::from_iter(gids.map(|gid| gid.to_string())).join(",")
        };
        let chunk = |at, csv| format!("<chunk x='{at}' y='{at}' width='4' height='4'>{csv}</chunk>");
        let map = tmx(&format!(
            "{}<layer name='A' width='4' height='4'><data encoding='csv'>{}</data></layer>
             <group offsetx='2.5'><layer name='B' offsety='-3'><data encoding='csv'>{}{}</data></layer></group>",
            shaped_tiles(&SHAPES),
            csv(),
            chunk(-2, csv()),
            chunk(1, csv()),
        ));
        let import = Import::new().selectors(flags[seed as usize % flags.len()]).unwrap();
        assert!(!as_grids(&import, &map).grids().is_empty());
    }
}

#[test]
fn a_cell_has_its_tiles_place_and_global_id_whatever_its_flips() {
    let tilesets = "<tileset firstgid='1' name='a'/><tileset firstgid='11' name='b'/>";
    let map = tmx(&format!("{tilesets}{}", layer("A", &format!("1,{},11 0,0,12", 1 | FLIPS[0]))));
    let level = as_grids(&solid("layer:A"), &map);
    assert!(level.pieces().is_empty() && level.hints().is_empty());
    let kinds = level.grids()[0].kinds.iter().map(|it| (it.user, it.source.tileset(), it.source.tile_id()));
    assert!(kinds.eq([(1, Some("a"), Some(0)), (11, Some("b"), Some(0)), (12, Some("b"), Some(1))]));
    let hit = spawned(&level).ray([25, 50], [25, 0], Filter::default()).unwrap().unwrap();
    assert_eq!((hit.body.cell().unwrap().at, hit.user), ([2, 1], 12));
}

#[test]
fn roles_slopes_and_flipped_shapes_are_kinds() {
    let import = Import::new().selectors("--grid --polygons --solid shapes --one-way tile:3 --sensor tile:6");
    let level = read(&import.unwrap(), &shaped(&format!("1,{},4,7", 1 | FLIPS[1])));
    let wanted = [
        Body::fixed([1, 6], [7, 4]).user(1),
        Body::fixed([1, 0], [7, 4]).user(1),
        Body::fixed([0, 0], [10, 10]).slope(Slope::NegXNegY).one_way(Side::NegY).user(4),
        Body::fixed([0, 0], [10, 10]).sensor().user(7),
    ];
    assert_eq!(spawned(&level).grids()[0].kinds(), wanted);
}

#[test]
fn a_tile_that_no_cell_can_hold_stays_pieces_of_its_own_and_is_counted() {
    let level = as_grids(&solid("shapes"), &shaped("2,2,3,6"));
    assert_eq!(level.hints(), [Hint::LooseTiles(3)]);
    let pieces = level.pieces().iter().map(|piece| (piece.source.cell().unwrap()[0], piece.user));
    assert!(pieces.eq([(0, 2), (0, 2), (1, 2), (1, 2), (2, 3)]));
    assert_eq!(spawned(&level).grids()[0].len(), 1);
}

#[test]
fn shapes_within_a_solid_cell_do_not_keep_it_out_of_the_grid() {
    let level = as_grids(&solid("shapes").solid(selector("layer:A")), &shaped("1,2,6"));
    assert_eq!((level.pieces().len(), spawned(&level).grids()[0].len()), (0, 3));
}

#[test]
fn one_call_removes_a_tile_be_it_a_cell_or_several_pieces() {
    let map = tmx(&(shaped_tiles(&SHAPES) + &layer("A", "2,2,6,6") + &layer("B", "0,2,0,6")));
    let mut world = World::default();
    let level = read(&solid("shapes").grid(), &map).spawn(&mut world).unwrap();
    let count = |world: &World| (world.len(), world.grids()[0].len(), world.grids()[1].len());
    assert_eq!(count(&world), (6, 2, 1));
    for (x, id, left) in [(15, 1, (4, 2, 1)), (35, 5, (4, 1, 1))] {
        let of_a = |&body: &_| level.piece_in(&world, body).unwrap().source.layer() == "A";
        let body = world.point([x, 1], Filter::default()).unwrap().into_iter().find(of_a).unwrap();
        assert_eq!(level.piece_in(&world, body).unwrap().source.tile_id(), Some(id));
        assert!(level.remove_tile(&mut world, body));
        assert!(!level.remove_tile(&mut world, body));
        assert_eq!(count(&world), left);
    }
    level.remove(&mut world);
    assert!(world.is_empty() && world.grids().is_empty());
}

#[test]
fn a_level_leaves_alone_a_grid_that_took_the_id_of_its_own() {
    let mut world = World::default();
    let level = Import::new().grid().read(CAVE).unwrap().spawn(&mut world).unwrap();
    let (id, name) = level.grids().next().unwrap();
    assert_eq!(name, "Ground");
    world.remove_grid(id).unwrap();
    assert_eq!(world.add_grid([0, 0], [16, 16]).unwrap(), id);
    level.remove(&mut world);
    assert_eq!(world.grids().len(), 1);
}

#[test]
fn a_refused_kind_or_cell_leaves_nothing_in_the_world() {
    let mut world = World::default();
    let cave = Import::new().grid().read(CAVE).unwrap();
    let swollen = |piece: &jostle_level::Piece| piece.to_body().size(piece.size * piece.user as f64);
    assert!(cave.spawn_with(&mut world, swollen).is_err());
    let far = "<layer name='A'><data encoding='csv'><chunk x='2147483646' y='0' width='1' height='1'>1</chunk></data></layer>";
    let error = read(&solid("layer:A").grid(), &tmx(far)).spawn(&mut world).unwrap_err();
    assert!(error.to_string().contains("column"), "{error}");
    assert!(world.grids().is_empty());
}

#[test]
fn layers_of_one_name_are_numbered_and_those_past_the_last_grid_stay_pieces() {
    let level = as_grids(&solid("layer:A"), &tmx(&(layer("A", "1,0").repeat(128) + &layer("A", "1,1"))));
    assert_eq!((&names(&level)[..3], level.grids().len()), (&["A", "A#2", "A#3"][..], 128));
    assert_eq!((level.hints(), level.pieces().len()), (&[Hint::TooManyGrids(2)][..], 2));
}

#[test]
fn tiles_past_the_last_kind_stay_pieces() {
    let gids = Vec::from_iter((1..=65_536_u32).flat_map(u32::to_le_bytes));
    let level = read(&solid("layer:A").grid(), &tmx(&packed_layer(256, 256, "", &gids)));
    assert_eq!((level.grids()[0].kinds.len(), level.hints()), (65_535, &[Hint::LooseTiles(1)][..]));
    assert_eq!(level.pieces()[0].user, 65_536);
}

/// Two levels, each with IntGrid values and a pile of two tiles.
fn project() -> String {
    let layer = |name, kind, key: &str, cells| json!({"__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 1, "__gridSize": 8, "__tilesetDefUid": 4, key: cells});
    let tiles = json!([{"px": [8, 0], "t": 9, "f": 0}, {"px": [8, 0], "t": 5, "f": 1}]);
    let layers =
        [layer("Grid", "IntGrid", "intGridCsv", json!([1, 0, 2])), layer("Art", "Tiles", "gridTiles", tiles)];
    let level = |name, y| json!({"identifier": name, "worldX": -5, "worldY": y, "pxWid": 24, "pxHei": 8, "layerInstances": layers});
    let defs = json!({"tilesets": [{"uid": 4, "enumTags": [{"enumValueId": "Spiky", "tileIds": [9]}]}]});
    json!({"defs": defs, "worldLayout": "Free", "levels": [level("One", 0), level("Two", 20)]}).to_string()
}

#[test]
fn ldtk_grids_are_named_by_level_and_tell_values_and_tiles() {
    let import = solid("layer:Grid").solid(selector("layer:Art")).sensor(selector("property:Spiky"));
    assert_eq!(names(&as_grids(&import, &project())), ["One/Grid", "One/Art", "Two/Grid", "Two/Art"]);

    let level = as_grids(&import.level("Two"), &project());
    assert_eq!(names(&level), ["Grid", "Art"]);
    let users = level.grids().iter().flat_map(|grid| grid.pieces()).map(|piece| piece.user);
    assert!(users.eq([1, 2, 5]));
    // The solid tile of the pile has the cell.
    assert!(level.pieces().iter().map(|piece| (piece.role, piece.user)).eq([(Role::Sensor, 9)]));
}

#[test]
fn boxes_are_scattered_as_they_are_without_grids() {
    let import = Import::new().selectors("--slope tile:1=0,1").unwrap();
    let [plain, gridded] =
        [import.clone(), import.grid()].map(|it| it.read(CAVE).unwrap().scatter(40, 1).unwrap());
    assert_eq!(plain, gridded);
}
