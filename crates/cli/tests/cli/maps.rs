use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;

fn bodies(scene: &Value) -> impl Iterator<Item = &Value> {
    scene["bodies"].as_array().unwrap().iter()
}

#[test]
fn import_says_what_it_picked_and_skipped() {
    let folder = Folder::new();
    assert_eq!(folder.run("import cave.tmx")[1], "picked --solid 'layer:Ground'\n");
    assert_eq!(folder.run("import cave.tmx --solid layer:Things")[1], "skipped what is not a box: 1 point\n");
}

#[test]
fn an_imported_scene_has_each_role_and_runs_like_its_map() {
    let folder = Folder::new();
    let map = "cave.tmx --one-way class:plank --sensor class:exit --spawn name:hero";
    folder.run(&format!("import {map} --out cave.json"));
    let scene: Value = serde_json::from_str(&folder.read("cave.json")).unwrap();
    assert!(bodies(&scene).any(|body| body["one_way"] == "-y"));
    assert!(bodies(&scene).any(|body| body["name"] == "hero" && body["min"] == json!([24, 48])));
    assert_eq!(bodies(&scene).filter(|body| body["sensor"] == true).count(), 2);
    let hash = |input| folder.json(&format!("run {input} --ticks 30 --json"))["hash"].clone();
    assert_eq!(hash("cave.json"), hash(map));

    let dropped = format!("{map} --drop 20");
    folder.run(&format!("run {dropped} --ticks 0 --out dropped.json"));
    assert_eq!(hash("dropped.json"), hash(&dropped));
}

#[test]
fn repeated_names_are_numbered() {
    let folder = Folder::new();
    fs::write(folder.path("cave.tmx"), folder.read("cave.tmx").replace("type=\"exit\"", "name=\"hero\""))
        .unwrap();
    let scene = folder.json("import cave.tmx --spawn name:hero");
    assert_eq!(
        bodies(&scene).filter_map(|body| body["name"].as_str()).collect::<Vec<_>>(),
        ["hero", "hero#2"]
    );
}

#[test]
fn dropped_boxes_settle() {
    let scene = Folder::new().json("run cave.tmx --drop 50 --out -");
    let velocities: Vec<_> = bodies(&scene).filter_map(|body| body.get("velocity")).collect();
    assert!(velocities.len() > 40 && velocities.iter().all(|&velocity| velocity == &json!([0, 0])));
}

#[test]
fn too_many_boxes_and_wrong_selectors_are_refused() {
    let folder = Folder::new();
    folder.assert_refused("run cave.tmx --drop 100000", "100000 boxes do not fit");
    folder.assert_refused("import cave.tmx --solid layer:Lava", "layer:Ground");
    folder.assert_refused("import drop.json", "scene file");
}

const HILLS: &str = r#"<map tilewidth="16" tileheight="16">
    <objectgroup name="Collisions">
        <object y="32" width="64" height="16"/><object><polygon points="0,32 64,0 64,32"/></object>
    </objectgroup>
    <objectgroup name="OneWay"><object width="16" height="4"/></objectgroup>
    <objectgroup name="Things"><object name="gate" x="50" y="9" width="20" height="4" rotation="90"/></objectgroup>
</map>"#;

fn with_hills() -> Folder {
    let folder = Folder::new();
    fs::write(folder.path("hills.tmx"), HILLS).unwrap();
    folder
}

#[test]
fn slopes_and_ledges_come_by_default_and_with_a_selector_only_when_asked_for() {
    let folder = with_hills();
    let counts = |flags: &str| {
        let scene = folder.json(&format!("import hills.tmx{flags}"));
        ["slope", "one_way"].map(|key| bodies(&scene).filter(|body| body.get(key).is_some()).count())
    };
    assert_eq!(counts(""), [1, 1]);
    assert_eq!(counts(" --spawn name:gate"), [0, 0]);
    assert_eq!(counts(" --solid layer:Collisions --polygons"), [1, 0]);
    assert_eq!(counts(" --spawn name:gate --auto"), [1, 1]);

    assert_eq!(
        folder.run("import hills.tmx")[1],
        "picked --solid 'layer:Collisions' --one-way 'layer:OneWay'\n"
    );
    let notes = &folder.run("import hills.tmx --spawn name:gate")[1];
    assert!(notes.contains("--polygons") && notes.contains("--one-way 'layer:OneWay'"), "{notes}");
}

#[test]
fn a_spawn_point_covers_its_turned_box() {
    let scene = with_hills().json("import hills.tmx --spawn name:gate");
    let gate = bodies(&scene).find(|body| body["name"] == "gate").unwrap();
    assert_eq!([&gate["min"], &gate["size"]], [&json!([46, 9]), &json!([4, 20])]);
}

#[test]
fn a_selectors_file_gives_what_its_flags_give() {
    let (folder, flags) = (Folder::new(), "--solid layer:Ground --slope tile:1=0,0.5 --spawn name:hero");
    fs::write(folder.path("game.selectors"), flags).unwrap();
    let scene = folder.json("import cave.tmx --selectors game.selectors");
    assert_eq!(scene, folder.json(&format!("import cave.tmx {flags}")));
    assert_eq!(bodies(&scene).filter(|body| body["slope"] == json!(["-x", "-y"])).count(), 2);
    folder.assert_refused("import cave.tmx --selectors gone", "gone");
    folder.assert_refused("import cave.tmx --slope tile:1=0,16", "from 0 to 1");
    folder.assert_refused("run drop.json --polygons", "not a map");
}

#[test]
fn a_world_runs_like_a_map() {
    let folder = Folder::new();
    fs::write(folder.path("all.world"), r#"{"maps": [{"fileName": "cave.tmx", "x": 0, "y": 0}]}"#).unwrap();
    let hash = |file| folder.json(&format!("run {file} --drop 9 --ticks 9 --json"))["hash"].clone();
    assert_eq!(hash("all.world"), hash("cave.tmx"));
}

#[test]
fn a_slope_alone_adds_to_the_automatic_pick() {
    let folder = Folder::new();
    let tiles = r#"<tileset firstgid="1" name="set"/>
        <layer name="Art" width="1" height="1"><data encoding="csv">2</data></layer></map>"#;
    fs::write(folder.path("hills.tmx"), HILLS.replace("</map>", tiles)).unwrap();
    fs::write(folder.path("game.selectors"), "--slope tile:1=0,1").unwrap();
    let plain = folder.json("import hills.tmx");
    for line in ["import hills.tmx --slope tile:1=0,1", "import hills.tmx --selectors game.selectors"] {
        let scene = folder.json(line);
        assert!(bodies(&plain).all(|body| bodies(&scene).any(|it| it == body)));
        assert_eq!(bodies(&scene).count(), bodies(&plain).count() + 1);
        assert_eq!(folder.run(line)[1], folder.run("import hills.tmx")[1]);
    }
    folder.assert_refused("import hills.tmx --slope layer:Collisions=0,1", "selects no tile");
}
