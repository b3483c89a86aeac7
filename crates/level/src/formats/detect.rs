//! Telling the formats apart by their content.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;

use super::files;
use crate::base::error::{Result, bail};

pub(crate) enum Format {
    Tiled,
    /// Several Tiled maps, each at its place.
    TiledWorld,
    LdtkProject,
    /// One `.ldtkl` file without its project.
    LdtkLevel,
}

impl Format {
    pub(crate) fn of(text: &str) -> Result<Self> {
        match text.trim_start().chars().next() {
            Some('<') => Ok(Self::Tiled),
            Some('{') => Self::of_json(text),
            Some(_) => bail!("not a Tiled map or an LDtk project: it is neither XML nor a JSON object"),
            None => bail!("the file is empty"),
        }
    }

    fn of_json(text: &str) -> Result<Self> {
        let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(text)?;
        let has = |key| keys.contains_key(key);
        if has("format") {
            bail!("a JSON object with a `format` key is a scene file, not a Tiled map or an LDtk project");
        } else if has("layerInstances") {
            Ok(Self::LdtkLevel)
        } else if has("jsonVersion") || has("defs") {
            Ok(Self::LdtkProject)
        } else if has("layers") {
            Ok(Self::Tiled)
        } else if has("maps") || has("patterns") {
            Ok(Self::TiledWorld)
        } else if has("tilewidth") {
            bail!("this has no `layers`: it may be a tileset, but it is not a map");
        } else {
            bail!("not a Tiled map or an LDtk project: it has neither `layers` nor `jsonVersion`");
        }
    }
}

/// Whether a file is meant as a Tiled map or world or an LDtk project, rather than a scene or anything else.
///
/// The editors' own extensions decide without opening the file. For other names the first bytes do,
/// except that JSON is skimmed for its top-level keys. The file may still prove to be malformed.
///
/// ```
/// assert!(jostle_level::is_map("tests/fixtures/cave.tmx"));
/// assert!(!jostle_level::is_map("Cargo.toml"));
/// ```
pub fn is_map(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    let extension = path.extension().unwrap_or_default();
    if ["tmx", "tmj", "world", "ldtk", "ldtkl"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return true;
    }
    let start = files::read_start(path, 4096).unwrap_or_default();
    let (start, ..) = encoding_rs::UTF_8.decode(&start);
    match start.trim_start().chars().next() {
        Some('<') => start.split('<').any(|tag| tag.split_whitespace().next() == Some("map")),
        Some('{') => files::read(path).is_ok_and(|text| Format::of_json(&text).is_ok()),
        _ => false,
    }
}
