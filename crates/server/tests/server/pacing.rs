use std::thread;
use std::time::{Duration, Instant};

use jostle::{Body, Tick, World};
use jostle_server::{Host, RoomOptions, RulesError};

use crate::support::*;

/// Ten periods of the tests' worlds.
fn dawdle(_: &mut World) -> Result<(), RulesError> {
    thread::sleep(Duration::from_millis(20));
    Ok(())
}

#[test]
fn never_ticks_ahead_of_the_clock() {
    let start = Instant::now();
    let room = host().open(world(), (), RoomOptions::default());
    while room.run(|world, _| world.tick()).wait().unwrap() < Tick(50) {}
    assert!(room.stats().ticks - 1 <= start.elapsed().as_millis() as u64 / 2);
}

#[test]
fn a_room_that_cannot_keep_up_counts_it_and_starves_no_other() {
    let host = Host::with_threads(1).unwrap();
    let slow = host.open(world(), dawdle, RoomOptions::default().catch_up(2));
    keeps_ticking(&host.open(world(), (), RoomOptions::default()));

    slow.pause().wait().unwrap();
    let stats = slow.stats();
    assert_eq!((stats.late_ticks, stats.tick.0), (stats.ticks, stats.ticks));
    assert!(stats.skipped_ticks >= 7 * stats.ticks, "{stats:?}");
}

#[test]
fn a_tick_taken_by_hand_is_never_late() {
    let room = paused(dawdle);
    room.step().wait().unwrap();
    assert_eq!((room.stats().late_ticks, room.stats().skipped_ticks), (0, 0));
}

#[test]
fn rooms_large_and_small_share_a_pool_and_get_the_same_results_as_alone() {
    let crowd = |count: i32| {
        let mut world = world();
        for index in 0..count {
            let body = Body::dynamic([index % 50 * 2, index / 50 * 2], [1, 1]);
            world.spawn(body.velocity([index % 7 * 20, index % 5 * 20])).unwrap();
        }
        world
    };
    let hash_after_20 = |count| {
        let mut alone = crowd(count);
        (0..20).for_each(|_| alone.step());
        alone.hash()
    };
    let host = host();
    let run = |count| {
        let room = host.open(crowd(count), (), by_hand());
        let hash = send(room.run_at(Tick(21), |world, _| world.hash()));
        room.resume().then(drop);
        (count, room, hash)
    };
    let rooms: Vec<_> = [2000, 1800].into_iter().chain(1..50).map(run).collect();
    for (count, _room, hash) in rooms {
        assert_eq!(hash(), Ok(hash_after_20(count)));
    }
}
