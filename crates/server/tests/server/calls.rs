use std::thread;

use jostle::{Answer, Command, DVec2, Filter, Replay, Tick, World};
use jostle_server::{Error, RoomOptions, Rules, RulesError};

use crate::support::*;

#[derive(Default)]
struct Diary(Vec<String>);

impl Rules for Diary {
    fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self.0.push(format!("before {}", world.tick().next()));
        Ok(())
    }

    fn after_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self.0.push(format!("after {}", world.tick()));
        Ok(())
    }
}

#[test]
fn a_tick_has_a_defined_order() {
    let room = paused(Diary::default());
    let note = |text: &'static str| move |_: &mut World, diary: &mut Diary| diary.0.push(text.into());
    room.run_at(Tick(2), note("for 2")).then(drop);
    room.run_at(Tick(1), note("first for 1")).then(drop);
    room.run_at(Tick(1), note("second for 1")).then(drop);
    room.run(note("now")).then(drop);
    room.step().then(drop);
    room.step().then(drop);

    let (_, Diary(diary)) = room.stop().wait().unwrap();
    let first = ["now", "first for 1", "second for 1", "before 1", "after 1"];
    assert_eq!(diary, [&first[..], &["for 2", "before 2", "after 2"]].concat());
}

#[test]
fn a_query_sees_the_commands_before_it() {
    let room = paused(());
    room.apply(spawn(0)).then(drop);
    let query = Command::Point { at: DVec2::splat(0.5), filter: Filter::default() };
    assert_eq!(room.apply(query).wait(), Ok(Answer::Bodies(vec![id(1)])));
}

#[test]
fn a_refused_command_is_an_error_for_its_caller_alone() {
    let room = paused(());
    assert_eq!(room.apply(remove(7)).wait(), Err(Error::Refused(jostle::Error::NoSuchBody(id(7)))));
    assert_eq!(room.step().wait(), Ok(Tick(1)));
}

#[test]
fn a_batch_applies_whole_or_not_at_all() {
    let room = paused(());
    let hash = || room.run(|world, _| world.hash()).wait();
    room.apply(spawn(0)).wait().unwrap();
    let before = hash();

    let refused = room.batch([spawn(2), remove(1), remove(1)]).wait();
    assert!(matches!(refused, Err(Error::BatchRefused { index: 2, .. })), "{refused:?}");
    assert_eq!(hash(), before);
    assert_eq!(room.batch([spawn(2), remove(1)]).wait(), Ok(vec![Answer::Spawned(id(2)), Answer::Done]));
}

#[test]
fn a_call_for_a_tick_that_was_taken_is_too_late() {
    let room = paused(());
    room.step().wait().unwrap();
    let late = room.apply_at(Tick(1), spawn(0)).wait();
    assert!(matches!(late, Err(Error::TooLate { tick: Tick(1), next: Tick(2), .. })), "{late:?}");

    let skipped = send(room.batch_at(Tick(2), [spawn(0)]));
    room.run(|world, _| world.step()).then(drop);
    room.step().then(drop);
    assert!(matches!(skipped(), Err(Error::TooLate { .. })));
}

#[test]
fn a_full_queue_refuses_all_but_stop() {
    let room = host().open(world(), (), by_hand().queue(2));
    let busy = hold(&room);
    let taken = [send(room.apply(spawn(0))), send(room.apply(spawn(2)))];
    assert_eq!(room.apply(spawn(4)).wait(), Err(Error::Full));
    let stopped = send(room.stop());

    drop(busy);
    assert!(taken.into_iter().all(|answer| answer().is_ok()));
    assert_eq!(stopped().unwrap().0.len(), 2);
}

#[test]
fn a_full_agenda_refuses() {
    let room = host().open(world(), (), by_hand().agenda(1));
    room.apply_at(Tick(9), spawn(0)).then(drop);
    assert_eq!(room.apply_at(Tick(9), spawn(2)).wait(), Err(Error::Full));
}

#[test]
fn waiting_on_a_hosts_thread_is_refused() {
    let room = paused(());
    let itself = room.clone();
    assert_eq!(room.run(move |_, _| itself.step().wait()).wait(), Ok(Err(Error::WouldDeadlock)));
    assert_eq!(room.run(|world, _| world.tick()).wait(), Ok(Tick(0)));
}

#[test]
fn a_run_with_racing_callers_replays() {
    let mut world = world();
    world.apply(spawn(-5)).unwrap();
    world.start_recording();
    let rules = |world: &mut World| Ok(world.impulse(id(1), [0.5, 0.0])?);
    let room = host().open(world, rules, RoomOptions::default());
    thread::scope(|scope| {
        for caller in 0..4 {
            let room = &room;
            scope.spawn(move || {
                for x in 0..20 {
                    room.apply(spawn(x + caller)).wait().unwrap();
                    room.batch([spawn(x), remove(9999)]).wait().unwrap_err();
                    _ = room.apply_at(Tick(room.stats().tick.0 + 2), spawn(-x)).wait();
                }
            });
        }
    });

    let (mut world, _) = room.stop().wait().unwrap();
    let recording = world.take_recording().unwrap();
    let replayed = Replay::new(&recording).unwrap().finish().unwrap();
    assert!(world.len() > 80);
    assert_eq!((replayed.tick(), replayed.hash()), (world.tick(), world.hash()));
}
