use jostle::{Body, BodyId, Side, Slope, World};
use jostle_protocol::{Input, Movement};

fn hold(world: &mut World, hero: BodyId, direction: [i8; 2], buttons: u8, ticks: u32) {
    for _ in 0..ticks {
        let input = Input { direction, buttons, ..Input::default() };
        Movement::fitting(1.0, world.gravity()).steer(world, hero, &input).unwrap();
        world.step();
    }
}

#[test]
fn walks_stops_and_jumps_whichever_way_y_points() {
    for up in [1.0, -1.0] {
        let mut world = World::builder().gravity([0.0, -30.0 * up]).build().unwrap();
        world.spawn(Body::fixed([0, 0], [100, 1]).center([0.0, -up])).unwrap();
        let hero = world.spawn(Body::dynamic([0.0, -0.5], [1, 1])).unwrap();

        hold(&mut world, hero, [127, 127], 0, 30);
        assert_eq!(world.body(hero).unwrap().velocity().to_array(), [7.0, 0.0]);
        hold(&mut world, hero, [0, 0], 0, 30);
        assert_eq!(world.body(hero).unwrap().velocity().to_array(), [0.0, 0.0]);
        hold(&mut world, hero, [0, 0], Input::JUMP, 26);
        assert!((2.8..3.1).contains(&(world.body(hero).unwrap().center().y * up)));
    }
}

#[test]
fn a_diagonal_is_no_faster() {
    let mut world = World::builder().build().unwrap();
    let hero = world.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
    hold(&mut world, hero, [-128, 127], 0, 30);
    let velocity = world.body(hero).unwrap().velocity();
    assert!((velocity.length() - 7.0).abs() < 1e-9 && velocity.x == -velocity.y);
}

#[test]
fn drops_through_a_one_way_platform() {
    let mut world = World::builder().gravity([0, -30]).build().unwrap();
    world.spawn(Body::fixed([-5, -1], [10, 1]).one_way(Side::PosY)).unwrap();
    let hero = world.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
    hold(&mut world, hero, [0, 0], Input::DROP, 40);
    assert!(world.body(hero).unwrap().max().y < -1.0);
}

/// A hero at the foot of `ramp`, which rises to the right from the origin.
fn before(ramp: Body) -> (World, BodyId) {
    let mut world = World::builder().gravity([0, -30]).build().unwrap();
    world.spawn(Body::fixed([-50, -1], [100, 1])).unwrap();
    world.spawn(ramp.slope(Slope::NegXPosY)).unwrap();
    let hero = world.spawn(Body::dynamic([-1, 0], [1, 1])).unwrap();
    (world, hero)
}

#[test]
fn walks_stands_and_jumps_on_a_slope_as_on_a_floor() {
    let (mut world, hero) = before(Body::fixed([0, 0], [40, 20]));
    hold(&mut world, hero, [127, 0], 0, 60);
    assert_eq!(world.body(hero).unwrap().velocity().to_array(), [7.0, 0.0]);
    hold(&mut world, hero, [0, 0], 0, 30);
    let stood = world.body(hero).unwrap().min();
    hold(&mut world, hero, [0, 0], 0, 30);
    assert!(stood.y > 3.0 && world.body(hero).unwrap().min() == stood);

    hold(&mut world, hero, [0, 0], Input::JUMP, 26);
    let rise = world.body(hero).unwrap().min() - stood;
    assert!(rise.x == 0.0 && (2.8..3.1).contains(&rise.y), "{rise}");
}

#[test]
fn cannot_jump_its_way_up_a_cliff() {
    let (mut world, hero) = before(Body::fixed([0, 0], [10, 30]));
    let heights = (0..300).map(|_| {
        hold(&mut world, hero, [127, 0], Input::JUMP, 1);
        world.body(hero).unwrap().min().y
    });
    let highest = heights.fold(0.0, f64::max);
    assert!((2.8..3.1).contains(&highest), "{highest}");
}

#[test]
fn drops_through_one_way_stairs() {
    let (mut world, hero) = before(Body::fixed([0, 0], [20, 10]).one_way(Side::PosY));
    hold(&mut world, hero, [127, 0], 0, 60);
    assert!(world.body(hero).unwrap().min().y > 3.0);
    hold(&mut world, hero, [0, 0], Input::DROP, 60);
    assert_eq!(world.body(hero).unwrap().min().y, 0.0);
}
