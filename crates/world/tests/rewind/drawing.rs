//! Where a body was a tick ago.

use jostle::{Body, DVec2, World};

#[test]
fn a_move_made_before_the_step_is_drawn_but_is_no_push() {
    let mut world = World::builder().build().unwrap();
    let hero = world.spawn(Body::kinematic([0, 0], [1, 1])).unwrap();
    // Long enough for it to fall asleep in a step that follows a move.
    for x in 0..40 {
        world.move_by(hero, [0.25, 0.0]).unwrap();
        world.move_by(hero, [0.75, 0.0]).unwrap();
        world.step();
        let moved: Vec<_> = world.moved().map(|body| (body.previous_min().x, body.push())).collect();
        assert_eq!(moved, [(f64::from(x), DVec2::ZERO)]);
    }
    world.step();
    assert_eq!(world.moved().len(), 0);
}

#[test]
fn a_teleport_is_not_drawn_on_its_way() {
    let mut world = World::builder().build().unwrap();
    let hero = world.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
    world.move_by(hero, [1, 0]).unwrap();
    world.teleport(hero, [9, 9]).unwrap();
    world.step();
    assert_eq!(world.body(hero).unwrap().previous_min(), DVec2::splat(9.0));
}
