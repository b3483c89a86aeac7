use jostle_level::Import;

use crate::support::*;

const TILESET: &str = "<tileset firstgid='1'>
    <tile id='1'><objectgroup><object width='10' height='5'/></objectgroup></tile>
    <tile id='2'><properties><property name='isSolid' type='bool' value='true'/></properties></tile>
    </tileset>";

fn picked(layers: &[String]) -> String {
    let level = read(&Import::new(), &tmx(&(TILESET.to_owned() + &layers.concat())));
    Vec::from_iter(level.picked().iter().map(ToString::to_string)).join(" ")
}

fn flagged(name: &str, value: bool) -> String {
    let flag =
        format!("<properties><property name='collides' type='bool' value='{value}'/></properties><data");
    layer(name, "1,0").replace("<data", &flag)
}

#[test]
fn a_collision_layer_outranks_terrain() {
    assert_eq!(picked(&[layer("Ground", "1,0"), layer("TileCollisions2", "1,0")]), "layer:TileCollisions2");
}

#[test]
fn flags_outrank_names() {
    assert_eq!(picked(&[layer("Ground", "1,3,0")]), "property:isSolid");
    assert_eq!(picked(&[layer("Ground", "1,0"), flagged("Trees", true)]), "layer:Trees");
    assert_eq!(picked(&[layer("Ground", "1,0"), flagged("Walls", false)]), "layer:Ground");
}

#[test]
fn decoration_and_one_way_platforms_are_left_out() {
    let names = ["Platforms", "Wall_shadows", "Background", "NoCollision", "OneWayPlatforms"];
    assert_eq!(picked(&names.map(|name| layer(name, "1,0"))), "layer:Platforms");
}

#[test]
fn ground_that_fills_the_map_is_walked_over() {
    assert_eq!(picked(&[layer("Ground", "1,1"), layer("Walls", "1,0")]), "layer:Walls");
    assert_eq!(picked(&[layer("Ground", "1,1"), layer("Trees", "2,0")]), "shapes");
}

#[test]
fn terrain_goes_by_its_shapes_if_most_tiles_have_them() {
    assert_eq!(picked(&[layer("Terrain", "2,2,1,0")]), "shapes");
    assert_eq!(picked(&[layer("Terrain", "2,1,1,0")]), "layer:Terrain");
}

#[test]
fn drawn_collisions_add_to_shaped_terrain() {
    let drawn = "<objectgroup name='Collision'><object width='5' height='5'/></objectgroup>".to_owned();
    assert_eq!(picked(&[layer("Terrain", "2,0"), drawn]), "layer:Collision shapes");
}

#[test]
fn with_nothing_plain_the_error_lists_the_choices() {
    let map = tmx(&layer("Tile Layer 1", "1,0"));
    assert_refused(read_files(&Import::new(), &[("map", &map)]), &["plainly solid", "`layer:Tile Layer 1`"]);
}

/// A map that is four cells square. Its layers are saved whole, or else as their non-empty rows.
fn twin(layers: &[(&str, &str)], is_infinite: bool) -> String {
    let chunked = |name, rows: &str| {
        let filled = rows.split(' ').enumerate().filter(|(_, row)| row.contains('1'));
        let chunks =
            filled.map(|(y, row)| format!("<chunk x='0' y='{y}' width='6' height='1'>{row},0,0</chunk>"));
        format!("<layer name='{name}'><data encoding='csv'>{}</data></layer>", String::from_iter(chunks))
    };
    let layers =
        layers.iter().map(|&(name, rows)| if is_infinite { chunked(name, rows) } else { layer(name, rows) });
    tmx(&String::from_iter(layers)).replace("<map ", "<map width='4' height='4' ")
}

#[test]
fn an_infinite_map_is_picked_like_its_finite_twin() {
    let side_on = [("Ground", "0,0,0,0 0,0,0,0 1,1,1,1 1,1,1,1")];
    let top_down =
        [("Ground", "1,1,1,1 1,1,1,1 1,1,1,1 1,1,1,1"), ("Walls", "1,0,0,0 0,0,0,0 0,0,0,0 0,0,0,0")];
    for is_infinite in [false, true] {
        assert_eq!(printed(read(&Import::new(), &twin(&side_on, is_infinite)).picked()), "layer:Ground");
        assert_eq!(printed(read(&Import::new(), &twin(&top_down, is_infinite)).picked()), "layer:Walls");
    }
    let full_chunk =
        r#"{"name": "Ground", "chunks": [{"x": -2, "y": 3, "width": 2, "height": 1, "data": [1, 1]}]}"#;
    let json = tmj("", full_chunk).replacen('{', r#"{"width": 2, "height": 4, "#, 1);
    assert_eq!(printed(read(&Import::new(), &json).picked()), "layer:Ground");
}
