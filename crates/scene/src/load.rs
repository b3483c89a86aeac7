//! From the text of a scene file to a world.
//!
//! The file is first skimmed for its sections. Each body is then read and spawned on its own, so that a large
//! scene is never in memory twice, and whatever the world refuses can be traced to its line.

use std::collections::HashMap;
use std::fmt;

use jostle::World;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::json::{Body, Bounds, Cue, Form, Grid, Keys, Reference};
use crate::source::Source;
use crate::{CommandError, Director, FORMAT, LoadError, Scene};

/// The most bodies in a scene, and the most commands in its script. Unit tests reach it sooner.
const MAX_ITEMS: usize = if cfg!(test) { 1 << 8 } else { 1 << 23 };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sections<'a> {
    format: Form<u64>,
    #[serde(default, borrow, deserialize_with = "given")]
    tick_rate: Option<&'a RawValue>,
    #[serde(default, borrow, deserialize_with = "given")]
    gravity: Option<&'a RawValue>,
    #[serde(borrow)]
    bounds: Option<&'a RawValue>,
    history: Option<Form<u32>>,
    #[serde(default, borrow)]
    bodies: Items<'a>,
    #[serde(default, borrow)]
    script: Items<'a>,
    #[serde(default, borrow)]
    grids: Items<'a>,
    #[serde(default, borrow)]
    suspended: Items<'a>,
}

pub(crate) fn scene(text: &str) -> Result<Scene, LoadError> {
    let source = Source(text.trim_start_matches('\u{feff}'));
    let sections = sections(source)?;
    let mut world = empty_world(source, &sections)?;

    let cues = sections.script.0.iter().enumerate();
    let cues = cues.map(|(index, text)| source.parse(text, format_args!("script[{index}]")));
    let mut director = Director::new(cues.collect::<Result<Vec<Cue>, _>>()?);

    for (index, text) in sections.bodies.0.iter().enumerate() {
        let body: Body = source.parse(text, format_args!("bodies[{index}]"))?;
        director.spawn(&mut world, &body).map_err(|error| {
            let key = key_at_fault(&body, &error).map(|key| format!(".{key}")).unwrap_or_default();
            source.error(text, format_args!("bodies[{index}]{key}"), error)
        })?;
    }

    for (index, text) in sections.grids.0.iter().enumerate() {
        let grid: Grid = source.parse(text, format_args!("grids[{index}]"))?;
        director.add_grid(&mut world, &grid).map_err(|error| grid_error(source, text, index, error))?;
    }
    for (index, text) in sections.suspended.0.iter().enumerate() {
        let key = format!("suspended[{index}]");
        let Bounds { min, size } = source.parse(text, &key)?;
        world.suspend_region(min, size).map_err(|error| source.error(text, key, error))?;
    }

    let scene = Scene { world, director };
    check_references(source, &sections, &scene)?;
    Ok(scene)
}

fn sections(source: Source<'_>) -> Result<Sections<'_>, LoadError> {
    #[derive(Deserialize)]
    struct Version {
        format: Form<u64>,
    }

    let text = source.0;
    match text.trim_start() {
        "" => return Err(LoadError::new("the file is empty")),
        rest if !rest.starts_with('{') => return Err(source.error(rest, "", "a scene is a JSON object")),
        _ => {}
    }
    let sections = source.parse::<Sections>(text, "");
    // Another format may have keys that this one lacks, and then the version is the news.
    let format = match &sections {
        Ok(sections) => sections.format.0,
        Err(_) => serde_json::from_str(text).map_or(FORMAT, |version: Version| version.format.0),
    };
    if format != FORMAT {
        return Err(LoadError::new(format_args!(
            "the scene is in format {format}, and this version of jostle reads only format {FORMAT}"
        )));
    }
    sections
}

fn empty_world(source: Source<'_>, sections: &Sections<'_>) -> Result<World, LoadError> {
    // Each setting is tried as it is added, so that a refusal has one place.
    let mut builder = World::builder().history(sections.history.as_ref().map_or(0, |ticks| ticks.0 as usize));
    let settings =
        [("tick_rate", sections.tick_rate), ("gravity", sections.gravity), ("bounds", sections.bounds)];
    for (key, value) in settings {
        let Some(text) = value.map(RawValue::get) else { continue };
        builder = match key {
            "tick_rate" => builder.tick_rate(source.parse::<Form<f64>>(text, key)?.0),
            "gravity" => builder.gravity(source.parse::<Form<[f64; 2]>>(text, key)?.0),
            _ => source.parse(text, key).map(|Bounds { min, size }| builder.bounds(min, size))?,
        };
        builder.clone().build().map_err(|error| source.error(text, key, error))?;
    }
    builder.build().map_err(LoadError::new)
}

/// The key of `body` that a refusal speaks of.
fn key_at_fault(body: &Body, error: &CommandError) -> Option<&'static str> {
    use jostle::Error::{OutOfRange, WrongKind};
    match error {
        CommandError::NameTaken(_) => Some("name"),
        CommandError::World(OutOfRange { name, .. } | WrongKind { name, .. }) => {
            name.split([' ', '(', ')', '.']).find_map(|word| body.given().find(|&key| key == word))
        }
        _ => None,
    }
}

