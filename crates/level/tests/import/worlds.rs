//! Tiled's `.world` files.

use jostle_level::{Error, Hint, Import, Level};

use crate::support::*;

const LISTED: &str = r#"{"type": "world", "maps": [
    {"fileName": "m_0_0.tmx", "x": 5, "y": 0}, {"fileName": "deep\\cave.tmx", "x": -100, "y": 40.0}]}"#;
const PATTERN: &str = r#""patterns": [{"regexp": "m_(-?\\d+)_(\\d+)", "multiplierX": 100, "offsetY": 7}]"#;

fn world(import: &Import, text: &str) -> Result<Level, Error> {
    let map = |tileset| tmx(&format!("<tileset source='{tileset}'/>{}", layer("Ground", "1,0")));
    let (near, deep) = (map("set.tsx"), map("../set.tsx").replace("'10'", "'20'"));
    let tileset = "<tileset tilewidth='10' tileheight='10'><tile id='0' type='rock'/></tileset>";
    let maps = [("m_0_0.tmx", &*near), ("m_-2_3.tmx", &near), ("m_1_1.png", "PNG"), ("deep/cave.tmx", &deep)];
    read_files(import, &[&[("all.world", text), ("set.tsx", tileset)], &maps[..]].concat())
}

#[test]
fn listed_maps_lie_at_their_places() {
    let level = world(&solid("class:rock"), LISTED).unwrap();
    assert_eq!(solids(&level), [[-100.0, 40.0, 20.0, 20.0], [5.0, 0.0, 10.0, 10.0]]);
    assert_eq!(
        Vec::from_iter(level.pieces().iter().filter_map(|it| it.source.level())),
        ["m_0_0", "deep/cave"]
    );
}

#[test]
fn patterns_place_the_maps_that_are_not_listed() {
    let level = world(&Import::new(), &format!("{{{PATTERN}}}")).unwrap();
    assert_eq!(solids(&level), [[-200.0, 10.0, 10.0, 10.0], [0.0, 7.0, 10.0, 10.0]]);
    let both = world(&Import::new(), &LISTED.replacen('{', &format!("{{{PATTERN},"), 1)).unwrap();
    assert_eq!(Vec::from_iter(solids(&both).iter().map(|it| it[0])), [-200.0, -100.0, 5.0]);
}

#[test]
fn one_map_lies_at_the_origin_and_need_not_use_every_selector() {
    for name in ["deep/cave", "Deep/Cave.tmx"] {
        let level = world(&Import::new().sensor(selector("layer:Lava")).level(name), LISTED).unwrap();
        assert_eq!(solids(&level), [[0.0, 0.0, 20.0, 20.0]]);
        assert_eq!(level.hints(), [Hint::Idle(selector("layer:Lava"))]);
    }
    assert_refused(world(&Import::new().level("attic"), LISTED), &["`attic`", "`deep/cave`, `m_0_0`"]);
}

#[test]
fn bad_worlds_are_refused() {
    let cases: [(&str, &[&str]); 7] = [
        (r#"{"maps": []}"#, &["no maps"]),
        (r#"{"maps": [{"x": 1}]}"#, &["fileName", "line 1"]),
        (r#"{"maps": [{"fileName": "gone.tmx"}]}"#, &["gone.tmx"]),
        (r#"{"maps": [{"fileName": "all.world"}]}"#, &["tilewidth"]),
        (r#"{"patterns": [{"regexp": "m_(\\d+"}]}"#, &["pattern `m_(\\d+`", "malformed"]),
        (r#"{"patterns": [{"regexp": "m_(\\d+)"}]}"#, &["two numbers"]),
        (r#"{"patterns": [{"regexp": "(m)_(0)"}]}"#, &["m_0_0.tmx", "`m` is not a number"]),
    ];
    for (text, naming) in cases {
        assert_refused(world(&Import::new(), text), naming);
    }
    assert_refused(
        Import::new().read_with("all.world", |_| Ok(format!("{{{PATTERN}}}"))),
        &["list the maps"],
    );
}
