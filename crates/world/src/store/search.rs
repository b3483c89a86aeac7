//! Looks for bodies in all three places at once.

use std::convert::Infallible;
use std::ops::ControlFlow;

use jostle_broadphase::Grid;
use jostle_math::{Aabb, Vector};

use super::bodies::Bodies;
use super::place::Place;
use super::record::Record;
use crate::body::Relation;

/// A grid, and the place that each of its keys stands for.
type Keyed<'a> = (&'a Grid, fn(u32) -> Place);

impl Bodies {
    fn grids(&self) -> [Keyed<'_>; 3] {
        [
            (&self.statics.grid, Place::Static),
            (&self.sleepers.grid, Place::Asleep),
            (self.movers_grid(), Place::Awake),
        ]
    }

    /// Visits each body whose box meets `area`, in no fixed order, until `visit` breaks.
    pub(crate) fn try_search<'a, B>(
        &'a self,
        area: Aabb,
        mut visit: impl FnMut(Place, &'a Record) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.grids().into_iter().try_for_each(|(grid, place)| {
            grid.try_search(area, |key, _| {
                let record = &self[place(key)];
                if record.aabb.meets(area) { visit(place(key), record) } else { ControlFlow::Continue(()) }
            })
        })
    }

    pub(crate) fn search<'a>(&'a self, area: Aabb, mut visit: impl FnMut(Place, &'a Record)) {
        _ = self.try_search::<Infallible>(area, |place, record| {
            visit(place, record);
            ControlFlow::Continue(())
        });
    }

    /// As [`Grid::search_along`].
    pub(crate) fn search_along<'a>(
        &'a self,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(&'a Record) -> f64,
    ) {
        for (grid, place) in self.grids() {
            grid.search_along(from, by, |key, _| visit(&self[place(key)]));
        }
    }

    /// Whether any static body, or any sleeper's room, meets `area`.
    #[inline]
    pub(crate) fn any_shelved_in(&self, area: Aabb) -> bool {
        [&self.statics, &self.sleepers]
            .iter()
            .any(|shelf| shelf.grid.try_search(area, |_, _| ControlFlow::Break(())).is_break())
    }

    /// Visits the sleepers that would notice `record` somewhere in `area`.
    #[inline]
    pub(crate) fn sleepers_near(&self, record: &Record, area: Aabb, mut visit: impl FnMut(u32)) {
        self.sleepers.grid.search(area, |key, _| {
            if record.relation(&self[Place::Asleep(key)], &self.properties) != Relation::Strangers {
                visit(key);
            }
        });
    }
}
