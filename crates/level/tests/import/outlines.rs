//! Polygons, polylines, ellipses and turned rectangles with known answers.

use jostle::Side;
use jostle::Slope::{NegXNegY, NegXPosY, PosXNegY, PosXPosY};
use jostle_level::{Hint, Import, Level, Role};

use crate::support::*;

fn drawn(import: Import, objects: &str) -> Level {
    read(&import.polygons(), &tmx(&object_layer("A", objects)))
}

fn as_solid(objects: &str) -> Level {
    drawn(solid("layer:A"), objects)
}

fn polyline(points: &str) -> String {
    polygon(points).replace("polygon", "polyline")
}

#[test]
fn a_rectangle_is_one_box_however_it_is_drawn() {
    let objects = [
        polygon("0,0 30,0 30,10 0,10"),
        polygon("0,10 30,10 30,5 30,0 30,0 0,0 0,10"),
        "<object x='30' width='10' height='30' rotation='90'/>".to_owned(),
        "<object x='30' y='10' width='30' height='10' rotation='-180'/>".to_owned(),
    ];
    for object in objects {
        let level = as_solid(&object);
        assert_eq!((solids(&level), level.pieces().len()), (vec![[0.0, 0.0, 30.0, 10.0]], 1), "{object}");
        let ledge = drawn(Import::new().one_way(selector("layer:A")), &object);
        assert_eq!(boxes(&ledge, Role::OneWay), solids(&level));
    }
}

#[test]
fn each_side_of_a_hill_is_one_slope() {
    let level = as_solid(&polygon("0,20 40,0 50,0 60,20 60,30 0,30"));
    assert_eq!(
        slopes(&level, Role::Solid),
        [([0.0, 0.0, 40.0, 20.0], NegXNegY), ([50.0, 0.0, 10.0, 20.0], PosXNegY)]
    );
    assert_eq!(solids(&level), [[0.0, 20.0, 40.0, 10.0], [40.0, 0.0, 10.0, 30.0], [50.0, 20.0, 10.0, 10.0]]);
}

#[test]
fn a_thin_ramp_is_unbroken_and_keeps_its_exact_gradient() {
    let plank = "<object x='3.3' y='7.1' width='200' height='9' rotation='135'/>".to_owned();
    for (object, run) in [(polygon("0,70 210,0 210,9 0,79"), 3), (plank, 1)] {
        let steps = |pixels: f64| (pixels * 1e6).round() as i64;
        let ground =
            slopes(&as_solid(&object), Role::Solid).into_iter().filter(|&(_, slope)| slope == NegXNegY);
        let ground = Vec::from_iter(ground.map(|(bounds, _)| bounds.map(steps)));
        assert!(
            (2..=13).contains(&ground.len())
                && ground.iter().all(|[.., width, height]| *width == run * height)
        );
        for (&[x, y, width, _], &[next_x, next_y, _, next_height]) in ground.iter().zip(&ground[1..]) {
            assert_eq!([x + width, y], [next_x, next_y + next_height]);
        }
    }
}

#[test]
fn a_polygon_may_cross_or_touch_itself() {
    let bow_tie = as_solid(&polygon("0,0 20,20 20,0 0,20"));
    assert_eq!(
        [[2.0, 10.0], [10.0, 2.0], [18.0, 10.0]].map(|it| is_covered(&bow_tie, it)),
        [true, false, true]
    );
    let keyhole = as_solid(&polygon("0,0 30,0 30,30 0,30 0,10 10,10 10,20 20,20 20,10 0,10"));
    assert_eq!(
        [[5.0, 10.0], [15.0, 15.0], [25.0, 15.0]].map(|it| is_covered(&keyhole, it)),
        [true, false, true]
    );
}

#[test]
fn shapes_with_no_area_or_length_are_counted() {
    let empty = ["", "0,0", "0,0 9,9", "0,0 4,4 9,9", "0,0 9,0 9,0.0001"].map(polygon).concat();
    let level =
        as_solid(&(empty + &polyline("1,1 1,1") + "<object><ellipse/></object><object><point/></object>"));
    assert_eq!(level.skipped().to_string(), "1 ellipse, 5 polygons, 1 polyline, 1 point");
    assert_eq!((level.pieces(), level.hints()), (&[][..], &[][..]));
}

#[test]
fn a_capsule_has_straight_sides_and_round_ends() {
    let level = as_solid("<object width='100' height='20'><capsule/></object>");
    let probes = [[10.0, 0.01], [90.0, 19.99], [0.5, 10.0], [2.0, 2.0], [98.0, 18.0]];
    assert_eq!(probes.map(|it| is_covered(&level, it)), [true, true, true, false, false]);
}

