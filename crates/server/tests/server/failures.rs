use jostle::{Tick, World};
use jostle_server::{Error, RoomOptions, Rules, RulesError, Status};

use crate::support::*;

fn panics_after_tick_3(world: &mut World) -> Result<(), RulesError> {
    assert!(world.tick() < Tick(3), "out of {}", String::from("luck"));
    Ok(())
}

#[test]
fn a_panic_in_the_rules_reaches_everyone_and_spares_other_rooms() {
    let host = jostle_server::Host::with_threads(1).unwrap();
    let neighbour = host.open(world(), (), RoomOptions::default());
    let room = host.open(world(), panics_after_tick_3, by_hand());
    let mut events = room.events(1).wait().unwrap();
    let scheduled = send(room.apply_at(Tick(100), spawn(0)));
    room.resume().wait().unwrap();

    let failure = Error::Panicked("out of luck".into());
    assert_eq!(scheduled().unwrap_err(), failure);
    assert_eq!(events.recv().unwrap_err(), failure);
    assert_eq!(room.apply(spawn(0)).wait().unwrap_err(), failure);
    assert_eq!(room.stop().wait().err().as_ref(), Some(&failure));
    assert_eq!((room.stats().status, room.stats().failure), (Status::Failed, Some(failure)));
    assert_eq!(room.salvage().wait().unwrap().0.tick(), Tick(3));
    keeps_ticking(&neighbour);
}

#[test]
fn an_error_in_the_rules_ends_the_room() {
    let rules: Box<dyn Rules> = Box::new(|world: &mut World| Ok(world.remove(id(1))?));
    let room = paused(rules);
    assert_eq!(room.step().wait(), Err(Error::Rules("there is no body 1".into())));
    assert_eq!(room.stats().status, Status::Failed);
}

#[test]
fn a_panic_in_a_call_ends_the_room_before_its_step() {
    let room = paused(());
    let panicked = send(room.run_at(Tick(1), |_, _| panic!("oops")));
    assert_eq!(room.step().wait(), Err(Error::Panicked("oops".into())));
    assert_eq!(panicked(), Err::<(), _>(Error::Panicked("oops".into())));
    assert_eq!(room.stats().tick, Tick(0));
}

#[test]
fn a_panic_in_a_callback_harms_nothing() {
    let room = paused(());
    room.step().then(|_| panic!("oops"));
    assert_eq!(room.step().wait(), Ok(Tick(2)));
}

#[test]
fn a_room_that_hangs_still_has_stats_and_spares_other_rooms() {
    let host = host();
    let [room, neighbour] = [(); 2].map(|()| host.open(world(), (), RoomOptions::default()));
    let _busy = hold(&room);
    let before = room.stats().last_tick;
    keeps_ticking(&neighbour);
    assert_eq!(room.stats().last_tick, before);
}

#[test]
fn rooms_that_block_every_thread_hold_up_no_other() {
    let host = host();
    let stuck = [(); 5].map(|()| host.open(world(), (), by_hand()));
    let _held = stuck.each_ref().map(hold);
    keeps_ticking(&host.open(world(), (), jostle_server::RoomOptions::default()));
    assert!(stuck.iter().all(|room| room.stats().busy_since.is_some()));
}

#[test]
fn a_room_that_is_behind_ends_with_its_last_handle() {
    let slow = |_: &mut jostle::World| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        Ok(())
    };
    let room = jostle_server::Room::open(world(), slow).unwrap();
    let mut events = room.events(1).wait().unwrap();
    keeps_ticking(&room);
    drop(room);
    assert_eq!(events.recv_timeout(PATIENCE).unwrap_err(), Error::Stopped);
}
