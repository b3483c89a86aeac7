//! Many bodies in one call, as flat arrays. Each call does all of its work or none.

use jostle::{BodyId, Kind, World};

use crate::failure::{Cause, Failure, Result};
use crate::property::{self, Property};
use crate::reading::Reading;
use crate::value::{Keys, Value, body_id};

/// One property of each new body.
#[derive(Clone, Debug)]
pub enum Column {
    /// One number for each, or x and y in turn.
    Numbers(Vec<f64>),
    /// One integer for each.
    Wholes(Vec<u64>),
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Wholes(wholes) => wholes.len(),
        }
    }

    fn value(&self, index: usize, width: usize) -> Value {
        match (self, width) {
            (Self::Numbers(numbers), 1) => Value::Number(numbers[index]),
            (Self::Numbers(numbers), _) => Value::Pair(numbers.as_chunks().0[index]),
            (Self::Wholes(wholes), 1) => Value::Whole(wholes[index]),
            (Self::Wholes(wholes), _) => Value::Pair(wholes.as_chunks().0[index].map(|whole| whole as f64)),
        }
    }
}

/// Spawns a body for each place in the column `min` or `center`. The `shared` keys hold for all.
pub fn spawn(world: &mut World, shared: &Keys, columns: &[(String, Column)]) -> Result<Vec<u64>> {
    let column = |name: &str| columns.iter().find(|(key, _)| key == name).map(|(_, column)| column);
    let has = |name: &str| column(name).is_some() || property::find(shared, name).is_some();
    property::require_box(has)?;
    let is_centred = property::is_centred(has)?;
    let places = column("min").or(column("center"));
    let count =
        places.ok_or_else(|| Cause::Invalid.with("min or center must be an array of places"))?.len() / 2;

    let template = property::overwritten(property::defaults(shared, Kind::Dynamic)?, shared)?;
    let mut bodies = vec![template; count];
    for (key, column) in columns {
        let &Property { width, set, .. } = Property::given_as(key)?;
        if width == 0 {
            return Err(Cause::WrongType.with(format_args!("{key} cannot be an array")));
        }
        check_length(key, column.len(), count * width)?;
        for (index, body) in bodies.iter_mut().enumerate() {
            set(body, &column.value(index, width), key).map_err(|failure| failure.at(index))?;
        }
    }
    bodies.iter_mut().for_each(|body| *body = property::placed(*body, is_centred));
    Ok(world.spawn_many(&bodies)?.into_iter().map(BodyId::get).collect())
}

/// Removes all of these bodies. One may be listed twice.
pub fn remove(world: &mut World, ids: &[u64]) -> Result {
    let ids = each(ids, |id| Ok(world.body(id)?.id()))?;
    ids.into_iter().for_each(|id| _ = world.remove(id));
    Ok(())
}

/// One pair of numbers of each body.
pub fn read(world: &World, reading: Reading, ids: &[u64]) -> Result<Vec<[f64; 2]>> {
    let mut pairs = vec![[0.0; 2]; ids.len()];
    read_into(world, reading, ids, &mut pairs).map(|()| pairs)
}

/// As [`read`], into a pair for each id.
pub fn read_into(world: &World, reading: Reading, ids: &[u64], pairs: &mut [[f64; 2]]) -> Result {
    const CHUNK: usize = 256;
    // The world's own loops, where it has one. Other readings and errors take the general way below.
    let read_chunk = |ids: &[u64], pairs: &mut [[f64; 2]]| {
        let mut valid = [BodyId::new(1)?; CHUNK];
        for (valid, &id) in valid.iter_mut().zip(ids) {
            *valid = BodyId::new(id)?;
        }
        match reading {
            Reading::Min => world.read_mins(&valid[..ids.len()], pairs).ok(),
            Reading::Center => world.read_centers(&valid[..ids.len()], pairs).ok(),
            Reading::Velocity => world.read_velocities(&valid[..ids.len()], pairs).ok(),
            _ => None,
        }
    };
    if !ids.chunks(CHUNK).zip(pairs.chunks_mut(CHUNK)).all(|(ids, pairs)| read_chunk(ids, pairs).is_some()) {
        pairs.copy_from_slice(&each(ids, |id| Ok(reading.of(world.body(id)?).into()))?);
    }
    Ok(())
}

/// Gives each body the velocity at its index.
pub fn set_velocities(world: &mut World, ids: &[u64], velocities: &[f64]) -> Result {
    check_length("velocities", velocities.len(), 2 * ids.len())?;
    Ok(world.set_velocities(&each(ids, Ok)?, velocities.as_chunks::<2>().0)?)
}

/// Puts each body at the `min` at its index.
pub fn teleport(world: &mut World, ids: &[u64], mins: &[f64]) -> Result {
    edit_or_undo(world, ids, ("mins", mins), World::teleport)
}

/// Gives each body the impulse at its index.
pub fn impulse(world: &mut World, ids: &[u64], impulses: &[f64]) -> Result {
    edit_or_undo(world, ids, ("impulses", impulses), World::impulse)
}

/// Refuses an array that has more or fewer numbers than are `needed`.
pub fn check_length(name: &str, found: usize, needed: usize) -> Result {
    let refusal =
        || Cause::Invalid.with(format_args!("{name} has {found} numbers, where {needed} are needed"));
    (found == needed).then_some(()).ok_or_else(refusal)
}

/// For edits that cannot be checked ahead, as one may decide whether the next is allowed.
fn edit_or_undo(
    world: &mut World,
    ids: &[u64],
    (name, pairs): (&str, &[f64]),
    edit: fn(&mut World, BodyId, [f64; 2]) -> Result<(), jostle::Error>,
) -> Result {
    check_length(name, pairs.len(), 2 * ids.len())?;
    let ids = each(ids, |id| Ok(world.body(id)?.id()))?;
    let pairs = pairs.as_chunks::<2>().0;
    // An undo puts a whole snapshot in a recording, so the usual mistake is caught before any edit.
    if let Some(index) = pairs.iter().position(|pair| !pair.iter().all(|part| part.is_finite())) {
        return Err(Cause::Invalid
            .with(format_args!("{name} must be finite, not {:?}", pairs[index]))
            .at(index));
    }
    let before = (ids.len() > 1).then(|| world.checkpoint());
    for (index, (id, &pair)) in ids.into_iter().zip(pairs).enumerate() {
        if let Err(error) = edit(world, id, pair) {
            before.filter(|_| index > 0).inspect(|before| world.restore(before));
            return Err(Failure::from(error).at(index));
        }
    }
    Ok(())
}

#[inline]
fn each<T>(ids: &[u64], map: impl Fn(BodyId) -> Result<T>) -> Result<Vec<T>> {
    let mut mapped = Vec::with_capacity(ids.len());
    for (index, &id) in ids.iter().enumerate() {
        mapped.push(body_id(id).and_then(&map).map_err(|failure| failure.at(index))?);
    }
    Ok(mapped)
}
