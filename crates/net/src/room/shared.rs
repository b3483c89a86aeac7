//! What a room's tick and its sockets both read.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use prometheus_client::metrics::histogram::Histogram;
use tokio::sync::watch;

use super::clients::frame::Frame;
use super::door::Door;
use super::live_stats::LiveStats;
use super::settings::ResolvedSettings;
use crate::base::source::Sources;
use crate::base::sync::lock;

/// What a room's state and its handle both hold.
#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) name: String,
    pub(crate) epoch: String,
    pub(crate) pool: Option<String>,
    pub(crate) door: Arc<Mutex<Door>>,
    pub(crate) settings: ResolvedSettings,
    pub(crate) sources: Sources,
    /// Only the newest waits, so a slow client costs no memory.
    pub(crate) frames: watch::Sender<Arc<Frame>>,
    /// By an admin, or by a backend that steps it.
    pub(super) paused: AtomicBool,
    /// It needs a backend and has none, which pauses it too.
    pub(super) awaits_backend: AtomicBool,
    /// The last step that has taken its inputs, and when it did.
    pub(super) turn: Mutex<(u64, Instant)>,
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
        self.paused.load(Ordering::Relaxed) || self.awaits_backend.load(Ordering::Relaxed)
    }

    /// The time in ticks. An input that comes before this reaches a tick is in time for it.
    pub(crate) fn clock(&self, tick_rate: f64) -> f64 {
        let (tick, since) = *lock(&self.turn);
        // A tick may be a little late, but a room that stands still has no time.
        tick as f64 + (since.elapsed().as_secs_f64() * tick_rate).min(2.0)
    }
}
