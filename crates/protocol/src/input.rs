//! What a player sends.

use jostle::{DVec2, Tick};

use crate::DecodeError;
use crate::wire::{INPUT, Reader, TIMED_INPUT, put_varint};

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
        self.write_after(vec![INPUT])
    }

    /// From a binary message.
    ///
    /// # Errors
    /// If it is not an input.
    pub fn decode(message: &[u8]) -> Result<Self, DecodeError> {
        Self::read(Reader::open(message, INPUT)?)
    }

    /// The controls for a step before which these inputs are `due`, if this one was held. It becomes the last of them,
    /// without its payload. A button counts even if it was let go within the tick, and the last payload is kept.
    pub fn hold<'a>(&mut self, due: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut pressed, mut payload) = (0, &[][..]);
        for input in due {
            pressed |= input.buttons;
            payload = if input.payload.is_empty() { payload } else { &input.payload };
            *self = Self { payload: Vec::new(), ..*input };
        }
        Self { buttons: self.buttons | pressed, payload: payload.to_vec(), ..*self }
    }

    fn write_after(&self, mut out: Vec<u8>) -> Vec<u8> {
        put_varint(&mut out, self.sequence);
        put_varint(&mut out, self.tick.0);
        out.extend(self.direction.map(i8::cast_unsigned));
        out.push(self.buttons);
        out.extend(&self.payload);
        out
    }

    fn read(mut reader: Reader<'_>) -> Result<Self, DecodeError> {
        Ok(Self {
            sequence: reader.varint()?,
            tick: Tick(reader.varint()?),
            direction: [reader.byte()?, reader.byte()?].map(u8::cast_signed),
            buttons: reader.byte()?,
            payload: reader.0.to_vec(),
        })
    }
}

/// An input, and what its player saw. One who predicts is ahead of the server, and sees the others behind it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimedInput {
    /// Its `tick` is when it applies.
    pub input: Input,
    /// The tick at which the other bodies were on show, for a query [`as_of`](jostle::Filter::as_of) then.
    pub seen: Tick,
}

impl TimedInput {
    /// An input that was made while tick `seen` was on show.
    pub fn new(input: Input, seen: Tick) -> Self {
        Self { input, seen }
    }

    /// As a binary message.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = vec![TIMED_INPUT];
        put_varint(&mut out, self.seen.0);
        self.input.write_after(out)
    }

    /// From a binary message of either sort. A plain [`Input`] has seen its own `tick`.
    ///
    /// # Errors
    /// If it is not an input.
    pub fn decode(message: &[u8]) -> Result<Self, DecodeError> {
        match Reader::open(message, TIMED_INPUT) {
            Ok(mut reader) => Ok(Self { seen: Tick(reader.varint()?), input: Input::read(reader)? }),
            Err(_) => Input::decode(message).map(|input| Self { seen: input.tick, input }),
        }
    }
}
