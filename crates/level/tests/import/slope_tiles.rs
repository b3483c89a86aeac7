//! Tiles that are slopes, by their shapes or by their ids.

use jostle::Slope::{NegXNegY, NegXPosY, PosXNegY, PosXPosY};
use jostle_level::{Hint, Import, Role, TileSlope};

use crate::support::*;

fn slope(text: &str) -> TileSlope {
    text.parse().unwrap()
}

#[test]
fn a_shape_and_a_slope_flag_flip_alike() {
    let tileset = shaped_tiles(&[&polygon("0,6 10,0 10,10 0,10")]);
    let wanted = [
        ([0.0, 0.0, 10.0, 6.0], NegXNegY),
        ([0.0, 0.0, 6.0, 10.0], NegXNegY),
        ([0.0, 4.0, 10.0, 6.0], NegXPosY),
        ([0.0, 0.0, 6.0, 10.0], NegXPosY),
        ([0.0, 0.0, 10.0, 6.0], PosXNegY),
        ([4.0, 0.0, 6.0, 10.0], PosXNegY),
        ([0.0, 4.0, 10.0, 6.0], PosXPosY),
        ([4.0, 0.0, 6.0, 10.0], PosXPosY),
    ];
    for (flips, wanted) in (0_u32..).zip(wanted) {
        let map = tmx(&(tileset.clone() + &layer("A", &(flips << 29 | 1).to_string())));
        let by_shape = read(&solid("layer:A").polygons(), &map);
        let by_id = read(&Import::new().slope(slope("tile:0=0.4,1")), &map);
        assert_eq!((slopes(&by_shape, Role::Solid), solids(&by_shape).len()), (vec![wanted], 1));
        assert_eq!(by_id.pieces(), by_shape.pieces());
    }
}

#[test]
fn a_polygon_lands_where_the_same_rectangle_would() {
    let shapes = ["<object x='1' y='2' width='3' height='4'/>", &polygon("1,2 4,2 4,6 1,6")];
    let fitted = "tilerendersize='grid' fillmode='preserve-aspect-fit'";
    for (attributes, flips) in
        ["", fitted].into_iter().flat_map(|it| (0_u32..8).map(move |flips| (it, flips)))
    {
        let head =
            format!("name='set' tilewidth='10' tileheight='20' {attributes}><tileoffset x='4' y='-2'/>");
        let [rectangle, polygon] = [1, 2].map(|gid| {
            let cells = layer("A", &format!("0,{}", flips << 29 | gid));
            solids(&read(
                &solid("shapes").polygons(),
                &tmx(&(shaped_tiles(&shapes).replace("name='set'>", &head) + &cells)),
            ))
        });
        assert_eq!(polygon, rectangle);
    }
}

#[test]
fn squares_that_are_drawn_as_polygons_merge() {
    let tileset = shaped_tiles(&[&polygon("0,0 10,0 10,10 0,10"), "<object width='10' height='10'/>"]);
    let level = read(&solid("shapes").polygons(), &tmx(&(tileset + &layer("A", "1,2,1 1,1,2"))));
    assert_eq!(solids(&level), [[0.0, 0.0, 30.0, 20.0]]);
}

#[test]
fn a_slanted_tile_stays_square_with_a_hint_unless_polygons_are_asked_for() {
    let map = tmx(&(shaped_tiles(&[&polygon("0,10 10,0 10,10")]) + &layer("A", "1,2")));
    let level = read(&solid("layer:A"), &map);
    assert_eq!((solids(&level), level.hints()), (vec![[0.0, 0.0, 20.0, 10.0]], &[Hint::Polygons][..]));
    let level = read(&solid("layer:A").polygons(), &map);
    assert_eq!((solids(&level), level.hints()), (vec![[10.0, 0.0, 10.0, 10.0]], &[][..]));
}

