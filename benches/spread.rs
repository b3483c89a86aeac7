//! How much of the step can spread over threads, read from its spans.
//!
//! The world runs on one thread, so each moment belongs to one span. A moment in no `chunk` counts as serial.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jostle_benches::{SEED, Table, Target, build, run, sized, sleepless};
use jostle_scene::stress;
use tracing::Subscriber;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// Work in this many tasks keeps a large machine busy.
const MANY: u64 = 8;

fn main() {
    let (movers, ticks) = (sized(100_000), sized(60));
    // By then a crowd has closed, and a pile has landed.
    let warm_up = sized(1200);
    let caption = format!(
        "Shares of the step by how many tasks they are cut into: {movers} movers, {ticks} ticks after the first {warm_up}."
    );
    let mut table = Table::new("spread", caption, ["1 task", "2 to 7", "8 or more", "target"]);
    for (name, recipe) in stress::all() {
        table.row(name, || {
            let mut world = build(&recipe(movers, SEED), sleepless().threads(1));
            run(&mut world, warm_up);
            let clock = Clock::default();
            let subscriber = tracing_subscriber::registry().with(clock.clone());
            tracing::subscriber::with_default(subscriber, || run(&mut world, ticks));
            let [serial, few, many] = clock.percentages();
            let verdict = Target::AtMost(10.0).verdict(serial + few);
            [format!("{serial:.1}%"), format!("{few:.1}%"), format!("{many:.1}%"), verdict]
        });
    }
}

#[derive(Clone, Default)]
struct Clock(Arc<Mutex<Tally>>);

#[derive(Default)]
struct Tally {
    /// For each open span, the tasks that its work is one of.
    open: Vec<u64>,
    since: Option<Instant>,
    times: [Duration; 3],
}

impl Clock {
    fn percentages(&self) -> [f64; 3] {
        let times = self.0.lock().expect("no panic").times;
        times.map(|time| 100.0 * time.div_duration_f64(times.iter().sum()))
    }

    /// Books the time since the last change, and then makes this one.
    fn change(&self, change: impl FnOnce(&mut Vec<u64>)) {
        let tally = &mut *self.0.lock().expect("no panic");
        if let (Some(&tasks), Some(since)) = (tally.open.last(), tally.since) {
            tally.times[usize::from(tasks > 1) + usize::from(tasks >= MANY)] += since.elapsed();
        }
        change(&mut tally.open);
        tally.since = Some(Instant::now());
    }
}

impl<S: Subscriber> Layer<S> for Clock {
    fn on_new_span(&self, attributes: &Attributes, _: &Id, _: Context<S>) {
        let mut siblings = Siblings(1);
        attributes.record(&mut siblings);
        self.change(|open| {
            // A task with tasks of its own is a large island, which the small ones beside it do not speed up.
            if let [_step, _phase, .., task] = open.as_mut_slice() {
                *task = (*task).min(2);
            }
            open.push(siblings.0);
        });
    }

    fn on_close(&self, _: Id, _: Context<S>) {
        self.change(|open| _ = open.pop());
    }
}

struct Siblings(u64);

impl Visit for Siblings {
    fn record_u64(&mut self, field: &Field, value: u64) {
        if field.name() == "of" {
            self.0 = value;
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}
