//! What a player sends.

use jostle::{DVec2, Tick};

use crate::DecodeError;
use crate::wire::{INPUT, Reader, put_varint};

/// The state of a player's controls. It holds until the next one.
///
/// ```
/// use jostle_protocol::Input;
///
/// let leap = Input { sequence: 1, direction: [127, 0], buttons: Input::JUMP, ..Input::default() };
/// assert_eq!(leap.encode(), [1, 1, 0, 127, 0, 1]);
/// assert_eq!(Input::decode(&leap.encode()), Ok(leap));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Counts the inputs of one socket, from 1.
    pub sequence: u64,
    /// The step before which it applies. One that has been taken means the next.
    pub tick: Tick,
    /// Along the world's axes, from -127 to 127.
    pub direction: [i8; 2],
    /// [`JUMP`](Self::JUMP), [`DROP`](Self::DROP), and six bits of the game's own.
    pub buttons: u8,
    /// The game's own.
    pub payload: Vec<u8>,
}

impl Input {
    /// The button that jumps.
    pub const JUMP: u8 = 1;
    /// The button that drops through a one-way platform.
    pub const DROP: u8 = 2;

    /// The direction, from -1 to 1 on each axis.
    pub fn heading(&self) -> DVec2 {
        self.direction.map(|part| f64::from(part.max(-127)) / 127.0).into()
    }

    /// As a binary message.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = vec![INPUT];
        put_varint(&mut out, self.sequence);
        put_varint(&mut out, self.tick.0);
        out.extend(self.direction.map(i8::cast_unsigned));
        out.push(self.buttons);
        out.extend(&self.payload);
        out
    }

    /// From a binary message.
    ///
    /// # Errors
    /// If it is not an input.
    pub fn decode(message: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::open(message, INPUT)?;
        Ok(Self {
            sequence: reader.varint()?,
            tick: Tick(reader.varint()?),
            direction: [reader.byte()?, reader.byte()?].map(u8::cast_signed),
            buttons: reader.byte()?,
            payload: reader.0.to_vec(),
        })
    }
}
