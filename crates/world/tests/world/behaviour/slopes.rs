//! Slopes as ground, as cliffs and as roofs, and the snap.

use jostle::Slope::{NegXNegY, NegXPosY, PosXNegY, PosXPosY};
use jostle::{DVec2, Error, Slope};

use crate::support::*;

/// It rises to the right.
fn ramp(min: [f64; 2], size: [f64; 2]) -> Body {
    Body::fixed(min, size).slope(NegXPosY)
}

/// Up by 2 from x = 2 to 6, level to 9, and down to the floor at 11.
fn hill() -> Scene {
    let mut scene = ground();
    for body in [
        ramp([2.0, 0.0], [4.0, 2.0]),
        Body::fixed([6, 0], [3, 2]),
        Body::fixed([9, 0], [2, 2]).slope(PosXPosY),
    ] {
        scene.add(body);
    }
    scene
}

/// At which a cube stands on [`hill`].
fn height(x: f64) -> f64 {
    ((x - 1.0) / 2.0).min(11.0 - x).clamp(0.0, 2.0)
}

#[test]
fn a_tower_crosses_a_hill_whole_and_at_full_speed() {
    for speed in [3.0, 40.0, 400.0] {
        let mut scene = hill();
        let tower = scene.add_each(4, |level| cube(0, level).mass(1.0 + 9.0 * level).velocity([speed, 0.0]));
        for tick in 1..=(13.0 * 60.0 / speed) as u32 {
            scene.run(1);
            let x = speed * f64::from(tick) / 60.0;
            for (level, &id) in (0..).zip(&tower) {
                assert!(
                    DVec2::from(scene.min(id)).abs_diff_eq([x, height(x) + f64::from(level)].into(), 1e-3),
                    "{:?}",
                    scene.at(id)
                );
                assert_eq!(scene.velocity(id), [speed, 0.0]);
            }
        }
    }
}

#[test]
fn friction_drags_a_load_over_a_hill() {
    let mut scene = hill();
    let (cart, load) = (scene.add(cube(-3, 0).mass(20).friction(1e-6)), scene.add(cube(-3, 1).friction(1e6)));
    scene.walk(cart, 2, 480);
    assert!(scene.min(cart)[0] > 12.0 && scene.min(load)[1] == 1.0, "{:?}", scene.at(load));
}

#[test]
fn a_load_that_meets_a_roof_ends_the_climb() {
    let mut scene = hill();
    scene.add(Body::fixed([-9, 3], [30, 1]));
    let cart = scene.add(cube(0, 0).events());
    scene.add(Body::dynamic([0.0, 1.0], [3.5, 1.0]).events());
    scene.walk(cart, 4, 90);
    assert_near(scene.min(cart), [3, 1]);
    assert_eq!(scene.velocity(cart), [0.0; 2]);
    assert!(scene.log().iter().all(|(_, event)| event.kind != Crushed));
}

#[test]
fn what_stands_on_a_slope_is_still_and_sleeps() {
    let mut scene = hill();
    scene.add_each(3, |level| cube(3.3, 2.0 + level));
    scene.add(cube(9.2, 3).slides().friction(1.5));
    scene.add(cube(9.2, 4.5).mass(1000).friction(1.5));
    scene.run(90);
    scene.assert_still(40);
    assert_eq!(scene.awake(), 0);
}

#[test]
fn a_fast_walker_meets_what_stands_on_the_hill_and_trips_what_lies_there() {
    let mut scene = hill();
    let sensor = scene.add(Body::fixed([7.0, 2.5], [0.1, 0.1]).sensor());
    let buried = scene.add(Body::fixed([7.0, 0.5], [0.1, 0.1]).sensor());
    let runner = scene.add(cube(0, 0).velocity([780, 0]));
    scene.run(1);
    assert_eq!(scene.min(runner), [13.0, 0.0]);
    assert_eq!(
        (scene.story(sensor, runner), scene.story(buried, runner)),
        (vec![(1, Enter), (1, Exit)], vec![])
    );

    let mut scene = hill();
    let (guard, runner) = (scene.add(cube(7, 2).pushable(false)), scene.add(cube(0, 0).velocity([780, 0])));
    scene.run(1);
    assert_eq!((scene.min(runner), scene.min(guard)), ([6.0, 2.0], [7.0, 2.0]));
}

