use jostle_level::{Import, Role};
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
