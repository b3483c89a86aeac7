//! Parsing a Tiled file in whichever syntax it has.

use serde::de::DeserializeOwned;

use crate::base::error::{Result, bail};
use crate::base::limits::RECORDS;

/// A map may refer to files in the other syntax, under any name, so the content decides.
pub(super) fn parse<T: DeserializeOwned>(text: &str, from_xml: fn(&str) -> Result<T>) -> Result<T> {
    if text.trim_start().starts_with('<') {
        return from_xml(text);
    }
    if text.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count() > RECORDS {
        bail!("the file passes the limit of {RECORDS} JSON objects and lists");
    }
    Ok(serde_json::from_str(text)?)
}
