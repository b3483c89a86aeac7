//! The message that gives a client exact copies of the bodies near its player.

use jostle::{BodyId, Error, World};
use lz4_flex::block::{compress_with_dict, decompress_with_dict};

use crate::wire::{EXCERPT, Reader, put_varint};
use crate::{DecodeError, Input, Movement};

const IS_PAUSED: u8 = 1;
const IS_OWN: u8 = 1;
const HAS_MOVEMENT: u8 = 2;

/// A player's body, and what steers it in the coming step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pilot {
    /// Which body.
    pub body: BodyId,
    /// What the player holds. Of another player, only the direction, jump and drop are known.
    pub controls: Input,
    /// What they held in the step before. A backend hears of an input only after the step that it applies in, so a game
    /// whose `stepping` backend moves the players predicts by this.
    pub heard: Input,
    /// The built-in rules, if they are on for this player.
    pub movement: Option<Movement>,
    /// Whether it is the client's own.
    pub is_own: bool,
}

impl Pilot {
    /// A player's body under these controls.
    pub fn new(body: BodyId, controls: Input, movement: Option<Movement>, is_own: bool) -> Self {
        Self { body, heard: controls.clone(), controls, movement, is_own }
    }

    /// Applies the built-in rules, if they are on.
    ///
    /// # Errors
    /// As for [`Movement::steer`].
    pub fn steer(&self, world: &mut World) -> Result<(), Error> {
        self.movement.map_or(Ok(()), |movement| movement.steer(world, self.body, &self.controls))
    }

    fn write(&self, out: &mut Vec<u8>) {
        put_varint(out, self.body.get());
        out.extend(self.controls.direction.map(i8::cast_unsigned));
        out.push(self.controls.buttons);
        out.push(u8::from(self.is_own) * IS_OWN + u8::from(self.movement.is_some()) * HAS_MOVEMENT);
        if let Some(Movement { speed, acceleration, air_acceleration, jump_speed }) = self.movement {
            out.extend(
                [speed, acceleration, air_acceleration, jump_speed].map(f64::to_le_bytes).as_flattened(),
            );
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let body = BodyId::new(reader.varint()?).ok_or(DecodeError::BadId(0))?;
        let direction = [reader.byte()?, reader.byte()?].map(u8::cast_signed);
        let (controls, flags) =
            (Input { direction, buttons: reader.byte()?, ..Input::default() }, reader.byte()?);
        let movement = match flags & HAS_MOVEMENT {
            0 => None,
            _ => Some(Movement {
                speed: reader.float()?,
                acceleration: reader.float()?,
                air_acceleration: reader.float()?,
                jump_speed: reader.float()?,
            }),
        };
        Ok(Self::new(body, controls, movement, flags & IS_OWN != 0))
    }
}

/// What a server tells a [`Predictor`](crate::Predictor) with each update.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Excerpt {
    /// That of the player's last input that was applied, or 0.
    pub sequence: u64,
    /// Whether time stands still, so that there is nothing to predict.
    pub is_paused: bool,
    /// The players who are in it.
    pub pilots: Vec<Pilot>,
    /// From [`World::excerpt`].
    pub snapshot: Vec<u8>,
}

impl Excerpt {
    /// The most that a snapshot and its pilots may take.
    pub const MOST_BYTES: usize = 16 << 20;

    /// `last` is the excerpt before, unpacked, and becomes this one.
    pub(super) fn decode(message: &[u8], last: &mut Vec<u8>) -> Result<Self, DecodeError> {
        let mut reader = Reader::open(message, EXCERPT)?;
        let length = usize::try_from(reader.varint()?).ok().filter(|&length| length <= Self::MOST_BYTES);
        let unpack =
            |length| decompress_with_dict(reader.0, length, last).ok().filter(|it| it.len() == length);
        *last = length.and_then(unpack).ok_or(DecodeError::BadExcerpt)?;

        let mut reader = Reader(last);
        let (sequence, is_paused) = (reader.varint()?, reader.byte()? & IS_PAUSED != 0);
        let pilots = (0..reader.varint()?).map(|_| Pilot::read(&mut reader)).collect::<Result<_, _>>()?;
        Ok(Self { sequence, is_paused, pilots, snapshot: reader.0.to_vec() })
    }
}

/// Writes one client's excerpts. Each is packed against the one before, so what has not moved costs next to nothing.
#[derive(Clone, Debug, Default)]
pub struct ExcerptEncoder {
    last: Vec<u8>,
}

impl ExcerptEncoder {
    /// The binary message; `None` if the excerpt is [too large](Excerpt::MOST_BYTES).
    pub fn encode(&mut self, excerpt: &Excerpt) -> Option<Vec<u8>> {
        let mut plain = Vec::with_capacity(self.last.len());
        put_varint(&mut plain, excerpt.sequence);
        plain.push(u8::from(excerpt.is_paused) * IS_PAUSED);
        put_varint(&mut plain, excerpt.pilots.len() as u64);
        excerpt.pilots.iter().for_each(|pilot| pilot.write(&mut plain));
        plain.extend(&excerpt.snapshot);

        (plain.len() <= Excerpt::MOST_BYTES).then(|| {
            let mut out = vec![EXCERPT];
            put_varint(&mut out, plain.len() as u64);
            out.extend(compress_with_dict(&plain, &self.last));
            self.last = plain;
            out
        })
    }
}