#[test]
fn tiles_that_were_placed_in_f32_have_no_seams() {
    let mut scene = ground();
    for index in 0..40_u8 {
        let min = [100.1 + 0.7 * f32::from(index), 0.3 * f32::from(index)];
        scene.add(Body::fixed(min, [0.7_f32, 0.3]).slope(NegXPosY));
    }
    let walker = scene.add(cube(98, 0));
    for speed in [5.0, -5.0] {
        for _ in 0..330 {
            scene.walk(walker, speed, 1);
            assert!(
                scene.at(walker).is_grounded() && scene.velocity(walker) == [speed, 0.0],
                "{:?}",
                scene.at(walker)
            );
        }
    }
    assert_near([scene.min(walker)[1], 0.0], [0, 0]);
}

#[test]
fn a_nudge_climbs_a_step_on_a_slope_and_a_wall_stops_the_walker() {
    for (nudge, end) in [(0.001, [3.0, 1.0]), (0.3, [7.0, 3.25])] {
        let mut scene = ground();
        for body in [ramp([2.0, 0.0], [2.0, 1.0]), ramp([4.0, 1.25], [4.0, 2.0]), wall(8, 1)] {
            scene.add(body);
        }
        let walker = scene.add(cube(0, 0).nudge([0.0, nudge]));
        scene.walk(walker, 6, 100);
        assert_eq!((scene.min(walker), scene.touching(walker)), (end, vec![PosX, NegY]));
    }
}

#[test]
fn a_cliff_neither_holds_nor_lifts_however_rough() {
    let mut scene = sky();
    (0..8).for_each(|index| _ = scene.add(ramp([f64::from(index), 3.0 * f64::from(index)], [1.0, 3.0])));
    let climber = scene.add(cube(6, 21).friction(5));
    for tick in 1..=60 {
        scene.walk(climber, 9, 1);
        assert_near(scene.min(climber), [6.0 - fall(tick) / 3.0, 21.0 - fall(tick)]);
        assert_eq!((scene.touching(climber), scene.velocity(climber)[0]), (vec![PosX], 0.0));
    }
}

#[test]
fn a_body_comes_to_rest_between_two_cliffs() {
    let mut scene = sky();
    scene.add(ramp([0.0, 0.0], [2.0, 8.0]));
    scene.add(Body::fixed([-3, 0], [3, 7]).slope(PosXPosY));
    scene.add(cube(-2, 8));
    scene.run(120);
    scene.assert_still(30);
}

#[test]
fn a_jump_slides_along_a_sloping_roof() {
    let mut scene = ground();
    let roof = scene.add(Body::fixed([-4, 1], [8, 8]).slope(NegXNegY));
    let jumper = scene.add(cube(0, 2).velocity([0, 12]).events());
    scene.run(6);
    let (hit, [x, y]) = (scene.first(Begin, jumper, roof), scene.velocity(jumper));
    assert!(x < -4.0 && (x + y).abs() < 1e-9, "{x}, {y}");
    assert_eq!(hit.side, PosY);
    assert_near(hit.normal(), DVec2::NEG_ONE.normalize());
    assert_near([hit.speed, hit.impulse], [10.2 / 2.0_f64.sqrt(); 2]);
}

