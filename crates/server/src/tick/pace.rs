//! When each tick is due.

use std::time::{Duration, Instant};

/// Deadlines a period apart. Each follows from the last, not from the clock, so delays do not add up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub(crate) due: Instant,
}

/// How a tick kept to its deadline.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Lag {
    pub(crate) late: bool,
    pub(crate) skipped: u64,
}

impl Pace {
    /// Moves on from a tick that ended at `now`, leaving at most `catch_up` deadlines in the past.
    pub(crate) fn advance(&mut self, now: Instant, period: Duration, catch_up: u32) -> Lag {
        self.due += period;
        let behind = now.saturating_duration_since(self.due);
        let overdue = behind.as_nanos().div_ceil(period.as_nanos());
        let skipped = overdue.saturating_sub(catch_up.into());
        self.due += Duration::from_nanos_u128(period.as_nanos() * skipped);
        Lag { late: overdue > 0, skipped: skipped as u64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lag of a tick of 10 ms that was due at 0, and when the next is due.
    fn ending_at(millis: u64, catch_up: u32) -> (bool, u64, u128) {
        let start = Instant::now();
        let mut pace = Pace { due: start };
        let lag = pace.advance(start + Duration::from_millis(millis), Duration::from_millis(10), catch_up);
        (lag.late, lag.skipped, (pace.due - start).as_millis())
    }

    #[test]
    fn deadlines_do_not_drift() {
        assert_eq!(ending_at(7, 5), (false, 0, 10));
        assert_eq!(ending_at(10, 5), (false, 0, 10));
    }

    #[test]
    fn a_short_delay_is_made_up() {
        assert_eq!(ending_at(55, 5), (true, 0, 10));
    }

    #[test]
    fn a_long_delay_is_skipped() {
        assert_eq!(ending_at(1005, 5), (true, 95, 960));
        assert_eq!(ending_at(15, 0), (true, 1, 20));
    }
}
