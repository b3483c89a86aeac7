//! The limit on open connections.

use std::sync::Arc;

use tokio::sync::OwnedSemaphorePermit;

/// A connection's share of the limit, which a WebSocket takes over from its request.
#[derive(Clone, Debug)]
pub(crate) struct ConnectionPermit(
    #[expect(dead_code, reason = "held until dropped")] Arc<OwnedSemaphorePermit>,
);

impl ConnectionPermit {
    pub(crate) fn new(permit: OwnedSemaphorePermit) -> Self {
        Self(Arc::new(permit))
    }
}
