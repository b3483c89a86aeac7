//! The pick that also finds ledges and objects, and the hints about what it leaves.

use jostle_level::{Hint, Import, Level, Needs, Role};

use crate::support::*;

const SLAB: &str = "<object width='10' height='2'/>";

/// A map of these layers above a floor.
fn map(layers: &str) -> String {
    tmx(&format!("{layers}{}", layer("Ground", "0 0 9")))
}

fn auto(layers: &str) -> Level {
    read(&Import::new().auto(), &map(layers))
}

#[test]
fn ledges_are_known_by_name() {
    let is_ledge = |name| !boxes(&auto(&layer(name, "1,0")), Role::OneWay).is_empty();
    for name in [
        "OneWayPlatforms",
        "ONE_WAY",
        "onewayplatforms",
        "jump-thru",
        "SemiSolid",
        "Ledges",
        "Passthrough platforms",
    ] {
        assert!(is_ledge(name), "{name}");
    }
    for name in
        ["Platforms", "Stone way", "OneWayDoors", "not one way", "Ledge_shadows", "LedgeGrab", "Hallway"]
    {
        assert!(!is_ledge(name), "{name}");
    }
    assert_eq!(printed(auto(&layer("SemiSolid", "1,0")).picked()), "layer:Ground");
}

#[test]
fn ledges_are_found_wherever_they_are_marked() {
    let on_tile = |tile: &str| format!("<tileset>{tile}</tileset>{}", layer("A", "1,0"));
    let cases = [
        (on_tile("<tile id='0' type='one-way'/>"), "class:one-way"),
        (on_tile(&format!("<tile id='0'>{}</tile>", flag("isOneWay"))), "property:isOneWay"),
        (shaped_tiles(&[&SLAB.replace("width", "type='ledge' width")]) + &layer("A", "1,0"), "class:ledge"),
        (shaped_tiles(&[SLAB]) + &layer("Ledges", "1,0"), "shapes:Ledges"),
        (layer("A", "1,0").replace("<data", &(flag("oneway") + "<data")), "layer:A"),
        (
            format!("<group name='Jump through'>{}</group>", layer("Ground", "1,0")),
            "layer:Jump through/Ground",
        ),
        (object_layer("A", &SLAB.replace("/>", &format!(">{}</object>", flag("one_way")))), "has:one_way"),
        (object_layer("A", &SLAB.replace("width", "name='ledge 2' width")), "name:ledge 2"),
        (
            object_layer("A", "<object type='platform'><polyline points='0,0 9,0'/></object>"),
            "class:platform",
        ),
    ];
    for (layers, wanted) in cases {
        let level = auto(&layers);
        assert_eq!(printed(level.picked_one_way()), wanted);
        assert_eq!((boxes(&level, Role::OneWay).len(), solids(&level)), (1, vec![[0.0, 20.0, 10.0, 10.0]]));
        assert_eq!(level.hints(), []);

        let plain = read(&Import::new(), &map(&layers));
        assert!(boxes(&plain, Role::OneWay).is_empty());
        assert!(plain.hints().iter().any(|hint| matches!(hint, Hint::Ledge(..))), "{wanted}");
    }
}

#[test]
fn a_ledge_among_shaped_tiles_keeps_its_shape() {
    let tileset = shaped_tiles(&[SLAB, SLAB]).replace("id='0'", "id='0' type='oneway'");
    let level = read(&Import::new().auto(), &tmx(&(tileset + &layer("Terrain", "1,2,0"))));
    assert_eq!(boxes(&level, Role::OneWay), [[0.0, 0.0, 10.0, 2.0]]);
}

#[test]
fn tile_objects_are_picked_by_their_layer_their_marks_or_their_shapes() {
    let tileset = shaped_tiles(&[SLAB])
        .replace("</tileset>", &format!("<tile id='1'>{}</tile></tileset>", flag("solid")));
    let found = |name, attributes| {
        let level = auto(
            &(tileset.clone()
                + &object_layer(
                    name,
                    &format!("<object x='50' y='20' width='20' height='20' {attributes}/>"),
                )),
        );
        assert_eq!(solids(&level)[0], [0.0, 20.0, 10.0, 10.0]);
        solids(&level).get(1).copied()
    };
    let (whole, slab) = (Some([50.0, 0.0, 20.0, 20.0]), Some([50.0, 0.0, 20.0, 4.0]));
    assert_eq!([found("Moving platforms", "gid='3'"), found("Obstacles", "gid='3'")], [whole; 2]);
    assert_eq!([found("Things", "gid='2'"), found("Things", "gid='3' type='Wall'")], [whole; 2]);
    assert_eq!([found("Trees", "gid='1'"), found("Platforms", "gid='1'")], [slab; 2]);
    assert_eq!(
        [found("Things", "gid='3'"), found("Coins", "gid='1'"), found("Things", "gid='1' name='Player'")],
        [None; 3]
    );
}

#[test]
fn a_map_may_have_nothing_but_polylines_and_routes_are_not_ground() {
    let line = "<object><polyline points='0,0 9,3'/></object>";
    let map = tmx(&(object_layer("Ground", line) + &object_layer("Platform paths", line)));
    let level = read(&Import::new().auto(), &map);
    assert_eq!((printed(level.picked()).as_str(), level.pieces().len()), ("layer:Ground", 1));
}

#[test]
fn the_shapes_of_coins_are_not_picked_with_those_of_the_ground() {
    let map = tmx(&(shaped_tiles(&[SLAB]) + &layer("Terrain", "1,0") + &layer("Coins", "0,1")));
    assert_eq!(printed(read(&Import::new().auto(), &map).picked()), "shapes:Terrain");
    assert_eq!(printed(read(&Import::new(), &map).picked()), "shapes");
}

