//! Writing and reading JSON.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// For JSON that is saved inside more. The reader stops at 128, and a save must always open.
pub(crate) const MOST_DEPTH: usize = 64;

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the server's messages have only text for keys")
}

/// Tells a key that is `null` from one that is absent.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

pub(crate) fn check_depth<'a>(
    what: &str,
    values: impl IntoIterator<Item = &'a Value>,
    most: usize,
) -> Result<(), String> {
    fn fits(value: &Value, depth: usize) -> bool {
        match value {
            Value::Array(items) => depth > 0 && items.iter().all(|item| fits(item, depth - 1)),
            Value::Object(keys) => depth > 0 && keys.values().all(|item| fits(item, depth - 1)),
            _ => true,
        }
    }
    let all_fit = values.into_iter().all(|value| fits(value, most));
    if all_fit { Ok(()) } else { Err(format!("{what} may nest at most {most} deep")) }
}
