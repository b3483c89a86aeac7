//! A Tiled file as written, in either syntax. Fields are named as Tiled's JSON names them.

use std::sync::Arc;

use jostle::DVec2;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny};

use super::data::Data;
use super::json;
use super::json::Collection;
use crate::formats::number::{Real, Whole, pair};
use crate::map::metadata::Properties;

#[derive(Deserialize)]
pub(super) struct Map {
    pub(super) orientation: Option<String>,
    /// In cells. An infinite map may have outgrown it.
    #[serde(default)]
    pub(super) width: Real,
    #[serde(default)]
    pub(super) height: Real,
    pub(super) tilewidth: Whole<u32>,
    pub(super) tileheight: Whole<u32>,
    #[serde(default)]
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
}

/// A layer of any type. What does not belong to its type is empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) r#type: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) offsetx: Real,
    pub(super) offsety: Real,
    /// An offset in cells, from before there was one in pixels. It moves tile layers only.
    pub(super) x: Real,
    pub(super) y: Real,
    #[serde(deserialize_with = "json::properties")]
    pub(super) properties: Properties,
    pub(super) width: Whole<u32>,
    pub(super) height: Whole<u32>,
    pub(super) encoding: Option<String>,
    pub(super) compression: Option<String>,
    /// The first cell of `data`.
    pub(super) startx: Whole<i32>,
    pub(super) starty: Whole<i32>,
    pub(super) data: Option<Data>,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub(super) x: Whole<i32>,
    pub(super) y: Whole<i32>,
    pub(super) width: Whole<u32>,
    pub(super) height: Whole<u32>,
    pub(super) data: Data,
}

/// What an object leaves out comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: Option<Whole<u32>>,
    pub(super) template: Option<String>,
    pub(super) name: String,
    /// Tiled 1.9 writes `class` where the versions before and after it write `type`.
    pub(super) class: Option<String>,
    pub(super) r#type: Option<String>,
    pub(super) x: Real,
    pub(super) y: Real,
    pub(super) width: Real,
    pub(super) height: Real,
    pub(super) rotation: Option<Real>,
    pub(super) gid: Option<Whole<u32>>,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) point: bool,
    pub(super) polygon: Option<Points>,
    pub(super) polyline: Option<Points>,
    pub(super) text: Option<IgnoredAny>,
    #[serde(deserialize_with = "json::properties")]
    pub(super) properties: Properties,
}

/// The corners of a polygon or a polyline. A template shares them with its instances.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<Offset>")]
pub(super) struct Points(pub(super) Arc<[DVec2]>);

impl From<Vec<Offset>> for Points {
    fn from(points: Vec<Offset>) -> Self {
        Self(points.into_iter().map(|Offset { x, y }| pair([x, y])).collect())
    }
}

/// A tileset, or with `source` a reference to one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: Option<Whole<u32>>,
    pub(super) source: Option<String>,
    pub(super) name: String,
    pub(super) tilewidth: Option<Real>,
    pub(super) tileheight: Option<Real>,
    pub(super) tileoffset: Offset,
    pub(super) grid: ShapeGrid,
    pub(super) objectalignment: String,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    #[serde(deserialize_with = "tiles")]
    pub(super) tiles: Vec<Tile>,
    /// Where JSON kept the tiles' properties before Tiled 1.2.
    #[serde(deserialize_with = "json::tile_properties")]
    pub(super) tileproperties: Vec<(u32, Properties)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Offset {
    pub(super) x: Real,
    pub(super) y: Real,
}

/// What a tileset's collision shapes are drawn on.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ShapeGrid {
    pub(super) orientation: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: Whole<u32>,
    pub(super) class: Option<String>,
    pub(super) r#type: Option<String>,
    /// The part of its image that it shows.
    pub(super) width: Option<Real>,
    pub(super) height: Option<Real>,
    pub(super) imagewidth: Option<Real>,
    pub(super) imageheight: Option<Real>,
    pub(super) objectgroup: Option<Box<Layer>>,
    #[serde(deserialize_with = "json::properties")]
    pub(super) properties: Properties,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) tileset: Option<Tileset>,
    pub(super) object: Object,
}

fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tile>, D::Error> {
    match Collection::<Tile, Tile>::deserialize(deserializer)? {
        Collection::List(tiles) => Ok(tiles),
        Collection::Keyed(tiles) => {
            tiles.into_iter().map(|(id, tile)| Ok(Tile { id: json::tile_id(&id)?, ..tile })).collect()
        }
    }
}

pub(super) fn class_of<'a>(class: &'a Option<String>, r#type: &'a Option<String>) -> Option<&'a str> {
    [class, r#type].into_iter().flatten().map(String::as_str).find(|name| !name.is_empty())
}
