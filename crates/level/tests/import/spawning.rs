use jostle::{DVec2, Filter, Side, World};
use jostle_level::{Import, Level};

use crate::support::*;

fn cave() -> Level {
    Import::new().one_way(selector("class:plank")).sensor(selector("class:exit")).read(CAVE).unwrap()
}

fn objects(rectangles: &[[f64; 4]]) -> Level {
    let object = |[x, y, w, h]: &[f64; 4]| format!("<object x='{x}' y='{y}' width='{w}' height='{h}'/>");
    let objects: String = rectangles.iter().map(object).collect();
    read(&solid("layer:A"), &tmx(&format!("<objectgroup name='A'>{objects}</objectgroup>")))
}

#[test]
fn each_body_leads_back_to_its_piece() {
    let mut world = World::builder().build().unwrap();
    let spawned = cave().spawn(&mut world).unwrap();
    let of_class = |class| {
        let is_it = |id| spawned.piece(id).unwrap().source.class() == Some(class);
        world.bodies().find(|body| is_it(body.id())).unwrap().to_body()
    };
    assert_eq!(of_class("plank").one_way, Some(Side::NegY));
    assert!(of_class("exit").sensor);
    spawned.remove(&mut world);
    assert_eq!(world.len(), 0);
}

#[test]
fn a_refused_piece_leaves_the_world_empty() {
    let mut world = World::builder().build().unwrap();
    assert!(objects(&[[0.0, 0.0, 5.0, 5.0], [5e9, 0.0, 5.0, 5.0]]).spawn(&mut world).is_err());
    assert_eq!(world.len(), 0);
}

#[test]
fn scattered_boxes_are_small_apart_and_above_ground() {
    let level = cave();
    let most = level.scatter(u32::MAX, 1).unwrap_err().most as u32;
    for count in [0, 1, 30, 500, most] {
        let mut world = World::builder().build().unwrap();
        level.spawn(&mut world).unwrap();
        let boxes = level.scatter(count, 1).unwrap();
        assert_eq!(boxes.len(), count as usize);
        for body in boxes {
            assert!(
                body.size.max_element() < 16.0 && body.min.y < 48.0 && (0.0..128.0).contains(&body.min.x)
            );
            assert_eq!(world.overlap(body.min, body.size, Filter::default()).unwrap(), []);
            world.spawn(body).unwrap();
        }
    }
    assert!(level.scatter(most + 1, 1).is_err());
}

#[test]
fn boxes_go_indoors_while_there_is_room() {
    let hut = read(&solid("layer:A"), &tmx(&layer("A", "1,1,1,1 1,0,0,1 1,0,0,1 1,1,1,1")));
    assert!(hut.scatter(15, 1).unwrap().iter().all(|body| body.min.cmpge([10.0; 2].into()).all()));
}

#[test]
fn a_vast_bare_floor_takes_boxes_from_the_sky() {
    assert_eq!(objects(&[[0.0, 0.0, 1e6, 10.0]]).scatter(100, 1).unwrap().len(), 100);
}

#[test]
fn boxes_are_scattered_in_the_air_over_a_slope_and_never_inside_one() {
    let valley = polygon("0,0 100,100 200,0 200,200 100,120 0,200");
    let level = read(&solid("layer:A").polygons(), &tmx(&object_layer("A", &valley)));
    for body in level.scatter(50, 1).unwrap() {
        let corners =
            [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|it| body.min + body.size * DVec2::from(it));
        assert!(
            body.min.y > 0.0 && corners.iter().all(|corner| !is_covered(&level, corner.to_array())),
            "{body:?}"
        );
    }
}

#[test]
fn the_bounds_of_a_spawn_point_follow_its_rotation() {
    let bounds = |attributes| {
        let object = format!("<object name='n' x='100' y='50' width='20' height='4' {attributes}/>");
        let map = tmx(&(layer("Ground", "1,0") + &object_layer("A", &object)));
        let (min, size) = read(&Import::new().spawn(selector("name:n")), &map).spawn_points()[0].bounds();
        [min.x, min.y, size.x, size.y]
    };
    assert_eq!(bounds(""), [100.0, 50.0, 20.0, 4.0]);
    assert_eq!(bounds("rotation='90'"), [96.0, 50.0, 4.0, 20.0]);
    assert_eq!(bounds("rotation='-90' gid='1'"), [96.0, 30.0, 4.0, 20.0]);
}
