//! The tick that a message would reach the server before, if it were sent now.
//!
//! Each ping measures just that, so the way back need not be as long as the way there.

use std::collections::VecDeque;

const SAMPLES: usize = 32;
/// The seconds between pings: while there are few samples, and later.
const PERIODS: [f64; 2] = [0.05, 0.25];
/// The ticks to spare, past the slowest ping but one.
const MARGIN: f64 = 1.0;
/// How much slower and faster than time it may run to adapt. A late input costs more than an early one.
const SLEW: [f64; 2] = [0.05, 0.3];
/// If it is wrong by more seconds, it jumps.
const JUMP: f64 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Clock {
    rate: f64,
    /// For each ping, the tick at which it arrived, less the client's time in ticks when it was sent.
    samples: VecDeque<f64>,
    /// What is added to the client's time in ticks, and when that was last adapted.
    offset: Option<(f64, f64)>,
    next_ping: f64,
}

impl Clock {
    pub(super) fn new(rate: f64) -> Self {
        Self { rate, samples: VecDeque::new(), offset: None, next_ping: f64::NEG_INFINITY }
    }

    pub(super) fn reset(&mut self) {
        *self = Self::new(self.rate);
    }

    pub(super) fn take_ping_turn(&mut self, now: f64) -> bool {
        let is_due = now >= self.next_ping;
        if is_due {
            self.next_ping = now + PERIODS[usize::from(self.samples.len() >= SAMPLES / 2)];
        }
        is_due
    }

    pub(super) fn note(&mut self, sent: f64, arrived: f64) {
        let sample = arrived - sent * self.rate;
        if sample.is_finite() {
            self.samples.push_front(sample);
            self.samples.truncate(SAMPLES);
        }
    }

    /// `None` until a ping has been answered.
    pub(super) fn read(&mut self, now: f64) -> Option<f64> {
        let wanted = self.slow_sample()? + MARGIN;
        let offset = match self.offset {
            Some((offset, then)) if (wanted - offset).abs() < JUMP * self.rate => {
                let ticks = (now - then).max(0.0) * self.rate;
                wanted.max(offset - SLEW[0] * ticks).min(offset + SLEW[1] * ticks)
            }
            _ => wanted,
        };
        self.offset = Some((offset, now));
        Some(now * self.rate + offset)
    }

    /// The second highest, so that one hiccup is no reason to lag for seconds.
    fn slow_sample(&self) -> Option<f64> {
        let rank = |[first, second]: [f64; 2], &it: &f64| [first.max(it), second.max(first.min(it))];
        let [first, second] = self.samples.iter().fold([f64::NEG_INFINITY; 2], rank);
        [second, first].into_iter().find(|sample| sample.is_finite())
    }
}
