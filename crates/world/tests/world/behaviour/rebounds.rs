//! What a body does with the rest of the tick, after it has hit a wall.

use jostle::Error;

use crate::support::*;

fn ball(velocity: [i32; 2]) -> Body {
    cube(0, 0).velocity(velocity).restitution(1).events()
}

#[test]
fn the_rest_of_the_move_is_mirrored_and_scaled() {
    for (restitution, x) in [(0.5, 1.0), (1.0, -2.0), (3.0, -14.0)] {
        for kind in [Kind::Static, Kind::Kinematic] {
            let mut scene = turns();
            scene.add(Body::new(kind, [5, -50], [1, 100]).restitution(restitution));
            let puck = scene.add(cube(0, 0).velocity([10, 10]));
            scene.run(1);
            assert_eq!((scene.min(puck), scene.velocity(puck)), ([x, 10.0], [-10.0 * restitution, 10.0]));
        }
    }
}

#[test]
fn a_ball_in_a_box_keeps_to_its_line() {
    let mut scene = turns();
    for at in [-1, 11] {
        scene.add(Body::fixed([at, -1], [1, 13]));
        scene.add(Body::fixed([0, at], [11, 1]));
    }
    let ball = scene.add(ball([37, 13]));
    let folded = |way: i32| f64::from(10 - (way % 20 - 10).abs());
    for tick in 1..=50 {
        scene.run(1);
        assert_near(scene.min(ball), [folded(37 * tick), folded(13 * tick)]);
    }
}

#[test]
fn it_bounces_eight_times_in_a_tick_and_then_waits() {
    let mut scene = turns();
    scene.add(wall(-1, 1));
    scene.add(wall(2, 1));
    let ball = scene.add(ball([100, 3]));
    scene.run(1);
    assert_eq!((scene.min(ball), scene.velocity(ball)), ([1.0, 3.0], [-100.0, 3.0]));
}

#[test]
fn it_meets_only_what_is_on_its_true_way() {
    let mut scene = turns();
    let bricks = scene.add_each(12, |i| Body::fixed([5.0, i], [1, 1]));
    let [missed, crossed] =
        [[4.2, 9.0], [1.0, 7.5]].map(|min| scene.add(Body::fixed(min, [0.5, 0.5]).sensor()));
    let ball = scene.add(ball([10, 10]));
    scene.run(1);
    let hit = Vec::from_iter(bricks.iter().filter(|&&brick| !scene.story(ball, brick).is_empty()));
    assert_eq!(hit, [&bricks[4]]);
    assert_eq!(
        (scene.story(ball, missed), scene.story(ball, crossed)),
        (vec![], vec![(1, Enter), (1, Exit)])
    );
    assert_near(
        [scene.first(Enter, ball, crossed).fraction, scene.first(Begin, ball, bricks[4]).speed],
        [0.65, 10.0],
    );
}

#[test]
fn on_its_way_back_it_stops_at_a_sleeper_and_then_hits_it() {
    let mut scene = turns();
    scene.add(wall(5, 1));
    let sleeper = scene.add(cube(-9, 0));
    scene.run(40);
    let ball = scene.add(ball([30, 0]));
    scene.run(1);
    assert_eq!((scene.min(ball), scene.first(Begin, ball, sleeper).speed), ([-8.0, 0.0], 30.0));
    scene.run(1);
    assert_eq!(scene.velocity(sleeper), [-30.0, 0.0]);
}

/// The ball is at x = -4 when three fifths of the tick have gone, and that is when this crosses y = 0 there.
fn crosser(kind: Kind) -> Body {
    Body::new(kind, [-4, -12], [1, 1]).velocity([0, 20])
}

#[test]
fn it_waits_at_the_wall_rather_than_pass_through_what_crosses_its_way_back() {
    for kind in [Kind::Dynamic, Kind::Kinematic] {
        for (late, x) in [(0, 4.0), (5, -12.0)] {
            let mut scene = turns();
            scene.add(wall(5, 1));
            scene.add(crosser(kind).min([-4, -12 - late]));
            let ball = scene.add(ball([20, 0]));
            scene.run(1);
            assert_eq!((scene.min(ball), scene.velocity(ball)), ([x, 0.0], [-20.0, 0.0]));
        }
    }
}

#[test]
fn it_does_not_bounce_off_a_gate_that_closes_behind_it() {
    let mut scene = turns();
    scene.add(wall(5, 1));
    let gate = scene.add(Body::kinematic([-4, 20], [1, 5]).velocity([0, -20]));
    let ball = scene.add(ball([20, 0]));
    scene.run(1);
    assert_eq!((scene.velocity(ball), scene.story(ball, gate)), ([-20.0, 0.0], vec![]));
}

