//! Each limit from both sides.

use std::path::Path;

use serde_json::{Value, json};

use super::{FILE_BYTES, NESTING, Quota, RECORDS, XML_NODES};
use crate::base::selector::Selector;
use crate::import::Import;

/// `files(n)` gives a map and the one text that stands for every file that it refers to.
#[track_caller]
fn assert_limit(import: &Import, limit: u64, naming: &str, files: impl Fn(usize) -> (String, String)) {
    let read = |size: u64| {
        let (map, other) = files(size as usize);
        import.read_with("map", |path| Ok(if path == Path::new("map") { &map } else { &other }))
    };
    read(limit).unwrap();
    let message = read(limit + 1).unwrap_err().to_string();
    assert!(message.contains("limit") && message.contains(naming), "{message}");
}

fn layer_a() -> Import {
    Import::new().solid(Selector::layer("A"))
}

fn row(cells: &[u32]) -> Value {
    json!({"name": "A", "width": cells.len(), "height": 1, "data": cells})
}

fn tiled(tilesets: Value, layers: Value) -> (String, String) {
    let map = json!({"tilewidth": 1, "tileheight": 1, "tilesets": tilesets, "layers": layers});
    (map.to_string(), String::new())
}

fn ldtk(rows: &[&[u32]]) -> (String, String) {
    let layer = |cells: &&[u32]| json!({"__identifier": "A", "__type": "IntGrid", "__cWid": cells.len(), "__cHei": 1, "__gridSize": 1, "intGridCsv": cells});
    let layers = Vec::from_iter(rows.iter().map(layer));
    (json!({"identifier": "L", "pxWid": 1, "pxHei": 1, "layerInstances": layers}).to_string(), String::new())
}

fn padded(text: &str, length: usize) -> String {
    text.to_owned() + &" ".repeat(length - text.len())
}

fn tmx(inside: &str) -> (String, String) {
    (format!("<map tilewidth='1' tileheight='1'>{inside}</map>"), String::new())
}

const OBJECT: &str = "<objectgroup name='A'><object width='1' height='1'/></objectgroup>";

#[test]
fn bytes_of_one_file() {
    assert_limit(&layer_a(), FILE_BYTES, "MiB", |bytes| (padded(&tmx(OBJECT).0, bytes), String::new()));
}

#[test]
fn bytes_of_all_referenced_files() {
    // A file is read once, so one that is named twice counts once.
    let sources = ["a", "a", "b", "c", "d"].map(|name| json!({"source": name}));
    assert_limit(&layer_a(), Quota::REFERENCED_BYTES.limit / 4, "referenced", |bytes| {
        (tiled(json!(sources), json!([row(&[1])])).0, padded(r#"{"tilewidth": 1}"#, bytes))
    });
}

#[test]
fn xml_nodes() {
    // The document, the map, the layer and the object are four.
    assert_limit(&layer_a(), XML_NODES.into(), "XML nodes", |nodes| {
        tmx(&("<!---->".repeat(nodes - 4) + OBJECT))
    });
}

#[test]
fn records_of_a_tiled_file() {
    let limit = RECORDS as u64;
    let cells = "<layer width='2' height='1'><data><tile/><tile/></data></layer>";
    assert_limit(&layer_a(), limit, "XML elements", |n| tmx(&("<group/>".repeat(n - 5) + cells + OBJECT)));
    assert_limit(&layer_a(), limit, "JSON objects", |n| {
        tiled(json!(vec![json!({}); n - 5]), json!([row(&[1])]))
    });
}

#[test]
fn cells_of_all_layers() {
    let limit = Quota::CELLS.limit;
    assert_limit(&layer_a(), limit, " cells", |n| tiled(json!([]), json!([row(&[1]), row(&vec![0; n - 1])])));
    assert_limit(&layer_a(), limit, " cells", |n| ldtk(&[&[1], &vec![0; n - 1]]));
}

#[test]
fn non_empty_cells() {
    let limit = Quota::TILES.limit;
    assert_limit(&layer_a(), limit, "non-empty", |n| tiled(json!([]), json!([row(&vec![1; n])])));
    assert_limit(&layer_a(), limit, "non-empty", |n| ldtk(&[&vec![1; n]]));
}

#[test]
fn selected_tile_shapes() {
    let tile = json!({"id": 0, "objectgroup": {"objects": vec![json!({"ellipse": true}); 16]}});
    assert_limit(&Import::new().solid(Selector::shapes()), Quota::SHAPES.limit / 16, "shapes", |cells| {
        tiled(json!([{"tiles": [tile]}]), json!([row(&vec![1; cells])]))
    });
}

#[test]
fn shapes_of_tile_objects() {
    let tile = json!({"id": 0, "objectgroup": {"objects": vec![json!({"point": true}); 16]}});
    assert_limit(&layer_a(), Quota::SHAPE_USES.limit / 16, "tile objects", |n| {
        tiled(json!([{"tiles": [tile]}]), json!([{"name": "A", "objects": vec![json!({"gid": 1}); n]}]))
    });
}

#[test]
fn boxes_and_spawn_points() {
    let limit = Quota::BOXES.limit;
    assert_limit(&layer_a(), limit, "boxes", |n| tiled(json!([]), json!([row(&[1, 1, 0].repeat(n))])));
    for import in [layer_a(), layer_a().spawn(Selector::layer("A"))] {
        assert_limit(&import, limit, "boxes", |n| {
            let object = json!({"name": "A", "objects": [{"width": 1, "height": 1}]});
            tiled(json!([]), json!([row(&[1, 0].repeat(n - 1)), object]))
        });
    }
}

#[test]
fn nested_groups_and_properties() {
    let limit = NESTING as u64;
    assert_limit(&layer_a(), limit, "nesting", |n| {
        tmx(&("<group>".repeat(n) + OBJECT + &"</group>".repeat(n)))
    });
    assert_limit(&layer_a(), limit, "nesting", |n| {
        tiled(json!([]), (0..n).fold(json!([row(&[1])]), |layers, _| json!([{"layers": layers}])))
    });
    assert_limit(&layer_a(), limit, "nesting", |n| {
        let classes = "<properties><property type='class'>".repeat(n) + &"</property></properties>".repeat(n);
        tmx(&format!("<objectgroup>{classes}</objectgroup>{OBJECT}"))
    });
}

#[test]
fn corners_of_outlines() {
    let lines = |count: usize, corners: usize| {
        let line = format!("<object><polyline points='{}'/></object>", "0,0 ".repeat(corners));
        tmx(&format!("<objectgroup name='A'>{}</objectgroup>", line.repeat(count)))
    };
    let import = layer_a().polygons();
    assert_limit(&import, Quota::CORNERS_OF_ONE.limit, "one outline", |n| lines(1, n));
    assert_limit(&import, Quota::CORNERS.limit / 32, "all outlines", |n| lines(n, 32));
}
