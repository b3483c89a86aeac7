//! The options of a world and of a query, from their keys.

use jostle::{Filter, World, WorldBuilder};

use crate::failure::{Cause, Result};
use crate::property::find;
use crate::value::{Keys, Value, unknown};

/// For a new world. It steps on the calling thread unless it is given `threads`.
pub fn new_world(keys: &Keys) -> Result<WorldBuilder> {
    keys.iter().try_fold(World::builder().threads(1), |builder, (key, value)| match key.as_str() {
        "gravity" => Ok(builder.gravity(value.parse::<jostle::DVec2>(key)?)),
        "tick_rate" => Ok(builder.tick_rate(value.parse::<f64>(key)?)),
        "bounds" => with_bounds(builder, value),
        _ => with_effort(builder, "a world", key, value),
    })
}

/// For a world from a snapshot or a recording, which has its own gravity, tick rate and bounds.
pub fn loaded_world(keys: &Keys) -> Result<WorldBuilder> {
    keys.iter().try_fold(World::builder().threads(1), |builder, (key, value)| {
        with_effort(builder, "a loaded world", key, value)
    })
}

/// Which bodies a query sees.
pub fn filter(keys: &Keys) -> Result<Filter> {
    let mut filter = Filter::default();
    for (key, value) in keys {
        match key.as_str() {
            "mask" => filter.mask = value.parse(key)?,
            "ignore" => filter.ignore = value.parse(key)?,
            "sensors" => filter.sensors = value.parse(key)?,
            "one_ways" => filter.one_ways = value.parse(key)?,
            "as_of" => filter.as_of = value.parse(key)?,
            _ => return Err(unknown("a filter", key)),
        }
    }
    Ok(filter)
}

fn with_effort(builder: WorldBuilder, owner: &str, key: &str, value: &Value) -> Result<WorldBuilder> {
    match key {
        "threads" => Ok(builder.threads(value.parse(key)?)),
        "sleep" => Ok(builder.sleep(value.parse(key)?)),
        "history" => Ok(builder.history(value.parse(key)?)),
        _ => Err(unknown(owner, key)),
    }
}

fn with_bounds(builder: WorldBuilder, bounds: &Value) -> Result<WorldBuilder> {
    let pairs = match bounds {
        Value::Nothing => return Ok(builder),
        Value::Record(keys) if keys.len() == 2 => find(keys, "min").zip(find(keys, "size")),
        _ => None,
    };
    let (min, size) = pairs.ok_or_else(|| bounds.refused(Cause::WrongType, "bounds", "a min and a size"))?;
    Ok(builder.bounds(min.parse::<jostle::DVec2>("bounds.min")?, size.parse::<jostle::DVec2>("bounds.size")?))
}
