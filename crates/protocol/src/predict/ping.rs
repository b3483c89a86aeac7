//! The messages by which a client learns when its inputs arrive.

use crate::DecodeError;
use crate::wire::{PING, Reader};

/// A client's question: at which tick does this arrive? A [`Predictor`](crate::Predictor) asks it, and a server answers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ping {
    /// The client's own time, which the answer repeats.
    pub sent: f64,
    /// How many ticks it predicts past an excerpt, and so how far those must reach.
    pub lead: u8,
}

impl Ping {
    /// From a binary message.
    ///
    /// # Errors
    /// If it is not a ping.
    pub fn decode(message: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::open(message, PING)?;
        Ok(Self { sent: reader.float()?, lead: reader.byte()? })
    }

    /// The answer. `arrived` is the last step that has taken its inputs, plus the part of a tick that has passed since.
    pub fn answer(self, arrived: f64) -> Vec<u8> {
        [&[PING][..], &self.sent.to_le_bytes(), &arrived.to_le_bytes()].concat()
    }

    pub(super) fn encode(self) -> Vec<u8> {
        [&[PING][..], &self.sent.to_le_bytes(), &[self.lead]].concat()
    }

    /// When it was sent, and the tick at which it arrived.
    pub(super) fn read_answer(message: &[u8]) -> Result<[f64; 2], DecodeError> {
        let mut reader = Reader::open(message, PING)?;
        Ok([reader.float()?, reader.float()?])
    }
}
