use std::sync::atomic::{AtomicU64, Ordering};

/// Names one version of something, so that a copy can tell in one comparison that it is up to date. The
/// default names what is empty. Its value never decides a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    /// Unlike any other in this process, as a checkpoint may be restored into any world.
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
