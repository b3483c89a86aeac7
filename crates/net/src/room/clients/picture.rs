//! The bodies in one view of one frame. Clients who see the same share it, and the bytes that lead to it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use jostle::BodyId;
use jostle_protocol::{Encoder, Seen};

use crate::base::budget::{Budget, Charge};
use crate::base::sync::lock;

/// The earlier pictures from which the changes are kept.
const MOST_KEPT: usize = 8;

#[derive(Debug)]
pub(crate) struct Picture {
    serial: u64,
    /// In order of id.
    bodies: Vec<Seen>,
    /// Those of them that players steer.
    pub(crate) players: Vec<BodyId>,
    /// Whether the view holds more.
    pub(crate) is_cut: bool,
    /// By the serial of the picture before.
    changes: Mutex<Vec<(Option<u64>, Bytes)>>,
    _charge: Charge,
}

impl Picture {
    pub(crate) fn new(bodies: Vec<Seen>, is_cut: bool, budget: &Arc<Budget>) -> Arc<Self> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            players: bodies.iter().filter(|body| body.look.is_player()).map(|body| body.id).collect(),
            is_cut,
            changes: Mutex::default(),
            _charge: budget.charge(bodies.capacity() * size_of::<Seen>()),
            bodies,
        })
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.bodies.iter().map(|body| body.id)
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.bodies)
    }

    /// The changes from another picture or from none, if some client has already needed them.
    pub(crate) fn known_changes(&self, before: Option<&Self>) -> Option<Bytes> {
        let wanted = before.map(|before| before.serial);
        lock(&self.changes).iter().find(|(serial, _)| *serial == wanted).map(|(_, bytes)| bytes.clone())
    }

    pub(crate) fn changes(&self, before: Option<&Self>, budget: &Arc<Budget>) -> Bytes {
        budget.hold(Encoder::changes(before.map_or(&[], |before| &before.bodies), &self.bodies))
    }

    /// As [`changes`](Self::changes), but kept for other clients.
    pub(crate) fn shared_changes(&self, before: Option<&Self>, budget: &Arc<Budget>) -> Bytes {
        self.known_changes(before).unwrap_or_else(|| {
            let bytes = self.changes(before, budget);
            let mut kept = lock(&self.changes);
            kept.insert(0, (before.map(|before| before.serial), bytes.clone()));
            kept.truncate(MOST_KEPT);
            bytes
        })
    }
}
