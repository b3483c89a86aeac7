//! Which threads may wait for a room.

use std::cell::Cell;

use super::error::Error;

thread_local! {
    static IN_HOST: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as one that rooms depend on.
pub(crate) fn forbid_blocking() {
    IN_HOST.set(true);
}

/// Refuses to block a thread that rooms depend on.
pub(crate) fn may_block() -> Result<(), Error> {
    if IN_HOST.get() { Err(Error::WouldDeadlock) } else { Ok(()) }
}
