//! What the two lanes of a batch share, and only read.

use jostle_math::{Aabb, Axis, Length, Side, Vector};

use super::batch::Parting;
use super::view::View;
use super::wall::{Wall, Walls};
use crate::body::Properties;
use crate::geometry::Shape;
use crate::limits::EVERYWHERE;
use crate::settings::Settings;
use crate::store::{Bodies, Features, Record};
use crate::util::tasks::Tasks;

/// With fewer bodies than this, the two lanes are not worth a thread each.
const LANES_IN_PARALLEL_FROM: usize = 400;

pub(super) struct Problem<'a> {
    /// The mover that each *member* is.
    pub(super) movers: &'a [u32],
    /// Whether they are one large island.
    pub(super) is_crowd: bool,
    pub(super) walls: &'a Walls,
    /// Overlaps that are to be undone. If there are any, nothing has a velocity.
    pub(super) parting: Option<&'a [Parting]>,
    pub(super) settings: &'a Settings,
    pub(super) bodies: &'a Bodies,
    /// What any body of the world has. It only skips work that would change nothing.
    pub(super) any: Features,
    pub(super) view: View<'a>,
    pub(super) tasks: &'a Tasks<'a>,
}

impl<'a> Problem<'a> {
    pub(super) fn new(tasks: &'a Tasks, view: View<'a>, movers: &'a [u32], walls: &'a Walls) -> Self {
        let View { settings, bodies, .. } = view;
        let any = bodies.properties.features();
        Self { movers, is_crowd: false, walls, parting: None, settings, bodies, any, view, tasks }
    }

    pub(super) fn on_both<T: Send>(&self, [x, y]: &mut [T; 2], work: impl Fn(&mut T) + Sync) {
        self.both(|| work(x), || work(y));
    }

    pub(super) fn both(&self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        self.tasks.both(self.movers.len() >= LANES_IN_PARALLEL_FROM, first, second);
    }

    #[inline]
    pub(super) fn record(&self, member: u32) -> &'a Record {
        &self.bodies.movers[self.movers[member as usize] as usize]
    }

    #[inline]
    pub(super) fn properties(&self, member: u32) -> &'a Properties {
        &self.bodies.properties[self.record(member).properties]
    }

    /// Where a member starts the tick.
    #[inline]
    pub(super) fn shape(&self, member: u32) -> Shape {
        Shape::solid(self.record(member).aabb)
    }

    #[inline]
    pub(super) fn wall_properties(&self, wall: &Wall) -> &'a Properties {
        &self.bodies.properties[wall.properties]
    }

    /// The least and most that a member may move along `axis`.
    #[inline(always)]
    pub(super) fn limits(&self, member: u32, axis: Axis) -> [Length; 2] {
        let leeway = self.view.leeway(self.movers[member as usize]);
        let (least, most) = (-leeway.on(Side::new(axis, false)), leeway.on(Side::new(axis, true)));
        if self.parting.is_none() {
            return [least, most];
        }
        let aabb = &self.record(member).aabb;
        [least.max(EVERYWHERE.min[axis] - aabb.min[axis]), most.min(EVERYWHERE.max[axis] - aabb.max[axis])]
    }

    /// The box that a member stays in.
    pub(super) fn reach(&self, member: u32) -> Aabb {
        let aabb = self.record(member).aabb;
        let limit = |end: usize| Vector::from_fn(|axis| self.limits(member, axis)[end]);
        Aabb { min: aabb.min + limit(0), max: aabb.max + limit(1) }
    }
}
