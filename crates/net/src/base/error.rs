//! Why a server fails.

use std::fmt::Display;

/// Why a server could not start, or could not save its rooms when it stopped.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }
}
