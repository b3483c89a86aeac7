use jostle::Slope;
use jostle_level::{Hint, Import, Role};
use serde_json::{Value, json};

use crate::support::*;

/// A layer of three cells in a row.
fn instance(name: &str, kind: &str, rest: Value) -> Value {
    let mut layer = json!({"__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 1, "__gridSize": 8});
    layer.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    layer
}

fn level(name: &str, at: [i32; 2], layer: Value) -> Value {
    json!({"identifier": name, "worldX": at[0], "worldY": at[1], "pxWid": 24, "pxHei": 8, "layerInstances": [layer]})
}

fn grid(values: [u32; 3]) -> Value {
    instance("Grid", "IntGrid", json!({"intGridCsv": values}))
}

fn project(layout: &str, levels: &[Value]) -> String {
    let values = json!([{"value": 2, "identifier": "ladder"}, {"value": 1, "identifier": "rock"}]);
    let defs = json!({
        "layers": [{"identifier": "Grid", "intGridValues": values}],
        "tilesets": [{"uid": 4, "enumTags": [{"enumValueId": "Spiky", "tileIds": [9]}]}],
        "entities": [{"identifier": "Hero", "width": 2, "height": 2}],
    });
    json!({"defs": defs, "worldLayout": layout, "levels": levels}).to_string()
}

fn two_levels(layout: &str) -> String {
    project(layout, &[level("One", [-1, -1], grid([1, 2, 0])), level("Two", [80, -40], grid([1, 0, 0]))])
}

#[test]
fn each_layout_places_its_levels() {
    let corners = |layout| {
        Vec::from_iter(
            read(&solid("layer:Grid=1"), &two_levels(layout)).pieces().iter().map(|it| it.min.to_array()),
        )
    };
    assert_eq!(corners("Free"), [[-1.0, -1.0], [80.0, -40.0]]);
    assert_eq!(corners("GridVania"), corners("Free"));
    assert_eq!(corners("LinearHorizontal"), [[0.0, 0.0], [24.0, 0.0]]);
    assert_eq!(corners("LinearVertical"), [[0.0, 0.0], [0.0, 8.0]]);
}

#[test]
fn one_level_lies_at_the_origin_and_need_not_use_every_selector() {
    let level = read(&solid("class:rock").sensor(selector("layer:Grid=2")).level("two"), &two_levels("Free"));
    assert_eq!(solids(&level), [[0.0, 0.0, 8.0, 8.0]]);
    assert_eq!((level.pieces()[0].source.level(), level.tile_size().to_array()), (Some("Two"), [8.0, 8.0]));
}

#[test]
fn an_unknown_level_lists_the_known_ones() {
    assert_refused(
        read_files(&Import::new().level("Six"), &[("p", &two_levels("Free"))]),
        &["Six", "`One`, `Two`"],
    );
}

#[test]
fn ladders_are_not_picked_as_solid() {
    assert_eq!(read(&Import::new(), &two_levels("Free")).picked(), [selector("layer:Grid=1")]);
}

#[test]
fn worlds_tell_levels_of_one_name_apart() {
    let world = |name, cells| json!({"identifier": name, "worldLayout": "Free", "levels": [level("L", [5, 0], grid(cells))]});
    let worlds = [world("Up", [1, 0, 0]), world("Down", [0, 1, 0])];
    let text = json!({"defs": {}, "worldLayout": null, "levels": [], "worlds": worlds}).to_string();
    assert_eq!(solids(&read(&Import::new().level("Down/L"), &text)), [[8.0, 0.0, 8.0, 8.0]]);
    assert_eq!(solids(&read(&Import::new().level("Down"), &text)), [[13.0, 0.0, 8.0, 8.0]]);
    assert_refused(read_files(&Import::new().level("L"), &[("p", &text)]), &["`Up/L`, `Down/L`"]);
}

#[test]
fn an_external_level_reads_through_its_project_or_alone() {
    let stub = json!({"identifier": "One", "pxWid": 24, "pxHei": 8, "layerInstances": null, "externalRelPath": "p/One.ldtkl"});
    let (project, external) = (project("Free", &[stub]), level("One", [9, 9], grid([1, 1, 0])).to_string());
    let through = read_files(&Import::new(), &[("p.ldtk", &project), ("p/One.ldtkl", &external)]).unwrap();
    assert_eq!(solids(&through), [[0.0, 0.0, 16.0, 8.0]]);
    assert_eq!(solids(&read(&Import::new(), &external)), solids(&through));
    assert_refused(read_files(&Import::new(), &[("p.ldtk", &project)]), &["level `One`", "One.ldtkl"]);
}

#[test]
fn tiles_on_an_int_grid_count_only_by_their_tags() {
    let tiles = json!([{"px": [8, 0], "t": 9}, {"px": [16, 0], "t": 1}]);
    let rest = json!({"intGridCsv": [1, 0, 0], "autoLayerTiles": tiles, "__tilesetDefUid": 4, "__pxTotalOffsetY": 3});
    let text = project("Free", &[level("One", [0, 0], instance("Grid", "IntGrid", rest))]);
    let level = read(&solid("layer:Grid").sensor(selector("property:Spiky")), &text);
    assert_eq!(solids(&level), [[0.0, 3.0, 8.0, 8.0]]);
    assert_eq!(boxes(&level, Role::Sensor), [[8.0, 3.0, 8.0, 8.0]]);
}

#[test]
fn old_int_grids_count_from_zero() {
    let layer = instance("Grid", "IntGrid", json!({"intGrid": [{"coordId": 2, "v": 0}]}));
    let level = read(&solid("layer:Grid=1"), &project("Free", &[level("One", [0, 0], layer)]));
    assert_eq!(solids(&level), [[16.0, 0.0, 8.0, 8.0]]);
}

#[test]
fn entities_hang_from_their_pivot_and_keep_their_fields() {
    let fields = json!([{"__identifier": "lives", "__value": 3}]);
    let hero = json!({"__identifier": "Hero", "px": [10, 8], "__pivot": [0.5, 1], "width": 4, "fieldInstances": fields});
    let things = level("Two", [100, 0], instance("Things", "Entities", json!({"entityInstances": [hero]})));
    let text = project("Free", &[level("One", [0, 0], grid([1, 0, 0])), things]);
    let level = read(&Import::new().spawn(selector("class:Hero")), &text);
    let hero = &level.spawn_points()[0];
    assert_eq!(
        [hero.position, hero.min, hero.size].map(|it| it.to_array()),
        [[110.0, 8.0], [108.0, 6.0], [4.0, 2.0]]
    );
    assert_eq!(hero.source.property("lives"), Some(&json!(3)));
}

#[test]
fn an_int_grid_of_the_wrong_length_is_refused() {
    let text =
        project("Free", &[level("One", [0, 0], instance("Grid", "IntGrid", json!({"intGridCsv": [1]})))]);
    assert_refused(read_files(&Import::new(), &[("p", &text)]), &["level `One`", "layer `Grid`", "1 cells"]);
}

fn painted(tiles: Value) -> String {
    let layer = instance("Ground", "AutoLayer", json!({"autoLayerTiles": tiles, "__tilesetDefUid": 4}));
    project("Free", &[level("One", [0, 0], layer)])
}

#[test]
fn stacked_tiles_count_once() {
    let text = painted(json!([{"px": [0, 0], "t": 9}, {"px": [0, 0], "t": 1}, {"px": [1, 0], "t": 1}]));
    assert_eq!(solids(&read(&Import::new(), &text)), [[0.0, 0.0, 8.0, 8.0]]);
    let unmerged = read(&Import::new().unmerged(selector("layer:Ground")), &text);
    assert_eq!(Vec::from_iter(unmerged.pieces().iter().map(|it| it.source.tile_id())), [Some(9)]);
    assert_eq!(read(&Import::new().spawn(selector("layer:Ground")), &text).spawn_points().len(), 1);

    let spiky = read(&solid("layer:Ground").sensor(selector("property:Spiky")), &text);
    assert_eq!((solids(&spiky).len(), boxes(&spiky, Role::Sensor).len()), (1, 1));
}

#[test]
fn tiles_half_a_cell_off_the_grid_leave_no_hole() {
    let row = painted(json!([{"px": [-12, 0]}, {"px": [-4, 0]}, {"px": [4, 0]}]));
    assert_eq!(solids(&read(&solid("layer:Ground"), &row)), [[-8.0, 0.0, 24.0, 8.0]]);
    let column = painted(json!([{"px": [0, -4]}, {"px": [0, 4]}]));
    assert_eq!(solids(&read(&solid("layer:Ground"), &column)), [[0.0, 0.0, 8.0, 16.0]]);
}

#[test]
fn a_slope_tile_flips_and_hides_the_tiles_under_it() {
    let text = painted(json!([{"px": [0, 0], "t": 1}, {"px": [0, 0], "t": 2, "f": 1}]));
    let level = read(&solid("layer:Ground").slope("tile:2=0,1".parse().unwrap()), &text);
    assert_eq!(
        (solids(&level), slopes(&level, Role::Solid)),
        (vec![], vec![([0.0, 0.0, 8.0, 8.0], Slope::PosXNegY)])
    );
}

#[test]
fn int_grid_values_become_slopes() {
    let text = project("Free", &[level("One", [0, 0], grid([1, 2, 0]))]);
    for slope in ["layer:Grid=2=0,1", "class:ladder=0,1", "tile:2=0,1", "tile:grid:2-5=0,1"] {
        let level = read(&Import::new().slope(slope.parse().unwrap()), &text);
        assert_eq!(slopes(&level, Role::Solid), [([8.0, 0.0, 8.0, 8.0], Slope::NegXNegY)], "{slope}");
        assert_eq!(solids(&level), [[0.0, 0.0, 8.0, 8.0]]);
    }
}

#[test]
fn an_int_grid_value_may_be_a_ledge() {
    let text = project("Free", &[level("One", [0, 0], grid([1, 2, 0]))]).replace("ladder", "one_way");
    let level = read(&Import::new().auto(), &text);
    assert_eq!((solids(&level).len(), boxes(&level, Role::OneWay)), (1, vec![[8.0, 0.0, 8.0, 8.0]]));
}

#[test]
fn a_lone_level_takes_its_names_from_its_project_or_warns() {
    let one = level("One", [0, 0], grid([1, 2, 0]));
    let (own, other) = (two_levels("Free"), project("Free", &[]));
    let beside =
        |project| read_files(&Import::new(), &[("a.b/One.ldtkl", &one.to_string()), ("a.b.ldtk", project)]);
    let named = beside(&own).unwrap();
    assert_eq!((printed(named.picked()).as_str(), named.hints()), ("layer:Grid=1", &[][..]));
    assert_eq!(beside(&other).unwrap().hints(), [Hint::UnnamedValues]);
    assert_eq!(read(&Import::new(), &one.to_string()).hints(), [Hint::UnnamedValues]);
    assert_eq!(read(&solid("layer:Grid=1"), &one.to_string()).hints(), []);
}

#[test]
fn projects_from_before_0_6_are_refused() {
    let saved_by = |version| two_levels("Free").replacen('{', &format!(r#"{{"jsonVersion": {version}, "#), 1);
    for old in [r#""0.5.2""#, r#""0.2.1-beta""#, "1"] {
        assert_refused(read_files(&Import::new(), &[("p", &saved_by(old))]), &[old, "newer LDtk"]);
    }
    for new in [r#""0.6.0""#, r#""0.10.0""#, r#""1.5.3""#] {
        assert_eq!(solids(&read(&Import::new(), &saved_by(new))).len(), 2);
    }
}

#[test]
fn a_slope_that_one_level_has_no_tile_for_is_noted_if_the_project_defines_its_name() {
    let import = |name| Import::new().level("Two").slope(format!("{name}=0,1").parse().unwrap());
    for name in ["class:ladder", "class:Hero"] {
        assert_eq!(read(&import(name), &two_levels("Free")).hints(), [Hint::IdleSlope(selector(name))]);
    }
    assert_refused(read_files(&import("class:lava"), &[("p", &two_levels("Free"))]), &["selects no tile"]);
}
