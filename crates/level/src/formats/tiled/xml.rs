//! Reading Tiled's XML into the same [document](super::document) that its JSON gives.

use std::str::FromStr;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::data::Data;
use super::document::{Chunk, Layer, Map, Object, Offset, Points, ShapeGrid, Template, Tile, Tileset};
use super::element::{Element, with_root};
use crate::base::error::{ContentError, Result, bail};
use crate::formats::number::{Real, Whole, pair};
use crate::map::metadata::Properties;

pub(super) fn map(text: &str) -> Result<Map> {
    with_root(text, "map", |root| {
        let map_size = MapSize {
            width: root.number_or_zero("width")?,
            height: root.number_or_zero("height")?,
            infinite: matches!(root.text("infinite").as_deref(), Some("1" | "true")),
        };
        Ok(Map {
            orientation: root.text("orientation"),
            width: Real(map_size.width.0.into()),
            height: Real(map_size.height.0.into()),
            tilewidth: root.required("tilewidth")?,
            tileheight: root.required("tileheight")?,
            tilesets: root.children("tileset").map(tileset).collect::<Result<_>>()?,
            layers: layers(root, map_size, 0)?,
        })
    })
}

pub(super) fn tileset_file(text: &str) -> Result<Tileset> {
    with_root(text, "tileset", tileset)
}

pub(super) fn template(text: &str) -> Result<Template> {
    with_root(text, "template", |root| {
        let Some(element) = root.child("object") else { bail!("the template has no <object>") };
        Ok(Template { tileset: root.child("tileset").map(tileset).transpose()?, object: object(element)? })
    })
}

/// What a tile layer needs to know of its map.
#[derive(Clone, Copy)]
struct MapSize {
    width: Whole<u32>,
    height: Whole<u32>,
    infinite: bool,
}

fn layers(parent: Element, map_size: MapSize, depth: usize) -> Result<Vec<Layer>> {
    let mut found = Vec::new();
    for element in parent.elements() {
        found.push(match element.tag() {
            "layer" => tile_layer(element, map_size)?,
            "objectgroup" => layer(element)?,
            "group" => {
                Layer { layers: layers(element, map_size, element.deeper(depth)?)?, ..layer(element)? }
            }
            _ => continue,
        });
    }
    Ok(found)
}

fn layer(element: Element) -> Result<Layer> {
    Ok(Layer {
        r#type: element.tag().to_owned(),
        name: element.text("name").unwrap_or_default(),
        class: element.text("class").unwrap_or_default(),
        offsetx: element.number_or_zero("offsetx")?,
        offsety: element.number_or_zero("offsety")?,
        properties: properties(element, 0)?,
        objects: element.children("object").map(object).collect::<Result<_>>()?,
        ..Layer::default()
    })
}

fn tile_layer(element: Element, map_size: MapSize) -> Result<Layer> {
    let Some(body) = element.child("data") else { return layer(element) };
    let encoding = body.text("encoding");
    let chunks =
        body.children("chunk").map(|it| chunk(it, encoding.is_some())).collect::<Result<Vec<_>>>()?;
    // An infinite layer with nothing on it has no chunk either.
    let is_chunked = !chunks.is_empty() || map_size.infinite && body.content().trim().is_empty();
    Ok(Layer {
        x: element.number_or_zero("x")?,
        y: element.number_or_zero("y")?,
        width: element.number("width")?.unwrap_or(map_size.width),
        height: element.number("height")?.unwrap_or(map_size.height),
        data: if is_chunked { None } else { Some(data(body, encoding.is_some())?) },
        compression: body.text("compression"),
        encoding,
        chunks,
        ..layer(element)?
    })
}

fn chunk(element: Element, is_encoded: bool) -> Result<Chunk> {
    Ok(Chunk {
        x: element.required("x")?,
        y: element.required("y")?,
        width: element.required("width")?,
        height: element.required("height")?,
        data: data(element, is_encoded)?,
    })
}

