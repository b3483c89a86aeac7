//! Checks that a world can be read, saved and stepped, however it came about.

use std::hint::black_box;

use jostle::{Replay, World};

use crate::solid::Survey;

/// Enough to pass a tick on which bodies fall asleep.
pub const STEPS: usize = 18;

/// The two have the same state, and say so in the same bytes.
#[track_caller]
pub fn assert_same(a: &World, b: &World) {
    assert!(a.hash() == b.hash(), "tick {}: {:#?}", a.tick(), a.diff(b));
    assert_eq!(a.events(), b.events());
    assert!(a.snapshot() == b.snapshot(), "tick {}: equal worlds give other bytes", a.tick());
}

/// Saves and loads it, which must change nothing.
pub fn reloaded(world: &World) -> World {
    let copy = World::from_snapshot(&world.snapshot()).expect("a world's own snapshot loads");
    assert_same(world, &copy);
    copy
}

/// Takes an excerpt around one body with another hidden. It must load, have the bodies as they are, and step.
pub fn check_excerpt(world: &World) {
    let (Some(middle), Some(hidden)) = (world.bodies().next(), world.bodies().last()) else { return };
    let Ok(excerpt) = world.excerpt(middle.center() - 8.0, [16, 16], 12, |id| id != hidden.id()) else {
        return;
    };
    let mut part = World::from_snapshot(&excerpt).expect("a world's own excerpt loads");
    assert!(!part.contains(hidden.id()));
    for copy in part.bodies() {
        let body = world.body(copy.id()).expect("an excerpt has the world's ids");
        assert_eq!((copy.aabb(), copy.velocity()), (body.aabb(), body.velocity()));
    }
    let before = Survey::of(&part);
    part.step();
    before.check(&part);
    read_all(&part);
}

/// Asks each body what a game would.
pub fn read_all(world: &World) {
    for body in world.bodies() {
        black_box((body.push(), body.previous_min(), body.carrier_velocity(), body.contacts()));
        assert!(body.velocity().is_finite(), "{body:?}");
    }
    for event in world.events() {
        assert!([event.speed, event.impulse, event.fraction].iter().all(|it| it.is_finite()), "{event:?}");
    }
    black_box(world.moved().len());
}

/// Steps it beside a copy that never sleeps, and plays back a recording of that.
pub fn check(mut world: World) {
    let mut copy = reloaded(&world);
    copy.set_sleep(false);
    copy.start_recording();
    read_all(&world);
    for _ in 0..STEPS {
        let before = Survey::of(&world);
        world.step();
        copy.step();
        before.check(&world);
        assert!(world.hash() == copy.hash(), "tick {}: {:#?}", world.tick(), world.diff(&copy));
    }
    read_all(&world);
    assert_same(&reloaded(&world), &replayed(&mut copy));
}

/// Ends its recording, and plays that back.
pub fn replayed(world: &mut World) -> World {
    let recording = world.take_recording().expect("it is recording");
    Replay::new(&recording).and_then(Replay::finish).expect("a world's own recording plays")
}
