//! Who touches whom along a lane, and how fast they are closing.
//!
//! All velocities are as the bodies store them, so a rider's is relative to its carrier.

use jostle_math::{Axis, Length};

use super::lane::Lane;
use super::link::Constraint;
use super::problem::Problem;
use super::wall::WallConstraint;
use crate::geometry::Displacement;
use crate::util::bits::pick;
use crate::util::float::{clamped, greater, lesser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Moment {
    Start,
    End,
}

/// A node that touches a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallContact {
    pub(super) node: u32,
    /// An index into the lane's stops.
    pub(super) stop: u32,
    pub(super) positive: bool,
    pub(super) wall_velocity: f64,
}

impl WallContact {
    #[inline]
    pub(super) fn closing(&self, velocity: &[f64]) -> f64 {
        let (own, wall) = (velocity[self.node as usize], self.wall_velocity);
        if self.positive { own - wall } else { wall - own }
    }
}

#[inline]
pub(super) fn closing([a, b]: [u32; 2], velocity: &[f64]) -> f64 {
    velocity[a as usize] - velocity[b as usize]
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) closing: f64,
    pub(super) impulse: f64,
}

/// A *touch* is an index that runs through the contacts and then the braces.
#[derive(Debug, Default)]
pub(super) struct Contacts {
    /// Two nodes, the one on the negative side first.
    pub(super) contacts: Vec<[u32; 2]>,
    pub(super) braces: Vec<WallContact>,
    /// By touch; empty unless friction or events need them.
    pub(super) tallies: Vec<Tally>,
}

impl Contacts {
    pub(super) fn clear(&mut self) {
        self.contacts.clear();
        self.braces.clear();
        self.tallies.clear();
    }

    #[inline]
    pub(super) fn brace(&self, touch: usize) -> Option<&WallContact> {
        self.braces.get(touch.checked_sub(self.contacts.len())?)
    }

    #[inline]
    pub(super) fn closing(&self, touch: usize, velocity: &[f64]) -> f64 {
        self.brace(touch)
            .map_or_else(|| closing(self.contacts[touch], velocity), |brace| brace.closing(velocity))
    }

    /// How fast each touch is closing.
    fn closings(&self, velocity: &[f64]) -> impl Iterator<Item = f64> {
        let contacts = self.contacts.iter().map(|&contact| closing(contact, velocity));
        contacts.chain(self.braces.iter().map(|brace| brace.closing(velocity)))
    }

    /// Braces go first, as in a pile at rest only they close.
    pub(super) fn any_closes(&self, velocity: &[f64]) -> bool {
        self.braces.iter().any(|brace| brace.closing(velocity) > 0.0)
            || self.contacts.iter().any(|&contact| closing(contact, velocity) > 0.0)
    }

    pub(super) fn open_tallies(&mut self, velocity: &[f64]) {
        let mut tallies = std::mem::take(&mut self.tallies);
        tallies.extend(self.closings(velocity).map(|closing| Tally { closing, impulse: 0.0 }));
        self.tallies = tallies;
    }

    /// Copies the touches into `rest`, but for those in `sorted`, which is rising.
    pub(super) fn without<'a>(&self, sorted: &[usize], rest: &'a mut Self) -> &'a Self {
        let kept = |touch: usize| sorted.binary_search(&touch).is_err();
        let contacts = self.contacts.iter().enumerate().filter(|&(touch, _)| kept(touch));
        let braces = (self.contacts.len()..).zip(&self.braces).filter(|&(touch, _)| kept(touch));
        rest.clear();
        rest.contacts.extend(contacts.map(|(_, &contact)| contact));
        rest.braces.extend(braces.map(|(_, &brace)| brace));
        rest
    }
}

