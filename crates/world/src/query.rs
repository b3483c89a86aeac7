//! Asking what is where. Every query sees every edit made before it.

use jostle_math::{Aabb, DVec2, Impact, Length, Side, Vector, Xy};

use crate::store::Sighting;
use crate::{BodyId, Error, Tick, World, limits};

/// Which bodies a query sees. By default: all but sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Filter {
    /// Only bodies on one of these layers.
    pub mask: u32,
    /// Not this body.
    pub ignore: Option<BodyId>,
    /// Sensors too.
    pub sensors: bool,
    /// The bodies as this step left them, and not as they are.
    pub as_of: Option<Tick>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { mask: u32::MAX, ignore: None, sensors: false, as_of: None }
    }
}

impl Filter {
    /// Sees only bodies on one of these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Leaves out one body, such as the one that is looking.
    pub fn ignore(self, body: BodyId) -> Self {
        Self { ignore: Some(body), ..self }
    }

    /// Sees sensors too.
    pub fn sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// Sees the bodies as step `tick` left them, before any later edit, and so may name some that are gone.
    /// The tick must be in the [history](crate::WorldBuilder::history).
    ///
    /// ```
    /// use jostle::{Body, Filter, Tick, World};
    ///
    /// let mut world = World::builder().history(30).build()?;
    /// let runner = world.spawn(Body::dynamic([0, 0], [1, 1]).velocity([60, 0]))?;
    /// (0..10).for_each(|_| world.step());
    ///
    /// // The shooter's screen showed tick 4.
    /// let hit = world.ray([4.5, 9.0], [4.5, 0.0], Filter::default().as_of(Tick(4)))?;
    /// assert_eq!(hit.unwrap().body, runner);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn as_of(self, tick: Tick) -> Self {
        Self { as_of: Some(tick), ..self }
    }

    fn sees(self, body: Sighting) -> bool {
        // A body on no layer at all is still found when no mask was asked for.
        let on_layer = self.mask == u32::MAX || self.mask & body.layer != 0;
        on_layer && self.ignore != Some(body.id) && (self.sensors || !body.sensor)
    }
}

/// A body that a ray, a cast or a move ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyId,
    /// Its `user`.
    pub user: u64,
    /// Its face that was hit.
    pub side: Side,
    /// How far along the way, from 0 to 1.
    pub fraction: f64,
    /// Where the tip of the ray, or the `min` of the box, was then.
    pub point: DVec2,
}

impl Hit {
    pub(crate) fn new(body: Sighting, impact: Impact, point: DVec2) -> Self {
        Self {
            body: body.id,
            user: body.user,
            side: impact.side.opposite(),
            fraction: impact.fraction,
            point,
        }
    }
}

/// A point or a box, moving in a straight line.
#[derive(Clone, Copy)]
struct Probe {
    from: Aabb,
    by: Vector,
    is_ray: bool,
}

impl Probe {
    fn ray(from: impl Xy, to: impl Xy) -> Result<Self, Error> {
        let from = limits::point("from", from.to_dvec2())?;
        Ok(Self { from: Aabb::at(from), by: limits::point("to", to.to_dvec2())? - from, is_ray: true })
    }

    fn cast(min: impl Xy, size: impl Xy, by: impl Xy) -> Result<Self, Error> {
        Ok(Self { from: area(min, size)?, by: limits::offset("by", by.to_dvec2())?, is_ray: false })
    }

    fn impact(self, target: Aabb) -> Option<Impact> {
        if self.is_ray { target.ray(self.from.min, self.by) } else { self.from.sweep(target, self.by) }
    }

    fn hit(self, (impact, body): (Impact, Sighting)) -> Hit {
        Hit::new(body, impact, self.from.min.to_dvec2() + self.by.to_dvec2() * impact.fraction)
    }
}

/// Hits count by time, faces before corners, and then by place, so that spawn order does not decide.
pub(crate) fn hit_order(&(impact, body): &(Impact, Sighting)) -> (u64, Aabb, BodyId) {
    (impact.order(), body.aabb, body.id)
}

fn area(min: impl Xy, size: impl Xy) -> Result<Aabb, Error> {
    let min = limits::point("min", min.to_dvec2())?;
    Ok(Aabb { min, max: min + limits::vector("size", size.to_dvec2(), 0.0, Length::MAX.to_f64())? })
}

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
        self.bodies_at(area, filter, |aabb| aabb.overlaps(area))
    }

    /// The bodies that a point is in or on, in spawn order.
    ///
    /// # Errors
    /// If a number is out of range, or the filter's tick is not in the history.
    pub fn point(&self, at: impl Xy, filter: Filter) -> Result<Vec<BodyId>, Error> {
        let at = Aabb::at(limits::point("at", at.to_dvec2())?);
        self.bodies_at(at, filter, |aabb| aabb.meets(at))
    }

    fn bodies_at(
        &self,
        area: Aabb,
        filter: Filter,
        counts: impl Fn(Aabb) -> bool,
    ) -> Result<Vec<BodyId>, Error> {
        let (bodies, mut found) = (&self.state.bodies, Vec::new());
        let mut visit =
            |body: Sighting| found.extend((counts(body.aabb) && filter.sees(body)).then_some(body.id));
        match filter.as_of {
            None => bodies.search(area, |_, record| visit(Sighting::of(record, &bodies.traits))),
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
        mut visit: impl FnMut(Option<(Impact, Sighting)>) -> f64,
    ) -> Result<(), Error> {
        let (bodies, Probe { from, by, .. }) = (&self.state.bodies, probe);
        let mut visit =
            |body: Sighting| visit(probe.impact(body.aabb).zip(filter.sees(body).then_some(body)));
        match filter.as_of {
            None => bodies.search_along(from, by, |record| visit(Sighting::of(record, &bodies.traits))),
            Some(tick) => self.past(tick)?.search_along(from, by, visit),
        }
        Ok(())
    }
}
