//! What the two lanes of a batch share, and only read.

use jostle_math::{Aabb, Axis, DVec2, Length, Side, Vector};

use super::batch::Parting;
use super::pairs::PairLists;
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

pub(crate) struct Problem<'a> {
    /// The mover that each *member* is.
    pub(crate) movers: &'a [u32],
    pub(crate) pairs: &'a PairLists,
    pub(crate) walls: &'a Walls,
    /// Overlaps that are to be undone. If there are any, nothing has a velocity.
    pub(crate) parting: Option<&'a [Parting]>,
    /// Whether it is one island, which is solved with less care.
    pub(crate) is_crowd: bool,
    pub(crate) settings: &'a Settings,
    pub(crate) bodies: &'a Bodies,
    /// What any body of the world has. It only skips work that would change nothing.
    pub(crate) any: Features,
    pub(crate) view: View<'a>,
    pub(crate) tasks: &'a Tasks<'a>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(
        tasks: &'a Tasks,
        view: View<'a>,
        movers: &'a [u32],
        pairs: &'a PairLists,
        walls: &'a Walls,
    ) -> Self {
        let View { settings, bodies, .. } = view;
        let any = bodies.properties.features();
        Self { movers, pairs, walls, parting: None, is_crowd: false, settings, bodies, any, view, tasks }
    }

    pub(crate) fn has_terrain(&self) -> bool {
        !self.walls.terrains.all.is_empty()
    }

    pub(crate) fn on_both<T: Send>(&self, [x, y]: &mut [T; 2], work: impl Fn(&mut T) + Sync) {
        self.both(|| work(x), || work(y));
    }

    pub(crate) fn both(&self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        self.tasks.both(self.movers.len() >= LANES_IN_PARALLEL_FROM, first, second);
    }

    #[inline]
    pub(crate) fn record(&self, member: u32) -> &'a Record {
        &self.bodies.movers[self.movers[member as usize] as usize]
    }

    #[inline]
    pub(crate) fn properties(&self, member: u32) -> &'a Properties {
        &self.bodies.properties[self.record(member).property_key]
    }

    /// Where a member starts the tick.
    #[inline]
    pub(crate) fn shape(&self, member: u32) -> Shape {
        Shape::solid(self.record(member).aabb)
    }

    #[inline]
    pub(crate) fn wall_properties(&self, wall: &Wall) -> &'a Properties {
        &self.bodies.properties[wall.property_key]
    }

    /// In the world's time, as in a lane.
    pub(crate) fn mass(&self, member: u32) -> f64 {
        let properties = self.properties(member);
        self.record(member).mass / if properties.is_frozen() { 1.0 } else { properties.time_scale }
    }

    /// How fast a wall's face with this `normal` goes, as its member sees it. To a rider, its carrier stands still.
    pub(crate) fn face_velocity(&self, wall: &Wall, normal: DVec2) -> DVec2 {
        let (properties, lent) = (self.wall_properties(wall), self.record(wall.member).lent);
        let on = |axis: Axis| {
            let surface = properties.surface_move(axis, self.settings);
            let is_carried = [Length::ZERO, surface].contains(&(lent.on(axis) - wall.moved.on(axis)));
            let belt =
                if is_carried && lent.on(axis) != wall.moved.on(axis) { Length::ZERO } else { surface };
            let travel = if is_carried { Length::ZERO } else { wall.moved.on(axis) - lent.on(axis) };
            [travel, belt].map(|distance| self.settings.speed(distance))
        };
        let ([x, x_belt], [y, y_belt]) = (on(Axis::X), on(Axis::Y));
        DVec2::new(x, y) + normal.perp() * normal.perp().dot(DVec2::new(x_belt, y_belt))
    }

    /// The least and most that a member may move along `axis`.
    #[inline(always)]
    pub(crate) fn limits(&self, member: u32, axis: Axis) -> [Length; 2] {
        let leeway = self.view.leeway(self.movers[member as usize]);
        let (least, most) = (-leeway.on(Side::new(axis, false)), leeway.on(Side::new(axis, true)));
        if self.parting.is_none() {
            return [least, most];
        }
        let aabb = &self.record(member).aabb;
        [least.max(EVERYWHERE.min[axis] - aabb.min[axis]), most.min(EVERYWHERE.max[axis] - aabb.max[axis])]
    }

    /// The box that a member stays in.
    pub(crate) fn reach(&self, member: u32) -> Aabb {
        let aabb = self.record(member).aabb;
        let limit = |end: usize| Vector::from_fn(|axis| self.limits(member, axis)[end]);
        Aabb { min: aabb.min + limit(0), max: aabb.max + limit(1) }
    }
}
