//! A limit on how often something happens.

use tokio::time::Instant;

/// A token bucket that holds one second's worth.
#[derive(Debug)]
pub(super) struct Rate {
    per_second: f64,
    tokens: f64,
    filled: Instant,
}

impl Rate {
    pub(super) fn new(per_second: u32) -> Self {
        Self { per_second: per_second.into(), tokens: per_second.into(), filled: Instant::now() }
    }

    pub(super) fn allows(&mut self, now: Instant) -> bool {
        let earned = (now - self.filled).as_secs_f64() * self.per_second;
        (self.tokens, self.filled) = ((self.tokens + earned).min(self.per_second) - 1.0, now);
        self.tokens >= 0.0
    }
}
