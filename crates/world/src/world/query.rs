//! Asking what is where. Every query sees every edit made before it.

use jostle_math::{Aabb, Impact, Vector, Xy};

use super::core::World;
use crate::error::Error;
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::limits;
use crate::query::{Filter, Hit, Probe, area, hit_order};
use crate::store::Collider;

impl World {
    /// The first body on the line from `from` to `to`. Edges count as solid, so no ray slips through a
    /// seam, and one that starts in or on a body hits it at once.
    ///
    /// ```
    /// use jostle::{Body, Filter, Side, World};
    ///
    /// let mut world = World::builder().build()?;
    /// let wall = world.spawn(Body::fixed([5, 0], [1, 3]))?;
    ///
    /// let hit = world.ray([0, 1], [10, 1], Filter::default())?.unwrap();
    /// assert_eq!((hit.body, hit.side, hit.fraction), (wall, Side::NegX, 0.5));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn ray(&self, from: impl Xy, to: impl Xy, filter: Filter) -> Result<Option<Hit>, Error> {
        self.first_hit(Probe::ray(from, to)?, filter)
    }

    /// Every body on a [`ray`](Self::ray), nearest first.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn ray_all(&self, from: impl Xy, to: impl Xy, filter: Filter) -> Result<Vec<Hit>, Error> {
        self.all_hits(Probe::ray(from, to)?, filter)
    }

    /// The first body that a box would run into as it moves `by`. It slides freely along what it only
    /// touches.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn cast(
        &self,
        min: impl Xy,
        size: impl Xy,
        by: impl Xy,
        filter: Filter,
    ) -> Result<Option<Hit>, Error> {
        self.first_hit(Probe::cast(min, size, by)?, filter)
    }

    /// Every body in the way of a [`cast`](Self::cast), nearest first.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn cast_all(
        &self,
        min: impl Xy,
        size: impl Xy,
        by: impl Xy,
        filter: Filter,
    ) -> Result<Vec<Hit>, Error> {
        self.all_hits(Probe::cast(min, size, by)?, filter)
    }

    /// The bodies that share area with a box, in spawn order.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn overlap(&self, min: impl Xy, size: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        let area = area(min, size)?;
        self.bodies_at(area, filter, |shape| shape.overlaps(Shape::solid(area)))
    }

    /// The bodies that a point is in or on, in spawn order.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn point(&self, at: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        let at = limits::point("at", at.to_dvec2())?;
        self.bodies_at(Aabb::at(at), filter, |shape| shape.holds(at))
    }

    fn bodies_at(
        &self,
        area: Aabb,
        filter: Filter,
        counts: impl Fn(Shape) -> bool,
    ) -> Result<Vec<BodyId>, Error> {
        let (bodies, mut found) = (&self.state.bodies, Vec::new());
        let mut visit =
            |body: Collider| found.extend((counts(body.shape()) && filter.sees(body)).then_some(body.id));
        match filter.as_of {
            None => self.space().search(area, |_, record| visit(Collider::of(record, &bodies.properties))),
            Some(tick) => self.past(tick)?.search_along(area, Vector::ZERO, |body| {
                visit(body);
                1.0
            }),
        }
        found.sort_unstable();
        Ok(found)
    }

    fn first_hit(&self, probe: Probe, filter: Filter) -> Result<Option<Hit>, Error> {
        let mut first = None;
        self.sweep(probe, filter, |hit| {
            first = first.into_iter().chain(hit).min_by_key(hit_order);
            first.map_or(1.0, |(impact, _)| impact.fraction)
        })?;
        Ok(first.map(|first| probe.hit(first)))
    }

    fn all_hits(&self, probe: Probe, filter: Filter) -> Result<Vec<Hit>, Error> {
        let mut hits = Vec::new();
        self.sweep(probe, filter, |hit| {
            hits.extend(hit);
            1.0
        })?;
        hits.sort_unstable_by_key(hit_order);
        Ok(hits.into_iter().map(|hit| probe.hit(hit)).collect())
    }

    /// Tries each body near the probe's way. `visit` returns how much of the way is still of interest.
    fn sweep(
        &self,
        probe: Probe,
        filter: Filter,
        mut visit: impl FnMut(Option<(Impact, Collider)>) -> f64,
    ) -> Result<(), Error> {
        let (bodies, Probe { from, by, .. }) = (&self.state.bodies, probe);
        let mut visit =
            |body: Collider| visit(probe.impact(body.shape()).zip(filter.sees(body).then_some(body)));
        match filter.as_of {
            None => {
                self.space().search_along(from, by, |record| visit(Collider::of(record, &bodies.properties)))
            }
            Some(tick) => self.past(tick)?.search_along(from, by, visit),
        }
        Ok(())
    }
}