fn data(element: Element, is_encoded: bool) -> Result<Data> {
    if is_encoded {
        return Ok(Data::Text(element.content()));
    }
    let gids = element.children("tile").map(|tile| tile.number_or_zero("gid").map(|Whole(gid)| gid));
    gids.collect::<Result<_>>().map(Data::Gids)
}

fn object(element: Element) -> Result<Object> {
    let marker = |tag| element.child(tag).map(|_| IgnoredAny);
    let points = |tag| element.child(tag).map(|it| it.number_or_zero("points")).transpose();
    Ok(Object {
        id: element.number("id")?,
        template: element.text("template"),
        name: element.text("name").unwrap_or_default(),
        class: element.text("class"),
        r#type: element.text("type"),
        x: element.number_or_zero("x")?,
        y: element.number_or_zero("y")?,
        width: element.number_or_zero("width")?,
        height: element.number_or_zero("height")?,
        rotation: element.number("rotation")?,
        gid: element.number("gid")?,
        ellipse: marker("ellipse").is_some(),
        capsule: marker("capsule").is_some(),
        point: marker("point").is_some(),
        polygon: points("polygon")?,
        polyline: points("polyline")?,
        text: marker("text"),
        properties: properties(element, 0)?,
    })
}

impl FromStr for Points {
    type Err = ContentError;

    fn from_str(text: &str) -> Result<Self> {
        let point = |text: &str| match text.split_once(',') {
            Some((x, y)) => Ok(pair([x.parse()?, y.parse()?])),
            None => bail!("`{text:.40}` is not a point such as `4,-2`"),
        };
        text.split_whitespace().map(point).collect::<Result<_>>().map(Self)
    }
}

fn tileset(element: Element) -> Result<Tileset> {
    Ok(Tileset {
        firstgid: element.number("firstgid")?,
        source: element.text("source"),
        name: element.text("name").unwrap_or_default(),
        tilewidth: element.number("tilewidth")?,
        tileheight: element.number("tileheight")?,
        tileoffset: match element.child("tileoffset") {
            Some(offset) => Offset { x: offset.number_or_zero("x")?, y: offset.number_or_zero("y")? },
            None => Offset::default(),
        },
        grid: ShapeGrid {
            orientation: element.child("grid").and_then(|grid| grid.text("orientation")).unwrap_or_default(),
        },
        objectalignment: element.text("objectalignment").unwrap_or_default(),
        tilerendersize: element.text("tilerendersize").unwrap_or_default(),
        fillmode: element.text("fillmode").unwrap_or_default(),
        tiles: element.children("tile").map(tile).collect::<Result<_>>()?,
        tileproperties: Vec::new(),
    })
}

fn tile(element: Element) -> Result<Tile> {
    let of_image = |attribute| element.child("image").map_or(Ok(None), |image| image.number(attribute));
    Ok(Tile {
        id: element.required("id")?,
        class: element.text("class"),
        r#type: element.text("type"),
        width: element.number("width")?,
        height: element.number("height")?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        objectgroup: element.child("objectgroup").map(layer).transpose()?.map(Box::new),
        properties: properties(element, 0)?,
    })
}

fn properties(owner: Element, depth: usize) -> Result<Properties> {
    let all = owner.children("properties").flat_map(|list| list.children("property"));
    all.map(|property| Ok((property.text("name").unwrap_or_default(), value(property, depth)?))).collect()
}

fn value(element: Element, depth: usize) -> Result<Value> {
    // Text of several lines is the element's content.
    let text = element.text("value").unwrap_or_else(|| element.content());
    Ok(match element.text("type").as_deref() {
        Some("class") => Value::Object(properties(element, element.deeper(depth)?)?.into_iter().collect()),
        Some("list") => {
            let depth = element.deeper(depth)?;
            element.children("item").map(|item| value(item, depth)).collect::<Result<_>>()?
        }
        Some("bool") => Value::Bool(text.eq_ignore_ascii_case("true") || text == "1"),
        Some("int" | "float" | "object") if text.is_empty() => 0.into(),
        Some("int" | "float" | "object") => text.parse().map_or(Value::String(text), Value::Number),
        _ => Value::String(text),
    })
}
