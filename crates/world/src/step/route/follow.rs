//! Which way one chaser goes.

use jostle_math::{Aabb, Axis, DVec2, Vector};

use super::agent::Surroundings;
use super::field::{Field, Passing};
use super::goal::{FarField, NearField};
use super::navmap::{Ground, NavMap};
use super::window::{Cell, CellRange};
use crate::geometry::Displacement;
use crate::settings::Settings;
use crate::store::{Bodies, Record};
use crate::util::compact::CompactSort;
use crate::util::float::{clamped, greater, length, lesser, unit};

/// The tangent of the angle by which a chaser that is wholly held up veers, 63°.
const VEER: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Heading {
    /// For the target.
    #[default]
    Straight,
    /// Its length is the share of its speed that the chaser goes at.
    Along(DVec2),
}

/// What the chasers of one target read.
#[derive(Debug)]
pub(super) struct Route<'a> {
    pub(super) settings: &'a Settings,
    pub(super) navmap: &'a NavMap,
    pub(super) target: Vector,
    pub(super) near: &'a NearField,
    pub(super) far: &'a FarField,
}

impl Route<'_> {
    /// At full speed the chaser goes `pace` in a tick. It is slowed so as not to go past a turn.
    pub(super) fn heading(
        &self,
        bodies: &Bodies,
        record: &Record,
        pace: f64,
        around: &mut Surroundings,
    ) -> Heading {
        let chaser = record.aabb;
        let (NavMap { agent, window, .. }, at) = (self.navmap, chaser.min + chaser.size() / 2);
        let cell = window.cell_at(at);
        let Some(ground) = self.navmap.ground(cell) else { return Heading::Straight };
        let way = self.way_down(cell, record);
        if ground == Ground::Open {
            return way.unwrap_or_default();
        }

        // The slope holds on the waypoint's side of any wall through the cell.
        around.gather(bodies, agent, chaser.size(), Aabb::at(at).grown(Vector::splat(agent.cell)));
        if let Some(way) = way
            && self.navmap.waypoint(cell).is_some_and(|waypoint| around.is_clear(at, waypoint - at))
        {
            let to_target = (self.target - at).to_dvec2();
            let (direction, most) = match way {
                Heading::Straight => (unit(to_target), length(to_target)),
                Heading::Along(direction) => (direction, f64::INFINITY),
            };
            let ahead = Vector::new(direction * lesser(agent.cell.to_f64() / 2.0, most)).unwrap_or_default();
            if around.is_clear(at, ahead) {
                return way;
            }
        }
        around.gather(bodies, agent, chaser.size(), Aabb::at(at).grown(Vector::splat(agent.cell * 2)));
        let leg = self.first_leg(&self.near.field, cell, at, around);
        let leg =
            leg.or_else(|| self.first_leg(self.far(cell), cell, at, around)).unwrap_or_default().to_dvec2();
        if leg == DVec2::ZERO { Heading::Straight } else { Heading::Along(leg / greater(length(leg), pace)) }
    }

    #[inline]
    fn far(&self, cell: Cell) -> &Field {
        self.far.at(self.navmap, self.near.hub, cell)
    }

    /// `None` if no field has a way from the cell. If nothing is in the way, the target itself is the better aim.
    #[inline]
    fn way_down(&self, cell: Cell, record: &Record) -> Option<Heading> {
        let near = self.near.field.way(cell);
        let way = near.or_else(|| self.far(cell).way(cell))?;
        // A wall that the way to the hub just clears may hide the target.
        let is_straight = way.is_straight && (near.is_some() || way.passing == Passing::Nothing);
        let slope = way.downhill().filter(|_| !is_straight);
        Some(slope.map_or(Heading::Straight, |slope| Heading::Along(self.veered(slope, way.passing, record))))
    }

    /// Every shortest way round a corner runs through the corner, so a crowd would pass it in single file. A chaser
    /// that others held up in the last step turns away from the wall that it is to pass, and goes round the
    /// outside. At a door that would gain nothing.
    #[inline]
    fn veered(&self, way: DVec2, passing: Passing, record: &Record) -> DVec2 {
        let away = match passing {
            Passing::WallOnLeft => -way.perp(),
            Passing::WallOnRight => way.perp(),
            Passing::Nothing | Passing::Door(_) => return way,
        };
        unit(way + away * (self.held_up(record) * VEER))
    }

    /// The share of what its velocity asks for that the last step denied it.
    #[inline]
    fn held_up(&self, record: &Record) -> f64 {
        let wanted = self.settings.displacement(record.velocity);
        if wanted == record.moved || wanted == Displacement::ZERO {
            return 0.0;
        }
        let (wanted, moved) = (wanted.get().to_dvec2(), record.moved.get().to_dvec2());
        clamped(1.0 - moved.dot(wanted) / wanted.dot(wanted), 0.0, 1.0)
    }

    /// The start of the way to the best waypoint nearby that the chaser can get to; zero if it is as near to
    /// the goal as the field leads.
    fn first_leg(&self, field: &Field, own: Cell, at: Vector, around: &mut Surroundings) -> Option<Vector> {
        let mut nearby = CellRange::of(own).grown(1).iter().map(|cell| (field.distance(cell), cell));
        let mut cells = [(); 9].map(|()| nearby.next().expect("it has nine cells"));
        cells.order_by_key(|&(distance, cell)| (distance.to_bits(), cell != own, cell));
        cells.into_iter().take_while(|(distance, _)| distance.is_finite()).find_map(|(distance, cell)| {
            let (to, area) = (self.navmap.waypoint(cell)?, self.navmap.window.area(cell));
            let straight = around.is_clear(at, to - at).then_some(to - at);
            let leg = straight
                .or_else(|| Axis::BOTH.into_iter().find_map(|axis| around.detour(at, to, area, axis)))?;
            Some(if distance > 0.0 || cell != own { leg } else { Vector::ZERO })
        })
    }
}
