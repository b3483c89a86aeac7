use std::collections::BTreeMap;

use fastrand::Rng;
use jostle::{BodyId, Command, Filter, Tick, World};

use crate::random::{self, SIDE, edit, for_seeds, pair, play};

/// Holds `world`'s view of an earlier tick to a clone that was kept at that tick.
fn assert_remembers(world: &mut World, then: &World, rng: &mut Rng) {
    let tick = then.tick();
    for id in (1..100).filter_map(BodyId::new) {
        assert_eq!(world.past_aabb(id, tick), then.body(id).map(|body| body.aabb()));
    }
    let all = Filter::default().sensors();
    assert_eq!(
        world.overlap([-99, -99], [199, 199], all.as_of(tick)),
        then.overlap([-99, -99], [199, 199], all)
    );

    let filter = random::pick(rng, &[all, Filter::default(), all.mask(2), all.skip_one_ways()]);
    let (from, to, size) = (pair(rng, -1.0, 8.0), pair(rng, -2.0, SIDE), pair(rng, 0.0, 3.0));
    assert_eq!(world.ray(from, to, filter.as_of(tick)), then.ray(from, to, filter));
    assert_eq!(world.ray_all(from, to, filter.as_of(tick)), then.ray_all(from, to, filter));
    assert_eq!(world.cast(from, size, to, filter.as_of(tick)), then.cast(from, size, to, filter));
    assert_eq!(world.cast_all(to, size, -to, filter.as_of(tick)), then.cast_all(to, size, -to, filter));
    assert_eq!(world.overlap(from, size, filter.as_of(tick)), then.overlap(from, size, filter));
    assert_eq!(world.point(from, filter.as_of(tick)), then.point(from, filter));

    let answer = world.apply(Command::Ray { from, to, filter: filter.as_of(tick) });
    assert_eq!(answer, then.ray(from, to, filter).map(jostle::Answer::Hit));
}

#[test]
fn the_past_is_as_it_was_through_edits_sleep_and_rollbacks() {
    for_seeds(24, |seed, rng| {
        let mut world = random::world(seed, World::builder().history(20));
        let (mut clones, mut checkpoint, mut course) = (BTreeMap::new(), world.checkpoint(), seed);
        for _ in 0..200 {
            world.step();
            clones.insert(world.tick(), world.clone());
            edit(&mut world, course);
            match rng.u8(..30) {
                0..3 => world.checkpoint_into(&mut checkpoint),
                3 => {
                    let oldest = *world.past_ticks().unwrap().start();
                    world.restore(&checkpoint);
                    assert_eq!(world.past_ticks(), (oldest <= world.tick()).then(|| oldest..=world.tick()));
                    course += 2;
                }
                _ => {}
            }
            if let Some(ticks) = world.past_ticks() {
                let tick = Tick(rng.u64(ticks.start().0..=ticks.end().0));
                assert_remembers(&mut world, &clones[&tick], rng);
            }
        }
    });
}

#[test]
fn reaches_back_as_far_as_it_is_told() {
    let mut world = random::world(1, World::builder());
    play(&mut world, 1, 3);
    assert_eq!(
        world.point([0, 0], Filter::default().as_of(Tick(3))).unwrap_err().to_string(),
        "tick 3 is not in the history, which is off or empty; a snapshot holds none, so it is empty after a load"
    );

    world.set_history(5);
    play(&mut world, 1, 10);
    assert_eq!(world.past_ticks(), Some(Tick(8)..=Tick(13)));
    for tick in [0, 7, 14, u64::MAX] {
        let error = world.point([0, 0], Filter::default().as_of(Tick(tick))).unwrap_err();
        assert!(error.to_string().ends_with("which holds 8 to 13"), "{error}");
    }

    world.set_history(2);
    assert_eq!(world.past_ticks(), Some(Tick(11)..=Tick(13)));
    world.set_history(0);
    assert_eq!(world.past_ticks(), None);
}

#[test]
fn another_course_of_events_is_not_its_past() {
    let mut world = random::world(1, World::builder().history(20));
    play(&mut world, 1, 5);
    let fork = world.checkpoint();
    play(&mut world, 1, 5);
    let abandoned = world.checkpoint();
    world.restore(&fork);
    play(&mut world, 3, 8);
    world.restore(&abandoned);
    assert_eq!(world.past_ticks(), None);
}
