//! Stores each distinct set of traits once.

use std::ops::Index;

use rustc_hash::FxHashMap;
use slab::Slab;

use super::Stamp;
use super::traits::{Brief, Traits, Words};
use crate::state::digest;
use crate::{BodyId, Kind};

/// Whether any body has a property, so that a step can skip looking for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub(crate) friction: bool,
    pub(crate) restitution: bool,
    pub(crate) events: bool,
    pub(crate) unpushable: bool,
}

/// What the table counts of its entries: the [`Features`], and then chasing a body.
fn census(traits: &Traits) -> [bool; 5] {
    let dynamic = traits.kind == Kind::Dynamic;
    [
        dynamic && traits.friction > 0.0,
        traits.restitution > 0.0,
        traits.events,
        dynamic && !traits.pushable,
        traits.quarry().is_some(),
    ]
}

/// A key of the [`TraitsTable`]. Its value never decides a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TraitsKey(u32);

#[derive(Clone, Copy, Debug)]
struct Entry {
    traits: Traits,
    digest: u64,
    users: usize,
}

/// Each distinct set of traits that is in use. A crowd of one sort costs four bytes a body, and its traits
/// stay in the cache.
#[derive(Clone, Debug, Default)]
pub(crate) struct TraitsTable {
    entries: Slab<Entry>,
    /// By key.
    briefs: Vec<Brief>,
    keys: FxHashMap<Words, TraitsKey>,
    /// The sum of the entries' [`census`].
    counts: [usize; 5],
    stamp: Stamp,
}

impl TraitsTable {
    pub(crate) fn acquire(&mut self, traits: Traits) -> TraitsKey {
        self.stamp = Stamp::fresh();
        let key = *self.keys.entry(traits.words()).or_insert_with_key(|&words| {
            self.counts.iter_mut().zip(census(&traits)).for_each(|(count, has)| *count += usize::from(has));
            let key = self.entries.insert(Entry { traits, digest: digest(words), users: 0 });
            self.briefs.resize(self.briefs.len().max(key + 1), traits.brief());
            self.briefs[key] = traits.brief();
            TraitsKey(key as u32)
        });
        self.entries[key.0 as usize].users += 1;
        key
    }

    pub(crate) fn release(&mut self, key: TraitsKey) {
        self.stamp = Stamp::fresh();
        let entry = &mut self.entries[key.0 as usize];
        entry.users -= 1;
        if entry.users == 0 {
            let traits = self.entries.remove(key.0 as usize).traits;
            self.keys.remove(&traits.words());
            self.counts.iter_mut().zip(census(&traits)).for_each(|(count, has)| *count -= usize::from(has));
        }
    }

    /// Reuses its buffers, and does nothing if it is a copy already.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { entries, briefs, keys, counts, stamp } = source;
        if self.stamp != *stamp {
            self.entries.clone_from(entries);
            self.briefs.clone_from(briefs);
            // A map's `clone_from` allocates unless the two have the same capacity.
            self.keys.clear();
            self.keys.extend(keys);
            (self.counts, self.stamp) = (*counts, *stamp);
        }
    }

    pub(crate) fn features(&self) -> Features {
        let [friction, restitution, events, unpushable, _] = self.counts.map(|count| count > 0);
        Features { friction, restitution, events, unpushable }
    }

    /// The bodies that are being chased.
    pub(crate) fn quarries(&self) -> impl Iterator<Item = BodyId> {
        let [.., hunters] = self.counts;
        self.entries.iter().filter_map(|(_, entry)| entry.traits.quarry()).take(hunters)
    }

    #[inline]
    pub(crate) fn brief(&self, key: TraitsKey) -> &Brief {
        &self.briefs[key.0 as usize]
    }

    pub(crate) fn digest(&self, key: TraitsKey) -> u64 {
        self.entries[key.0 as usize].digest
    }
}

impl Index<TraitsKey> for TraitsTable {
    type Output = Traits;

    #[inline]
    fn index(&self, key: TraitsKey) -> &Traits {
        &self.entries[key.0 as usize].traits
    }
}
