//! Refusing projects whose fields mean something else.

use serde::Deserialize;
use serde_json::Value;

use crate::base::error::{Result, bail};

/// Before this, a level had no place in a world, and tiles and entities were written in other ways.
const OLDEST: [u32; 2] = [0, 6];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    #[serde(default)]
    json_version: Value,
}

pub(super) fn check(project: &str) -> Result<()> {
    let Header { json_version } = serde_json::from_str(project)?;
    let is_too_old = match &json_version {
        Value::String(text) => major_and_minor(text).is_some_and(|version| version < OLDEST),
        // The first releases counted the format's versions from 1.
        other => other.is_number(),
    };
    if is_too_old {
        bail!(
            "`jsonVersion` is {json_version}, and projects from before LDtk 0.6 are not read; open it in a \
             newer LDtk and save it"
        );
    }
    Ok(())
}

fn major_and_minor(text: &str) -> Option<[u32; 2]> {
    let mut numbers = text.split(['.', '-']).map(|number| number.trim().parse().ok());
    Some([numbers.next()??, numbers.next()??])
}
