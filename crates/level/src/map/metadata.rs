//! Names, classes and custom properties.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Arc;

use serde_json::Value;

pub(crate) type Properties = BTreeMap<String, Value>;

/// What the author wrote on a layer, a tile or an object. Empty text means that nothing was.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Metadata {
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) tileset: Option<Arc<str>>,
    pub(crate) properties: Properties,
    /// Whose properties it has unless it sets its own, nearest first: an object's template and tile, a
    /// collision shape's tile, a layer's groups.
    pub(crate) inherits: Vec<Arc<Metadata>>,
}

impl Metadata {
    /// The names of the properties that are true.
    pub(crate) fn flags(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().filter(|(_, value)| is_true(value)).map(|(name, _)| name.as_str())
    }

    pub(crate) fn has_flag(&self, name: &str) -> bool {
        self.properties.get(name).is_some_and(is_true)
    }

    /// Itself, and then all that it inherits from.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Self> + Clone {
        iter::once(self).chain(self.inherits.iter().map(|parent| &**parent))
    }
}

/// The names of the properties that are true, where the first to set one decides.
pub(crate) fn flags_of<'a>(lineage: impl Iterator<Item = &'a Metadata>) -> impl Iterator<Item = &'a str> {
    merged(lineage).into_iter().filter(|(_, value)| is_true(value)).map(|(name, _)| name)
}

/// All properties, where the first to set one decides.
pub(crate) fn merged<'a>(lineage: impl Iterator<Item = &'a Metadata>) -> BTreeMap<&'a str, &'a Value> {
    let mut all = BTreeMap::new();
    for (name, value) in lineage.flat_map(|meta| &meta.properties) {
        all.entry(name.as_str()).or_insert(value);
    }
    all
}

/// Properties were once all text, when a bare name made a flag. Some authors count 1 as true.
pub(crate) fn is_true(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => *flag,
        Value::String(text) => text.is_empty() || text.eq_ignore_ascii_case("true") || text == "1",
        other => other.as_f64() == Some(1.0),
    }
}
