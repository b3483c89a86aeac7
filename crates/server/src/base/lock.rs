use std::sync::{Mutex, MutexGuard, PoisonError};

/// Poison says nothing here: a panic in the game's code is caught, and ends its room.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
