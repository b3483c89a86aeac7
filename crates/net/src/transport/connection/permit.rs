//! The limit on open connections, and a reserve beyond it by which operators get in.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::base::sync::lock;

#[derive(Debug)]
pub(crate) struct Permits {
    common: Pool,
    reserve: Pool,
}

#[derive(Debug)]
struct Pool {
    size: u32,
    free: Arc<Semaphore>,
}

/// A connection's share of the limit, which a WebSocket takes over from its request.
#[derive(Clone, Debug)]
pub(crate) struct ConnectionPermit {
    share: Arc<Mutex<Option<OwnedSemaphorePermit>>>,
    has_asked: Option<Arc<AtomicBool>>,
}

impl Permits {
    /// It allows fewer if the process would run out of files.
    pub(crate) fn new(wanted: usize) -> Self {
        let files = most_files();
        // The rest is for saves, the process's own files, and backends that come in by the reserve.
        let (reserve, rest) = ((files / 8).clamp(4, 64), (files / 4).clamp(24, 1024));
        let common = wanted.min(files.saturating_sub(reserve + rest).max(1));
        if common < wanted {
            tracing::warn!(
                "the process may open only {files} files, so it takes {common} connections and not {wanted}"
            );
        }
        Self { common: Pool::new(common), reserve: Pool::new(reserve) }
    }

    pub(crate) fn try_take(&self) -> Option<ConnectionPermit> {
        let common =
            self.common.free.clone().try_acquire_owned().ok().map(|it| ConnectionPermit::new(it, None));
        common.or_else(|| self.reserve.free.clone().try_acquire_owned().ok().map(ConnectionPermit::reserved))
    }

    pub(crate) async fn take_reserved(&self) -> Option<ConnectionPermit> {
        self.reserve.free.clone().acquire_owned().await.ok().map(ConnectionPermit::reserved)
    }

    pub(crate) async fn all_returned(&self) {
        for Pool { size, free } in [&self.common, &self.reserve] {
            free.acquire_many(*size).await.ok();
        }
    }
}

impl Pool {
    fn new(size: usize) -> Self {
        let size = size.min(Semaphore::MAX_PERMITS).min(u32::MAX as usize);
        Self { size: size as u32, free: Arc::new(Semaphore::new(size)) }
    }
}

impl ConnectionPermit {
    fn new(permit: OwnedSemaphorePermit, has_asked: Option<Arc<AtomicBool>>) -> Self {
        Self { share: Arc::new(Mutex::new(Some(permit))), has_asked }
    }

    fn reserved(permit: OwnedSemaphorePermit) -> Self {
        Self::new(permit, Some(Arc::default()))
    }

    /// Whether the server is full, so that this is good for one request and for no player.
    pub(crate) fn is_reserved(&self) -> bool {
        self.has_asked.is_some()
    }

    /// For one of the reserve, a flag that is set once its request has come.
    pub(crate) fn has_asked(&self) -> Option<Arc<AtomicBool>> {
        self.has_asked.clone()
    }

    pub(crate) fn note_request(&self) {
        self.has_asked.iter().for_each(|has_asked| has_asked.store(true, Ordering::Relaxed));
    }

    /// A backend stays, so it gives its place in the reserve back. There is at most one for each room.
    pub(crate) fn leave_reserve(&self) {
        lock(&self.share).take_if(|_| self.is_reserved());
    }
}

#[cfg(unix)]
fn most_files() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn most_files() -> usize {
    usize::MAX
}