#[test]
fn slope_tiles_do_not_cost_plain_tiles_their_cells() {
    let map = tmx(&(shaped_tiles(&[&polygon("0,10 10,0 10,10")]) + &layer("Ground", "1,2,1,0")));
    let level = read(&Import::new().auto(), &map);
    assert_eq!((solids(&level).len(), slopes(&level, Role::Solid).len()), (1, 2));
}

#[test]
fn what_looks_like_collision_and_is_left_out_comes_with_its_flag() {
    let others = layer("Collisions", "1,0") + &layer("Slopes", "0,1") + &layer("Sky", "1,1");
    let level = auto(&(others + &object_layer("Things", &SLAB.replace("width", "name='Wall torch' width"))));
    let wanted = [
        Hint::Solid(selector("layer:Ground"), Needs::default()),
        Hint::Slope(selector("layer:Slopes")),
        Hint::Solid(selector("name:Wall torch"), Needs::default()),
    ];
    assert_eq!(level.hints(), wanted);
    assert!(wanted[0].to_string().contains("--solid 'layer:Ground'"));
}

#[test]
fn given_selectors_are_not_overruled() {
    let map = map(&layer("Ledges", "1,0"));
    let level = read(&solid("layer:Ledges").auto(), &map);
    assert_eq!((solids(&level), level.pieces().len()), (vec![[0.0, 0.0, 10.0, 10.0]], 1));
}

#[test]
fn tiles_that_are_only_called_slopes_get_a_hint_until_they_are_given_one() {
    let tiles =
        format!("<tileset><tile id='0' type='ramp'/><tile id='1'>{}</tile></tileset>", flag("isSlope"));
    let map = tmx(&(tiles + &layer("Ground", "1,2,0")));
    let hints = ["property:isSlope", "class:ramp"].map(|text| Hint::Slope(selector(text)));
    assert_eq!(read(&Import::new(), &map).hints(), hints);
    assert_eq!(read(&Import::new().slope("tile:0-1=0,1".parse().unwrap()), &map).hints(), []);
}

#[test]
fn the_flags_of_a_hint_take_all_that_it_is_about() {
    let (line, ramp) = ("<object><polyline points='0,0 9,3'/></object>", polygon("0,10 10,0 10,10"));
    let tiles = shaped_tiles(&[&ramp, SLAB, &ramp.replace("<object>", "<object type='ledge'>")]);
    let prop = |name, more| object_layer(name, &format!("<object y='10' width='10' height='10' {more}/>"));
    let cases = [
        (object_layer("Old wall", line), "--solid 'layer:Old wall' --polygons"),
        (object_layer("Bob&apos;s terrain", SLAB), r"--solid 'layer:Bob'\''s terrain'"),
        (layer("Rocks", "1,0"), "--solid 'shapes:Rocks' --polygons"),
        (layer("Rocks", "2,0"), "--solid 'shapes:Rocks'"),
        (prop("Old wall", "gid='2'"), "--solid 'layer:Old wall' --tile-objects"),
        (prop("Old wall", "gid='1'"), "--solid 'layer:Old wall' --polygons --tile-objects"),
        (prop("Trees", "gid='2' rotation='90'"), "--solid 'shapes:Trees' --polygons"),
        (object_layer("Ledges", line), "--one-way 'layer:Ledges' --polygons"),
        (prop("Ledges", "gid='4'"), "--one-way 'layer:Ledges'"),
        (layer("A", "3,0"), "--one-way 'class:ledge' --polygons"),
    ];
    for (layers, flags) in cases {
        let map = tmx(&(tiles.clone() + &layers + &layer("Collisions", "0 0 9")));
        let auto = Import::new().auto();
        for import in [Import::new()].into_iter().chain(flags.starts_with("--solid").then_some(auto)) {
            let hints = printed(read(&import, &map).hints());
            assert!(hints.contains(&format!(": {flags} takes it")), "{flags}: {hints}");
        }
        let level = read(&solid("layer:Collisions").selectors(flags).unwrap(), &map);
        assert!(level.pieces().len() > 1 && level.skipped().is_empty(), "{flags}");
        assert_eq!(level.hints(), []);
    }
}

#[test]
fn skipped_tile_objects_ask_for_polygons_too_if_their_shapes_do() {
    let object = object_layer("A", "<object gid='1' width='10' height='10'/>");
    let map = tmx(&(shaped_tiles(&[&polygon("0,10 10,0 10,10")]) + &object));
    assert_eq!(read(&solid("layer:A"), &map).hints(), [Hint::Polygons, Hint::TileObjects]);
    assert_eq!(read(&solid("layer:A").polygons(), &map).hints(), [Hint::TileObjects]);
}

#[test]
fn a_layer_has_a_hint_as_long_as_slopes_and_ids_leave_some_of_it() {
    let tiles = "<tileset><tile id='0' type='a'/></tileset>".to_owned();
    let map = tmx(&(tiles + &layer("Collisions", "9,0") + &layer("Ground", "1,2")));
    let count = |flags| read(&Import::new().selectors(flags).unwrap(), &map).hints().len();
    assert_eq!(["--slope tile:0=0,1", "--slope class:a=0,1"].map(count), [1, 1]);
    assert_eq!(["--slope tile:0-1=0,1", "--slope layer:Ground=0,1", "--sensor tile:0-1"].map(count), [0; 3]);
}
