//! Putting a part of the world to rest, and bringing it back.

use jostle_math::{Aabb, DVec2, Xy};

use super::core::World;
use crate::command::Command;
use crate::error::Error;
use crate::limits;

impl World {
    /// Adds a box to the suspended region, as when a game unloads the cells there.
    ///
    /// Time stops for each body that touches that region, or comes to it later, as if its
    /// [`time_scale`](field@crate::Body::time_scale) were 0, and nothing carries it. It keeps its velocity, still
    /// blocks others and is found by queries. So leave some room around whatever is to go on moving.
    ///
    /// ```
    /// use jostle::{Body, World};
    ///
    /// let mut world = World::builder().gravity([0, -30]).build()?;
    /// let item = world.spawn(Body::dynamic([5, 5], [1, 1]))?;
    ///
    /// world.suspend_region([0, 0], [64, 64])?;
    /// (0..100).for_each(|_| world.step());
    /// assert_eq!(world.body(item)?.min().y, 5.0);
    ///
    /// world.resume_region([0, 0], [64, 64])?;
    /// world.step();
    /// assert!(world.body(item)?.min().y < 5.0);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the box is out of range, or the region would be in over 16,384 pieces.
    pub fn suspend_region(&mut self, min: impl Xy, size: impl Xy) -> Result<(), Error> {
        let (min, size) = (min.to_dvec2(), size.to_dvec2());
        self.edit_region(min, size, true)?;
        self.note(Command::SuspendRegion { min, size });
        Ok(())
    }

    /// Takes a box out of the [suspended region](Self::suspend_region). It need not be one that was added. Each body that no
    /// longer touches the region goes on as it was.
    ///
    /// # Errors
    /// As for `suspend_region`.
    pub fn resume_region(&mut self, min: impl Xy, size: impl Xy) -> Result<(), Error> {
        let (min, size) = (min.to_dvec2(), size.to_dvec2());
        self.edit_region(min, size, false)?;
        self.note(Command::ResumeRegion { min, size });
        Ok(())
    }

    /// The [suspended region](Self::suspend_region), as boxes that do not overlap.
    pub fn suspended_region(&self) -> &[Aabb] {
        self.state.suspended.pieces()
    }

    fn edit_region(&mut self, min: DVec2, size: DVec2, is_in: bool) -> Result<(), Error> {
        let area = limits::placed(min, limits::size(size)?)?;
        self.state.suspended = self.state.suspended.edited(area, is_in)?;
        self.space_mut().wake_in(area);
        Ok(())
    }
}
