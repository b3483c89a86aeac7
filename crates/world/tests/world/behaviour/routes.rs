//! Chasing around walls.

use fastrand::Rng;
use jostle::DVec2;

use crate::random::{between, for_seeds, pick};
use crate::support::*;

/// Four units a second, by cells of one.
fn towards(x: impl Into<f64>, y: impl Into<f64>) -> Chase {
    Chase::point([x.into(), y.into()], 4).around(1)
}

/// Steps until its centre is within a tick of `goal`, and says how many seconds that took.
#[track_caller]
fn arrive(scene: &mut Scene, id: BodyId, goal: [f64; 2]) -> f64 {
    let reach = scene.at(id).to_body().chase.unwrap().speed / scene.tick_rate();
    for tick in 0..6000 {
        if scene.at(id).center().distance(goal.into()) <= reach {
            return f64::from(tick) / scene.tick_rate();
        }
        scene.run_loosely(1);
    }
    panic!("{:?} did not come to {goal:?}", scene.at(id));
}

/// A fenced maze of 6 by 6 rooms, 4 wide, in which one door of each leads down or left. Nothing lines up with cells.
fn add_maze(scene: &mut Scene, rng: &mut Rng, door: f64) {
    let thickness = pick(rng, &[0.01, 0.3, 1.0]);
    for [column, row] in (0..49).map(|room| [room % 7, room / 7]) {
        let opens_left = row == 0 || column > 0 && rng.bool();
        for (axis, index, along) in [(0, column, row), (1, row, column)].into_iter().filter(|it| it.2 < 6) {
            let mut add = |from: f64, to: f64| {
                let [mut min, mut size] =
                    [DVec2::new(column.into(), row.into()) * 4.0, DVec2::splat(thickness)];
                (min[1 - axis], size[1 - axis]) = (f64::from(along) * 4.0 + from, to - from);
                scene.add(Body::fixed(min, size));
            };
            if (1..6).contains(&index) && opens_left == (axis == 0) {
                let jamb = between(rng, thickness, 4.0 - door);
                add(0.0, jamb);
                add(jamb + door, 4.0 + thickness);
            } else {
                add(0.0, 4.0 + thickness);
            }
        }
    }
}

#[test]
fn it_goes_round_a_wall_by_nearly_the_shortest_way() {
    let mut scene = space();
    scene.add(Body::fixed([5, -4], [1, 20]));
    let chaser = scene.add(cube(-0.5, -0.5).chase(towards(11, 0)));
    let shortest = 2.0 * DVec2::splat(4.5).length() + 2.0;
    assert_between(0.98, arrive(&mut scene, chaser, [11.0, 0.0]) * 4.0 / shortest, 1.12);
}

#[test]
fn it_finds_its_way_from_afar_in_a_large_level() {
    let mut scene = space();
    scene.add_each(2, |i| Body::fixed([600.0 * i - 300.0; 2], [1, 1]));
    scene.add_each(3, |i| wall(50.0 * i + 10.0, 1));
    let chaser = scene.add(cube(130, 0).chase(towards(0, 0)));
    assert_between(38.0, arrive(&mut scene, chaser, [0.0, 0.0]), 43.0);
}

#[test]
fn with_nothing_in_the_way_it_is_a_plain_chase() {
    let mut scenes = [towards(20, 7), Chase::point([20, 7], 4)].map(|chase| {
        let mut scene = space();
        scene.add_each(2, |i| wall(60.0 * i - 20.0, 1));
        let chaser = scene.add(cube(0, 0).chase(chase));
        (scene, chaser)
    });
    for _ in 0..400 {
        let [routed, plain] = scenes.each_mut().map(|(scene, chaser)| {
            scene.run(1);
            scene.min(*chaser)
        });
        assert_eq!(routed, plain);
    }
}

#[test]
fn it_finds_its_way_through_any_maze() {
    for_seeds(40, |rng| {
        let mut scene = Scene::new(World::builder().tick_rate(pick(rng, &[20, 60])));
        let (size, cell) = (pick(rng, &[0.4, 0.8, 1.0]), pick(rng, &[0.5, 1.0]));
        let door = pick(rng, &[1.05, 1.3, 2.0]);
        add_maze(&mut scene, rng, door);
        let [from, to] =
            [(); 2].map(|()| [(); 2].map(|()| f64::from(rng.u8(..6)) * 4.0 + between(rng, 1.6, 3.4)));
        let chase = Chase::point(to, 6).around(cell);
        let chaser = scene.add(Body::dynamic([0, 0], [size; 2]).center(from).chase(chase));
        arrive(&mut scene, chaser, to);
    });
}

