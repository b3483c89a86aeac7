use std::fs;

use jostle_level::{Import, Role, is_map};
use serde_json::json;

use crate::support::*;

const CORNER: [[f64; 4]; 2] = [[0.0, 0.0, 10.0, 10.0], [0.0, 10.0, 20.0, 10.0]];

#[test]
fn every_encoding_gives_the_same_boxes() {
    let bytes: Vec<u8> = [1_u32, 0, 1, 1].iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let packed =
        ["", "gzip", "zlib", "zstd"].map(|how| tmx(&packed_layer(2, 2, how, &compress(how, &bytes))));
    let tiles = "<tile gid='1'/><tile/><tile gid='1'/><tile gid='1'/>";
    let plain = [
        tmx(&layer("A", "1,0 1,1")),
        tmx(&format!("<layer name='A' width='2' height='2'><data>{tiles}</data></layer>")),
        tmj("", r#"{"name": "A", "width": 2.0, "height": 2, "data": [1, 0, 1.0, 1]}"#),
        tmj("", r#"{"name": "A", "width": 2, "height": 2, "data": "AQAAAAAAAAABAAAAAQAAAA=="}"#),
    ];
    for text in packed.iter().chain(&plain) {
        assert_eq!(solids(&read(&solid("layer:A"), text)), CORNER, "{text}");
    }
}

#[test]
fn group_offsets_add_up_and_groups_select_their_layers() {
    let inner = format!("<group name='In' offsetx='0.5' offsety='-4'>{}</group>", layer("A", "1"));
    let map = tmx(&format!("<group name='Out' offsetx='100'>{inner}</group>"));
    for name in ["layer:A", "layer:Out", "layer:Out/In/A"] {
        assert_eq!(solids(&read(&solid(name), &map)), [[100.5, -4.0, 10.0, 10.0]]);
    }
}

#[test]
fn a_layer_keeps_the_name_it_shares_with_its_group() {
    let map = tmx(&format!("<group name='A'>{}{}</group>", layer("A", "1,0"), layer("Grass", "0,1")));
    assert_eq!(solids(&read(&solid("layer:A"), &map)), [[0.0, 0.0, 10.0, 10.0]]);
}

#[test]
fn chunks_merge_across_borders_and_may_lie_far_apart() {
    let chunk = |x: i32, y: i32| json!({"x": x, "y": y, "width": 1, "height": 1, "data": [1]});
    let layer = json!({"name": "A", "chunks": [chunk(0, 0), chunk(1 << 29, 1 << 29), chunk(-1, 0)]});
    let far = 10.0 * f64::from(1 << 29);
    let level = read(&solid("layer:A"), &tmj("", &layer.to_string()));
    assert_eq!(solids(&level), [[-10.0, 0.0, 20.0, 10.0], [far, far, 10.0, 10.0]]);
}

#[test]
fn an_infinite_map_may_have_a_layer_without_chunks() {
    let empty = "<layer name='B' width='9' height='9'><data encoding='csv'/></layer>";
    let map = tmx(&(layer("A", "1") + empty)).replace("<map ", "<map infinite='1' ");
    assert_eq!(read(&solid("layer:A"), &map).pieces().len(), 1);
}

fn shaped(attributes: &str, inner: &str, gid: u32) -> Vec<[f64; 4]> {
    let tile = "<tile id='0'><objectgroup><object x='1' y='2' width='3' height='4'/></objectgroup></tile>";
    let tileset = format!("<tileset firstgid='1' {attributes}>{inner}{tile}</tileset>");
    solids(&read(&solid("shapes"), &tmx(&(tileset + &layer("A", &gid.to_string())))))
}

#[test]
fn shapes_flip_diagonally_first_and_stand_on_the_bottom_left() {
    let (h, v, d) = (1 << 31, 1 << 30, 1 << 29);
    let tall = |flips: u32| shaped("tilewidth='10' tileheight='20'", "", 1 | flips);
    assert_eq!(tall(0), [[1.0, -8.0, 3.0, 4.0]]);
    assert_eq!(tall(h), [[6.0, -8.0, 3.0, 4.0]]);
    assert_eq!(tall(v), [[1.0, 4.0, 3.0, 4.0]]);
    assert_eq!(tall(d), [[2.0, 1.0, 4.0, 3.0]]);
    assert_eq!(tall(d | h), [[14.0, 1.0, 4.0, 3.0]]);
}

#[test]
fn shapes_follow_the_tilesets_offset_and_render_size() {
    assert_eq!(shaped("", "<tileoffset x='5' y='-1'/>", 1), [[6.0, 1.0, 3.0, 4.0]]);
    let on_grid = "tilewidth='10' tileheight='20' tilerendersize='grid'";
    assert_eq!(shaped(on_grid, "", 1), [[1.0, 1.0, 3.0, 2.0]]);
    assert_eq!(shaped(&format!("{on_grid} fillmode='preserve-aspect-fit'"), "", 1), [[3.0, 1.0, 1.5, 2.0]]);
}

#[test]
fn a_tile_of_an_image_collection_has_its_images_size() {
    let tile = r#"{"id": 0, "imagewidth": 4, "imageheight": 4, "objectgroup": {"objects": [{"width": 4, "height": 4}]}}"#;
    let tileset = format!(r#"{{"firstgid": 1, "tilewidth": 90, "tileheight": 90, "tiles": [{tile}]}}"#);
    let map = tmj(&tileset, r#"{"name": "A", "width": 1, "height": 1, "data": [1]}"#);
    assert_eq!(solids(&read(&solid("shapes"), &map)), [[0.0, 6.0, 4.0, 4.0]]);
}

#[test]
fn shapes_that_are_not_boxes_are_counted_by_kind() {
    let map = tmx("<objectgroup name='A'>
        <object x='1' y='2' width='3' height='4'/><object width='3' height='4' rotation='45'/>
        <object width='3' height='0.0005'/><object gid='1' width='3' height='4'/>
        <object><polygon points='0,0 1,1 1,0'/></object><object><polygon points='0,0 1,1 1,0'/></object>
        </objectgroup>");
    let level = read(&solid("layer:A"), &map);
    assert_eq!(solids(&level), [[1.0, 2.0, 3.0, 4.0]]);
    assert_eq!(
        level.skipped().to_string(),
        "1 rotated rectangle, 1 empty rectangle, 2 polygons, 1 tile object"
    );
}

#[test]
fn a_json_map_takes_an_xml_template_that_takes_a_json_tileset() {
    let object = r#"{"id": 7, "template": "parts\\coin.tx", "x": 50, "y": 50, "properties": [{"name": "worth", "value": 5}]}"#;
    let map = tmj("", &format!(r#"{{"name": "A", "objects": [{object}]}}"#));
    let template = "<template><tileset firstgid='1' source='../set.TSJ'/><object name='gold' gid='3' width='8' height='6'>
        <properties><property name='worth' value='1'/><property name='spins' type='bool' value='true'/></properties>
        </object></template>";
    let tileset = r#"{"name": "set", "objectalignment": "center", "tiles": [{"id": 2, "class": "coin"}]}"#;
    let import = solid("layer:A").sensor(selector("class:coin"));
    let level =
        read_files(&import, &[("map", &map), ("parts/coin.tx", template), ("set.TSJ", tileset)]).unwrap();
    assert_eq!(boxes(&level, Role::Sensor), [[46.0, 47.0, 8.0, 6.0]]);
    let source = &level.pieces()[0].source;
    assert_eq!((source.name(), source.object_id()), (Some("gold"), Some(7)));
    assert_eq!((source.tileset(), source.tile_id()), (Some("set"), Some(2)));
    assert_eq!(Vec::from_iter(source.properties()), [("spins", &json!(true)), ("worth", &json!(5))]);
}

/// The box of one tile object at (100, 100), whose tile is 20 by 40.
fn tile_object(attributes: &str, inner: &str, size: &str) -> Vec<[f64; 4]> {
    let tileset =
        format!("<tileset firstgid='1' tilewidth='20' tileheight='40' {attributes}>{inner}</tileset>");
    let objects = format!("<objectgroup name='A'><object gid='1' x='100' y='100' {size}/></objectgroup>");
    solids(&read(&Import::new().unmerged(selector("layer:A")), &tmx(&(tileset + &objects))))
}

#[test]
fn a_tile_object_moves_by_its_tilesets_offset_scaled_to_its_size() {
    let offset = "<tileoffset x='5' y='-10'/>";
    assert_eq!(tile_object("", offset, "width='20' height='40'"), [[105.0, 50.0, 20.0, 40.0]]);
    assert_eq!(tile_object("", offset, "width='40' height='20'"), [[110.0, 75.0, 40.0, 20.0]]);
    assert_eq!(tile_object("objectalignment='top'", offset, ""), [[95.0, 90.0, 20.0, 40.0]]);
}

#[test]
fn a_tile_object_takes_each_side_that_it_lacks_from_its_image() {
    assert_eq!(tile_object("tilerendersize='grid'", "", ""), [[100.0, 60.0, 20.0, 40.0]]);
    assert_eq!(tile_object("", "", "width='8'"), [[100.0, 60.0, 8.0, 40.0]]);
}

#[test]
fn an_empty_name_or_size_does_not_override_a_template() {
    let objects = json!([
        {"template": "door.tj", "name": "", "width": 0, "height": 0},
        {"template": "door.tj", "name": "gate", "x": 9, "width": 1, "height": 2},
    ]);
    let map = tmj("", &json!({"name": "A", "objects": objects}).to_string());
    let template = r#"{"object": {"name": "door", "width": 3, "height": 4}}"#;
    let level = read_files(&solid("layer:A"), &[("map", &map), ("door.tj", template)]).unwrap();
    assert_eq!(solids(&level), [[0.0, 0.0, 3.0, 4.0], [9.0, 0.0, 1.0, 2.0]]);
    assert_eq!(Vec::from_iter(level.pieces().iter().filter_map(|it| it.source.name())), ["door", "gate"]);
}

#[test]
fn a_tile_layer_may_start_at_any_cell() {
    let moved = [
        tmj("", r#"{"name": "A", "startx": -2, "starty": 3, "width": 1, "height": 1, "data": [1]}"#),
        tmj("", r#"{"name": "A", "x": -2, "y": 3, "width": 1, "height": 1, "data": [1]}"#),
        tmx(&layer("A", "1").replace("<layer ", "<layer x='-2' y='3' ")),
    ];
    for text in moved {
        assert_eq!(solids(&read(&solid("layer:A"), &text)), [[-20.0, 30.0, 10.0, 10.0]], "{text}");
    }
}

#[test]
fn the_shapes_of_an_isometric_tileset_are_not_boxes() {
    let grid =
        |orientation| shaped("", &format!("<grid orientation='{orientation}' width='10' height='5'/>"), 1);
    assert_eq!((grid("orthogonal").len(), grid("isometric").len()), (1, 0));
}

#[test]
fn a_number_property_without_a_value_is_zero() {
    let map =
        tmx(&layer("A", "1")
            .replace("<data", "<properties><property name='n' type='int'/></properties><data"));
    assert_eq!(read(&solid("layer:A"), &map).pieces()[0].source.property("n"), Some(&json!(0)));
}

#[test]
fn old_json_keys_tiles_and_properties_by_name() {
    let tileset =
        r#"{"firstgid": 1, "tileproperties": {"1": {"collides": "true"}}, "tiles": {"0": {"type": "ice"}}}"#;
    let map =
        tmj(tileset, r#"{"name": "A", "width": 2, "height": 1, "data": [1, 2], "properties": {"z": 1}}"#);
    assert_eq!(solids(&read(&solid("class:ice"), &map)), [[0.0, 0.0, 10.0, 10.0]]);
    assert_eq!(solids(&read(&solid("property:collides"), &map)), [[10.0, 0.0, 10.0, 10.0]]);
}

#[test]
fn nested_properties_read_the_same_from_both_syntaxes() {
    let xml = tmx("<objectgroup name='A'><object width='1' height='1'><properties>
        <property name='door' type='class'><properties><property name='key' type='int' value='3'/></properties></property>
        <property name='path' type='list'><item type='float' value='0.5'/></property>
        </properties></object></objectgroup>");
    let properties = json!([
        {"name": "door", "type": "class", "value": {"key": 3}},
        {"name": "path", "type": "list", "value": [{"type": "float", "value": 0.5}]},
    ]);
    let layer = json!({"name": "A", "objects": [{"width": 1, "height": 1, "properties": properties}]});
    let level = read(&solid("layer:A"), &xml);
    assert_eq!(level.pieces()[0].source.property("path"), Some(&json!([0.5])));
    assert_eq!(level, read(&solid("layer:A"), &tmj("", &layer.to_string())));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let clean = fs::read_to_string(CAVE).unwrap();
    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("\"16\"", "\"16.0\""),
        clean.replace("<map ", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map "),
    ];
    for text in saved {
        assert_eq!(read(&Import::new(), &text), read(&Import::new(), &clean));
    }
}

#[test]
fn levels_are_told_from_scenes_and_other_files() {
    let files = [
        ("a.TMX", "", true),
        ("b.json", "\u{feff}{\"layers\": []}", true),
        ("c.json", r#"{"jsonVersion": "0.5.0"}"#, true),
        ("d.xml", "<?xml version='1.0'?>\n<map\n>", true),
        ("e.json", r#"{"layers": [], "format": 1}"#, false),
        ("f.json", r#"{"bodies": [{"layers": 1}]}"#, false),
        ("g.tsx", "<tileset/>", false),
        ("h.bin", "\0\0", false),
    ];
    for (name, text, expected) in files {
        assert_eq!(is_map(folder(&[(name, text)]).path().join(name)), expected, "{name}");
    }
}

#[test]
fn an_image_layer_or_an_empty_group_does_not_hide_a_group_of_its_name() {
    let group =
        r#"{"type": "group", "name": "A", "layers": [{"name": "B", "width": 1, "height": 1, "data": [1]}]}"#;
    for other in ["imagelayer", "group"] {
        let json = tmj("", &format!(r#"{{"type": "{other}", "name": "A"}}, {group}"#));
        let xml = tmx(&format!("<{other} name='A'/><group name='A'>{}</group>", layer("B", "1")));
        assert_eq!([json, xml].map(|text| solids(&read(&solid("layer:A"), &text)).len()), [1, 1]);
    }
}
