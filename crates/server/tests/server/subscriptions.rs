use std::iter;
use std::sync::Arc;

use jostle::{Body, Command, DVec2, EventKind, Slope, Tick};
use jostle_server::{Error, Room, RoomOptions};

use crate::support::*;

fn step(room: &Room, ticks: u64) {
    (0..ticks).for_each(|_| _ = room.step().wait().unwrap());
}

/// Gives the room an event on every tick.
fn add_sensor(room: &Room) {
    room.batch([spawn(0), Command::Spawn { body: Body::fixed([0, 0], [2, 2]).sensor() }]).wait().unwrap();
}

#[test]
fn a_slow_subscriber_gets_the_newest_state() {
    let room = paused(());
    room.apply(Command::Spawn { body: Body::dynamic([0, 0], [1, 1]).velocity([500, 0]) }).wait().unwrap();
    let mut states = room.states(1).wait().unwrap();
    assert_eq!(states.recv().unwrap().tick, Tick(0));

    step(&room, 5);
    let update = states.recv().unwrap();
    assert_eq!((update.tick, update.missed), (Tick(5), 4));
    assert_eq!(update.value[0].aabb.min.to_dvec2(), DVec2::new(5.0, 0.0));
    assert!(states.try_recv().unwrap().is_none());
}

#[test]
fn a_state_tells_a_slope_from_a_box() {
    let room = paused(());
    let ramp = Body::fixed([5, 0], [2, 1]).slope(Slope::NegXPosY);
    room.batch([spawn(0), Command::Spawn { body: ramp }]).wait().unwrap();
    let states = room.states(1).wait().unwrap().recv().unwrap().value;
    assert_eq!([states[0].slope, states[1].slope], [None, ramp.slope]);
}

#[test]
fn states_come_at_the_rate_asked_for_and_are_shared() {
    let room = paused(());
    room.apply(spawn(0)).wait().unwrap();
    let subscriptions = [(); 2].map(|()| room.states(3).wait().unwrap());
    step(&room, 7);
    let [first, second] = subscriptions.map(|mut states| states.recv().unwrap());
    assert_eq!(first.tick, Tick(6));
    assert!(Arc::ptr_eq(&first.value, &second.value));
}

#[test]
fn a_slow_subscriber_is_told_what_it_missed_and_others_miss_nothing() {
    let room = paused(());
    let [slow, roomy] = [2, 16].map(|capacity| room.events(capacity).wait().unwrap());
    step(&room, 1);
    add_sensor(&room);
    step(&room, 4);
    room.stop().wait().unwrap();

    let [slow, roomy] = [slow, roomy].map(|mut events| {
        let updates = iter::from_fn(|| events.recv().ok());
        let seen: Vec<_> =
            updates.map(|update| (update.tick.0, update.missed, update.value[0].kind)).collect();
        assert_eq!(events.try_recv().unwrap_err(), Error::Stopped);
        seen
    });
    use EventKind::{Enter, Inside};
    assert_eq!(slow, [(4, 2, Inside), (5, 0, Inside)]);
    assert_eq!(roomy, [(2, 0, Enter), (3, 0, Inside), (4, 0, Inside), (5, 0, Inside)]);
}

#[test]
fn subscribers_that_never_read_do_not_hold_the_room_up() {
    let room = host().open(world(), (), RoomOptions::default());
    add_sensor(&room);
    let _deaf = (room.states(0).wait().unwrap(), room.events(0).wait().unwrap());
    keeps_ticking(&room);
}