#[test]
fn a_walker_has_one_unbroken_contact_with_each_tile_and_its_normal() {
    let mut scene = ground();
    let tiles = scene.add_each(3, |index| ramp([2.0 + 4.0 * index, 3.0 * index], [4.0, 3.0]));
    let walker = scene.add(cube(0, 0).events());
    scene.walk(walker, 7, 100);
    for &tile in &tiles[..2] {
        let story = Vec::from_iter(scene.story(walker, tile).into_iter().map(|(_, kind)| kind));
        assert!(
            matches!(&story[..], [Begin, middle @ .., End] if middle.iter().all(|&it| it == Ongoing)),
            "{story:?}"
        );
        assert_eq!(scene.first(Begin, walker, tile).side, NegY);
        assert_near(scene.first(Begin, walker, tile).normal(), [-0.6, 0.8]);
    }
    let [own, its] = [walker, tiles[2]].map(|id| scene.at(id).contacts()[0]);
    assert_eq!((own.side, its.side), (NegY, PosY));
    assert_near(own.normal() - its.normal(), [-1.2, 1.6]);
}

#[test]
fn a_walker_goes_about_a_moving_deck_as_on_land() {
    for drift in [[3.0, 6.0], [-9.0, -12.0]] {
        let mut scene = sky();
        let parts =
            [Body::fixed([-2, -1], [20, 1]), ramp([2.0, 0.0], [4.0, 2.0]), Body::fixed([6, 0], [3, 2])];
        for mut part in parts.into_iter().chain([Body::fixed([9, 0], [2, 2]).slope(PosXPosY)]) {
            part.kind = Kind::Kinematic;
            scene.add(part.velocity(drift));
        }
        let walker = scene.add(cube(0, 0).velocity([6, 0]));
        for tick in 1..=130 {
            scene.run(1);
            let x = f64::from(tick) / 10.0;
            assert_near(
                scene.min(walker),
                DVec2::new(x, height(x)) + DVec2::from(drift) * f64::from(tick) / 60.0,
            );
            assert_eq!(scene.velocity(walker), [6.0, 0.0]);
        }
    }
}

#[test]
fn a_wedge_lifts_a_walker_pushes_it_under_a_roof_and_crushes_it_at_a_wall() {
    let mut scene = ground();
    let wedge = scene.add(Body::kinematic([3, 0], [8, 4]).slope(NegXPosY).velocity([-6, 0]).carry(false));
    scene.add(Body::fixed([-20, 2], [22, 1]));
    scene.add(wall(-4, 1));
    let body = scene.add(cube(0, 0).events());
    scene.run(30);
    assert_near(scene.min(body), [0.0, 0.5]);
    scene.run(30);
    assert_near(scene.min(body), [-2, 1]);
    assert!(scene.story(body, wedge).iter().all(|&(_, kind)| kind != Crushed));
    scene.run(20);
    assert_eq!(scene.first(Crushed, body, wedge).other, wedge);
    assert_near([scene.min(body)[0], 0.0], [-3, 0]);
}

#[test]
fn a_sloping_belt_carries_its_load_uphill() {
    let mut scene = sky();
    scene.add(ramp([0.0, 0.0], [20.0, 5.0]).surface_velocity([3, 0]));
    let load = scene.add(cube(3, 1).friction(0.5));
    scene.run(60);
    assert_near(scene.min(load), [6.0, 1.75]);
}

#[test]
fn a_jump_goes_up_through_stairs_and_lands_on_them() {
    let mut scene = ground();
    scene.add(ramp([0.0, 0.0], [8.0, 4.0]).one_way(PosY));
    scene.add(Body::fixed([8, 0], [4, 4]).slope(PosXPosY).one_way(PosY));
    let walker = scene.add(cube(3, 0).velocity([0, 10]));
    scene.run(90);
    assert_eq!(scene.min(walker), [3.0, 2.0]);
    scene.walk(walker, 6, 45);
    assert_eq!(scene.min(walker), [7.5, 4.0]);
    scene.walk(walker, 6, 25);
    assert_eq!(scene.min(walker), [10.0, 2.0]);
    scene.set_velocity_x(walker, 0).unwrap();
    assert!(scene.drop_through(walker).unwrap());
    scene.run(60);
    assert_eq!(scene.min(walker), [10.0, 0.0]);
}

