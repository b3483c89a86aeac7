//! Writing and reading JSON.

use serde::{Deserialize, Deserializer, Serialize};

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the server's messages have only text for keys")
}

/// Tells a key that is `null` from one that is absent.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}
