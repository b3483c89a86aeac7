//! The limit on connections.

use std::sync::Arc;

use tokio::sync::OwnedSemaphorePermit;

/// A connection's share of the limit, which a WebSocket takes over from its request.
#[derive(Clone, Debug)]
pub(crate) struct Slot(#[expect(dead_code, reason = "held until dropped")] Arc<OwnedSemaphorePermit>);

impl Slot {
    pub(crate) fn new(permit: OwnedSemaphorePermit) -> Self {
        Self(Arc::new(permit))
    }
}
