use jostle_level::{Import, Role, Selector};

use crate::support::*;

#[test]
fn a_one_way_tile_is_not_also_solid() {
    let level = solid("layer:Ground").one_way(selector("class:plank")).read(CAVE).unwrap();
    let plank = [32.0, 16.0, 32.0, 16.0];
    assert_eq!(boxes(&level, Role::OneWay), [plank]);
    assert!(!solids(&level).contains(&plank));
}

#[test]
fn unmerged_tiles_each_know_their_cell() {
    let level = Import::new().unmerged(selector("property:breakable")).read(CAVE).unwrap();
    let breakable = level.pieces().iter().filter(|piece| piece.source.tile_id() == Some(2));
    assert_eq!(Vec::from_iter(breakable.filter_map(|piece| piece.source.cell())), [[5, 1], [5, 2]]);
}

#[test]
fn unmerged_keeps_the_role_that_another_selector_gave() {
    let import = Import::new().sensor(selector("class:plank")).unmerged(selector("class:plank"));
    assert_eq!(boxes(&import.read(CAVE).unwrap(), Role::Sensor).len(), 2);
}

#[test]
fn a_spawn_point_is_neither_solid_nor_skipped() {
    let level = solid("layer:Things").spawn(selector("layer:Things")).read(CAVE).unwrap();
    assert!(level.pieces().is_empty() && level.skipped().is_empty());
    assert_eq!(Vec::from_iter(level.spawn_points().iter().map(|it| it.name.as_str())), ["hero", "exit"]);
}

#[test]
fn a_property_selects_the_cells_of_tile_layers_and_no_object() {
    let flag = "<properties><property name='hard' type='bool' value='true'/></properties>";
    let tileset = format!("<tileset firstgid='1'><tile id='0'>{flag}</tile></tileset>");
    let objects =
        format!("<objectgroup><object width='5' height='5'>{flag}</object><object gid='1'/></objectgroup>");
    let level = read(&solid("property:hard"), &tmx(&(tileset + &layer("A", "2,1") + &objects)));
    assert_eq!((solids(&level), level.skipped().total()), (vec![[10.0, 0.0, 10.0, 10.0]], 0));
}

#[test]
fn names_match_exactly_before_they_ignore_case() {
    let map = tmx(&(layer("Rock", "1,0") + &layer("rock", "0,1") + &layer("Ice", "1,1")));
    assert_eq!(solids(&read(&solid("layer:rock"), &map)), [[10.0, 0.0, 10.0, 10.0]]);
    assert_eq!(solids(&read(&solid("layer:ICE"), &map)), [[0.0, 0.0, 20.0, 10.0]]);
    assert_refused(read_files(&solid("layer:ROCK"), &[("map", &map)]), &["`layer:Rock`, `layer:rock`"]);
}

#[test]
fn a_selector_that_matches_nothing_lists_those_that_do() {
    let naming = ["`layer:Sky`", "`layer:Ground`", "`property:breakable`", "`class:exit`", "`name:hero`"];
    assert_refused(solid("layer:Sky").read(CAVE), &naming);
}

#[test]
fn selectors_print_as_they_parse() {
    for text in [
        "shapes",
        "layer:A b",
        "layer:A=2",
        "property:a:b",
        "class:C",
        "name:N",
        "has:H",
        "shapes:A",
        "tile:1",
        "tile:a:b:1,4-7",
    ] {
        assert_eq!(selector(text).to_string(), text);
    }
    for text in ["", "Ground", "layer", "tile", "tile:", "tile:A", "tile:7-4", "tile:1,", "tile:-1"] {
        assert!(text.parse::<Selector>().is_err(), "{text}");
    }
}
