//! Reading a command: all of its keys first, and then what its `do` makes of them.

use jostle::{Side, Tick};
use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer};

use super::form::{spell_as_usual, spelled};
use super::keys::{Filler, keys, required};
use super::overloads::{AnyCount, AnyGrid, AnyKind};
use super::reference::{Alternative, ReferenceOr};
use super::{Body, Command, Cue, Filter, GridReference, Keys, Reference};

const VERBS: &str = "spawn, remove, set, set_velocity, impulse, teleport, move_to, move, test_move, resize, \
                     drop_through, set_gravity, ray, ray_all, cast, cast_all, overlap, point, within, \
                     nearest, add_grid, remove_grid, add_cell_kind, set_cells, get_cells, suspend_region, \
                     resume_region";

keys! {
    "a command";
    /// The keys that a body does not have, and its `velocity` and `kind`, which may here be more.
    struct Own {
        tick: Tick,
        until: Tick,
        body: ReferenceOr<Box<Body>>,
        velocity: [Option<f64>; 2],
        impulse: [f64; 2],
        by: [f64; 2],
        anchor: Side,
        gravity: [f64; 2],
        from: [f64; 2],
        to: [f64; 2],
        at: [f64; 2],
        radius: f64,
        count: AnyCount,
        grid: AnyGrid,
        kind: AnyKind,
        sensors: bool,
        one_ways: bool,
        as_of: Tick,
    }
}

impl Alternative for Box<Body> {
    const EXPECTING: &str = "a body's name or id, or for `spawn` an object";
}

spell_as_usual!(ReferenceOr<Box<Body>>);

/// Every key that any command takes. Making a command takes its keys out, so that strays are left.
#[derive(Default)]
struct Arguments {
    verb: Option<String>,
    own: Own,
    shared: Body,
}

impl Keys for Arguments {
    const WHAT: &str = Own::WHAT;

    fn known() -> impl Iterator<Item = &'static str> {
        ["do"]
            .into_iter()
            .chain(Own::known())
            .chain(Body::known().filter(|&key| !["velocity", "kind"].contains(&key)))
    }

    fn given(&self) -> impl Iterator<Item = &'static str> {
        self.own.given().chain(self.shared.given())
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        if key != "do" {
            return Ok(self.own.read(key, map)? || self.shared.read(key, map)?);
        }
        match self.verb.replace(map.next_value()?) {
            Some(_) => Err(de::Error::custom("duplicate key `do`")),
            None => Ok(true),
        }
    }
}

impl Arguments {
    fn into_command<E: de::Error>(mut self) -> Result<Command, E> {
        macro_rules! take {
            ($from:ident.$key:ident) => {
                required(&mut self.$from.$key, stringify!($key))?
            };
        }
        let verb = required(&mut self.verb, "do")?;
        let command = match verb.to_ascii_lowercase().as_str() {
            "spawn" => Command::Spawn { body: self.new_body()? },
            "remove" => Command::Remove { body: self.body()? },
            "set" => Command::Set { body: self.body()?, keys: self.changes()? },
            "set_velocity" => Command::SetVelocity { body: self.body()?, velocity: take!(own.velocity) },
            "impulse" => Command::Impulse { body: self.body()?, impulse: take!(own.impulse) },
            "teleport" => Command::Teleport { body: self.body()?, min: take!(shared.min) },
            "move_to" => Command::MoveTo { body: self.body()?, min: take!(shared.min) },
            "move" => Command::Move { body: self.body()?, by: take!(own.by) },
            "test_move" => Command::TestMove { body: self.body()?, by: take!(own.by) },
            "resize" => {
                Command::Resize { body: self.body()?, size: take!(shared.size), anchor: take!(own.anchor) }
            }
            "drop_through" => Command::DropThrough { body: self.body()? },
            "set_gravity" => Command::SetGravity { gravity: take!(own.gravity) },
            "ray" => Command::Ray { from: take!(own.from), to: take!(own.to), filter: self.filter() },
            "ray_all" => Command::RayAll { from: take!(own.from), to: take!(own.to), filter: self.filter() },
            "cast" => {
                let (min, size) = (take!(shared.min), take!(shared.size));
                Command::Cast { min, size, by: take!(own.by), filter: self.filter() }
            }
            "cast_all" => {
                let (min, size) = (take!(shared.min), take!(shared.size));
                Command::CastAll { min, size, by: take!(own.by), filter: self.filter() }
            }
            "overlap" => {
                Command::Overlap { min: take!(shared.min), size: take!(shared.size), filter: self.filter() }
            }
            "point" => Command::Point { at: take!(own.at), filter: self.filter() },
            "within" => {
                Command::Within { at: take!(own.at), radius: take!(own.radius), filter: self.filter() }
            }
            "nearest" => {
                let count = match self.own.count.take().unwrap_or(AnyCount::Bodies(1)) {
                    AnyCount::Bodies(count) => count,
                    AnyCount::Cells(_) => {
                        return Err(E::custom("the `count` of `nearest` must be one number"));
                    }
                };
                Command::Nearest {
                    at: take!(own.at),
                    count,
                    radius: self.own.radius.take(),
                    filter: self.filter(),
                }
            }
            "add_grid" => match take!(own.grid) {
                AnyGrid::New(grid) => Command::AddGrid { grid },
                AnyGrid::Known(_) => return Err(E::custom("the `grid` of `add_grid` must be an object")),
            },
            "remove_grid" => Command::RemoveGrid { grid: self.grid()? },
            "add_cell_kind" => match take!(own.kind) {
                AnyKind::New(kind) => Command::AddCellKind { grid: self.grid()?, kind },
                _ => return Err(E::custom("the `kind` of `add_cell_kind` must be an object")),
            },
            "set_cells" => match (self.grid()?, self.cells()?, take!(own.kind)) {
                (grid, (at, count), AnyKind::Index(kind)) => Command::SetCells { grid, at, count, kind },
                _ => {
                    return Err(E::custom(
                        "the `kind` of `set_cells` must be an index into `kinds`, or `null`",
                    ));
                }
            },
            "get_cells" => {
                let (grid, (at, count)) = (self.grid()?, self.cells()?);
                Command::GetCells { grid, at, count }
            }
            "suspend_region" => Command::SuspendRegion { min: take!(shared.min), size: take!(shared.size) },
            "resume_region" => Command::ResumeRegion { min: take!(shared.min), size: take!(shared.size) },
            _ => return Err(E::custom(format_args!("unknown command {verb:?}; `do` is one of {VERBS}"))),
        };
        match self.given().next() {
            Some(stray) => {
                Err(E::custom(format_args!("`{}` does not take the key `{stray}`", command.verb())))
            }
            None => Ok(command),
        }
    }

