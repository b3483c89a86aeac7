//! Bodies that are put inside others.

use crate::support::*;

#[test]
fn leaves_a_wall_by_the_shortest_push() {
    let mut scene = space();
    scene.add(Body::fixed([0, 0], [8, 8]));
    let stuck = scene.add(cube(1.5, -0.25));
    scene.run(1);
    assert_eq!(scene.min(stuck), [1.5, -1.0]);
    assert_near(scene.at(stuck).push(), [0.0, -0.75]);
    scene.assert_still(2);
}

#[test]
fn equal_pushes_go_in_the_order_of_the_sides() {
    for (size, start, end) in [([5, 5], [2, 2], [-1, 2]), ([5, 5], [4, 0], [5, 0]), ([9, 3], [4, 1], [4, -1])]
    {
        let mut scene = space();
        scene.add(Body::fixed([0, 0], size));
        let stuck = scene.add(Body::dynamic(start, [1, 1]));
        scene.run(1);
        assert_near(scene.min(stuck), end);
    }
}

#[test]
fn sunk_in_a_tiled_floor_it_goes_up() {
    let mut scene = space();
    scene.add_tiles(7);
    let stuck = scene.add(cube(2.95, -0.45));
    scene.run(1);
    assert_eq!((scene.min(stuck), scene.velocity(stuck)), ([2.95, 0.0], [0.0, 0.0]));
}

#[test]
fn a_wall_put_on_a_sleeper_pushes_it_out() {
    let mut scene = ground();
    let sleeper = scene.add(cube(0, 0));
    scene.run(40);
    scene.add(wall(0.75, 3));
    scene.run(1);
    assert_eq!(scene.min(sleeper), [-0.25, 0.0]);
}

#[test]
fn overlapping_bodies_share_the_push_by_mass() {
    let mut scene = space();
    let [heavy, light] = [cube(0, 0).mass(4), cube(0.1, 0.5)].map(|body| scene.add(body));
    scene.run(1);
    scene.assert_still(2);
    assert_eq!((scene.min(heavy), scene.min(light)), ([0.0, -0.1], [0.1, 0.9]));
}

#[test]
fn a_heap_spawned_on_one_spot_spreads_calmly() {
    for count in [2, 3, 8, 9, 30] {
        let mut scene = space();
        scene.add_each(count, |_| cube(0, 0));
        scene.run_loosely(30);
        scene.assert_still(2);
        assert!(scene.bodies().all(|body| body.min().abs().max_element() < 10.0));
    }
}

#[test]
fn a_heap_with_no_room_stays_overlapped_within_its_walls() {
    let mut scene = space();
    for (min, size) in [([-1, -1], [4, 1]), ([-1, 2], [4, 1]), ([-1, 0], [1, 2]), ([2, 0], [1, 2])] {
        scene.add(Body::fixed(min, size));
    }
    let heap = scene.add_each(12, |_| cube(0.5, 0.5));
    scene.run_loosely(40);
    for id in heap {
        scene.min(id).into_iter().for_each(|coordinate| assert_between(0.0, coordinate, 1.0));
        assert_eq!(scene.velocity(id), [0.0, 0.0]);
    }
}

#[test]
fn a_push_longer_than_max_eject_is_a_crush() {
    for kind in [Kind::Static, Kind::Kinematic] {
        for (most, x, told) in
            [(2.5, 5.0, vec![(1, Begin), (2, Ongoing)]), (2.4, 2.5, vec![(1, Crushed), (2, Crushed)])]
        {
            let mut scene = space();
            let block = scene.add(Body::new(kind, [-5, -5], [10, 10]));
            let hero = scene.add(cube(2.5, 0).max_eject(most).events());
            scene.run(2);
            assert_eq!((scene.min(hero), scene.story(hero, block)), ([x, 0.0], told));
        }
    }
}

#[test]
fn a_body_that_max_eject_keeps_inside_neither_sinks_nor_walks() {
    for tiles in [1, 8] {
        let (mut scene, size) = (sky(), 8 / tiles);
        for tile in 0..tiles * tiles {
            scene.add(Body::fixed([tile % tiles * size, tile / tiles * size], [size, size]));
        }
        let hero = scene.add(cube(2.5, 4.5).max_eject(1).events());
        scene.walk(hero, -6, 90);
        assert_eq!((scene.min(hero), scene.velocity(hero)), ([2.5, 4.5], [0.0; 2]));
        let crushes = scene.events().filter(|event| event.kind == Crushed);
        assert_eq!(crushes.count(), if tiles == 1 { 1 } else { 4 });
    }
}

#[test]
fn max_eject_does_not_keep_a_body_under_a_press_or_in_a_rounding_error() {
    // The press pushes it out of the last 0.3.
    for (other, x) in [(Body::kinematic([-1.0, 0.5], [3, 3]), 3.3), (wall(-0.99999, 1), 3.0)] {
        let mut scene = ground();
        scene.add(other);
        let hero = scene.add(cube(0, -0.00001).max_eject(0.3).velocity([6, 0]));
        scene.run_loosely(30);
        assert_eq!(scene.min(hero), [x, 0.0]);
    }
}

#[test]
fn a_heap_does_not_spill_through_a_gate_that_nothing_can_push() {
    for gate in [cube(0, 0).pushable(false), cube(0, 0).time_scale(0)] {
        let mut scene = space();
        add_room(&mut scene, 12);
        scene.add(Body::fixed([4, 3], [1, 9]));
        scene.add(gate.min([4, 0]).size([1, 3]));
        let heap = scene.add_each(70, |_| cube(1, 5));
        scene.run_loosely(5);
        assert!(heap.iter().all(|&id| scene.min(id)[0] <= 3.0));
    }
}

/// Its inside is from 0 to `side` on each axis.
fn add_room(scene: &mut Scene, side: i32) {
    for at in [-1, side] {
        scene.add(Body::fixed([at, -1], [1, side + 2]));
        scene.add(Body::fixed([0, at], [side, 1]));
    }
}

#[test]
fn bodies_that_are_fed_in_at_one_spot_fill_a_room() {
    for (mut scene, each_tick) in [(sky(), 1), (sky(), 3), (space(), 5)] {
        add_room(&mut scene, 14);
        for _ in 0..150 / each_tick {
            scene.add_each(each_tick, |_| cube(6, 2));
            scene.run_loosely(1);
        }
        scene.run_loosely(20);
        scene.run(1);
        assert!(
            scene
                .bodies()
                .skip(4)
                .all(|body| body.min().min_element() >= 0.0 && body.max().max_element() <= 14.0)
        );
    }
}

#[test]
fn a_fountain_makes_a_mound_and_no_tower() {
    let mut scene = sky();
    add_room(&mut scene, 60);
    for _ in 0..100 {
        scene.add_each(3, |_| cube(30, 2));
        scene.run_loosely(1);
    }
    scene.run(120);
    assert!(scene.bodies().skip(4).all(|body| body.max().y < 25.0));
}

#[test]
fn what_has_no_room_stays_in_its_cell() {
    let mut scene = sky();
    add_room(&mut scene, 3);
    let ids = scene.add_each(20, |_| cube(1, 1));
    scene.run_loosely(20);
    assert!(ids.iter().all(|&id| scene.min(id).iter().all(|at| (0.0..=2.0).contains(at))));
}