#[test]
fn a_sensor_has_the_shape_of_its_slope() {
    let mut scene = space();
    let sensor = scene.add(ramp([0.0, 0.0], [4.0, 4.0]).sensor());
    let passer = scene.add(cube(-1, 2).velocity([6, 0]));
    scene.run(25);
    assert_eq!(scene.story(sensor, passer)[0], (21, Enter));
    assert_near(scene.first(Enter, sensor, passer).normal(), DVec2::new(1.0, -1.0).normalize());
}

#[test]
fn a_snap_follows_drops_with_a_load_but_not_a_jump() {
    let mut scene = sky();
    scene.add_each(12, |step| Body::fixed([step, -9.0], [1.0, 9.0 - step / 4.0]));
    let [walker, load] =
        [0, 1].map(|y| scene.add(cube(0.05, y).velocity([30, 0]).snap(0.3 * f64::from(1 - y))));
    scene.run(10);
    assert_eq!((scene.min(walker), scene.min(load)), ([5.05, -1.25], [5.05, -0.25]));
    scene.remove(load).unwrap();
    assert_eq!(scene.move_by(walker, [3, 0]).unwrap().min, [8.05, -2.0].into());
    scene.set_velocity(walker, [30, 1]).unwrap();
    scene.run(2);
    assert!(scene.min(walker)[1] > -2.0);
}

#[test]
fn a_move_tells_of_the_slope_that_it_lands_on_and_lifts_its_load_up_one() {
    let mut scene = hill();
    let [walker, load] = [3, 4].map(|y| scene.add(cube(2, y)));
    let moved = scene.move_by(walker, [0, -9]).unwrap();
    assert_eq!((moved.min, moved.hits.len(), moved.hits[0].side), ([2.0, 0.5].into(), 1, PosY));
    assert_near(moved.hits[0].normal(), DVec2::new(-1.0, 2.0).normalize());
    scene.teleport(load, [2.0, 1.5]).unwrap();
    let moved = scene.move_by(walker, [0.5, 0.0]).unwrap();
    assert_eq!((moved.min, moved.hits, scene.min(load)), ([2.5, 0.75].into(), vec![], [2.0, 1.75]));
}

#[test]
fn a_body_may_grow_into_the_open_half_of_a_slope_and_no_further() {
    let mut scene = hill();
    let body = scene.add(cube(2, 1));
    scene.resize(body, [2, 1], NegX).unwrap();
    assert!(matches!(scene.resize(body, [2.1, 1.0], NegX), Err(Error::NoRoom { .. })));
}

#[test]
fn the_history_knows_a_slope_as_it_was() {
    let mut scene = Scene::new(World::builder().history(4));
    let slope = scene.add(ramp([0.0, 0.0], [4.0, 4.0]));
    scene.run(1);
    let then = Filter::default().as_of(scene.tick());
    scene.set(slope, |body| body.slope = Some(PosXPosY)).unwrap();
    scene.run(1);
    let height = |filter| scene.ray([1, 9], [1, 0], filter).unwrap().unwrap().point.y;
    assert_near([height(then), height(Filter::default())], [1, 3]);
}

#[test]
fn each_property_is_refused_on_the_wrong_kind() {
    let mut scene = space();
    let slopes = Slope::ALL.map(|slope| cube(0, 0).slope(slope));
    for body in slopes.into_iter().chain([floor().slides(), floor().snap(1), floor().max_slope(2)]) {
        assert!(matches!(scene.spawn(body), Err(Error::WrongKind { .. })), "{body:?}");
    }
    for body in [cube(0, 0).snap(-1), cube(0, 0).max_slope(f64::NAN)] {
        assert!(matches!(scene.spawn(body), Err(Error::OutOfRange { .. })), "{body:?}");
    }
}

#[test]
fn a_fast_walker_is_stopped_by_a_moving_door_on_the_hill() {
    for door in [Body::kinematic([7, 2], [0.2, 5.0]), Body::kinematic([7, 2], [0.2, 5.0]).slope(PosXPosY)] {
        for speed in [420, 600, 840] {
            let mut scene = hill();
            scene.add(door.velocity([0.0, 0.1]));
            let runner = scene.add(cube(0, 0).velocity([speed, 0]));
            scene.run(2);
            assert_eq!(
                (scene.min(runner), scene.velocity(runner)),
                ([6.0, 2.0], [0.0, 0.0]),
                "{speed} {door:?}"
            );
        }
    }
}

