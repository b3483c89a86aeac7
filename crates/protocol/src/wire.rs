//! The numbers that binary messages are made of.

use jostle::DVec2;

/// The first byte of an input.
pub(crate) const INPUT: u8 = 1;
/// The first byte of an update.
pub(crate) const UPDATE: u8 = 1;
/// That of an input that tells what its player saw.
pub(crate) const TIMED_INPUT: u8 = 2;
/// That of an excerpt.
pub(crate) const EXCERPT: u8 = 2;
/// That of a ping, and of its answer.
pub(crate) const PING: u8 = 3;
/// The flag of an update that carries the player's own state.
pub(crate) const HAS_OWN: u8 = 1;
/// That of one that tells of grids, after its bodies.
pub(crate) const HAS_GRIDS: u8 = 2;
/// That of one that had no room for all the cells.
pub(crate) const MORE_CELLS: u8 = 4;
/// That of one whose view holds more bodies than the server sends.
pub(crate) const IS_CUT: u8 = 8;

/// Why bytes are not a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// It stops in the middle.
    #[error("the message ends early")]
    Truncated,
    /// Its first byte is not that of the expected message.
    #[error("unknown message type {0}")]
    UnknownType(u8),
    /// A number does not fit 64 bits.
    #[error("a number is too large")]
    Overflow,
    /// An id is 0, out of order, or of a body that is not in view.
    #[error("body {0} is out of place")]
    BadId(u64),
    /// A grid is unknown, or a chunk of it has a wrong place, length or kind.
    #[error("grid {0} or its cells are out of place")]
    BadGrid(u8),
    /// An excerpt is damaged, follows one that was missed, or has a snapshot that this build cannot read.
    #[error("an excerpt cannot be read: it is out of order, or the server is newer")]
    BadExcerpt,
}

#[inline]
pub(crate) fn put_varint(out: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(out, number).expect("a vector takes any bytes");
}

#[inline]
pub(crate) fn put_zigzag(out: &mut Vec<u8>, number: i64) {
    put_varint(out, ((number << 1) ^ (number >> 63)) as u64);
}

pub(crate) fn put_vector(out: &mut Vec<u8>, vector: DVec2) {
    out.extend(vector.x.to_le_bytes());
    out.extend(vector.y.to_le_bytes());
}

/// What is left of a message.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    /// Starts on a message, which must be of this type.
    pub(crate) fn open(message: &'a [u8], expected: u8) -> Result<Self, DecodeError> {
        let mut reader = Self(message);
        match reader.byte()? {
            found if found == expected => Ok(reader),
            found => Err(DecodeError::UnknownType(found)),
        }
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> Result<u8, DecodeError> {
        self.0.split_off_first().copied().ok_or(DecodeError::Truncated)
    }

    #[inline]
    pub(crate) fn varint(&mut self) -> Result<u64, DecodeError> {
        const LONGEST: usize = 10;
        let fault = if self.0.len() < LONGEST { DecodeError::Truncated } else { DecodeError::Overflow };
        leb128::read::unsigned(&mut self.0).map_err(|_| fault)
    }

    #[inline]
    pub(crate) fn zigzag(&mut self) -> Result<i64, DecodeError> {
        self.varint().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }

    pub(crate) fn vector(&mut self) -> Result<DVec2, DecodeError> {
        Ok(DVec2::new(self.float()?, self.float()?))
    }

    pub(crate) fn float(&mut self) -> Result<f64, DecodeError> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(DecodeError::Truncated)?;
        self.0 = rest;
        Ok(f64::from_le_bytes(*bytes))
    }
}
