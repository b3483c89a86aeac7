//! Writing JSON.

use serde::Serialize;

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the server's messages have only text for keys")
}
