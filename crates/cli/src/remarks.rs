//! What a map says that its scene cannot hold, and that a server's rooms need.

use std::collections::HashMap;

use jostle_net::Source;

#[derive(Default)]
pub(crate) struct Remarks {
    /// The middle of each spawn point.
    pub(crate) spawns: Vec<[f64; 2]>,
    pub(crate) sources: Vec<Source>,
    /// The index of each source, by all that it says.
    known: HashMap<String, usize>,
}

impl Remarks {
    /// The entry for all tiles and objects that are like this one, if it has a class or any property.
    pub(crate) fn entry(&mut self, like: &jostle_level::Source) -> Option<&mut Source> {
        if like.class().is_none() && like.properties().next().is_none() {
            return None;
        }
        let mut source = Source::default();
        (source.layer, source.class) = (like.layer().into(), like.class().map(String::from));
        source.properties = like.properties().map(|(name, value)| (name.into(), value.clone())).collect();
        let index = *self.known.entry(format!("{source:?}")).or_insert(self.sources.len());
        if index == self.sources.len() {
            self.sources.push(source);
        }
        self.sources.get_mut(index)
    }
}
