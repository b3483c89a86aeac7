//! The memory that all clients' views share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::body::Bytes;
use tokio::sync::Notify;

#[derive(Debug)]
pub(crate) struct Budget {
    most: usize,
    used: AtomicUsize,
    shortage: Notify,
}

/// Bytes that count against the budget until this is dropped.
#[derive(Debug)]
pub(crate) struct Charge(Arc<Budget>, usize);

struct Charged {
    bytes: Vec<u8>,
    _charge: Charge,
}

impl Budget {
    pub(crate) fn new(most: usize) -> Arc<Self> {
        Arc::new(Self { most, used: AtomicUsize::new(0), shortage: Notify::new() })
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    /// Whether less than so many percent of it is in use. If not, those who wait for a [`shortage`](Self::shortage) hear.
    pub(crate) fn is_under(&self, percent: usize) -> bool {
        let is_under = self.used() < self.most / 100 * percent;
        if !is_under {
            self.shortage.notify_waiters();
        }
        is_under
    }

    pub(crate) async fn shortage(&self) {
        self.shortage.notified().await;
    }

    pub(crate) fn charge(self: &Arc<Self>, bytes: usize) -> Charge {
        self.used.fetch_add(bytes, Ordering::Relaxed);
        Charge(Arc::clone(self), bytes)
    }

    /// Bytes that count for as long as any socket has yet to write them.
    pub(crate) fn hold(self: &Arc<Self>, bytes: Vec<u8>) -> Bytes {
        match bytes.capacity() {
            0 => Bytes::new(),
            size => Bytes::from_owner(Charged { bytes, _charge: self.charge(size) }),
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.0.used.fetch_sub(self.1, Ordering::Relaxed);
    }
}

impl AsRef<[u8]> for Charged {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
