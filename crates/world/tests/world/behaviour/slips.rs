//! Nudges out of a crush, under a load and onto a ledge, in the step and by `move_by`.

use crate::support::*;

fn hero() -> Body {
    cube(0, 0).nudge([0.3, 0.3]).events()
}

fn crushes(scene: &Scene) -> usize {
    scene.log().iter().filter(|(_, event)| event.kind == Crushed).count()
}

/// Sets up a scene, and has its walker go 6 to the right: by its velocity, and again by `move_by`.
fn in_both_ways(set_up: impl Fn(&mut Scene) -> [BodyId; 2], check: impl Fn([[f64; 2]; 2])) {
    for is_stepped in [true, false] {
        let mut scene = ground();
        let ids @ [walker, _] = set_up(&mut scene);
        if is_stepped {
            scene.walk(walker, 6, 60);
        } else {
            scene.move_by(walker, [6.0, -0.1]).unwrap();
            scene.assert_solid();
        }
        check(ids.map(|id| scene.min(id)));
    }
}

#[test]
fn a_press_that_clips_a_corner_crushes_only_if_there_is_no_room() {
    for (neighbour, x, is_crushed) in [(-5.0, -0.2, false), (-1.1, 0.0, true)] {
        for kind in [Kind::Static, Kind::Dynamic] {
            let mut scene = ground();
            scene.add(Body::kinematic([0.8, 2.0], [5, 1]).velocity([0, -4]));
            let neighbour = scene.add(Body::new(kind, [neighbour, 0.0], [1, 1]));
            let (hero, stood) = (scene.add(hero()), scene.min(neighbour));
            scene.run(16);
            assert_eq!((scene.min(hero), crushes(&scene) > 0), ([x, 0.0], is_crushed));
            assert_eq!((scene.velocity(hero), scene.min(neighbour)), ([0.0; 2], stood));
        }
    }
}

#[test]
fn a_piston_takes_the_end_of_a_row_past_a_corner() {
    let mut scene = space();
    scene.add(Body::kinematic([-2.0, -0.5], [1, 1]).velocity([6, 0]));
    scene.add(cube(-1, -0.5).events());
    let hero = scene.add(hero());
    scene.add(Body::fixed([2.05, 0.75], [9, 9]));
    scene.run(40);
    assert_eq!((scene.min(hero), crushes(&scene)), ([4.0, -0.25], 0));
}

#[test]
fn a_step_lifts_a_stack_if_it_has_the_headroom() {
    for (roof, walker, top) in [(3.5, [6.0, 0.5], 2.5), (3.3, [3.0, 0.25], 2.25), (3.2, [1.0, 0.0], 2.0)] {
        let set_up = |scene: &mut Scene| {
            scene.add(Body::fixed([2, 0], [20.0, 0.25]));
            scene.add(Body::fixed([4, 0], [20.0, 0.5]));
            scene.add(Body::fixed([-20.0, roof], [40, 1]));
            scene.add(Body::dynamic([-5, 1], [15, 1]));
            [scene.add(hero()), scene.add(cube(0, 2))]
        };
        in_both_ways(set_up, |[got, load]| assert_eq!((got, load[1]), (walker, top), "under {roof}"));
    }
}

#[test]
fn a_walker_climbs_one_way_ledges_within_its_nudge() {
    for (rise, height) in [(0.000_001, 0.000_002), (0.25, 0.5), (0.35, 0.0)] {
        let set_up = |scene: &mut Scene| {
            scene.add_each(2, |i| {
                Body::fixed([2.0 + 2.0 * i, rise * (i + 1.0) - 0.1], [9.0, 0.1]).one_way(PosY)
            });
            [scene.add(hero()); 2]
        };
        in_both_ways(set_up, |[walker, _]| assert_eq!(walker, [6.0, height]));
    }
}

#[test]
fn a_ledge_with_no_headroom_is_walked_through() {
    let set_up = |scene: &mut Scene| {
        scene.add(Body::fixed([2.0, 0.1], [9.0, 0.1]).one_way(PosY));
        scene.add(Body::fixed([-9.0, 1.1], [30, 1]));
        [scene.add(hero()); 2]
    };
    in_both_ways(set_up, |[walker, _]| assert_eq!(walker, [6.0, 0.0]));
}

#[test]
fn a_body_in_the_air_is_not_lifted_onto_a_ledge() {
    let mut scene = sky();
    scene.add(Body::fixed([1.05, 0.0], [9.0, 0.1]).one_way(PosY));
    let hero = scene.add(hero());
    scene.walk(hero, 6, 30);
    assert_near(scene.min(hero), [3.0, -fall(30)]);
}

#[test]
fn a_move_trips_the_sensors_on_a_step_and_none_in_it() {
    let mut scene = ground();
    scene.add(Body::fixed([2, 0], [20.0, 0.25]));
    let [buried, above] = [0.05, 1.2].map(|y| scene.add(Body::fixed([2.5, y], [0.5, 0.1]).sensor()));
    let hero = scene.add(hero());
    scene.move_by(hero, [9, 0]).unwrap();
    scene.run(1);
    assert_eq!((scene.story(hero, buried), scene.story(hero, above)), (vec![], vec![(1, Enter), (1, Exit)]));
}
