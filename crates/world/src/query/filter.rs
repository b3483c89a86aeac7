//! Which bodies a query sees.

use crate::id::{BodyId, Tick};
use crate::store::Collider;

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
    /// One-way bodies too, as it does by default.
    pub one_ways: bool,
    /// The bodies as this step left them, and not as they are.
    pub as_of: Option<Tick>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { mask: u32::MAX, ignore: None, sensors: false, one_ways: true, as_of: None }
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

    /// Looks past one-way bodies, as a check for headroom or a line of sight mostly should.
    pub fn skip_one_ways(self) -> Self {
        Self { one_ways: false, ..self }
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

    pub(super) fn sees(self, body: Collider) -> bool {
        self.sees_layers(body.layer)
            && self.ignore != Some(body.id)
            && (self.sensors || !body.sensor)
            && (self.one_ways || body.shape().is_solid())
    }

    /// A body on no layer at all is still found when no mask was asked for.
    #[inline]
    pub(super) fn sees_layers(self, layers: u32) -> bool {
        self.mask == u32::MAX || self.mask & layers != 0
    }
}
