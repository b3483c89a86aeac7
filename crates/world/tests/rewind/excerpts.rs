use jostle::{Body, BodyId, Chase, Replay, World};

use crate::random::{self, assert_same_future, for_seeds, play};

fn ids(world: &World) -> Vec<BodyId> {
    world.bodies().map(|body| body.id()).collect()
}

fn excerpt(world: &World, reach: f64, most: usize, keep: impl Fn(BodyId) -> bool) -> World {
    World::from_snapshot(&world.excerpt([-reach; 2], [2.0 * reach; 2], most, keep).unwrap()).unwrap()
}

#[test]
fn an_excerpt_of_everything_has_the_same_bodies_for_good() {
    for_seeds(40, |seed, rng| {
        let mut world = random::world(seed, World::builder());
        play(&mut world, seed, rng.u32(..120));
        let mut part = excerpt(&world, 1e8, usize::MAX, |_| true);
        for _ in 0..30 {
            world.step();
            part.step();
            let states =
                |world: &World| Vec::from_iter(world.bodies().map(|it| (it.id(), it.aabb(), it.velocity())));
            assert_eq!((states(&part), part.events()), (states(&world), world.events()));
        }
    });
}

#[test]
fn any_excerpt_loads_and_names_no_body_that_was_left_out() {
    for_seeds(60, |seed, rng| {
        let mut world = random::world(seed, World::builder());
        play(&mut world, seed, rng.u32(..120));
        let is_kept = |id: BodyId| !id.get().is_multiple_of(3);
        let mut part = excerpt(&world, rng.f64() * 20.0 + 1.0, rng.usize(..40), is_kept);
        for body in part.bodies() {
            let (here, there) = (body.to_body(), world.body(body.id()).unwrap());
            assert!(is_kept(body.id()) && body.aabb() == there.aabb());
            assert!(
                [here.attach, here.ignore]
                    .into_iter()
                    .flatten()
                    .all(|id| part.contains(id) || id.cell().is_some())
            );
        }
        assert!(
            part.events()
                .all(|event| [event.body, event.other].iter().all(|&id| is_kept(id) || id.cell().is_some()))
        );
        part.step();
    });
}

#[test]
fn it_keeps_the_nearest_and_whom_they_follow_unless_hidden() {
    let mut world = World::default();
    let floor = world.spawn(Body::fixed([-1000, -1], [2000, 1])).unwrap();
    let prey = world.spawn(Body::dynamic([500, 0], [1, 1])).unwrap();
    let hunter = world.spawn(Body::dynamic([1, 0], [1, 1]).chase(Chase::body(prey, 5))).unwrap();
    world.spawn(Body::dynamic([4, 0], [1, 1])).unwrap();

    assert_eq!(ids(&excerpt(&world, 10.0, 2, |_| true)), [floor, prey, hunter]);
    let part = excerpt(&world, 10.0, 2, |id| id != prey);
    assert_eq!((ids(&part), part.body(hunter).unwrap().to_body().chase), (vec![floor, hunter], None));
}

#[test]
fn a_clone_of_a_replay_goes_on_from_its_place() {
    let mut world = random::world(3, World::builder());
    world.start_recording();
    play(&mut world, 3, 40);
    let recording = world.take_recording().unwrap();

    let mut replay = Replay::new(&recording).unwrap();
    (0..15).for_each(|_| assert_eq!(replay.step(), Ok(true)));
    let kept = replay.clone();
    replay.finish().unwrap();
    assert_eq!(kept.steps_left(), 25);
    assert_same_future(&mut kept.finish().unwrap(), &mut world, 3, 5);
}