#[test]
fn each_takes_a_door_that_fits_it() {
    let mut scene = space();
    for [from, to] in [[-30.0, -0.6], [0.6, 10.0], [13.0, 30.0]] {
        scene.add(Body::fixed([5.0, from], [1.0, to - from]));
    }
    let small = scene.add(cube(0, 0).chase(towards(11, 0)));
    let large = scene.add(Body::dynamic([-3, 0], [2, 2]).chase(towards(14, 0)));
    assert_between(2.5, arrive(&mut scene, small, [11.0, 0.0]), 3.0);
    assert_between(3.0, arrive(&mut scene, large, [14.0, 0.0]), 6.0);
}

#[test]
fn only_what_would_block_it_is_a_wall() {
    for other in [wall(5, 1).sensor(), wall(5, 1).layer(2), wall(5, 1).one_way(PosX)] {
        let mut scene = space();
        scene.add(other);
        let chaser = scene.add(cube(-0.5, -0.5).mask(1).chase(towards(12, 0)));
        assert_between(2.9, arrive(&mut scene, chaser, [12.0, 0.0]), 3.1);
    }
    let mut scene = space();
    scene.add(wall(5, 1).one_way(NegX));
    let chaser = scene.add(cube(-0.5, -0.5).chase(towards(12, 0)));
    assert_between(10.0, arrive(&mut scene, chaser, [12.0, 0.0]), 12.0);
}

#[test]
fn it_minds_walls_that_come_and_go() {
    let mut scene = space();
    let [_, door, _] =
        [-21, -1, 1].map(|y| scene.add(Body::fixed([8, y], [1, if y == -1 { 2 } else { 20 }])));
    let chaser = scene.add(cube(-0.5, -0.2).chase(towards(16, 0)));
    scene.run(30);
    assert!(scene.velocity(chaser)[1].abs() > 3.0);
    scene.teleport(door, [8, 30]).unwrap();
    scene.run(1);
    assert!(scene.velocity(chaser)[0] > 3.0);
    assert_between(3.5, arrive(&mut scene, chaser, [16.0, 0.0]), 4.4);
}

#[test]
fn it_follows_a_target_that_moves_or_is_a_wall() {
    let mut scene = space();
    scene.add(wall(5, 1));
    let hero = scene.add(Body::kinematic([10, -15], [1, 1]).velocity([0, 3]).mask(0));
    let tower = scene.add(Body::fixed([20, 0], [6, 6]));
    let [hunter, raider] = [hero, tower].map(|target| Chase::body(target, 6).around(1));
    let [hunter, raider] = [cube(0, 0).chase(hunter), cube(0, 2).chase(raider)].map(|body| scene.add(body));
    scene.run(900);
    assert!(scene.at(hunter).center().distance(scene.at(hero).center()) < 0.2);
    assert_eq!(scene.at(raider).contacts()[0].other, tower);
}

#[test]
fn with_no_way_it_heads_straight_for_the_target() {
    let mut scene = Scene::new(World::builder().bounds([-10, -10], [30, 20]));
    scene.add(wall(5, 1));
    let chaser = scene.add(cube(-0.5, -0.5).chase(towards(12, 0)));
    scene.run(120);
    assert_eq!(scene.min(chaser), [4.0, -0.5]);
}

#[test]
fn a_soft_crowd_gets_through_a_maze() {
    let (mut scene, mut rng) = (space(), Rng::with_seed(1));
    add_maze(&mut scene, &mut rng, 1.5);
    let crowd = scene.add_each(36, |i| {
        let centre = DVec2::new(i % 6.0, (i / 6.0).floor()) * 4.0 + 2.5;
        Body::dynamic([0, 0], [0.5; 2]).center(centre).soft().chase(towards(22.5, 22.5))
    });
    scene.run(3000);
    assert!(crowd.iter().all(|&id| scene.at(id).center().distance([22.5; 2].into()) < 3.0));
}

#[test]
fn a_soft_crowd_needs_no_nudge_to_pass_a_narrow_door() {
    for door in [0.9, 1.0, 1.2] {
        let mut scene = space();
        scene.add_each(2, |i| Body::fixed([0.0, i * (50.0 + door) - 50.0], [1, 50]));
        let chaser = Body::dynamic([0, 0], [0.8; 2]).soft().chase(towards(20, 0.5));
        let crowd = scene.add_each(60, |i| chaser.min([-2.0 - (i / 10.0).floor(), i % 10.0 - 4.4]));
        scene.run(1800);
        assert!(crowd.iter().all(|&id| scene.min(id)[0] > 1.0), "{door}");
    }
}

#[test]
fn it_comes_as_near_as_it_can_to_a_target_among_tiles() {
    let mut scene = space();
    scene.add(wall(5, 1));
    scene.add_each(25, |i| Body::fixed([15.0 + i % 5.0, (i / 5.0).floor()], [1, 1]));
    let chaser = scene.add(cube(0, 0).chase(towards(17.5, 2.5)));
    scene.run(900);
    assert!(scene.at(chaser).center().distance([17.5, 2.5].into()) < 4.0, "{:?}", scene.at(chaser));
}
