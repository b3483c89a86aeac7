//! A limit on how often something happens.

use std::time::Duration;

use tokio::time::Instant;

/// A token bucket that starts with one second's worth. It saves up more, as all that was sent while the
/// server stalled arrives at once.
#[derive(Debug)]
pub(super) struct TokenBucket {
    per_second: f64,
    capacity: f64,
    tokens: f64,
    filled: Instant,
}

impl TokenBucket {
    pub(super) fn new(per_second: u32, burst_window: Duration) -> Self {
        let per_second = f64::from(per_second);
        let capacity = per_second * burst_window.as_secs_f64().max(1.0);
        Self { per_second, capacity, tokens: per_second, filled: Instant::now() }
    }

    pub(super) fn allows(&mut self, now: Instant) -> bool {
        let earned = (now - self.filled).as_secs_f64() * self.per_second;
        (self.tokens, self.filled) = ((self.tokens + earned).min(self.capacity) - 1.0, now);
        self.tokens >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_made_up_for_as_far_as_the_bucket_holds() {
        for (stall, burst) in [(0, 10), (5, 60), (60, 100)] {
            let mut bucket = TokenBucket::new(10, Duration::from_secs(10));
            let now = bucket.filled + Duration::from_secs(stall);
            assert_eq!((0..1000).take_while(|_| bucket.allows(now)).count(), burst);
        }
    }
}