#[test]
fn a_walker_fits_a_sloping_tunnel_of_exactly_its_size() {
    for (run, rise) in [(20.0, 10.0), (21.0, 9.0)] {
        let mut scene = ground();
        scene.add(ramp([0.0, 0.0], [run, rise]));
        scene.add(Body::fixed([-1, 1], [run, rise]).slope(PosXNegY));
        let walker = scene.add(cube(-2, 0));
        scene.walk(walker, 5, 120);
        assert_between(7.999, scene.min(walker)[0], 8.0);
        scene.walk(walker, -5, 120);
        assert_between(-2.001, scene.min(walker)[0], -1.999);
    }
}

/// A cliff of `tiles`, each 0.05 wide and 0.15 high, that rises from x = 2 to a plateau.
fn kerb(tiles: i32) -> Scene {
    let mut scene = ground();
    scene.add_each(tiles, |index| ramp([2.0 + index * 0.05, index * 0.15], [0.05, 0.15]));
    scene.add_each(tiles, |index| Body::fixed([2.05 + index * 0.05, index * 0.15], [20.0, 0.15]));
    scene
}

#[test]
fn a_nudge_climbs_a_low_cliff_and_stands_still_at_a_high_one() {
    for tiles in 1..=4 {
        let mut scene = kerb(tiles);
        let walker = scene.add(cube(0, 0).nudge([0.0, 0.4]));
        for _ in 0..60 {
            scene.walk(walker, 4, 1);
            assert!(scene.at(walker).is_grounded(), "{tiles}: {:?}", scene.at(walker));
        }
        match tiles {
            1 | 2 => assert_between(4.0, scene.min(walker)[0], 4.0 + 0.0501 * f64::from(tiles)),
            _ => assert_eq!(scene.min(walker), [1.0, 0.0]),
        }
    }
}

#[test]
fn a_snap_follows_a_low_cliff_and_not_a_high_one() {
    for tiles in 1..=4 {
        let mut scene = kerb(tiles);
        let (walker, mut has_fallen) = (scene.add(cube(2, f64::from(tiles) * 0.15).snap(0.4)), false);
        for _ in 0..60 {
            scene.walk(walker, -2, 1);
            has_fallen |= !scene.at(walker).is_grounded();
        }
        assert_eq!((has_fallen, scene.min(walker)[1]), (tiles > 2, 0.0));
    }
}

#[test]
fn a_walker_drops_through_stairs_whichever_way_it_is_going() {
    for speed in [-9.0, -4.0, 0.0, 4.0] {
        let mut scene = ground();
        scene.add_each(20, |index| ramp([index, index], [1.0, 1.0]).one_way(PosY));
        let walker = scene.add(cube(17.9, 18.9));
        scene.walk(walker, speed, 1);
        assert!(scene.drop_through(walker).unwrap());
        scene.walk(walker, speed, 30);
        let [x, y] = scene.min(walker);
        assert!(y < x - 1.0, "at {speed}: {:?}", scene.at(walker));
    }
}

#[test]
fn a_jump_that_does_not_clear_stairs_of_tiles_falls_back_through_them() {
    for tile in [0.25, 1.0] {
        let mut scene = ground();
        scene.add_each(40, |index| ramp([index * tile; 2], [tile; 2]).one_way(PosY));
        let (jumper, mover) =
            (scene.add(cube(2.6, 0).velocity([0, 11])), scene.add(cube(6.6, 7.3).gravity_scale(0)));
        scene.move_by(mover, [0, -5]).unwrap();
        scene.run(90);
        assert_eq!((scene.min(jumper), scene.min(mover)), ([2.6, 0.0], [6.6, 2.3]));
    }
}
