//! The threads that take turns from one line. One that a room holds up is stood in for.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use rayon::ThreadPoolBuilder;

use crate::base::blocking::forbid_blocking;
use crate::base::error::Error;
use crate::base::helpers::Helpers;
use crate::base::lock::lock;

/// A turn that has gone on for so long no longer counts against the host's threads.
const LONG_TURN: Duration = Duration::from_millis(20);
const MOST_STAND_INS: usize = 256;
/// How long a thread beyond the host's number is kept after the last long turn.
const STAND_BY: Duration = Duration::from_secs(10);

pub(super) type Turn = Box<dyn FnOnce() + Send>;

/// When a thread began the turn that it is in.
type Began = Arc<Mutex<Option<Instant>>>;

#[derive(Debug)]
pub(super) struct Crew {
    pub(super) threads: usize,
    pub(super) helpers: Arc<Helpers>,
    line: Receiver<Turn>,
    roll: Mutex<Roll>,
}

#[derive(Debug)]
struct Roll {
    members: Vec<Began>,
    last_long_turn: Instant,
}

impl Crew {
    /// Its threads end when the line does.
    pub(super) fn start(threads: usize, line: Receiver<Turn>) -> Result<Arc<Self>, Error> {
        let roll = Mutex::new(Roll { members: Vec::new(), last_long_turn: Instant::now() });
        let crew = Arc::new(Self { threads, helpers: Arc::new(Helpers::new(threads)), line, roll });
        (0..threads).try_for_each(|_| crew.hire(&mut lock(&crew.roll)))?;
        Ok(crew)
    }

    /// Starts a thread for each that is in a long turn, if other turns are waiting.
    pub(super) fn patrol(self: &Arc<Self>) {
        let mut roll = lock(&self.roll);
        let is_held_up = |began: &&Began| lock(began).is_some_and(|began| began.elapsed() > LONG_TURN);
        let held_up = roll.members.iter().filter(is_held_up).count();
        if held_up > 0 {
            roll.last_long_turn = Instant::now();
        }
        let missing = (self.threads + held_up.min(MOST_STAND_INS)).saturating_sub(roll.members.len());
        // If the system has none to give, the next patrol asks again.
        _ = (0..missing.min(self.line.len())).try_for_each(|_| self.hire(&mut roll));
    }

    fn hire(self: &Arc<Self>, roll: &mut Roll) -> Result<(), Error> {
        // A pool of its own, or a step on it would spread over the global one.
        let number = roll.members.len();
        let builder =
            ThreadPoolBuilder::new().num_threads(1).thread_name(move |_| format!("jostle-host-{number}"));
        let pool = builder.build().map_err(|error| Error::Threads(error.to_string()))?;
        let (crew, began) = (Arc::clone(self), Began::default());
        roll.members.push(Arc::clone(&began));
        pool.spawn(move || crew.work(&began));
        Ok(())
    }

    fn work(&self, began: &Began) {
        forbid_blocking();
        loop {
            match self.line.recv_timeout(STAND_BY) {
                Ok(turn) => self.take(turn, began),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let mut roll = lock(&self.roll);
            if roll.members.len() > self.threads && roll.last_long_turn.elapsed() > STAND_BY {
                return roll.members.retain(|member| !Arc::ptr_eq(member, began));
            }
        }
    }

    fn take(&self, turn: Turn, began: &Began) {
        *lock(began) = Some(Instant::now());
        self.helpers.turns.fetch_add(1, Ordering::Relaxed);
        // Dropping a room's rules may panic.
        _ = catch_unwind(AssertUnwindSafe(turn));
        self.helpers.turns.fetch_sub(1, Ordering::Relaxed);
        *lock(began) = None;
    }
}
