//! Every id in order, so that listing the bodies takes no sort.

use std::sync::OnceLock;

use super::bodies::Bodies;
use crate::id::BodyId;

/// It is made when it is first asked for, and kept up from then on. It may hold ids that are gone.
#[derive(Debug, Default)]
pub(crate) struct SpawnOrder(OnceLock<Vec<BodyId>>);

impl SpawnOrder {
    pub(crate) fn ids(&self, bodies: &Bodies) -> &[BodyId] {
        self.0.get_or_init(|| {
            let mut ids = Vec::from_iter(bodies.iter().map(|record| record.id));
            ids.sort_unstable();
            ids
        })
    }

    /// Adds the newest id, to a world of so many other `bodies`.
    pub(crate) fn push(&mut self, id: BodyId, bodies: usize) {
        match self.0.get_mut() {
            // Mostly of bodies that are gone, so it is time to start over.
            Some(ids) if ids.len() > 2 * bodies + 64 => *self = Self::default(),
            Some(ids) => ids.push(id),
            None => {}
        }
    }
}
