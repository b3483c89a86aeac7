//! What waits for a given tick.

use std::collections::BTreeMap;

use jostle::Tick;

/// Items by tick, and within a tick in the order they came.
pub(crate) struct TickQueue<T> {
    items: BTreeMap<(Tick, u64), T>,
    arrivals: u64,
}

impl<T> TickQueue<T> {
    pub(crate) fn new() -> Self {
        Self { items: BTreeMap::new(), arrivals: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn push(&mut self, tick: Tick, item: T) {
        self.items.insert((tick, self.arrivals), item);
        self.arrivals += 1;
    }

    /// Takes the first item, if it is for `last` or earlier.
    pub(crate) fn pop_through(&mut self, last: Tick) -> Option<(Tick, T)> {
        let first = self.items.first_entry().filter(|first| first.key().0 <= last)?;
        Some((first.key().0, first.remove()))
    }
}
