//! The queries themselves, over the bodies as they are or as they were.

use std::cell::RefCell;

use jostle_broadphase::Tag;
use jostle_math::{Aabb, Axis, Impact, Length, Vector};

use super::filter::Filter;
use super::hit::{Hit, Nearby, hit_order};
use super::past::Past;
use super::probe::Probe;
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::store::{Collider, Record, Space, Tiles};
use crate::util::compact::CompactSort;

/// The bodies that one query looks at.
pub(crate) struct Search<'a> {
    pub(crate) space: Space<'a>,
    /// Present if the filter is as of an earlier tick.
    pub(crate) past: Option<Past<'a>>,
    pub(crate) filter: Filter,
}

thread_local! {
    /// An answer holds too little to be put in order, so these lists are kept, and a query allocates nothing.
    static HITS: RefCell<Vec<(Impact, Collider)>> = const { RefCell::new(Vec::new()) };
    static NEAR: RefCell<Vec<(f64, Collider)>> = const { RefCell::new(Vec::new()) };
}

impl Search<'_> {
    pub(crate) fn first_hit(&self, probe: Probe) -> Option<Hit> {
        let mut first = None;
        self.sweep(probe, |hit| {
            first = first.into_iter().chain(hit).min_by_key(hit_order);
            first.map_or(1.0, |(impact, _)| impact.fraction)
        });
        first.map(|first| probe.hit(first))
    }

    pub(crate) fn all_hits(&self, probe: Probe, out: &mut Vec<Hit>) {
        HITS.with_borrow_mut(|hits| {
            self.sweep(probe, |hit| {
                hits.extend(hit);
                1.0
            });
            hits.order_by_key(hit_order);
            out.clear();
            out.extend(hits.drain(..).map(|hit| probe.hit(hit)));
        });
    }

    /// Lists those that meet `area` and whose shape `counts`, in spawn order.
    pub(crate) fn bodies(&self, area: Aabb, counts: impl Fn(Shape) -> bool, out: &mut Vec<BodyId>) {
        out.clear();
        self.each_in(area, |body| out.extend(counts(body.shape()).then_some(body.id)));
        out.sort_unstable();
    }

    /// Looks in ever larger squares, until the circle in one holds enough.
    pub(crate) fn nearest(&self, at: Vector, count: usize, radius: Length, out: &mut Vec<Nearby>) {
        // Any start gives the same answer. Some body's size suits the world's units.
        let typical = self.space.movers.first().map_or(Length::UNIT, |mover| mover.aabb.size()[Axis::X]);
        let order = |a: &(f64, Collider), b: &(f64, Collider)| {
            a.0.total_cmp(&b.0).then_with(|| (a.1.aabb, a.1.id).cmp(&(b.1.aabb, b.1.id)))
        };
        NEAR.with_borrow_mut(|near| {
            let mut reach = typical.min(radius);
            near.clear();
            loop {
                let before = near.len();
                near.clear();
                let mut limit = reach.to_f64();
                self.each_near(at, reach, |body| {
                    let distance = body.shape().distance(at);
                    near.extend((distance <= limit && self.filter.sees(body)).then_some((distance, body)));
                    if near.len() > count.saturating_mul(2).saturating_add(64) {
                        limit = near.select_nth_unstable_by(count, order).1.0;
                        near.truncate(count);
                    }
                    limit
                });
                if near.len() >= count || reach == radius {
                    break;
                }
                // Where no more turn up there may be no more, and each round reads them all again.
                reach = (reach * if before > 0 && near.len() == before { 16 } else { 2 }).min(radius);
            }
            if near.len() > count {
                near.select_nth_unstable_by(count, order);
                near.truncate(count);
            }
            near.order_by(order);
            out.clear();
            out.extend(near.drain(..).map(|(distance, body)| Nearby {
                body: body.id,
                user: body.user,
                distance,
            }));
        });
    }

    /// Visits each body that the filter sees and whose box meets `area`, and perhaps some near it.
    fn each_in(&self, area: Aabb, mut visit: impl FnMut(Collider)) {
        let mut visit = |body: Collider| {
            if self.filter.sees(body) {
                visit(body);
            }
            1.0
        };
        match &self.past {
            None => self.space.search(self.wanted(), area, |_, record| _ = visit(self.collider(record))),
            Some(_) => self.search_along(area, Vector::ZERO, visit),
        }
    }

    /// Visits each body within `reach` of a point, and some beyond. `visit` returns the distance that is still of interest.
    fn each_near(&self, at: Vector, reach: Length, mut visit: impl FnMut(Collider) -> f64) {
        let area = Aabb::at(at).grown(Vector::splat(reach));
        if self.tiles().grids().is_empty() {
            return self.each_in(area, |body| _ = visit(body));
        }
        for grid in self.tiles().grids() {
            grid.search_near(self.wanted(), at, reach, |tile| visit(tile.collider()));
        }
        self.search_stored_along(area, Vector::ZERO, |body| {
            visit(body);
            1.0
        });
    }

    /// Tries each body near the probe's way. `visit` returns how much of the way is still of interest.
    fn sweep(&self, probe: Probe, mut visit: impl FnMut(Option<(Impact, Collider)>) -> f64) {
        self.search_along(probe.from, probe.by, |body| {
            visit(probe.impact(body.shape()).zip(self.filter.sees(body).then_some(body)))
        });
    }

    fn search_along(&self, from: Aabb, by: Vector, mut visit: impl FnMut(Collider) -> f64) {
        self.tiles().search_along(self.wanted(), from, by, |tile| visit(tile.collider()));
        self.search_stored_along(from, by, visit);
    }

    fn search_stored_along(&self, from: Aabb, by: Vector, visit: impl FnMut(Collider) -> f64) {
        match &self.past {
            None => self.space.search_stored_along(self.wanted(), from, by, visit),
            Some(past) => past.search_stored_along(self.wanted(), from, by, visit),
        }
    }

    fn tiles(&self) -> &Tiles {
        self.past.as_ref().map_or(&self.space.bodies.statics.tiles, |past| past.tiles())
    }

    fn wanted(&self) -> impl Fn(Tag) -> bool + Copy {
        |tag| self.filter.sees_layers(tag.categories)
    }

    #[inline]
    fn collider(&self, record: &Record) -> Collider {
        Collider::of(record, &self.space.properties)
    }
}
