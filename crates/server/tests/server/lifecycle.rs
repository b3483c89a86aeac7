use jostle::Tick;
use jostle_server::{Error, Room, RoomOptions, Status};

use crate::support::*;

#[test]
fn pauses_steps_and_resumes() {
    let host = host();
    let [room, clock] = [(); 2].map(|()| host.open(world(), (), RoomOptions::default()));
    keeps_ticking(&room);

    let paused_at = room.pause().wait().unwrap();
    keeps_ticking(&clock);
    assert_eq!(room.step().wait(), Ok(paused_at.next()));
    keeps_ticking(&clock);
    let stats = room.stats();
    assert_eq!((stats.status, stats.tick, stats.ticks), (Status::Paused, paused_at.next(), paused_at.0 + 1));
    assert!(stats.last_tick.is_some() && stats.tick_time >= stats.profile.total());

    room.resume().wait().unwrap();
    assert_eq!(room.stats().status, Status::Running);
    keeps_ticking(&room);
}

#[test]
fn stopping_returns_the_world_once() {
    let room = Room::open(world(), ()).unwrap();
    room.apply(spawn(0)).then(drop);
    let never = send(room.apply_at(Tick(u64::MAX), spawn(2)));

    assert_eq!(room.stop().wait().unwrap().0.len(), 1);
    assert_eq!(never(), Err(Error::Stopped));
    assert_eq!(room.resume().wait(), Err(Error::Stopped));
    assert_eq!(room.salvage().wait().unwrap_err(), Error::Stopped);
    assert_eq!(room.stats().status, Status::Stopped);
}

#[test]
fn dropping_the_last_handle_answers_every_call_and_ends_the_room() {
    let room = Room::open(world(), ()).unwrap();
    let mut events = room.events(1).wait().unwrap();
    let (now, never) = (send(room.apply(spawn(0))), send(room.apply_at(Tick(u64::MAX), spawn(2))));
    drop(room);

    assert!(now().is_ok());
    assert_eq!(never(), Err(Error::Stopped));
    assert_eq!(events.recv_timeout(PATIENCE).unwrap_err(), Error::Stopped);
}

#[test]
fn shutdown_finishes_what_was_sent_and_keeps_the_worlds() {
    let host = host();
    let rooms = [(); 5].map(|()| host.open(world(), (), RoomOptions::default()));
    rooms.iter().for_each(|room| room.apply(spawn(0)).then(drop));
    host.shutdown().unwrap();

    for room in rooms {
        assert_eq!(room.stats().status, Status::Stopped);
        assert_eq!(room.salvage().wait().unwrap().0.len(), 1);
    }
    assert_eq!(host.open(world(), (), RoomOptions::default()).step().wait(), Err(Error::Stopped));
}
