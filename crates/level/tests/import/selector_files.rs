//! A game's selectors in one file.

use jostle_level::{Hint, Import};

use crate::support::*;

#[test]
fn a_file_gives_what_the_methods_give_however_it_was_saved() {
    let wanted = solid("layer:Ground").one_way(selector("class:plank")).slope("tile:2=0,1".parse().unwrap());
    let saved = [
        "# The cave\r--solid layer:Ground\r--one-way class:plank --slope tile:2=0,1",
        "--solid layer:Ground --one-way class:plank --slope tile:2=0,1",
        "\u{feff}# The cave\r\n\r\n--SOLID=Layer:ground\r\n\t--one-way 'class:plank' \\\r\n--slope=\"tile:2=0,1\" # Ramp\r\n",
    ];
    for text in saved {
        let import = Import::new().selectors_file(folder(&[("f", text)]).path().join("f")).unwrap();
        assert_eq!(import.read(CAVE).unwrap(), wanted.read(CAVE).unwrap());
    }
}

#[test]
fn a_map_need_not_use_every_selector_and_a_method_overrides_a_slope() {
    let flat = "tile:2=1,1".parse().unwrap();
    let import = Import::new().slope(flat).selectors("--sensor layer:Lava --slope tile:2=0,1").unwrap();
    let level = import.read(CAVE).unwrap();
    assert_eq!(level.hints(), [Hint::Idle(selector("layer:Lava"))]);
    assert!(level.pieces().iter().all(|piece| piece.slope.is_none()));
}

#[test]
fn options_are_read_too() {
    assert_eq!(Import::new().selectors("--auto").unwrap(), Import::new().auto());
    assert_eq!(
        Import::new().selectors("--polygons --tile-objects").unwrap(),
        Import::new().polygons().tile_objects()
    );
}

#[test]
fn a_bad_line_is_refused_with_its_number() {
    let cases = [
        ("--solid", "needs a value"),
        ("--solid layer:Deep water", "needs quotes"),
        ("--solid 'layer:A", "not closed"),
        ("--solid Ground", "not a selector"),
        ("--slope tile:1=0,9", "from 0 to 1"),
        ("--auto=no", "`--auto=no`"),
    ];
    for (line, naming) in cases {
        let folder = folder(&[("game.selectors", &format!("--auto\n{line}"))]);
        let result = Import::new().selectors_file(folder.path().join("game.selectors"));
        assert_refused(result.and_then(|import| import.read(CAVE)), &["game.selectors: line 2", naming]);
    }
}
