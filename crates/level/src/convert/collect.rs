//! Turning the selected tiles and objects into pieces and spawn points.

use super::collector::Collector;
use super::{objects, tiles};
use crate::base::error::{Result, Within};
use crate::map::Map;
use crate::output::level::Level;
use crate::select::selection::Selection;

pub(crate) fn collect(map: &Map, selection: &Selection) -> Result<Level> {
    let mut collector = Collector::new(map, selection);
    for layer in &map.layers {
        let collected =
            tiles::collect(&mut collector, layer).and_then(|()| objects::collect(&mut collector, layer));
        collected.within(|| match &layer.level {
            Some(level) => format!("level `{level}`: layer `{}`", layer.meta.name),
            None => format!("layer `{}`", layer.meta.name),
        })?;
    }
    Ok(collector.finish())
}
