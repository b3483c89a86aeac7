//! Asking what is where. Every query sees every edit made before it.
//!
//! One that gives a list also has a form that fills the caller's, and allocates nothing once that has grown.

use jostle_math::{Aabb, Vector, Xy};

use super::core::World;
use crate::error::Error;
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::limits;
use crate::query::{Filter, Hit, Nearby, Probe, Search, area};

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
        let probe = Probe::ray(from, to)?;
        Ok(self.search(filter)?.first_hit(probe))
    }

    /// Every body on a [`ray`](Self::ray), nearest first.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn ray_all(&self, from: impl Xy, to: impl Xy, filter: Filter) -> Result<Vec<Hit>, Error> {
        collected(|out| self.ray_all_into(from, to, filter, out))
    }

    /// As [`ray_all`](Self::ray_all), in place of what `out` holds.
    ///
    /// # Errors
    /// As for `ray_all`.
    pub fn ray_all_into(
        &self,
        from: impl Xy,
        to: impl Xy,
        filter: Filter,
        out: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        let probe = Probe::ray(from, to)?;
        self.search(filter)?.all_hits(probe, out);
        Ok(())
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
        let probe = Probe::cast(min, size, by)?;
        Ok(self.search(filter)?.first_hit(probe))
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
        collected(|out| self.cast_all_into(min, size, by, filter, out))
    }

    /// As [`cast_all`](Self::cast_all), in place of what `out` holds.
    ///
    /// # Errors
    /// As for `cast_all`.
    pub fn cast_all_into(
        &self,
        min: impl Xy,
        size: impl Xy,
        by: impl Xy,
        filter: Filter,
        out: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        let probe = Probe::cast(min, size, by)?;
        self.search(filter)?.all_hits(probe, out);
        Ok(())
    }

    /// The bodies that share area with a box, in spawn order.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn overlap(&self, min: impl Xy, size: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        collected(|out| self.overlap_into(min, size, filter, out))
    }

    /// As [`overlap`](Self::overlap), in place of what `out` holds.
    ///
    /// # Errors
    /// As for `overlap`.
    pub fn overlap_into(
        &self,
        min: impl Xy,
        size: impl Xy,
        filter: Filter,
        out: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        let area = area(min, size)?;
        self.search(filter)?.bodies(area, |shape| shape.overlaps(Shape::solid(area)), out);
        Ok(())
    }

    /// The bodies that a point is in or on, in spawn order.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn point(&self, at: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        collected(|out| self.point_into(at, filter, out))
    }

    /// As [`point`](Self::point), in place of what `out` holds.
    ///
    /// # Errors
    /// As for `point`.
    pub fn point_into(&self, at: impl Xy, filter: Filter, out: &mut Vec<BodyId>) -> Result<(), Error> {
        let at = limits::point("at", at.to_dvec2())?;
        self.search(filter)?.bodies(Aabb::at(at), |shape| shape.holds(at), out);
        Ok(())
    }

    /// The bodies of which some part is no further than `radius` from a point, in spawn order.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn within(&self, at: impl Xy, radius: impl Into<f64>, filter: Filter) -> Result<Vec<BodyId>, Error> {
        collected(|out| self.within_into(at, radius, filter, out))
    }

    /// As [`within`](Self::within), in place of what `out` holds.
    ///
    /// # Errors
    /// As for `within`.
    pub fn within_into(
        &self,
        at: impl Xy,
        radius: impl Into<f64>,
        filter: Filter,
        out: &mut Vec<BodyId>,
    ) -> Result<(), Error> {
        let (at, radius) = (limits::point("at", at.to_dvec2())?, limits::radius(radius.into())?);
        let area = Aabb::at(at).grown(Vector::splat(radius));
        self.search(filter)?.bodies(area, |shape| shape.distance(at) <= radius.to_f64(), out);
        Ok(())
    }

    /// Up to `count` of the bodies [`within`](Self::within) `radius` of a point, nearest first. The radius may be
    /// infinite.
    ///
    /// ```
    /// use jostle::{Body, Filter, World};
    ///
    /// let mut world = World::default();
    /// world.spawn(Body::dynamic([9, 0], [1, 1]))?;
    /// let bat = world.spawn(Body::dynamic([3, 4], [1, 1]))?;
    ///
    /// let nearest = world.nearest([0, 0], 1, f64::INFINITY, Filter::default())?;
    /// assert_eq!((nearest[0].body, nearest[0].distance), (bat, 5.0));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn nearest(
        &self,
        at: impl Xy,
        count: usize,
        radius: impl Into<f64>,
        filter: Filter,
    ) -> Result<Vec<Nearby>, Error> {
        collected(|out| self.nearest_into(at, count, radius, filter, out))
    }

    /// As [`nearest`](Self::nearest), in place of what `out` holds.
    ///
    /// # Errors
    /// As for `nearest`.
    pub fn nearest_into(
        &self,
        at: impl Xy,
        count: usize,
        radius: impl Into<f64>,
        filter: Filter,
        out: &mut Vec<Nearby>,
    ) -> Result<(), Error> {
        let (at, radius) = (limits::point("at", at.to_dvec2())?, limits::radius(radius.into())?);
        self.search(filter)?.nearest(at, count, radius, out);
        Ok(())
    }

    fn search(&self, filter: Filter) -> Result<Search<'_>, Error> {
        Ok(Search {
            space: self.space(),
            past: filter.as_of.map(|tick| self.past(tick)).transpose()?,
            filter,
        })
    }
}

fn collected<T>(fill: impl FnOnce(&mut Vec<T>) -> Result<(), Error>) -> Result<Vec<T>, Error> {
    let mut out = Vec::new();
    fill(&mut out).map(|()| out)
}
