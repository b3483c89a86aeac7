//! How the world's types are written. What is added here requires a new version of both formats.

use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};

use super::wire::{Reader, Wire, Writer, wire_struct};
use crate::body::Target;
use crate::cell::GridId;
use crate::command::Command;
use crate::error::Flaw;
use crate::event::{Event, EventKind};
use crate::geometry::{Displacement, Tilt};
use crate::id::BodyId;
use crate::kind::Kind;
use crate::limits::{self, MAX_MOVE};

/// Far beyond any real length, and small enough that a few of them can be added.
const MOST_STEPS: u64 = 1 << 58;

/// Writes an enum as a tag, and then the variant's fields. A variant that the first version lacks ends in
/// `since VERSION`. `$other` is for variants that are never written.
macro_rules! wire_enum {
    ($type:ident { $($tag:literal => $variant:ident $({ $($field:ident),* })? $(since $since:literal)?),* $(,)? } $($other:pat)?) => {
        impl Wire for $type {
            fn put(&self, out: &mut Writer) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        $(out.raise_version($since);)?
                        out.bytes.push($tag);
                        $($($field.put(out);)*)?
                    })*
                    $($other => unreachable!("{self:?} is never written"),)?
                }
            }

            fn get(reader: &mut Reader) -> Result<Self, Flaw> {
                match reader.get::<u64>()? {
                    $($tag $(if reader.version() >= $since)? => Ok(Self::$variant $({ $($field: reader.get()?),* })?),)*
                    tag => Err(Flaw::invalid(format_args!("there is no {} {tag}", stringify!($type)))),
                }
            }
        }
    };
}

wire_enum!(Side { 0 => NegX, 1 => PosX, 2 => NegY, 3 => PosY });
wire_enum!(Kind { 0 => Dynamic, 1 => Static, 2 => Kinematic });
wire_enum!(EventKind {
    0 => Begin, 1 => Ongoing, 2 => End, 3 => Enter, 4 => Inside, 5 => Exit, 6 => Crushed, 7 => Left,
});
// Only edits are recorded.
wire_enum!(Command {
    0 => Spawn { body },
    1 => Remove { body },
    2 => Set { body, to },
    3 => SetVelocity { body, velocity },
    4 => Impulse { body, impulse },
    5 => Teleport { body, min },
    6 => MoveTo { body, min },
    7 => Move { body, by },
    8 => Resize { body, size, anchor },
    9 => DropThrough { body },
    10 => SetGravity { gravity },
    11 => AddGrid { min, cell } since 2,
    12 => RemoveGrid { grid } since 2,
    13 => AddCellKind { grid, kind } since 2,
    14 => SetCells { grid, at, count, kind } since 2,
    15 => SuspendRegion { min, size } since 2,
    16 => ResumeRegion { min, size } since 2,
} _);

wire_struct! { DVec2 { x, y } }

impl Wire for BodyId {
    fn put(&self, out: &mut Writer) {
        BodyId::get(*self).put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        Self::new(reader.get()?).ok_or_else(|| Flaw::invalid("a body has the id 0"))
    }
}

impl Wire for GridId {
    fn put(&self, out: &mut Writer) {
        GridId::get(*self).put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        Self::new(reader.get()?).ok_or_else(|| Flaw::invalid("a grid's id is too great"))
    }
}

/// A side and its tilt. One that has none is written as the side alone, as it was before there were slopes.
pub(super) struct Facing {
    pub(super) side: Side,
    pub(super) tilt: Tilt,
}

impl Facing {
    /// The first version that has tilts, which follow a tag that no side has.
    const SINCE: u32 = 2;
    const TILTED: u64 = 4;
}

impl Wire for Facing {
    fn put(&self, out: &mut Writer) {
        if self.tilt != Tilt::NONE {
            out.raise_version(Self::SINCE);
            Self::TILTED.put(out);
            self.tilt.to_bits().put(out);
        }
        self.side.put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let mut tilt = Tilt::NONE;
        if reader.version() >= Self::SINCE && reader.clone().get() == Ok(Self::TILTED) {
            let [_, bits] = reader.get()?;
            tilt = Tilt::from_bits(bits).ok_or_else(|| Flaw::invalid("a normal is not finite"))?;
        }
        Ok(Self { side: reader.get()?, tilt })
    }
}

impl Wire for Event {
    fn put(&self, out: &mut Writer) {
        self.kind.put(out);
        self.body.put(out);
        (self.other != self.body).then_some(self.other).put(out);
        Some(Facing { side: self.side, tilt: self.tilt }).put(out);
        [self.user, self.other_user].put(out);
        self.speed.put(out);
        self.impulse.put(out);
        self.fraction.put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let (kind, body) = (reader.get()?, reader.get()?);
        let other = reader.get::<Option<BodyId>>()?.unwrap_or(body);
        let Facing { side, tilt } =
            reader.get::<Option<_>>()?.ok_or_else(|| Flaw::invalid("an event has no side"))?;
        let [user, other_user] = reader.get()?;
        let (speed, impulse, fraction) = (reader.get()?, reader.get()?, reader.get()?);
        Ok(Self { kind, body, other, side, user, other_user, speed, impulse, fraction, tilt })
    }
}

impl Wire for Target {
    fn put(&self, out: &mut Writer) {
        matches!(self, Self::Body(_)).put(out);
        match self {
            Self::Point(point) => point.put(out),
            Self::Body(id) => id.put(out),
        }
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        if reader.get()? { reader.get().map(Self::Body) } else { reader.get().map(Self::Point) }
    }
}

impl Wire for Vector {
    fn put(&self, out: &mut Writer) {
        Axis::BOTH.map(|axis| self[axis].steps()).put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let steps: [i64; 2] = reader.get()?;
        Flaw::unless(steps.iter().all(|steps| steps.unsigned_abs() <= MOST_STEPS), "a length is too great")?;
        Ok(Self::from_fn(|axis| Length::from_steps(steps[axis])))
    }
}

impl Wire for Displacement {
    fn put(&self, out: &mut Writer) {
        Displacement::get(*self).put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let travel: Vector = reader.get()?;
        let is_allowed = Axis::BOTH.iter().all(|&axis| travel[axis].abs() <= MAX_MOVE);
        Flaw::unless(is_allowed, "a move is over the speed limit").map(|()| Self::new(travel))
    }
}

impl Wire for Aabb {
    fn put(&self, out: &mut Writer) {
        [self.min, self.size()].put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let [min, size]: [Vector; 2] = reader.get()?;
        limits::size(size.to_dvec2()).map_err(Flaw::invalid)?;
        limits::in_range(Self { min, max: min + size }).map_err(Flaw::invalid)
    }
}
