//! How much a player or a spectator may send.

use tokio::time::Instant;

use super::token_bucket::Rate;
use crate::base::limits::Limits;
use crate::transport::connection::read_budget::Allowance;

/// For the headers of a message's fragments, and for what is read ahead of the next.
const SLACK: usize = 16 << 10;

/// So many messages a second, each of so many bytes on the wire.
#[derive(Debug)]
pub(super) struct Ration {
    rate: Rate,
    allowance: Allowance,
    wire_bytes: usize,
}

impl Ration {
    pub(super) fn new(limits: &Limits, allowance: Allowance) -> Self {
        let wire_bytes = limits.message_bytes.saturating_mul(2).saturating_add(SLACK);
        allowance.set(Some(wire_bytes));
        Self { rate: Rate::new(limits.message_rate, limits.patience), allowance, wire_bytes }
    }

    /// Counts a message, and tells whether it is within the rate.
    pub(super) fn allows_message(&mut self) -> bool {
        self.allowance.set(Some(self.wire_bytes));
        self.rate.allows(Instant::now())
    }
}

impl Drop for Ration {
    fn drop(&mut self) {
        self.allowance.set(None);
    }
}