#[test]
fn a_polyline_is_thin_walls_and_one_way_slopes_whichever_way_it_runs() {
    for points in ["0,40 0,20 20,30 40,30", "40,30 20,30 0,20 0,40"] {
        let level = as_solid(&polyline(points));
        assert_eq!(solids(&level)[0], [-0.001, 20.0, 0.001, 20.0]);
        assert_eq!((solids(&level)[1][..3].to_vec(), level.pieces().len()), (vec![20.0, 30.0, 20.0], 3));
        assert_eq!(slopes(&level, Role::OneWay), [([0.0, 20.0, 20.0, 10.0], PosXNegY)]);
    }
}

#[test]
fn a_leaning_wall_and_a_closed_line_block_from_both_sides() {
    let faces = |points| {
        let bodies = Vec::from_iter(as_solid(&polyline(points)).pieces().iter().map(|it| it.to_body()));
        Vec::from_iter(bodies.iter().filter_map(|body| body.slope.zip(body.one_way)))
    };
    assert_eq!(faces("0,0 2,90"), [(PosXNegY, Side::NegY), (NegXPosY, Side::PosY)]);
    assert_eq!(faces("0,9 20,0 20,9 0,9"), [(NegXNegY, Side::NegY), (PosXPosY, Side::PosY)]);
}

#[test]
fn a_one_way_shape_is_only_its_top() {
    for object in [polygon("0,20 40,0 60,0 60,5 40,5 0,25"), polyline("0,25 0,20 40,0 60,0 60,5")] {
        let level = drawn(Import::new().one_way(selector("layer:A")), &object);
        assert_eq!(slopes(&level, Role::OneWay), [([0.0, 0.0, 40.0, 20.0], NegXNegY)]);
        assert_eq!((boxes(&level, Role::OneWay), level.pieces().len()), (vec![[40.0, 0.0, 20.0, 0.001]], 2));
    }
}

#[test]
fn a_sensor_line_stays_near_the_line() {
    let map = tmx(&(layer("Ground", "0,0,0,0,1") + &object_layer("A", &polyline("0,0 30,30"))));
    let level = read(&Import::new().sensor(selector("layer:A")).polygons(), &map);
    assert!(is_covered(&level, [15.1, 15.11]) && !is_covered(&level, [15.1, 15.8]));
    assert!(slopes(&level, Role::Sensor).len() > 30 && slopes(&level, Role::OneWay).is_empty());
}

#[test]
fn json_and_templates_give_the_same_outline() {
    let points = r#"[{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 8, "y": -4}]"#;
    let objects = format!(r#"{{"x": 1, "polygon": {points}}}, {{"x": 21, "template": "a.tx"}}"#);
    let map = tmj("", &format!(r#"{{"name": "A", "offsety": 4, "objects": [{objects}]}}"#));
    let template = format!("<template>{}</template>", polygon("0,0\r\n 8,0 8.0,-4"));
    let level = read_files(&solid("layer:A").polygons(), &[("map", &map), ("a.tx", &template)]).unwrap();
    assert_eq!(slopes(&level, Role::Solid), [1.0, 21.0].map(|x| ([x, 0.0, 8.0, 4.0], NegXNegY)));
}

#[test]
fn without_the_option_outlines_are_skipped_with_a_hint() {
    let level = read(&solid("layer:A"), &tmx(&object_layer("A", &polygon("0,0 9,0 9,9"))));
    assert_eq!((level.pieces(), level.hints()), (&[][..], &[Hint::Polygons][..]));
}

#[test]
fn bad_and_endless_outlines_are_refused_with_their_place() {
    let refuses = |object: String, naming: &[&str]| {
        let map = tmx(&object_layer("A", &object.replace("<object", "<object id='7'")));
        assert_refused(read_files(&solid("layer:A").polygons(), &[("map", &map)]), naming);
    };
    refuses(polygon("0,0 1;2"), &["line 2", "`points`", "`1;2`"]);
    refuses(polygon("0,0 NaN,2"), &["line 2", "`points`", "NaN"]);
    refuses(polygon("0,0 9e9,0 0,9"), &["layer `A`", "object 7", "out of range"]);
    refuses(polygon("0,0 9e8,9e8 9e8,900000001"), &["object 7", "limit"]);
    let mut random = fastrand::Rng::with_seed(1);
    let scribble = String::from_iter((0..20_000).map(|_| format!("{},{} ", random.u16(..), random.u16(..))));
    refuses(polygon(&scribble), &["object 7", "limit"]);
}

#[test]
fn a_long_mountain_range_takes_one_slope_for_each_edge() {
    let mut random = fastrand::Rng::with_seed(1);
    let ridge =
        String::from_iter((0..=20_000).map(|x| format!("{},{} ", 10 * x, x % 2 * 50 + random.u32(..40))));
    let level = as_solid(&polygon(&(ridge + "200000,100 0,100")));
    assert_eq!(slopes(&level, Role::Solid).len(), 20_000);
}
