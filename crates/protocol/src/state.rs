//! What an update tells of bodies: roughly of those in view, and exactly of the player's own.

use jostle::{Body, BodyId, BodyRef, DVec2, Side, Sides, Tick};

use crate::wire::{Reader, put_varint, put_vector};
use crate::{DecodeError, Look};

/// A body in view, measured in quanta.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seen {
    /// Which body.
    pub id: BodyId,
    /// The corner with the smallest coordinates.
    pub min: [i64; 2],
    /// Width and height, at least 1.
    pub size: [u64; 2],
    /// Its 64 bits of the game's own.
    pub user: u64,
    /// What sort it is.
    pub look: Look,
}

impl Seen {
    /// The body, rounded to whole numbers of `quantum`.
    #[inline]
    pub fn new(body: BodyRef<'_>, quantum: f64) -> Self {
        Self::of(body.id(), &body.to_body(), quantum)
    }

    #[inline]
    pub(crate) fn of(id: BodyId, described: &Body, quantum: f64) -> Self {
        // `round` would be a library call on plain x86-64.
        let nearest = |units: f64| (units / quantum + 0.5f64.copysign(units)) as i64;
        Self {
            id,
            min: described.min.to_array().map(nearest),
            size: described.size.to_array().map(|size| nearest(size).max(1).cast_unsigned()),
            user: described.user,
            look: Look::of(described),
        }
    }
}

/// The exact state of a player's body, from which their client predicts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Own {
    /// Which body.
    pub body: BodyId,
    /// That of the last input applied, or 0.
    pub sequence: u64,
    /// The step before which it was applied.
    pub applied: Tick,
    /// The corner with the smallest coordinates.
    pub min: DVec2,
    /// Width and height.
    pub size: DVec2,
    /// Units a second.
    pub velocity: DVec2,
    /// Its sides that touch a blocking body.
    pub touching: Sides,
}

impl Own {
    /// The body as it is, after the input `sequence` was `applied`.
    pub fn new(body: BodyRef<'_>, sequence: u64, applied: Tick) -> Self {
        let (min, size, velocity) = (body.min(), body.size(), body.velocity());
        Self { body: body.id(), sequence, applied, min, size, velocity, touching: body.touching() }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        for number in [self.body.get(), self.sequence, self.applied.0] {
            put_varint(out, number);
        }
        for vector in [self.min, self.size, self.velocity] {
            put_vector(out, vector);
        }
        out.push(self.touching.iter().map(|side| 1 << side as u8).sum());
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let body = BodyId::new(reader.varint()?).ok_or(DecodeError::BadId(0))?;
        let (sequence, applied) = (reader.varint()?, Tick(reader.varint()?));
        let (min, size, velocity) = (reader.vector()?, reader.vector()?, reader.vector()?);
        let sides = reader.byte()?;
        let touching = Side::ALL.into_iter().filter(|&side| sides & (1 << side as u8) != 0).collect();
        Ok(Self { body, sequence, applied, min, size, velocity, touching })
    }
}