#[test]
fn a_follower_adds_its_own_move_evenly() {
    let mut scene = turns();
    scene.add(wall(5, 1));
    let ball = scene.add(ball([20, 0]));
    let net = scene.add(Body::kinematic([0, 0], [1, 1]).sensor().attach(ball).velocity([0, 10]));
    let [met, missed] = [6, 10].map(|y| scene.add(Body::fixed([-4, y], [1, 1]).sensor()));
    scene.run(1);
    assert_eq!((scene.story(net, met), scene.story(net, missed)), (vec![(1, Enter), (1, Exit)], vec![]));
}

#[test]
fn a_sensor_that_moves_detects_it_where_both_really_are() {
    for (min, story) in [([-4, -12], vec![(1, Enter), (1, Exit)]), ([-4, -20], vec![]), ([4, -12], vec![])] {
        let mut scene = turns();
        scene.add(wall(5, 1));
        let sensor = scene.add(crosser(Kind::Kinematic).min(min).sensor());
        let ball = scene.add(ball([20, 0]));
        scene.run(1);
        assert_eq!((scene.min(ball), scene.story(ball, sensor)), ([-12.0, 0.0], story));
    }
}

#[test]
fn two_balls_on_their_way_back_do_not_pass_through_each_other() {
    let mut scene = turns();
    scene.add(wall(5, 1));
    scene.add(Body::fixed([-20, 5], [25, 1]));
    let balls = [ball([20, 0]).min([0, -4]), ball([0, 20]).min([-4, 0])].map(|ball| scene.add(ball));
    scene.run(1);
    let have_flown = [scene.min(balls[0]) == [-12.0, -4.0], scene.min(balls[1]) == [-4.0, -12.0]];
    assert_ne!(have_flown[0], have_flown[1]);
}

#[test]
fn each_bounce_keeps_its_share_of_the_height() {
    for (restitution, bounces) in [(1.0, 30), (0.8, 4)] {
        let mut scene = ground();
        let ball = scene.add(cube(0, 5).restitution(restitution));
        let (mut peaks, mut rose) = (vec![5.0], false);
        while peaks.len() <= bounces {
            let height = scene.min(ball)[1];
            scene.run(1);
            let rises = scene.velocity(ball)[1] > 0.0;
            peaks.extend((std::mem::replace(&mut rose, rises) && !rises).then_some(height));
        }
        for (bounce, peak) in (0..).zip(peaks) {
            let wanted = 5.0 * f64::powi(restitution, 2 * bounce);
            assert_between(wanted - 0.002, peak, wanted + 0.002);
        }
    }
}

#[test]
fn an_arrow_sticks_where_it_hits() {
    let mut scene = turns();
    scene.add(floor());
    let arrow = scene.add(Body::dynamic([0.0, 0.1], [0.1, 0.1]).velocity([2, -10]).friction(100));
    scene.run(2);
    assert_eq!(scene.min(arrow), [0.02, 0.0]);
}

#[test]
fn only_a_wall_can_be_a_bumper() {
    let mut scene = space();
    assert!(matches!(scene.spawn(cube(0, 0).restitution(1.5)), Err(Error::OutOfRange { most: 1.0, .. })));
    assert!(matches!(scene.spawn(floor().restitution(4.5)), Err(Error::OutOfRange { most: 4.0, .. })));
}

#[test]
fn one_that_ends_each_tick_where_it_began_does_not_sleep() {
    let mut scene = turns();
    scene.add(wall(-1, 1));
    scene.add(wall(6, 1));
    let ball = scene.add(ball([10, 0]));
    let gate = scene.add(Body::fixed([3, 0], [1, 1]).sensor());
    scene.run(40);
    assert_eq!((scene.min(ball), scene.story(ball, gate).len()), ([0.0, 0.0], 80));
}

#[test]
fn two_belts_that_drive_it_into_their_corner_let_the_tick_end() {
    let mut scene = turns();
    scene.add(floor().friction(9).surface_velocity([5, 0]));
    scene.add(wall(5, 1).friction(9).surface_velocity([0, -5]));
    let ball = scene.add(ball([10, 0]).min([2, 0]).friction(9).restitution(0.8));
    scene.run(1);
    assert_eq!(scene.min(ball), [4.0, 0.0]);
}
