//! Ledges that block on one face.

use crate::support::*;

fn ledge(y: f64) -> Body {
    Body::fixed([-4.0, y - 0.25], [8.0, 0.25]).one_way(PosY)
}

#[test]
fn jumps_up_through_a_ledge_lands_and_drops_through() {
    let mut scene = ground();
    scene.add(ledge(3.0));
    let hero = scene.add(cube(0, 0).velocity([0, 12]));
    scene.run(90);
    assert_eq!((scene.min(hero), scene.touching(hero)), ([0.0, 3.0], vec![NegY]));
    scene.drop_through(hero).unwrap();
    scene.run(50);
    assert_eq!(scene.min(hero), [0.0, 0.0]);
}

#[test]
fn does_not_drop_while_also_on_solid_ground() {
    let mut scene = sky();
    scene.add(ledge(0.0));
    scene.add(Body::fixed([4, -1], [2, 1]));
    let hero = scene.add(cube(3.5, 0));
    scene.drop_through(hero).unwrap();
    scene.assert_still(5);
    assert_eq!(scene.min(hero), [3.5, 0.0]);
}

#[test]
fn a_short_jump_is_not_snapped_onto_a_ledge() {
    let mut scene = ground();
    scene.add(ledge(4.0));
    let hero = scene.add(cube(0, 0).velocity([0, 12]));
    for _ in 0..75 {
        scene.run(1);
        assert!(scene.min(hero)[1] < 3.95 && scene.touching(hero).is_empty());
    }
}

#[test]
fn walks_through_the_end_of_a_ledge() {
    let mut scene = ground();
    scene.add(ledge(0.6));
    let hero = scene.add(cube(6, 0).velocity([-12, 0]));
    scene.run(60);
    assert_eq!(scene.min(hero), [-6.0, 0.0]);
}

#[test]
fn a_gate_on_any_side_blocks_only_from_beyond_it() {
    for face in jostle::Side::ALL {
        let mut scene = turns();
        scene.add(Body::fixed([0, 0], [1, 1]).one_way(face));
        let hero = scene.add(Body::dynamic(face.normal() * -5.0, [1, 1]).velocity(face.normal() * 10.0));
        scene.run(1);
        scene.set_velocity(hero, face.normal() * -10.0).unwrap();
        scene.run(1);
        assert_near(scene.min(hero), face.normal());
    }
}

#[test]
fn a_rising_ledge_picks_a_body_up() {
    let mut scene = ground();
    scene.add(Body::kinematic([-3.0, -4.3], [6.0, 0.05]).one_way(PosY).velocity([0, 90]));
    let hero = scene.add(cube(0, 0));
    scene.run(8);
    assert_eq!((scene.min(hero), scene.touching(hero)), ([0.0, 7.75], vec![NegY]));
}

#[test]
fn a_sinking_ledge_sets_its_rider_down_on_the_floor() {
    let mut scene = ground();
    scene.add(Body::kinematic([-3.0, 2.0], [6.0, 0.5]).one_way(PosY).velocity([0, -7]));
    let hero = scene.add(cube(0, 2.5));
    scene.run(60);
    assert_eq!((scene.min(hero), scene.velocity(hero)), ([0.0, 0.0], [0.0, 0.0]));
}

#[test]
fn drops_through_a_lift_whichever_way_it_goes() {
    for speed in [-20, -1, 0, 1, 20] {
        let mut scene = sky();
        let lift = scene.add(Body::kinematic([-3.0, -0.5], [6.0, 0.5]).one_way(PosY).velocity([0, speed]));
        let hero = scene.add(cube(0, 0));
        scene.run(10);
        scene.drop_through(hero).unwrap();
        scene.run(40);
        assert!(scene.at(hero).max().y < scene.at(lift).min().y, "at {speed}");
    }
}

#[test]
fn a_lift_carries_a_stack_up_through_a_ledge_and_leaves_it_there() {
    let mut scene = sky();
    scene.add(ledge(3.0));
    let lift = scene.add(Body::kinematic([-2.0, -0.5], [4.0, 0.5]).one_way(PosY).velocity([0, 7]));
    let stack = scene.add_each(3, |i| cube(0, i));
    scene.run(30);
    scene.set_velocity(lift, [0, -7]).unwrap();
    scene.run(40);
    assert_eq!((scene.min(stack[0]), scene.min(stack[2])), ([0.0, 3.0], [0.0, 5.0]));
}

#[test]
fn a_body_that_rises_through_a_ledge_does_not_touch_it() {
    let mut scene = Scene::new(World::builder().gravity([0, -1]).tick_rate(1));
    let ledge = scene.add(Body::fixed([-3, 1], [6, 1]).one_way(PosY).surface_velocity([5, 0]));
    let hero = scene.add(cube(0, 0).velocity([0, 4]).events().min([0, -1]));
    scene.run(1);
    assert_eq!((scene.min(hero), scene.touching(hero), scene.touching(ledge)), ([0.0, 2.0], vec![], vec![]));
    scene.run(1);
    assert_eq!((scene.min(hero), scene.story(hero, ledge)), ([0.0, 4.0], vec![]));
}

#[test]
fn a_body_grows_through_a_ledge_only_from_behind() {
    let mut scene = space();
    scene.add(Body::fixed([-9.0, -0.2], [20.0, 0.2]).one_way(PosY));
    let [above, below] = [cube(0, 0), cube(5, -1.5)].map(|body| scene.add(body));
    assert!(scene.resize(above, [1, 2], PosY).is_err());
    assert!(scene.resize(below, [1, 3], NegY).is_ok());
}

#[test]
fn no_new_velocity_undoes_a_drop_through_a_sinking_ledge() {
    for ticks in [1, 2, 10] {
        let mut scene = sky();
        let lift = scene.add(Body::kinematic([-3.0, -0.5], [6.0, 0.5]).one_way(PosY));
        let hero = scene.add(cube(0, 0));
        scene.drop_through(hero).unwrap();
        scene.set_velocity(lift, [0, -12]).unwrap();
        for _ in 0..ticks {
            scene.set_velocity(hero, [0, 0]).unwrap();
            scene.run(1);
        }
        scene.run(50);
        assert!(scene.at(hero).max().y < scene.min(lift)[1] - 3.0);
        assert!(scene.velocity(hero)[1] < -24.0);
    }
}

#[test]
fn a_query_can_look_past_ledges() {
    let mut scene = space();
    let [ledge, wall] = [wall(2, 1).one_way(PosY), wall(5, 1)].map(|body| scene.add(body));
    let seen = [Filter::default(), Filter::default().skip_one_ways()];
    assert_eq!(seen.map(|filter| scene.ray([0, 0], [9, 0], filter).unwrap().unwrap().body), [ledge, wall]);
    assert_eq!(scene.overlap([0, 0], [9, 1], seen[1]).unwrap(), [wall]);
}
