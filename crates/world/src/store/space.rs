//! Looks for bodies, by id or by place, wherever they are kept.

use std::convert::Infallible;
use std::ops::{ControlFlow, Deref};

use jostle_broadphase::{Grid, Tag};
use jostle_math::{Aabb, Vector};

use super::bodies::Bodies;
use super::index::MoverIndex;
use super::place::Place;
use super::record::Record;
use crate::body::Relation;
use crate::id::BodyId;
use crate::kind::Kind;

/// A grid, and the place that each of its keys stands for.
type Keyed<'a> = (&'a Grid, fn(u32) -> Place);

/// The bodies, with the index of their movers.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) bodies: &'a Bodies,
    pub(crate) index: &'a MoverIndex,
}

impl Deref for Space<'_> {
    type Target = Bodies;

    #[inline]
    fn deref(&self) -> &Bodies {
        self.bodies
    }
}

impl<'a> Space<'a> {
    pub(crate) fn place(self, id: BodyId) -> Option<Place> {
        (self.index.by_id.get(&id).copied().map(Place::Awake))
            .or_else(|| self.sleepers.key(id).map(Place::Asleep))
            .or_else(|| self.statics.key(id).map(Place::Static))
    }

    pub(crate) fn get(self, id: BodyId) -> Option<&'a Record> {
        self.place(id).map(|place| &self.bodies[place])
    }

    fn grids(self) -> [Keyed<'a>; 3] {
        [
            (&self.bodies.statics.grid, Place::Static),
            (&self.bodies.sleepers.grid, Place::Asleep),
            (self.index.grid(self.bodies), Place::Awake),
        ]
    }

    /// Visits each body whose box meets `area`, in no fixed order, until `visit` breaks. It passes over most whose
    /// tags are not `wanted`.
    pub(crate) fn try_search<B>(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Place, &'a Record) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.grids().into_iter().try_for_each(|(grid, place)| {
            grid.try_search_among(wanted, area, |key, _| {
                let record = &self.bodies[place(key)];
                if record.aabb.meets(area) { visit(place(key), record) } else { ControlFlow::Continue(()) }
            })
        })
    }

    pub(crate) fn search(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Place, &'a Record),
    ) {
        _ = self.try_search::<Infallible>(wanted, area, |place, record| {
            visit(place, record);
            ControlFlow::Continue(())
        });
    }

    /// As [`search`](Self::search), in a step that has moved the bodies, for all that may have passed through `area`.
    pub(crate) fn search_passing(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(&'a Record),
    ) {
        let [statics, sleepers, _] = self.grids();
        for (grid, place) in [statics, sleepers, (&self.index.fat_boxes.grid, Place::Awake)] {
            grid.search_among(wanted, area, |key, _| visit(&self.bodies[place(key)]));
        }
    }

    /// Whether a dynamic body is inside another that `counts`.
    pub(crate) fn is_inside_any(self, record: &Record, counts: impl Fn(&Record) -> bool) -> bool {
        let look = |_, other: &Record| {
            let is_found = counts(other) && record.is_inside(other, &self.properties);
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        record.kind == Kind::Dynamic && self.try_search(self.noticed_by(record), record.aabb, look).is_break()
    }

    /// Whether a soft body's middle is in more than so `many` others that it gives way to.
    pub(crate) fn is_buried(self, record: &Record, many: usize) -> bool {
        let (middle, mut count) = (record.aabb.min + record.aabb.size() / 2, 0);
        let look = |_, other: &Record| {
            count += usize::from(record.relation(other, &self.properties) == Relation::Soft);
            if count > many { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.try_search(self.noticed_by(record), Aabb::at(middle), look).is_break()
    }

    /// As [`Grid::search_along`].
    pub(crate) fn search_along(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(&'a Record) -> f64,
    ) {
        for (grid, place) in self.grids() {
            grid.search_along_among(wanted, from, by, |key, _| visit(&self.bodies[place(key)]));
        }
    }
}