#[test]
fn ids_count_within_a_tileset() {
    let tilesets = "<tileset firstgid='1' name='Rock'/><tileset firstgid='11' name='ice'/>";
    let map = tmx(&(tilesets.to_owned() + &layer("A", "1,2,3,4,11,12")));
    let columns = |text| {
        let level = read(&Import::new().unmerged(selector(text)), &map);
        Vec::from_iter(level.pieces().iter().map(|piece| piece.source.cell().unwrap()[0]))
    };
    assert_eq!(columns("tile:1"), [1, 5]);
    assert_eq!(columns("tile:rock:0,2-9"), [0, 2, 3]);
    assert_eq!(columns("tile:ice/0-4294967295"), [4, 5]);
    for wrong in ["tile:7", "tile:ice:2", "tile:lava:0"] {
        assert_refused(
            read_files(&solid(wrong), &[("map", &map)]),
            &[wrong, "`tile:Rock:0-3`, `tile:ice:0-1`"],
        );
    }
}

#[test]
fn the_last_slope_counts_and_keeps_the_role_that_another_selector_gave() {
    let import = Import::new()
        .slope(slope("tile:0-2=1/2,1/2"))
        .slope(slope("tile:1=0.5,1"))
        .slope(slope("tile:2=0,0"));
    let level =
        read(&import.one_way(selector("tile:1")), &tmx(&(shaped_tiles(&[]) + &layer("A", "1,1,2,3"))));
    assert_eq!(solids(&level), [[0.0, 5.0, 20.0, 5.0]]);
    assert_eq!(
        (slopes(&level, Role::OneWay), level.pieces().len()),
        (vec![([20.0, 0.0, 10.0, 5.0], NegXNegY)], 2)
    );
}

#[test]
fn a_tile_object_stretches_flips_and_turns_its_slope() {
    let object =
        format!("<object gid='{}' x='100' y='100' width='40' height='20' rotation='90'/>", 1_u32 << 31 | 1);
    let map = tmx(&(shaped_tiles(&[&polygon("0,10 10,0 10,10")]) + &object_layer("A", &object)));
    for import in
        [solid("shapes:A").polygons(), solid("tile:0").auto(), Import::new().slope(slope("tile:0=0,1"))]
    {
        assert_eq!(slopes(&read(&import, &map), Role::Solid), [([100.0, 100.0, 20.0, 40.0], PosXPosY)]);
    }
}

#[test]
fn bad_slopes_are_refused() {
    let cases = [
        ("tile:1", "LEFT,RIGHT"),
        ("tile:1=1", "LEFT,RIGHT"),
        ("1=0,1", "not a selector"),
        ("tile:1=0,2", "be 2"),
        ("tile:1=0/0,1", "NaN"),
    ];
    for (text, naming) in cases {
        let message = text.parse::<TileSlope>().unwrap_err().to_string();
        assert!(message.contains(naming), "{message}");
    }
    assert_eq!(slope("layer:A=2=1/4, 1").to_string(), "layer:A=2=0.25,1");
}

#[test]
fn a_slope_that_selects_no_tile_is_refused_or_in_a_file_noted() {
    let tileset = shaped_tiles(&["<object type='part' width='5' height='5'/>"]);
    let object = format!("<object name='n' type='c' width='9' height='9'>{}</object>", flag("f"));
    let map = tmx(&(tileset + &layer("Ground", "1,0") + &object_layer("Things", &object)));
    for wrong in
        ["layer:Things", "name:n", "class:c", "has:f", "property:f", "class:part", "layer:No", "tile:7"]
    {
        let text = format!("{wrong}=0,1");
        let refused = read_files(&Import::new().slope(slope(&text)), &[("map", &map)]);
        assert_refused(refused, &[&format!("`{wrong}` selects no tile"), "the choices are `tile:set:0`"]);
        let level = read(&Import::new().selectors(&format!("--slope {text}")).unwrap(), &map);
        assert_eq!(level.hints(), [Hint::IdleSlope(selector(wrong))]);
        assert_eq!(level.pieces(), read(&Import::new(), &map).pieces());
    }
}

#[test]
fn a_slope_leaves_objects_without_a_tile_as_they_are() {
    let objects = "<object gid='1' y='10' width='10' height='10'/><object x='20' width='5' height='5'/>";
    let map = tmx(&(shaped_tiles(&[]) + &object_layer("A", objects)));
    let level = read(&solid("layer:A").slope(slope("layer:A=0,1")), &map);
    assert_eq!((solids(&level), slopes(&level, Role::Solid).len()), (vec![[20.0, 0.0, 5.0, 5.0]], 1));
}