impl Lane {
    pub(super) fn find_touches(&mut self, problem: &Problem, moment: Moment, touches: &mut Contacts) {
        touches.clear();
        let (moved, contact) = (self.moves.moved.as_slice(), |edge: &Constraint| [edge.a, edge.b]);
        match moment {
            Moment::Start => {
                pick(&mut touches.contacts, &self.edges, |edge| edge.gap == Length::ZERO, contact)
            }
            Moment::End => {
                pick(&mut touches.contacts, &self.edges, |edge| edge.slack(moved) == Length::ZERO, contact)
            }
        }

        let in_contact = &mut self.exchange.in_contact;
        if moment == Moment::Start {
            in_contact.clear();
            in_contact.resize(self.member.len(), false);
            touches.contacts.as_flattened().iter().for_each(|&node| in_contact[node as usize] = true);
        }
        // A body that only touches walls loses nothing by waiting for the end of the tick, unless it has
        // friction. Nor may a corner stop it before it has had the chance to be nudged past.
        let counts_at_start = |stop: &WallConstraint| {
            let is_rough = || problem.any.friction && self.properties(problem, stop.node).friction > 0.0;
            (self.exchange.in_contact[stop.node as usize] || is_rough())
                && stop.touching
                && !self.barely_catches(problem, stop, Length::ZERO)
        };
        for (index, stop) in (0..).zip(&self.stops) {
            if if moment == Moment::Start {
                counts_at_start(stop)
            } else {
                stop.slack(moved) == Length::ZERO && !stop.grazing
            } {
                let wall_velocity = self.wall_velocity(problem, stop, self.axis);
                touches.braces.push(WallContact {
                    node: stop.node,
                    stop: index,
                    positive: stop.positive,
                    wall_velocity,
                });
            }
        }
        if moment == Moment::End && problem.walls.any_moves {
            self.board_carriers(problem, touches);
        }
    }

    /// The velocity of a wall's face along `axis`, as the member that it stops sees it.
    #[inline]
    pub(super) fn wall_velocity(&self, problem: &Problem, stop: &WallConstraint, axis: Axis) -> f64 {
        if !problem.walls.any_moves {
            return 0.0;
        }
        let wall = &problem.walls[stop.wall as usize];
        if stop.is_down && problem.wall_properties(wall).is_carrier() {
            return 0.0;
        }
        let surface =
            if axis == self.axis { 0.0 } else { problem.wall_properties(wall).surface_velocity[axis] };
        let own = problem.bodies[wall.place].velocity[axis] + surface;
        let lent = problem.record(wall.member).lent.on(axis);
        if lent != Length::ZERO && lent == wall.moved.on(axis) {
            return surface;
        }
        // A wall that a rider is carried into holds it back, but does not send it walking the other way.
        clamped(own - problem.settings.speed(lent), lesser(own, 0.0), greater(own, 0.0))
    }

    /// Makes the velocity of each body that has landed on a carrier, or on a rider, relative to that carrier.
    fn board_carriers(&mut self, problem: &Problem, touches: &Contacts) {
        let mut landings = std::mem::take(&mut self.exchange.landings);
        for stop in touches.braces.iter().map(|brace| &self.stops[brace.stop as usize]) {
            let wall = &problem.walls[stop.wall as usize];
            if stop.is_down && wall.place.mover().is_some() && problem.wall_properties(wall).is_carrier() {
                let change = wall.moved.get() - problem.record(wall.member).lent.get();
                landings.push((stop.node, change.along(self.side(stop.positive)), change[self.axis]));
            }
        }
        for (&[a, b], positive) in
            touches.contacts.iter().flat_map(|contact| [(contact, true), (contact, false)])
        {
            let (rider, floor, down) =
                if positive { (a, b, self.side(true)) } else { (b, a, self.side(false)) };
            let (own, lent) = (self.record(problem, rider).lent, self.record(problem, floor).lent);
            if own == Displacement::ZERO
                && lent != Displacement::ZERO
                && self.properties(problem, rider).down(problem.settings) == Some(down)
            {
                landings.push((rider, lent.get().along(down), lent.on(self.axis)));
            }
        }
        // Of several, the one that rises fastest counts.
        landings.sort_unstable();
        landings.dedup_by_key(|&mut (node, ..)| node);
        for (node, _, change) in landings.drain(..) {
            self.velocity[node as usize] -= problem.settings.speed(change);
        }
        self.exchange.landings = landings;
    }
}
