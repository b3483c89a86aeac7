//! The parts of Tiled's JSON that come in more than one form.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use serde_json::Value;
use serde_untagged::UntaggedEnumVisitor;

use crate::formats::number::Whole;
use crate::map::metadata::Properties;

pub(super) fn properties<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Properties, D::Error> {
    #[derive(Deserialize)]
    struct Property {
        name: String,
        #[serde(default)]
        r#type: Value,
        #[serde(default)]
        value: Value,
    }

    Ok(match Collection::<Property, Value>::deserialize(deserializer)? {
        Collection::List(list) => list.into_iter().map(|it| (it.name, plain(&it.r#type, it.value))).collect(),
        Collection::Keyed(properties) => properties,
    })
}

/// Strips the type that each item of a list is wrapped with.
fn plain(r#type: &Value, value: Value) -> Value {
    match value {
        Value::Array(items) if r#type == "list" => {
            items.iter().map(|item| plain(&item["type"], item["value"].clone())).collect()
        }
        value => value,
    }
}

pub(super) fn tile_properties<'de, D>(deserializer: D) -> Result<Vec<(u32, Properties)>, D::Error>
where
    D: Deserializer<'de>,
{
    match Collection::<Properties, Properties>::deserialize(deserializer)? {
        Collection::List(tiles) => Ok((0..).zip(tiles).collect()),
        Collection::Keyed(tiles) => tiles.into_iter().map(|(id, set)| Ok((tile_id(&id)?.0, set))).collect(),
    }
}

pub(super) fn tile_id<E: de::Error>(key: &str) -> Result<Whole<u32>, E> {
    key.parse().map_err(E::custom)
}

/// Tiled 1.2 turned several objects into lists. Serde's own untagged enums would lose the line of an error.
pub(super) enum Collection<L, K> {
    List(Vec<L>),
    Keyed(BTreeMap<String, K>),
}

impl<'de, L: Deserialize<'de>, K: Deserialize<'de>> Deserialize<'de> for Collection<L, K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("an array or an object")
            .unit(|| Ok(Self::List(Vec::new())))
            .seq(|items| items.deserialize().map(Self::List))
            .map(|entries| entries.deserialize().map(Self::Keyed))
            .deserialize(deserializer)
    }
}