    fn body<E: de::Error>(&mut self) -> Result<Reference, E> {
        match required(&mut self.own.body, "body")? {
            ReferenceOr::Reference(body) => Ok(body),
            ReferenceOr::Other(_) => {
                Err(E::custom("`body` must be a name or an id; only `spawn` takes an object"))
            }
        }
    }

    fn new_body<E: de::Error>(&mut self) -> Result<Box<Body>, E> {
        match required(&mut self.own.body, "body")? {
            ReferenceOr::Other(keys) => keys.to_body(|_| None).map(|_| keys).map_err(E::custom),
            ReferenceOr::Reference(_) => Err(E::custom("the `body` of `spawn` must be an object")),
        }
    }

    fn changes<E: de::Error>(&mut self) -> Result<Box<Body>, E> {
        let velocity = match self.own.velocity.take() {
            Some([Some(x), Some(y)]) => Some([x, y]),
            Some(_) => return Err(E::custom("only `set_velocity` takes a `null` in a `velocity`")),
            None => None,
        };
        let kind = match self.own.kind.take() {
            Some(AnyKind::OfBody(kind)) => Some(kind),
            Some(_) => return Err(E::custom("a body's `kind` is one of `dynamic`, `static`, `kinematic`")),
            None => None,
        };
        Ok(Box::new(Body { velocity, kind, ..std::mem::take(&mut self.shared) }))
    }

    fn grid<E: de::Error>(&mut self) -> Result<GridReference, E> {
        match required(&mut self.own.grid, "grid")? {
            AnyGrid::Known(grid) => Ok(grid),
            AnyGrid::New(_) => {
                Err(E::custom("`grid` must be a name or an id; only `add_grid` takes an object"))
            }
        }
    }

    /// `at` and `count`, as a rectangle of cells.
    fn cells<E: de::Error>(&mut self) -> Result<([i32; 2], [u32; 2]), E> {
        let in_at = |error: E| E::custom(format_args!("`at`: {error}"));
        let [x, y] = required(&mut self.own.at, "at")?.map(|at| spelled(at).map_err(in_at));
        match self.own.count.take().unwrap_or(AnyCount::Cells([1, 1])) {
            AnyCount::Cells(count) => Ok(([x?, y?], count)),
            AnyCount::Bodies(_) => Err(E::custom("a `count` of cells must be [columns, rows]")),
        }
    }

    fn filter(&mut self) -> Filter {
        let sensors = self.own.sensors.take().unwrap_or(false);
        Filter {
            mask: self.shared.mask.take(),
            ignore: self.shared.ignore.take().flatten(),
            sensors,
            one_ways: self.own.one_ways.take(),
            as_of: self.own.as_of.take(),
        }
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Filler::<Arguments>::default())?.into_command()
    }
}

impl<'de> Deserialize<'de> for Cue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut arguments = deserializer.deserialize_map(Filler::<Arguments>::default())?;
        let tick = required(&mut arguments.own.tick, "tick")?;
        match arguments.own.until.take() {
            Some(until) if until < tick => {
                Err(de::Error::custom(format_args!("`until` is {until}, which is before its `tick`, {tick}")))
            }
            until => Ok(Self { tick, until, command: arguments.into_command()? }),
        }
    }
}
