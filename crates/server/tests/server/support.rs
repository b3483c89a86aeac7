use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use jostle::{Body, BodyId, Command, World};
use jostle_server::{Call, Error, Host, Room, RoomOptions, Rules};

/// Only so that a bug fails a test, and does not hang it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// An empty world that ticks often.
pub(crate) fn world() -> World {
    World::builder().tick_rate(500).build().unwrap()
}

pub(crate) fn host() -> Host {
    Host::with_threads(2).unwrap()
}

pub(crate) fn by_hand() -> RoomOptions {
    RoomOptions::default().paused(true)
}

pub(crate) fn paused<R: Rules>(rules: R) -> Room<R> {
    host().open(world(), rules, by_hand())
}

pub(crate) fn id(number: u64) -> BodyId {
    BodyId::new(number).unwrap()
}

pub(crate) fn spawn(x: i32) -> Command {
    Command::Spawn { body: Body::dynamic([x, 0], [1, 1]) }
}

pub(crate) fn remove(body: u64) -> Command {
    Command::Remove { body: id(body) }
}

/// Sends a call now, and gives what waits for its answer.
pub(crate) fn send<T: Send + 'static>(call: Call<T>) -> impl FnOnce() -> Result<T, Error> {
    let (sender, receiver) = channel();
    call.then(move |answer| _ = sender.send(answer));
    move || receiver.recv_timeout(PATIENCE).unwrap()
}

/// Keeps a room busy, with an empty queue, until the result is dropped.
pub(crate) fn hold<R: Rules>(room: &Room<R>) -> Sender<()> {
    let (release, released): (_, Receiver<()>) = channel();
    let (start, started) = channel();
    let busy = move |_: &mut World, _: &mut R| {
        start.send(()).unwrap();
        _ = released.recv();
    };
    room.run(busy).then(drop);
    started.recv_timeout(PATIENCE).unwrap();
    release
}

#[track_caller]
pub(crate) fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

/// Waits for a running room to take ten more ticks.
#[track_caller]
pub(crate) fn keeps_ticking<R: Rules>(room: &Room<R>) {
    let before = room.stats().ticks;
    eventually(|| room.stats().ticks >= before + 10);
}
