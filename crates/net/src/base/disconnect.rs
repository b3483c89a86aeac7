//! Why a socket ends.

use std::fmt::Display;

use axum::http::StatusCode;
use jostle_protocol::Close;

use super::refusal::Refusal;

/// The code and the reason with which a socket is closed.
#[derive(Clone, Debug)]
pub(crate) struct Disconnect {
    pub(crate) close: Close,
    pub(crate) reason: String,
    /// Where the room is now, which is too long for a close frame.
    pub(crate) moved_to: Option<String>,
}

impl Disconnect {
    /// A close frame holds no more.
    const MAX_REASON: usize = 123;

    pub(crate) fn new(close: Close, reason: impl Display) -> Self {
        let mut reason = reason.to_string();
        reason.truncate(reason.floor_char_boundary(Self::MAX_REASON));
        Self { close, reason, moved_to: None }
    }

    pub(crate) fn moved(url: String) -> Self {
        Self { moved_to: Some(url), ..Self::new(Close::Moved, "the room has moved to another server") }
    }

    pub(crate) fn stopping() -> Self {
        Self::new(Close::Stopping, "the server is stopping")
    }

    pub(crate) fn malformed(reason: impl Display) -> Self {
        Self::new(Close::Malformed, reason)
    }
}

impl From<Refusal> for Disconnect {
    fn from(refusal: Refusal) -> Self {
        let close = match refusal.status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Close::Unauthorized,
            StatusCode::NOT_FOUND => Close::NoRoom,
            StatusCode::SERVICE_UNAVAILABLE => Close::Full,
            // The message of a panic is for admins.
            _ => return Self::new(Close::Failed, "the room has failed"),
        };
        Self::new(close, refusal)
    }
}
