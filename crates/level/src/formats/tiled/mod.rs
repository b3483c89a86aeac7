//! Tiled maps and worlds. Either syntax parses into one [`document`], which is then flattened into a [`Map`].
//!
//! It may use whatever `formats` may, and `detect`, `files` and `number` there.

mod data;
mod document;
mod element;
mod geometry;
mod gids;
mod json;
mod layers;
mod object;
mod shapes;
mod syntax;
mod template;
mod tileset;
pub(crate) mod world;
mod xml;

use std::path::Path;

use self::layers::TiledReader;
use self::syntax::parse;
use crate::base::error::Result;
use crate::formats::files::Open;
use crate::map::{Elsewhere, Map};

pub(crate) fn read(path: &Path, text: &str, open: Open) -> Result<Map> {
    let mut reader = TiledReader::new(open);
    let layers = reader.layers(path, parse(text, xml::map)?)?;
    Ok(reader.into_map(layers, Elsewhere::Nothing))
}
