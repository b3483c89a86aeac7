//! Stores each distinct set of properties once.

use std::ops::Index;

use jostle_math::{Aabb, Length};
use rustc_hash::FxHashMap;
use slab::Slab;

use crate::body::{Derived, Properties, Words};
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::util::stamp::Stamp;

/// Whether any body has a property, so that a step can skip looking for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub(crate) friction: bool,
    pub(crate) restitution: bool,
    pub(crate) events: bool,
    pub(crate) unpushable: bool,
    pub(crate) soft: bool,
    /// A chase that goes around walls.
    pub(crate) routed: bool,
    /// A `time_scale` other than 1.
    pub(crate) timed: bool,
    pub(crate) inherit: bool,
    pub(crate) rideable: bool,
    pub(crate) attach: bool,
    pub(crate) suspended: bool,
    pub(crate) jammed: bool,
}

/// What the table counts of its entries: the [`Features`], then terrain, and then chasing a body.
fn census(properties: &Properties) -> [bool; 14] {
    let dynamic = properties.kind == Kind::Dynamic;
    [
        dynamic && properties.friction > 0.0,
        properties.restitution > 0.0,
        properties.events,
        dynamic && !properties.yields(),
        properties.soft,
        properties.is_routed(),
        properties.is_timed(),
        properties.inherit,
        properties.rideable,
        properties.attach.is_some(),
        properties.is_suspended(),
        properties.jammed,
        properties.slope.is_some() || properties.snap > Length::ZERO,
        properties.chased().is_some(),
    ]
}

/// A key of the [`PropertyTable`]. Its value never decides a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PropertyKey(u32);

#[derive(Clone, Copy, Debug)]
struct Entry {
    properties: Properties,
    digest: u64,
    users: usize,
}

/// Each distinct set of properties that is in use. A crowd of one sort costs four bytes a body, and its properties
/// stay in the cache.
#[derive(Clone, Debug, Default)]
pub(crate) struct PropertyTable {
    entries: Slab<Entry>,
    /// By key.
    derived: Vec<Derived>,
    keys: FxHashMap<Words, PropertyKey>,
    /// The sum of the entries' [`census`].
    counts: [usize; 14],
    stamp: Stamp,
}

impl PropertyTable {
    pub(crate) fn acquire(&mut self, properties: Properties) -> PropertyKey {
        self.stamp = Stamp::fresh();
        let key = *self.keys.entry(Words::of(&properties)).or_insert_with_key(|&words| {
            self.counts
                .iter_mut()
                .zip(census(&properties))
                .for_each(|(count, has)| *count += usize::from(has));
            let key = self.entries.insert(Entry { properties, digest: words.digest(), users: 0 });
            self.derived.resize(self.derived.len().max(key + 1), Derived::of(&properties));
            self.derived[key] = Derived::of(&properties);
            PropertyKey(key as u32)
        });
        self.entries[key.0 as usize].users += 1;
        key
    }

    /// Acquires properties that are in use already.
    pub(crate) fn share(&mut self, key: PropertyKey) {
        self.stamp = Stamp::fresh();
        self.entries[key.0 as usize].users += 1;
    }

    pub(crate) fn release(&mut self, key: PropertyKey) {
        self.stamp = Stamp::fresh();
        let entry = &mut self.entries[key.0 as usize];
        entry.users -= 1;
        if entry.users == 0 {
            let properties = self.entries.remove(key.0 as usize).properties;
            self.keys.remove(&Words::of(&properties));
            self.counts
                .iter_mut()
                .zip(census(&properties))
                .for_each(|(count, has)| *count -= usize::from(has));
        }
    }

    /// Reuses its buffers, and does nothing if it is a copy already.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { entries, derived, keys, counts, stamp } = source;
        if self.stamp != *stamp {
            self.entries.clone_from(entries);
            self.derived.clone_from(derived);
            // A map's `clone_from` allocates unless the two have the same capacity.
            self.keys.clear();
            self.keys.extend(keys);
            (self.counts, self.stamp) = (*counts, *stamp);
        }
    }

    pub(crate) fn features(&self) -> Features {
        let [
            friction,
            restitution,
            events,
            unpushable,
            soft,
            routed,
            timed,
            inherit,
            rideable,
            attach,
            suspended,
            jammed,
            ..,
        ] = self.counts.map(|count| count > 0);
        Features {
            friction,
            restitution,
            events,
            unpushable,
            soft,
            routed,
            timed,
            inherit,
            rideable,
            attach,
            suspended,
            jammed,
        }
    }

    /// Whether any body is a slope, or has a `snap`.
    #[inline]
    pub(crate) fn has_terrain(&self) -> bool {
        let [.., terrain, _] = self.counts;
        terrain > 0
    }

    /// The bodies that are being chased.
    pub(crate) fn targets(&self) -> impl Iterator<Item = BodyId> {
        let [.., chasers] = self.counts;
        self.entries.iter().filter_map(|(_, entry)| entry.properties.chased()).take(chasers)
    }

    #[inline]
    pub(crate) fn derived(&self, key: PropertyKey) -> &Derived {
        &self.derived[key.0 as usize]
    }

    /// That of a body with these properties, whose box is `bounds`.
    #[inline]
    pub(crate) fn shape(&self, key: PropertyKey, bounds: Aabb) -> Shape {
        Shape::new(bounds, self[key].one_way, self[key].slope)
    }

    pub(crate) fn digest(&self, key: PropertyKey) -> u64 {
        self.entries[key.0 as usize].digest
    }
}

impl Index<PropertyKey> for PropertyTable {
    type Output = Properties;

    #[inline]
    fn index(&self, key: PropertyKey) -> &Properties {
        &self.entries[key.0 as usize].properties
    }
}
