use fastrand::Rng;
use jostle::{Body, Side, Tick, World};
use jostle_protocol::{DecodeError, Encoder, Input, Own, Replica, Seen};

const QUANTUM: f64 = 1.0 / 128.0;

fn gas(rng: &mut Rng, side: u32) -> World {
    let mut world = World::builder().build().unwrap();
    for cell in 0..side * side {
        let velocity = [rng.i32(-10..=10), rng.i32(-10..=10)];
        let body = Body::dynamic([cell % side * 3, cell / side * 3], [1, 1]).velocity(velocity);
        world.spawn(body.restitution(1)).unwrap();
    }
    world
}

fn seen(world: &World) -> impl Iterator<Item = Seen> {
    world.bodies().map(|body| Seen::new(body, QUANTUM))
}

#[test]
fn a_replica_follows_any_view_exactly() {
    let mut rng = Rng::with_seed(1);
    let mut world = gas(&mut rng, 12);
    let (mut encoder, mut replica) = (Encoder::default(), Replica::default());
    for sequence in 0..200 {
        let changed = rng.choice(world.bodies().map(|body| body.id())).unwrap();
        world.set(changed, |body| body.user = rng.u64(..)).unwrap();
        world.step();

        let visible: Vec<_> = seen(&world).filter(|_| rng.u8(..10) > 0).collect();
        let own = Own::new(world.body(changed).unwrap(), sequence, Tick(7));
        let update = replica.apply(&encoder.encode(world.tick(), Some(&own), visible.clone())).unwrap();
        assert_eq!((update.tick, update.own), (world.tick(), Some(own)));
        assert_eq!(replica.bodies(), visible);
    }
}

#[test]
fn a_moving_body_costs_at_most_six_bytes() {
    let mut world = gas(&mut Rng::with_seed(2), 50);
    let (mut encoder, mut replica) = (Encoder::default(), Replica::default());
    let mut update = |world: &World| {
        let scattered = seen(world).step_by(200);
        replica.apply(&encoder.encode(world.tick(), None, scattered)).unwrap()
    };
    update(&world);
    (0..3).for_each(|_| world.step());
    let update = update(&world);
    assert!(update.moved > 10 && update.body_bytes as u64 <= 6 * update.moved, "{update:?}");
}

#[test]
fn the_bytes_of_version_1_stay_as_they_are() {
    let mut world = World::builder().build().unwrap();
    let ledge = world.spawn(Body::fixed([-1, 0], [2, 1]).one_way(Side::PosY).user(300)).unwrap();
    world.spawn(Body::dynamic([0, 4], [1, 1]).velocity([-60, 0])).unwrap();
    let mut encoder = Encoder::default();
    let mut encode =
        |world: &World| encoder.encode(world.tick(), None, world.bodies().map(|body| Seen::new(body, 1.0)));

    assert_eq!(encode(&world), [1, 0, 0, 0, 2, 1, 9, 1, 0, 2, 1, 0xac, 2, 1, 0, 0, 8, 1, 1, 0, 0]);
    world.remove(ledge).unwrap();
    world.step();
    assert_eq!(encode(&world), [1, 1, 0, 1, 1, 0, 1, 2, 1, 0]);
}

#[test]
fn damaged_messages_are_errors() {
    let mut rng = Rng::with_seed(3);
    let world = gas(&mut rng, 3);
    let whole = Encoder::default().encode(Tick(1), None, seen(&world));
    for length in 0..whole.len() {
        assert_eq!(Replica::default().apply(&whole[..length]), Err(DecodeError::Truncated));
    }
    for _ in 0..5000 {
        let mut damaged = whole.clone();
        damaged[rng.usize(..whole.len())] = rng.u8(..);
        _ = (Replica::default().apply(&damaged), Input::decode(&damaged));
    }
    assert_eq!(Input::decode(&[&[1][..], &[0xff; 12]].concat()), Err(DecodeError::Overflow));
}
