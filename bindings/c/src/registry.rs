//! What handles stand for. A number is never used twice, so a stale handle is an error and never another thing.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use crate::errors::{JOSTLE_CLOSED, JOSTLE_INTERNAL, Refusal, Result};

static NEXT: AtomicU64 = AtomicU64::new(1);

/// Things of one kind, each behind a lock of its own. A world is locked before anything else.
pub(crate) struct Registry<T> {
    noun: &'static str,
    items: RwLock<BTreeMap<u64, Arc<RwLock<T>>>>,
}

impl<T> Registry<T> {
    pub(crate) const fn new(noun: &'static str) -> Self {
        Self { noun, items: RwLock::new(BTreeMap::new()) }
    }

    pub(crate) fn add(&self, item: T) -> u64 {
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        self.items.write().unwrap_or_else(PoisonError::into_inner).insert(id, Arc::new(RwLock::new(item)));
        id
    }

    /// A call that is under way on another thread keeps it until that ends.
    pub(crate) fn remove(&self, id: u64) -> Result {
        let removed = self.items.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
        removed.map(drop).ok_or_else(|| self.closed())
    }

    pub(crate) fn read<U>(&self, id: u64, read: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        read(&*self.get(id)?.read().map_err(|_| self.broken())?)
    }

    pub(crate) fn write<U>(&self, id: u64, write: impl FnOnce(&mut T) -> Result<U>) -> Result<U> {
        write(&mut *self.get(id)?.write().map_err(|_| self.broken())?)
    }

    fn get(&self, id: u64) -> Result<Arc<RwLock<T>>> {
        self.items
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&id)
            .cloned()
            .ok_or_else(|| self.closed())
    }

    fn closed(&self) -> Refusal {
        JOSTLE_CLOSED.with(format_args!("the {} was destroyed, or never made", self.noun))
    }

    fn broken(&self) -> Refusal {
        JOSTLE_INTERNAL.with(format_args!("an earlier fault broke the {}", self.noun))
    }
}
