//! What a room's tick and its sockets both read.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use prometheus_client::metrics::histogram::Histogram;
use tokio::sync::watch;

use super::clients::frame::Frame;
use super::live_stats::LiveStats;
use super::settings::ResolvedSettings;
use crate::base::source::Sources;

/// What a room's state and its handle both hold.
#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) name: String,
    pub(crate) epoch: String,
    pub(crate) settings: ResolvedSettings,
    pub(crate) sources: Sources,
    /// Only the newest waits, so a slow client costs no memory.
    pub(crate) frames: watch::Sender<Arc<Frame>>,
    pub(super) paused: AtomicBool,
    /// Nothing that it does will be seen again, so long work is broken off.
    pub(super) is_discarded: AtomicBool,
    pub(super) tick: AtomicU64,
    pub(super) live_stats: Mutex<LiveStats>,
    pub(super) tick_seconds: Histogram,
}

impl Shared {
    /// The last step taken.
    pub(crate) fn tick(&self) -> u64 {
        self.tick.load(Ordering::Relaxed)
    }

    pub(crate) fn is_discarded(&self) -> bool {
        self.is_discarded.load(Ordering::Relaxed)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.paused.load(Ordering::Relaxed)
    }
}
