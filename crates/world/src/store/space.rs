//! Looks for bodies, by id or by place, wherever they are kept.

use std::convert::Infallible;
use std::ops::{ControlFlow, Deref};

use jostle_broadphase::{Grid, Tag};
use jostle_math::{Aabb, Vector};
use rustc_hash::FxHashSet;

use super::bodies::Bodies;
use super::collider::Collider;
use super::index::MoverIndex;
use super::place::Place;
use super::record::Record;
use crate::body::Relation;
use crate::id::BodyId;
use crate::kind::Kind;
use crate::util::compact::IS_COMPACT;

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

impl Space<'_> {
    #[inline(always)]
    pub(crate) fn place(self, id: BodyId) -> Option<Place> {
        match self.index.by_id.get(&id) {
            Some(&mover) => Some(Place::Awake(mover)),
            None => {
                self.sleepers.key(id).map(Place::Asleep).or_else(|| self.statics.key(id).map(Place::Static))
            }
        }
    }

    pub(crate) fn get(self, id: BodyId) -> Option<Record> {
        self.place(id).map(|place| self.at(place))
    }

    /// Visits each sleeper and each mover that `movers` files under a box that meets `area`.
    #[inline]
    fn try_search_unfixed<B>(
        self,
        movers: &Grid,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Place, &Record) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Bodies { sleepers, movers: records, .. } = self.bodies;
        let mut asleep = |key: u32, _| visit(Place::Asleep(key), &sleepers.records[key as usize]);
        sleepers.grid.try_search_among(wanted, area, &mut asleep)?;
        movers.try_search_among(wanted, area, |mover, _| visit(Place::Awake(mover), &records[mover as usize]))
    }

    /// Visits each body whose box meets `area`, in no fixed order, until `visit` breaks. It passes over most whose
    /// tags are not `wanted`.
    #[inline]
    pub(crate) fn try_search<B>(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Place, &Record) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if IS_COMPACT {
            let visit: &mut dyn FnMut(Place, &Record) -> _ = &mut visit;
            return self.try_search_all(&wanted as &dyn Fn(Tag) -> bool, area, visit);
        }
        self.try_search_all(wanted, area, visit)
    }

    fn try_search_all<B>(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Place, &Record) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.statics.try_search(wanted, area, |key, record| visit(Place::Static(key), record))?;
        self.try_search_unfixed(self.index.grid(self.bodies), wanted, area, |place, record| {
            if record.aabb.meets(area) { visit(place, record) } else { ControlFlow::Continue(()) }
        })
    }

    pub(crate) fn search(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(Place, &Record),
    ) {
        _ = self.try_search::<Infallible>(wanted, area, |place, record| {
            visit(place, record);
            ControlFlow::Continue(())
        });
    }

    /// As [`search`](Self::search), among all but the cells of grids.
    pub(crate) fn search_stored(self, area: Aabb, mut visit: impl FnMut(&Record)) {
        self.statics.search_stored(area, &mut visit);
        _ = self.try_search_unfixed::<Infallible>(
            self.index.grid(self.bodies),
            |_| true,
            area,
            |_, record| {
                if record.aabb.meets(area) {
                    visit(record);
                }
                ControlFlow::Continue(())
            },
        );
    }

    /// As [`search`](Self::search), in a step that has moved the bodies, for all that may have passed through `area`.
    pub(crate) fn search_passing(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut visit: impl FnMut(&Record),
    ) {
        self.statics.search(wanted, area, |_, record| visit(record));
        _ = self.try_search_unfixed::<Infallible>(&self.index.fat_boxes.grid, wanted, area, |_, record| {
            visit(record);
            ControlFlow::Continue(())
        });
    }

    /// Whether any body whose box meets `area` `passes`. It looks no further than the first that does.
    #[inline]
    pub(crate) fn any(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        area: Aabb,
        mut passes: impl FnMut(Place, &Record) -> bool,
    ) -> bool {
        let look = |place, other: &Record| {
            if passes(place, other) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.try_search(wanted, area, look).is_break()
    }

    /// Whether a dynamic body is inside another that `counts`.
    pub(crate) fn is_inside_any(self, record: &Record, counts: impl Fn(&Record) -> bool) -> bool {
        let is_found = |_, other: &Record| counts(other) && record.is_inside(other, &self.properties);
        record.kind == Kind::Dynamic && self.any(self.noticed_by(record), record.aabb, is_found)
    }

    /// Whether it is one of more than so `many` dynamic bodies that touch, directly or through each other.
    pub(crate) fn is_in_crowd(self, record: &Record, many: usize) -> bool {
        let (mut waiting, mut met) = (vec![*record], FxHashSet::from_iter([record.id]));
        while let Some(record) = &waiting.pop() {
            let look = |_, other: &Record| {
                let joins = other.kind == Kind::Dynamic && record.blocks(other, &self.properties);
                waiting.extend((joins && met.insert(other.id)).then_some(other));
                met.len() > many
            };
            if self.any(self.noticed_by(record), record.aabb, look) {
                return true;
            }
        }
        false
    }

    /// Whether a soft body's middle is in more than so `many` others that it gives way to.
    pub(crate) fn is_buried(self, record: &Record, many: usize) -> bool {
        let (middle, mut count) = (record.aabb.min + record.aabb.size() / 2, 0);
        let look = |_, other: &Record| {
            count += usize::from(record.relation(other, &self.properties) == Relation::Soft);
            count > many
        };
        self.any(self.noticed_by(record), Aabb::at(middle), look)
    }

    /// As [`Grid::search_along`], among all but the cells of grids.
    pub(crate) fn search_stored_along(
        self,
        wanted: impl Fn(Tag) -> bool + Copy,
        from: Aabb,
        by: Vector,
        mut visit: impl FnMut(Collider) -> f64,
    ) {
        let Bodies { statics, sleepers, movers, properties, .. } = self.bodies;
        let mut visit = |record: &Record| visit(Collider::of(record, properties));
        statics.search_stored_along(wanted, from, by, &mut visit);
        sleepers.grid.search_along_among(wanted, from, by, |key, _| visit(&sleepers.records[key as usize]));
        self.index
            .grid(self.bodies)
            .search_along_among(wanted, from, by, |mover, _| visit(&movers[mover as usize]));
    }
}
