//! Rays, casts, overlaps and points.

use jostle::{Hit, Side};

use crate::support::*;

fn brief(hits: impl IntoIterator<Item = Hit>) -> Vec<(BodyId, Side, f64)> {
    hits.into_iter().map(|hit| (hit.body, hit.side, hit.fraction)).collect()
}

#[test]
fn no_ray_slips_through_a_seam() {
    let mut scene = space();
    scene.add_tiles(6);
    let ray = |from, to| scene.ray(from, to, Filter::default()).unwrap().map(|hit| (hit.side, hit.fraction));
    assert_eq!(ray([3.0, 1.0], [3.0, -3.0]), Some((PosY, 0.25)));
    assert_eq!(ray([6.0, 3.0], [2.0, -1.0]), Some((PosY, 0.75)));
    assert_eq!(ray([3.0, 1.0], [3.0, 0.000_001]), None);
}

#[test]
fn queries_see_edits_at_once() {
    let mut scene = space();
    let look = |scene: &Scene| brief(scene.ray([0.5, 0.0], [0.5, 20.0], Filter::default()).unwrap());
    let bird = scene.add(cube(0, 5));
    assert_eq!(look(&scene), [(bird, NegY, 0.25)]);
    scene.teleport(bird, [0, 15]).unwrap();
    assert_eq!(look(&scene), [(bird, NegY, 0.75)]);
    let roof = scene.add(Body::fixed([0, 10], [1, 1]));
    assert_eq!(look(&scene), [(roof, NegY, 0.5)]);
    scene.remove(roof).unwrap();
    assert_eq!(look(&scene), [(bird, NegY, 0.75)]);
}

#[test]
fn a_cast_slides_along_the_floor_to_the_wall() {
    let mut scene = space();
    scene.add_tiles(10);
    let door = scene.add(Body::fixed([1, 0], [1, 4]));
    let hit = scene.cast([8, 0], [1, 2], [-8, 0], Filter::default()).unwrap();
    assert_eq!(brief(hit), [(door, PosX, 0.75)]);
    assert_near(hit.unwrap().point, [2, 0]);
}

#[test]
fn lists_all_hits_nearest_first() {
    let mut scene = space();
    let [far, near, aside] = [cube(9, 0), wall(3, 1), cube(6, 1.5)].map(|body| scene.add(body));
    let rays = scene.ray_all([1.0, 0.5], [17.0, 0.5], Filter::default()).unwrap();
    assert_eq!(brief(rays), [(near, NegX, 0.125), (far, NegX, 0.5)]);
    let casts = scene.cast_all([0, 0], [1, 2], [16, 0], Filter::default()).unwrap();
    assert_eq!(brief(casts), [(near, NegX, 0.125), (aside, NegX, 0.3125), (far, NegX, 0.5)]);
}

#[test]
fn an_overlap_query_minds_area_masks_and_sensors() {
    let mut scene = space();
    let bodies = [cube(0, 0), cube(0, 1).layer(4), cube(0, 2), wall(0, 1).sensor()];
    let [plain, layered, _touching, zone] = bodies.map(|body| scene.add(body));
    let (overlap, all) = (|filter| scene.overlap([0, 0], [1, 2], filter).unwrap(), Filter::default());
    assert_eq!(overlap(all), [plain, layered]);
    assert_eq!(overlap(all.mask(6)), [layered]);
    assert_eq!(overlap(all.sensors().ignore(plain)), [layered, zone]);
}

#[test]
fn a_point_finds_what_it_is_in_or_on() {
    let mut scene = space();
    let tiles = scene.add_tiles(3);
    let point = |at| scene.point(at, Filter::default()).unwrap();
    assert_eq!(point([0.5, -0.5]), [tiles[0]]);
    assert_eq!(point([2.0, 0.0]), [tiles[1], tiles[2]]);
    assert_eq!(point([2.0, 0.000_001]), []);
}

#[test]
fn many_threads_query_one_world_at_once() {
    let mut scene = ground();
    let row = scene.add_each(200, |i| cube(2.0 * i, 0));
    scene.run(20);
    let look_at_each = || {
        for (x, &id) in (0..).step_by(2).zip(&row) {
            assert_eq!(brief(scene.ray([x, 3], [x, -1], Filter::default()).unwrap()), [(id, PosY, 0.5)]);
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(look_at_each))));
}
