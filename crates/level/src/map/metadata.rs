//! Names, classes and custom properties.

use std::collections::BTreeMap;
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
    /// An object's template and tile, whose properties it has unless it sets its own.
    pub(crate) inherits: Vec<Arc<Metadata>>,
}

impl Metadata {
    /// The names of the properties that are true.
    pub(crate) fn flags(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().filter(|(_, value)| is_true(value)).map(|(name, _)| name.as_str())
    }
}

/// Properties were once all text, and some authors count 1 as true.
pub(crate) fn is_true(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => *flag,
        Value::String(text) => text.eq_ignore_ascii_case("true") || text == "1",
        other => other.as_f64() == Some(1.0),
    }
}
