//! Tiled's `.world` files, which set maps side by side.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jostle::DVec2;
use regex_lite::Regex;
use serde::Deserialize;

use super::layers::TiledReader;
use super::syntax::parse;
use super::xml;
use crate::base::error::{Error, Result, Within, bail};
use crate::base::limits::Quota;
use crate::base::spelling;
use crate::formats::detect::is_map;
use crate::formats::files::{self, List, Open};
use crate::formats::number::{Real, pair};
use crate::map::{Elsewhere, Layer, Map};

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<Entry>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    file_name: String,
    #[serde(default)]
    x: Real,
    #[serde(default)]
    y: Real,
}

/// Places each map beside the world by the two numbers in its file's name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<Real>,
    multiplier_y: Option<Real>,
    #[serde(default)]
    offset_x: Real,
    #[serde(default)]
    offset_y: Real,
}

struct PlacedMap {
    /// Its path as the world has it, without the extension.
    name: String,
    path: PathBuf,
    origin: DVec2,
}

/// Every map at its place, or the one named `level` at the origin.
pub(crate) fn read(
    path: &Path,
    text: &str,
    level: Option<&str>,
    open: Open,
    list: List,
) -> Result<Map, Error> {
    let mut maps = place(path, text, list).map_err(|error| error.in_file(path))?;
    if let Some(name) = level {
        let names: BTreeSet<_> = maps.iter().map(|map| map.name.clone()).collect();
        let Some(found) = [name.to_owned(), stem(name)].iter().find_map(|it| spelling::find(&names, it))
        else {
            let choices = names.into_iter().collect();
            return Err(Error::NoLevel { path: path.to_owned(), name: name.to_owned(), choices });
        };
        maps.retain(|map| map.name == *found);
        maps.iter_mut().for_each(|map| map.origin = DVec2::ZERO);
    }
    let elsewhere = if level.is_some() { Elsewhere::Unknown } else { Elsewhere::Nothing };
    load(maps, open, elsewhere).map_err(|error| error.in_file(path))
}

fn load(maps: Vec<PlacedMap>, open: Open, elsewhere: Elsewhere) -> Result<Map> {
    let (mut reader, mut layers) = (TiledReader::new(open), Vec::new());
    for PlacedMap { name, path, origin } in maps {
        let written = reader.assets.references.load(&path, |text| parse(text, xml::map))?;
        let level: Option<Arc<str>> = Some(name.into());
        for layer in reader.layers(&path, written).within(|| path.display())? {
            layers.push(Layer { level: level.clone(), offset: origin + layer.offset, ..layer });
        }
    }
    Ok(reader.into_map(layers, elsewhere))
}

fn place(path: &Path, text: &str, list: List) -> Result<Vec<PlacedMap>> {
    let World { maps: mut entries, patterns } = serde_json::from_str(text)?;
    if !patterns.is_empty() {
        let (beside, mut quota) = (list(path).within(|| "`patterns`")?, Quota::PATTERN_TRIES);
        for pattern in patterns {
            quota.spend(beside.len() as u64)?;
            let found = pattern.entries(&beside).within(|| format!("pattern `{}`", pattern.regexp))?;
            // A loose pattern also fits the pictures that are exported beside the maps.
            entries.extend(found.into_iter().filter(|it| is_map(files::resolve(path, &it.file_name))));
        }
    }
    let placed = entries.into_iter().map(|Entry { file_name, x, y }| PlacedMap {
        name: stem(&file_name),
        path: files::resolve(path, &file_name),
        origin: pair([x, y]),
    });
    // As in the editor, a map lies where it is first mentioned.
    let mut seen = HashSet::new();
    let maps: Vec<_> = placed.filter(|map| seen.insert(map.path.clone())).collect();
    if maps.is_empty() {
        bail!("the world has no maps: it lists none, and no map beside it fits a pattern");
    }
    Ok(maps)
}

impl Pattern {
    fn entries(&self, file_names: &[String]) -> Result<Vec<Entry>> {
        let regex = Regex::new(&self.regexp).within(|| "malformed regular expression")?;
        if regex.captures_len() != 3 {
            bail!("it must capture two numbers, x and y, and has {} groups", regex.captures_len() - 1);
        }
        let mut entries = Vec::new();
        for (name, captures) in file_names.iter().filter_map(|name| Some((name, regex.captures(name)?))) {
            let coordinate = |group, multiplier: Option<Real>, offset: Real| {
                let number: Real = captures.get(group).map_or("", |it| it.as_str()).parse()?;
                Real::new(number.0 * multiplier.map_or(1.0, |it| it.0) + offset.0)
            };
            entries.push(Entry {
                x: coordinate(1, self.multiplier_x, self.offset_x).within(|| name)?,
                y: coordinate(2, self.multiplier_y, self.offset_y).within(|| name)?,
                file_name: name.clone(),
            });
        }
        Ok(entries)
    }
}

fn stem(file_name: &str) -> String {
    Path::new(&file_name.replace('\\', "/")).with_extension("").to_string_lossy().into_owned()
}
