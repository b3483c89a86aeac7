//! What can go wrong: with the server, with a request, and with a socket.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jostle_protocol::Close;
use serde::Serialize;

use crate::http::Json;

/// Why a server could not start, or could not save its rooms when it stopped.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }
}

/// The answer to a request that was not carried out.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{error}")]
pub(crate) struct Refusal {
    #[serde(skip)]
    pub(crate) status: StatusCode,
    pub(crate) error: String,
    /// The place in its batch of the command at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) index: Option<usize>,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, error: impl Display) -> Self {
        Self { status, error: error.to_string(), index: None }
    }

    pub(crate) fn malformed(error: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }

    /// It is well formed, but the world or a limit does not allow it.
    pub(crate) fn impossible(error: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error)
    }

    pub(crate) fn missing(error: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, error)
    }

    pub(crate) fn internal(error: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

/// The code and the reason with which a socket is closed.
#[derive(Clone, Debug)]
pub(crate) struct Goodbye {
    pub(crate) close: Close,
    pub(crate) reason: String,
}

impl Goodbye {
    /// A close frame holds no more.
    const MAX_REASON: usize = 123;

    pub(crate) fn new(close: Close, reason: impl Display) -> Self {
        let mut reason = reason.to_string();
        reason.truncate(reason.floor_char_boundary(Self::MAX_REASON));
        Self { close, reason }
    }

    pub(crate) fn malformed(reason: impl Display) -> Self {
        Self::new(Close::Malformed, reason)
    }
}

impl From<Refusal> for Goodbye {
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
