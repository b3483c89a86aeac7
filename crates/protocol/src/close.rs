//! Why a socket ends.

/// The reason for which the server closes a socket. Its number is the WebSocket close code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u16)]
pub enum Close {
    /// The client left.
    Left = 1000,
    /// The server is stopping.
    Stopping = 1001,
    /// A message was too large.
    TooLarge = 1009,
    /// The room was loaded from a snapshot.
    Reloaded = 1012,
    /// A message was malformed, or not this client's to send.
    Malformed = 4000,
    /// The token is missing, wrong, expired or for another room.
    Unauthorized = 4001,
    /// The room's rules threw the player out, or would not let them in.
    Kicked = 4003,
    /// The room does not exist, or no longer does.
    NoRoom = 4004,
    /// The client went silent, or stopped reading.
    Stalled = 4008,
    /// Another socket has the seat.
    Replaced = 4009,
    /// The room is on another server now, which a [notice](crate::Notice::Moved) has just named.
    Moved = 4010,
    /// The room has no place for another player, is locked, or waits for its backend.
    Full = 4013,
    /// The client sent too many messages.
    Flood = 4029,
    /// The room failed.
    Failed = 4500,
}

impl Close {
    /// The reason that has this close code; `None` for that of a proxy or of a newer server.
    pub fn from_code(code: u16) -> Option<Self> {
        use Close::*;
        let standard = [Left, Stopping, TooLarge, Reloaded];
        let ours = [Malformed, Unauthorized, Kicked, NoRoom, Stalled, Replaced, Moved, Full, Flood, Failed];
        standard.into_iter().chain(ours).find(|close| close.code() == code)
    }

    /// The WebSocket close code.
    pub const fn code(self) -> u16 {
        self as u16
    }
}
