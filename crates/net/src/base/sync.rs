//! Taking a lock, and handing slow work to another thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::refusal::Refusal;

/// No game's code runs under a lock, so poison cannot mean that the data is half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs what is slow where it holds up neither a tick nor a socket.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::internal)?
}
