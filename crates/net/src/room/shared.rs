//! What a room's tick and its sockets both read.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use prometheus_client::metrics::histogram::Histogram;
use tokio::sync::watch;

use super::clients::frame::Frame;
use super::live_stats::LiveStats;
use super::settings::ResolvedSettings;

/// What a room's state and its handle both hold.
#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) name: String,
    pub(crate) settings: ResolvedSettings,
    /// Only the newest waits, so a slow client costs no memory.
    pub(crate) frames: watch::Sender<Arc<Frame>>,
    pub(super) paused: AtomicBool,
    pub(super) tick: AtomicU64,
    pub(super) live_stats: Mutex<LiveStats>,
    pub(super) tick_seconds: Histogram,
}

impl Shared {
    /// The last step taken.
    pub(crate) fn tick(&self) -> u64 {
        self.tick.load(Ordering::Relaxed)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.paused.load(Ordering::Relaxed)
    }
}
