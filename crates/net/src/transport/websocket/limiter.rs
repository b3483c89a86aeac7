//! How much a player or a spectator may send.

use tokio::time::Instant;

use super::token_bucket::TokenBucket;
use crate::base::limits::Limits;
use crate::transport::connection::read_budget::ReadBudget;

/// For the headers of a message's fragments, and for what is read ahead of the next.
const SLACK: usize = 16 << 10;

/// So many messages a second, each of so many bytes on the wire.
#[derive(Debug)]
pub(super) struct MessageLimiter {
    bucket: TokenBucket,
    budget: ReadBudget,
    wire_bytes: usize,
}

impl MessageLimiter {
    pub(super) fn new(limits: &Limits, budget: ReadBudget) -> Self {
        let wire_bytes = limits.message_bytes.saturating_mul(2).saturating_add(SLACK);
        budget.set(Some(wire_bytes));
        Self { bucket: TokenBucket::new(limits.message_rate, limits.patience), budget, wire_bytes }
    }

    /// Counts a message, and tells whether it is within the rate.
    pub(super) fn allows_message(&mut self) -> bool {
        self.budget.set(Some(self.wire_bytes));
        self.bucket.allows(Instant::now())
    }
}

impl Drop for MessageLimiter {
    fn drop(&mut self) {
        self.budget.set(None);
    }
}
