//! Stacks, rows, and momentum shared by mass.

use crate::support::*;

#[test]
fn a_tower_stands_at_its_full_height() {
    let mut scene = ground();
    let tower = scene.add_each(80, |i| cube(i % 4.0 * 0.15, i * 1.02));
    scene.run(60);
    scene.assert_still(20);
    assert_eq!(scene.min(tower[79]), [0.45, 79.0]);
}

#[test]
fn a_feather_holds_an_anvil() {
    let mut scene = ground();
    let [feather, anvil] = [cube(0, 0).mass(1e-6), cube(0, 4).mass(1e12)].map(|body| scene.add(body));
    scene.run(40);
    scene.assert_still(20);
    assert_eq!((scene.min(feather), scene.min(anvil)), ([0.0, 0.0], [0.0, 1.0]));
}

#[test]
fn no_ram_pushes_a_row_through_a_wall() {
    let mut scene = space();
    scene.add(wall(-20.001, 0.001));
    let row = scene.add_each(10, |i| cube(-2.0 - i * 1.4, 0));
    let ram = scene.add(cube(0, 0).mass(1e9));
    scene.walk(ram, -90, 60);
    assert_eq!((scene.min(row[9]), scene.min(ram)), ([-20.0, 0.0], [-10.0, 0.0]));
}

#[test]
fn a_push_shares_momentum_by_mass() {
    let mut scene = space();
    let [cart, load] =
        [cube(0, 0).mass(2).velocity([5, 0]), cube(3, -0.5).mass(3)].map(|body| scene.add(body));
    scene.run(60);
    assert_near(scene.velocity(cart), [2, 0]);
    assert_near(scene.velocity(load), [2, 0]);
    assert_eq!((scene.touching(cart), scene.touching(load)), (vec![PosX], vec![NegX]));
}

#[test]
fn a_push_moves_a_whole_row_in_one_tick() {
    let mut scene = space();
    let row = scene.add_each(100, |i| cube(0, i));
    scene.set_velocity(row[99], [0, -300]).unwrap();
    scene.run(1);
    assert_near(scene.velocity(row[0]), [0, -3]);
    assert_near(scene.min(row[0]), [0.0, -0.05]);
}

#[test]
fn contacts_push_and_never_pull() {
    let mut scene = space();
    let slow = scene.add(cube(0, 0).velocity([2, 0]));
    let between = scene.add(cube(1, 0));
    let fast = scene.add(cube(1, 3).velocity([12, 0]));
    let door = scene.add(Body::dynamic([2, 0], [1, 4]).mass(2));
    scene.run(1);
    for (id, speed) in [(slow, 1), (between, 1), (fast, 4), (door, 4)] {
        assert_near(scene.velocity(id), [speed, 0]);
    }
}

#[test]
fn a_pusher_does_not_hold_back_what_outruns_it() {
    let mut scene = space();
    let plough = scene.add(Body::dynamic([0, 0], [4, 1]).velocity([0, 6]));
    let [runner, idler] = [cube(0, 1).velocity([0, 5]), cube(3, 1).mass(2)].map(|body| scene.add(body));
    scene.run(1);
    for (id, speed) in [(plough, 2), (runner, 5), (idler, 2)] {
        assert_near(scene.velocity(id), [0, speed]);
    }
}

#[test]
fn a_steered_pebble_does_not_throttle_a_truck() {
    let mut scene = space();
    let truck = scene.add(cube(0, 0).mass(1e7).velocity([24, 0]));
    scene.add(cube(3, 0).chase(Chase::point([-900.0, 0.5], 2)));
    scene.run(120);
    assert_between(46.5, scene.min(truck)[0], 48.0);
}

#[test]
fn layers_choose_what_collides() {
    let mut scene = space();
    scene.add(wall(2, 1).layer(0b001));
    scene.add(wall(4, 1).layer(0b100).mask(0b101));
    scene.add(wall(7, 1).layer(0b100));
    let ghost = scene.add(cube(0, 0).layer(0b010).mask(0b110).velocity([9, 0]));
    scene.run(60);
    assert_eq!(scene.min(ghost), [6.0, 0.0]);
}

#[test]
fn lists_contacts_by_side_and_then_in_spawn_order() {
    let mut scene = sky();
    let tiles = scene.add_tiles(3);
    let lid = scene.add(cube(0.5, 1).user(7));
    let chest = scene.add(cube(0.5, 0));
    scene.add(Body::fixed([1.5, 1.0], [1, 1]));
    scene.add(Body::fixed([1.5, 0.0], [1, 1]).sensor());
    let contacts: Vec<_> =
        scene.at(chest).contacts().iter().map(|c| (c.side, c.other, c.other_user)).collect();
    assert_eq!(contacts, [(NegY, tiles[0], 0), (NegY, tiles[1], 0), (PosY, lid, 7)]);
}

#[test]
fn a_plough_that_closes_on_two_bodies_drags_neither_back_whichever_way_it_goes() {
    for way in [1.0, -1.0] {
        let mut scene = turns();
        let plough = scene.add(Body::dynamic([0, 0], [1, 5]).velocity([0.04 * way, 0.0]));
        let runner = scene.add(cube(1.001 * way, 0).velocity([0.035 * way, 0.0]));
        scene.add(cube(1.002 * way, 4));
        scene.run(1);
        assert_near(scene.min(runner), [1.036 * way, 0.0]);
        assert_near(scene.velocity(runner), [0.035 * way, 0.0]);
        assert_near(scene.velocity(plough), [0.02 * way, 0.0]);
    }
}

#[test]
fn crumbs_do_not_hold_back_a_truck() {
    // Those that drift across its way are hit at corners.
    for (count, drift) in [(20, 0.0), (200, 0.0), (200, 3.0)] {
        let mut scene = space();
        let truck = scene.add(Body::dynamic([-4, 0], [4, 4]).mass(1e9).velocity([60, 0]));
        scene.add_each(count, |i| {
            let min = [0.1 + i * 60.0 / f64::from(count), (i * 1.37) % 3.9];
            Body::dynamic(min, [0.1, 0.1]).mass(0.001).velocity([0.0, drift * (i % 3.0 - 1.0)])
        });
        scene.run(60);
        assert_between(55.7, scene.min(truck)[0], 56.0);
    }
}
