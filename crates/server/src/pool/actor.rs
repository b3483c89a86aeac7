//! A room's queue, and its turns on the pool: one at a time, and none while it has nothing to do.

use std::mem;
use std::sync::{Arc, Mutex};

use tracing::Span;

use super::scheduler::{AnyRoom, Scheduler};
use crate::base::error::Error;
use crate::base::lock::lock;
use crate::base::stats::Stats;
use crate::channel::call::Call;
use crate::tick::rules::Rules;
use crate::tick::runner::{Job, Runner};

pub(crate) struct Actor<R> {
    inbox: Mutex<Inbox<R>>,
    /// Locked only by the turn, so never waited for.
    runner: Mutex<Runner<R>>,
    stats: Arc<Mutex<Stats>>,
    scheduler: Arc<Scheduler>,
    /// The span in which the room was opened.
    span: Span,
}

struct Inbox<R> {
    jobs: Vec<Job<R>>,
    /// It has a turn, or is in line for one.
    has_turn: bool,
    /// Something has come up since that turn began.
    woken: bool,
}

impl<R: Rules> Actor<R> {
    pub(crate) fn start(runner: Runner<R>, scheduler: Arc<Scheduler>) -> Arc<Self> {
        let actor = Arc::new(Self {
            inbox: Mutex::new(Inbox { jobs: Vec::new(), has_turn: false, woken: false }),
            stats: runner.shared_stats(),
            runner: Mutex::new(runner),
            scheduler,
            span: Span::current(),
        });
        Arc::clone(&actor).wake();
        actor
    }

    pub(crate) fn stats(&self) -> Stats {
        lock(&self.stats).clone()
    }

    /// Queues a job, unless `limit` are waiting.
    pub(crate) fn post(self: Arc<Self>, limit: usize, job: Job<R>) {
        let mut inbox = lock(&self.inbox);
        if inbox.jobs.len() >= limit {
            drop(inbox);
            return job(Err(Error::Full));
        }
        inbox.jobs.push(job);
        drop(inbox);
        self.wake();
    }

    fn begin_turn(&self) -> Vec<Job<R>> {
        let mut inbox = lock(&self.inbox);
        inbox.woken = false;
        mem::take(&mut inbox.jobs)
    }

    /// Returns whether it needs another.
    fn end_turn(&self) -> bool {
        let mut inbox = lock(&self.inbox);
        inbox.has_turn = inbox.woken;
        inbox.has_turn
    }
}

impl<R: Rules> AnyRoom for Actor<R> {
    fn wake(self: Arc<Self>) {
        let mut inbox = lock(&self.inbox);
        inbox.woken = true;
        let had_turn = mem::replace(&mut inbox.has_turn, true);
        drop(inbox);
        if !had_turn {
            self.scheduler.give_turn(self.clone());
        }
    }

    fn take_turn(self: Arc<Self>) {
        let alarm = self.span.in_scope(|| lock(&self.runner).turn(self.begin_turn()));
        let again = self.end_turn();
        let (scheduler, weak) = (Arc::clone(&self.scheduler), Arc::<Self>::downgrade(&self));
        // It lets go first, or a room that is behind would be woken for ever, with no handle left.
        if again {
            scheduler.give_turn(self)
        } else {
            drop(self)
        }
        if let Some(time) = alarm {
            scheduler.wake_at(time, weak);
        }
    }

    fn stop(self: Arc<Self>) -> Call<()> {
        Call::new(move |reply| {
            let job: Job<R> = Box::new(|runner| reply(runner.map(|runner| runner.end(Error::Stopped))));
            self.post(usize::MAX, job);
        })
    }
}