/// Traces a refusal to the line of the kind or the fill that it speaks of.
fn grid_error(source: Source<'_>, text: &str, grid: usize, error: CommandError) -> LoadError {
    let CommandError::InGrid { list, index, cause } = error else {
        return source.error(text, format_args!("grids[{grid}]"), error);
    };
    let item = || {
        let keys: HashMap<String, &RawValue> = serde_json::from_str(text).ok()?;
        serde_json::from_str::<Items>(keys.get(list)?.get()).ok()?.0.get(index).copied()
    };
    source.error(item().unwrap_or(text), format_args!("grids[{grid}].{list}[{index}]"), cause)
}

/// Refuses any mention of a body or a grid that is neither in the world nor to come from the script.
fn check_references(source: Source<'_>, sections: &Sections<'_>, scene: &Scene) -> Result<(), LoadError> {
    let Scene { world, director } = scene;
    let unknown = |body: &Reference| !director.knows(world, body);
    let cause = |body: &Reference| format!("the scene never defines a body {body}");

    if let Some((waiter, key, target)) = director.awaited().find(|(_, _, target)| unknown(target)) {
        let index = waiter.get() as usize - 1;
        return Err(source.error(
            sections.bodies.0[index],
            format_args!("bodies[{index}].{key}"),
            cause(target),
        ));
    }
    for (index, cue) in director.script().enumerate() {
        if let Some(body) = cue.command.references().find(|body| unknown(body)) {
            return Err(source.error(sections.script.0[index], format_args!("script[{index}]"), cause(body)));
        }
        if let Some(grid) = cue.command.grid().filter(|grid| !director.knows_grid(world, grid)) {
            let cause = format_args!("the scene never defines a grid {grid}");
            return Err(source.error(sections.script.0[index], format_args!("script[{index}]"), cause));
        }
    }
    Ok(())
}

/// Keeps `null` as a value, to be refused: it is what JavaScript writes for NaN.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

/// The text of each item of a list.
#[derive(Default)]
struct Items<'a>(Vec<&'a str>);

impl<'de: 'a, 'a> Deserialize<'de> for Items<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items::default())
    }
}

impl<'de> Visitor<'de> for Items<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element::<&RawValue>()? {
            if self.0.len() == MAX_ITEMS {
                return Err(de::Error::custom(format_args!(
                    "the list passes the limit of {MAX_ITEMS} items"
                )));
            }
            self.0.push(item.get());
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{MAX_ITEMS, scene};

    #[test]
    fn each_list_holds_its_limit_and_no_more() {
        let body = json!({"min": [0, 0], "size": [1, 1]});
        for (key, item) in [("bodies", body), ("script", json!({"tick": 1, "do": "point", "at": [0, 0]}))] {
            let load = |count| scene(&json!({"format": 1, key: vec![&item; count]}).to_string());
            load(MAX_ITEMS).unwrap();
            let error = load(MAX_ITEMS + 1).unwrap_err();
            assert!(error.key == key && error.cause.contains("limit"), "{error}");
        }
    }
}
