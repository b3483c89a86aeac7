//! Reading a level by the flags of `jostle import`, and handing it over as JSON.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use jostle_level::{Import, Level, Piece, Role, Source};
use serde_json::{Value as Json, json};

use crate::failure::{Cause, Result};
use crate::value::{Keys, Value, unknown};

/// An import with these flags. As on the command line, it is `auto` if it has no selector.
pub fn import(keys: &Keys) -> Result<Import> {
    let mut import = Import::new();
    for (key, value) in keys.iter().filter(|(_, value)| *value != Value::Nothing) {
        let switched = |import, switch: fn(Import) -> Import| -> Result<Import> {
            Ok(if value.parse(key)? { switch(import) } else { import })
        };
        import = match key.as_str() {
            "solid" => parsed(value, key)?.into_iter().fold(import, Import::solid),
            "one_way" => parsed(value, key)?.into_iter().fold(import, Import::one_way),
            "sensor" => parsed(value, key)?.into_iter().fold(import, Import::sensor),
            "spawn" => parsed(value, key)?.into_iter().fold(import, Import::spawn),
            "unmerged" => parsed(value, key)?.into_iter().fold(import, Import::unmerged),
            "slope" => parsed(value, key)?.into_iter().fold(import, Import::slope),
            "level" => import.level(text(value, key)?),
            "selectors" => import.selectors(text(value, key)?).map_err(|error| Cause::Invalid.with(error))?,
            "polygons" => switched(import, Import::polygons)?,
            "tile_objects" => switched(import, Import::tile_objects)?,
            "grid" => switched(import, Import::grid)?,
            "auto" => switched(import, Import::auto)?,
            _ => return Err(unknown("the level reader", key)),
        };
    }
    Ok(if import.has_roles() { import } else { import.auto() })
}

/// What `jostle import` says of a level: what it picked, what it skipped, and its hints.
pub fn notes(level: &Level) -> Vec<String> {
    let solid = level.picked().iter().map(|selector| format!("picked --solid '{selector}'"));
    let one_way = level.picked_one_way().iter().map(|selector| format!("picked --one-way '{selector}'"));
    let skipped = Some(level.skipped()).filter(|skipped| !skipped.is_empty());
    let skipped = skipped.map(|skipped| format!("skipped what is not a box: {skipped}"));
    solid.chain(one_way).chain(skipped).chain(level.hints().iter().map(ToString::to_string)).collect()
}

/// The custom properties of a tile or an object, as a JSON object.
pub fn properties(source: &Source) -> String {
    Json::from_iter(source.properties().map(|(name, value)| (name, value.clone()))).to_string()
}

/// All of a level. Each source's `properties` is an index into the level's, as many tiles have the same.
pub fn to_json(level: &Level) -> String {
    let mut sets = PropertySets::default();
    let pieces = sets.pieces(level.pieces());
    let grids = level.grids().iter().map(|grid| {
        let fills = grid.fills.iter().map(|it| json!({"at": it.at, "count": it.count, "kind": it.kind}));
        json!({
            "name": grid.name,
            "min": grid.min.to_array(),
            "cell_size": grid.cell_size.to_array(),
            "kinds": sets.pieces(&grid.kinds),
            "fills": Json::from_iter(fills),
        })
    });
    let grids = Json::from_iter(grids);
    let spawn_points = Json::from_iter(level.spawn_points().iter().map(|point| {
        json!({
            "name": point.name,
            "position": point.position.to_array(),
            "min": point.min.to_array(),
            "size": point.size.to_array(),
            "rotation": point.rotation,
            "source": sets.source(&point.source),
        })
    }));
    let mut all =
        json!({"tile_size": level.tile_size().to_array(), "notes": notes(level), "properties": sets.texts});
    (all["pieces"], all["grids"], all["spawn_points"]) = (pieces, grids, spawn_points);
    all.to_string()
}

/// Each set of custom properties once, as the text of its JSON.
#[derive(Default)]
struct PropertySets {
    texts: Vec<String>,
    indices: HashMap<String, usize>,
}

impl PropertySets {
    fn pieces(&mut self, pieces: &[Piece]) -> Json {
        Json::from_iter(pieces.iter().map(|piece| {
            json!({
                "min": piece.min.to_array(),
                "size": piece.size.to_array(),
                "slope": piece.slope.map(|slope| slope.sides().map(jostle::Side::as_str)),
                "one_way": piece.to_body().one_way.map(jostle::Side::as_str),
                "sensor": piece.role == Role::Sensor,
                "user": piece.user,
                "source": self.source(&piece.source),
            })
        }))
    }

    fn source(&mut self, source: &Source) -> Json {
        let index = self.indices.entry(properties(source)).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        });
        json!({
            "level": source.level(),
            "layer": source.layer(),
            "cell": source.cell(),
            "tile_id": source.tile_id(),
            "tileset": source.tileset(),
            "object_id": source.object_id(),
            "name": source.name(),
            "type": source.class(),
            "properties": index,
        })
    }
}

fn text<'a>(value: &'a Value, name: &str) -> Result<&'a str> {
    match value {
        Value::Word(word) => Ok(word),
        _ => Err(value.refused(Cause::WrongType, name, "a string")),
    }
}

/// One string or a list of them.
fn parsed<T: FromStr<Err: Display>>(value: &Value, name: &str) -> Result<Vec<T>> {
    let items = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
    let refusal = |error| Cause::Invalid.with(format_args!("{name}: {error}"));
    items.iter().map(|item| text(item, name)?.parse().map_err(refusal)).collect()
}
