//! A snapshot of one part of a world.

use jostle_math::{Aabb, Axis, Xy};
use rustc_hash::FxHashSet;

use super::core::World;
use crate::error::Error;
use crate::id::BodyId;
use crate::limits;
use crate::persist::snapshot;

impl World {
    /// A [snapshot](Self::snapshot) of what lies in a box, from which a client predicts. Each body in it goes on
    /// exactly as it does here, with the same id, until it meets one that was left out.
    ///
    /// It has the bodies that meet the box and that you `keep`: at `most` so many, the nearest to its middle. It also has
    /// those that they chase or are attached to, if you keep them, and the cells in and near the box. It names no other
    /// body.
    ///
    /// ```
    /// use jostle::{Body, World};
    ///
    /// let mut world = World::builder().gravity([0, -30]).build()?;
    /// let near = world.spawn(Body::dynamic([0, 5], [1, 1]))?;
    /// let far = world.spawn(Body::dynamic([100, 5], [1, 1]))?;
    ///
    /// let mut part = World::from_snapshot(&world.excerpt([-10, -10], [20, 20], 500, |_| true)?)?;
    /// world.step();
    /// part.step();
    /// assert_eq!(part.body(near)?.aabb(), world.body(near)?.aabb());
    /// assert!(!part.contains(far));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the box is out of range.
    pub fn excerpt(
        &self,
        min: impl Xy,
        size: impl Xy,
        most: usize,
        keep: impl Fn(BodyId) -> bool,
    ) -> Result<Vec<u8>, Error> {
        let area = limits::placed(min.to_dvec2(), limits::size(size.to_dvec2())?)?;
        Ok(self.excerpt_of(area, most, &keep))
    }

    fn excerpt_of(&self, area: Aabb, most: usize, keep: &dyn Fn(BodyId) -> bool) -> Vec<u8> {
        let mut records = Vec::new();
        self.space().search_stored(area, |record| records.extend(keep(record.id).then_some(*record)));
        if records.len() > most {
            let middle = area.min + area.size() / 2;
            let gap = |aabb: Aabb, axis| (aabb.min[axis] - middle[axis]).max(middle[axis] - aabb.max[axis]);
            records.select_nth_unstable_by_key(most, |it| {
                (gap(it.aabb, Axis::X).max(gap(it.aabb, Axis::Y)), it.id)
            });
            records.truncate(most);
        }

        let (mut taken, mut next) = (FxHashSet::from_iter(records.iter().map(|record| record.id)), 0);
        while let Some(record) = records.get(next) {
            let properties = &self.state.bodies.properties[record.property_key];
            for id in [properties.chased(), properties.attach].into_iter().flatten() {
                if !id.is_cell() && keep(id) && taken.insert(id) {
                    records.extend(self.space().get(id));
                }
            }
            next += 1;
        }
        snapshot::write_excerpt(&self.state, &self.events, &records, area)
    }
}
