//! A pool on which rooms take turns, and a clock thread that wakes them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::blocking::forbid_blocking;
use crate::base::error::Error;
use crate::channel::call::Call;

/// The clock's shortest sleep. Hundreds of rooms then wake the pool in groups, not one by one.
const MIN_SLEEP: Duration = Duration::from_millis(1);

/// A room, whatever its rules.
pub(crate) trait AnyRoom: Send + Sync {
    /// Asks for a turn.
    fn wake(self: Arc<Self>);
    /// Answers the calls that wait, and ticks if it is time.
    fn take_turn(self: Arc<Self>);
    /// Stops, after the calls that wait.
    fn stop(self: Arc<Self>) -> Call<()>;
}

enum ClockRequest {
    Turn(Arc<dyn AnyRoom>),
    /// Weak, so that a room with no handles left does not tick for ever.
    Alarm(Instant, Weak<dyn AnyRoom>),
}

/// Its threads end when it is dropped.
#[derive(Debug)]
pub(crate) struct Scheduler {
    pool: Arc<ThreadPool>,
    clock: Sender<ClockRequest>,
}

impl Scheduler {
    pub(crate) fn start(threads: usize) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(|index| format!("jostle-host-{index}"))
            .start_handler(|_| forbid_blocking())
            // Rayon would abort the process if dropping a room's rules panicked.
            .panic_handler(drop)
            .build()
            .map_err(|error| Error::Threads(error.to_string()))?;
        let (clock, requests) = crossbeam_channel::unbounded();
        let scheduler = Self { pool: Arc::new(pool), clock };
        let pool = Arc::clone(&scheduler.pool);
        thread::Builder::new()
            .name("jostle-clock".to_owned())
            .spawn(move || keep_time(&pool, &requests))
            .map_err(|error| Error::Threads(error.to_string()))?;
        Ok(scheduler)
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Puts a room at the back of the line.
    pub(crate) fn give_turn(&self, room: Arc<dyn AnyRoom>) {
        if self.pool.current_thread_index().is_some() {
            // What a worker spawns jumps the line, so a busy room would starve the others.
            _ = self.clock.send(ClockRequest::Turn(room));
        } else {
            self.pool.spawn(|| room.take_turn());
        }
    }

    pub(crate) fn wake_at(&self, time: Instant, room: Weak<dyn AnyRoom>) {
        _ = self.clock.send(ClockRequest::Alarm(time, room));
    }
}

fn keep_time(pool: &ThreadPool, requests: &Receiver<ClockRequest>) {
    forbid_blocking();
    let mut alarms = BTreeMap::<Instant, Vec<Weak<dyn AnyRoom>>>::new();
    let mut last_rang = Instant::now();
    loop {
        let now = Instant::now();
        while let Some(alarm) = alarms.first_entry().filter(|alarm| *alarm.key() <= now) {
            alarm.remove().iter().filter_map(Weak::upgrade).for_each(AnyRoom::wake);
            last_rang = now;
        }
        let request = match alarms.first_key_value() {
            Some((&next, _)) => requests.recv_deadline(next.max(last_rang + MIN_SLEEP)),
            None => requests.recv().map_err(RecvTimeoutError::from),
        };
        match request {
            Ok(ClockRequest::Turn(room)) => pool.spawn(|| room.take_turn()),
            Ok(ClockRequest::Alarm(time, room)) => alarms.entry(time).or_default().push(room),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
