//! The line in which rooms wait for turns, and a clock thread that wakes them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::crew::{Crew, Turn};
use crate::base::blocking::forbid_blocking;
use crate::base::error::Error;
use crate::base::helpers::Helpers;
use crate::channel::call::Call;

/// The clock's shortest sleep. Hundreds of rooms then wake the pool in groups, not one by one.
const MIN_SLEEP: Duration = Duration::from_millis(1);
/// How often the clock looks for threads that are held up.
const PATROL: Duration = Duration::from_millis(10);

/// A room, whatever its rules.
pub(crate) trait AnyRoom: Send + Sync {
    /// Asks for a turn.
    fn wake(self: Arc<Self>);
    /// Answers the calls that wait, and ticks if it is time.
    fn take_turn(self: Arc<Self>);
    /// Stops, after the calls that wait.
    fn stop(self: Arc<Self>) -> Call<()>;
}

/// Weak, so that a room with no handles left does not tick for ever.
type Alarm = (Instant, Weak<dyn AnyRoom>);

/// Its threads end when it is dropped.
#[derive(Debug)]
pub(crate) struct Scheduler {
    crew: Arc<Crew>,
    line: Sender<Turn>,
    clock: Sender<Alarm>,
}

impl Scheduler {
    pub(crate) fn start(threads: usize) -> Result<Self, Error> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let ((line, turns), (clock, alarms)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let crew = Crew::start(if threads == 0 { cores() } else { threads }, turns)?;
        let scheduler = Self { crew: Arc::clone(&crew), line, clock };
        thread::Builder::new()
            .name("jostle-clock".to_owned())
            .spawn(move || keep_time(&crew, &alarms))
            .map_err(|error| Error::Threads(error.to_string()))?;
        Ok(scheduler)
    }

    pub(crate) fn threads(&self) -> usize {
        self.crew.threads
    }

    pub(crate) fn helpers(&self) -> Arc<Helpers> {
        Arc::clone(&self.crew.helpers)
    }

    /// Puts a room at the back of the line.
    pub(crate) fn give_turn(&self, room: Arc<dyn AnyRoom>) {
        _ = self.line.send(Box::new(|| room.take_turn()));
    }

    pub(crate) fn wake_at(&self, time: Instant, room: Weak<dyn AnyRoom>) {
        _ = self.clock.send((time, room));
    }
}

fn keep_time(crew: &Arc<Crew>, requests: &Receiver<Alarm>) {
    forbid_blocking();
    let mut alarms = BTreeMap::<Instant, Vec<Weak<dyn AnyRoom>>>::new();
    let (mut last_rang, mut next_patrol) = (Instant::now(), Instant::now());
    loop {
        let now = Instant::now();
        while let Some(alarm) = alarms.first_entry().filter(|alarm| *alarm.key() <= now) {
            alarm.remove().iter().filter_map(Weak::upgrade).for_each(AnyRoom::wake);
            last_rang = now;
        }
        if next_patrol <= now {
            crew.patrol();
            next_patrol = now + PATROL;
        }
        let next = alarms.first_key_value().map_or(next_patrol, |(&next, _)| next.min(next_patrol));
        match requests.recv_deadline(next.max(last_rang + MIN_SLEEP)) {
            Ok((time, room)) => alarms.entry(time).or_default().push(room),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
