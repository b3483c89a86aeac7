//! The files of rooms. Changes to one come in order, and wait for no other room.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, Weak};

use axum::http::StatusCode;
use tokio::sync::{OwnedMutexGuard, Semaphore};

use super::save_folder::SaveFolder;
use crate::base::metrics::Metrics;
use crate::base::refusal::Refusal;
use crate::base::sync::{lock, off_thread};

/// Each holds a room's bytes, and two files.
const MOST_WRITERS: usize = 4;

/// The right to change one room's file, and which room has that name.
#[derive(Clone)]
pub(super) struct Claim {
    pub(super) name: String,
    _guard: Arc<OwnedMutexGuard<()>>,
}

pub(super) struct Disk {
    pub(super) folder: Option<Arc<SaveFolder>>,
    claims: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
    writers: Semaphore,
}

impl Disk {
    pub(super) fn new(folder: Option<SaveFolder>) -> Self {
        Self { folder: folder.map(Arc::new), claims: Mutex::default(), writers: Semaphore::new(MOST_WRITERS) }
    }

    /// Nobody may wait for a room while they hold one.
    pub(super) async fn claim(&self, name: &str) -> Claim {
        let turn = {
            let mut claims = lock(&self.claims);
            if claims.len() == claims.capacity() {
                claims.retain(|_, turn| turn.strong_count() > 0);
            }
            let turn = claims.get(name).and_then(Weak::upgrade).unwrap_or_default();
            claims.insert(name.to_owned(), Arc::downgrade(&turn));
            turn
        };
        Claim { name: name.to_owned(), _guard: Arc::new(turn.lock_owned().await) }
    }

    pub(super) fn folder(&self) -> Result<Arc<SaveFolder>, Refusal> {
        self.folder.clone().ok_or_else(|| Refusal::new(StatusCode::CONFLICT, "the server has no data folder"))
    }

    pub(super) async fn change(
        &self,
        claim: &Claim,
        metrics: &Metrics,
        change: impl FnOnce(&SaveFolder, &str) -> io::Result<()> + Send + 'static,
    ) -> Result<(), Refusal> {
        // The thread holds the claim too, in case this is dropped while the disk is still at it.
        let (folder, held, room) = (self.folder()?, claim.clone(), &claim.name);
        let _writer = self.writers.acquire().await;
        let work = move || {
            let held = held;
            Ok(change(&folder, &held.name))
        };
        off_thread(work).await?.map_err(|error| {
            metrics.failed_saves.inc();
            tracing::error!(room, %error, "the disk refused a change");
            Refusal::new(
                StatusCode::INSUFFICIENT_STORAGE,
                format_args!("cannot write room {room:?}: {error}"),
            )
        })
    }
}
