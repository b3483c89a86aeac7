//! Velocities: bodies that touch share momentum. This runs twice a tick, for the contacts that hold at its
//! start and for those that the moves end in.
//!
//! All velocities are as the bodies store them, so a rider's is relative to its carrier.

use jostle_math::{Axis, Length, Side};

use super::lane::{Lane, Stop};
use super::member::Problem;
use super::pool::{Joint, Pool};
use crate::float::{clamped, greater, lesser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Moment {
    Start,
    End,
}

/// Two nodes that touch, `a` on the negative side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) a: u32,
    pub(super) b: u32,
    pub(super) tally: Tally,
}

/// A node that touches a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Brace {
    pub(super) node: u32,
    /// An index into the lane's stops.
    pub(super) stop: u32,
    pub(super) positive: bool,
    pub(super) wall_velocity: f64,
    pub(super) tally: Tally,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) closing: f64,
    pub(super) impulse: f64,
    /// It has a bounce still to come, and so takes no other part.
    pub(super) bouncing: bool,
}

#[derive(Debug, Default)]
pub(super) struct Touches {
    pub(super) contacts: Vec<Contact>,
    pub(super) braces: Vec<Brace>,
}

#[derive(Debug, Default)]
pub(super) struct Exchange {
    pub(super) now: Touches,
    /// At the end of the tick, those of its start.
    pub(super) earlier: Touches,
    /// Each node's velocity before the contacts pushed it.
    pub(super) before: Vec<f64>,
    pub(super) bouncer: super::bounce::Bouncer,
    pub(super) loads: super::load::Loads,
    /// The velocities that walls allow.
    low: Vec<f64>,
    high: Vec<f64>,
    /// Friction along this lane, at contacts of the other.
    grips: Vec<Joint>,
    pool: Pool,
}

impl Brace {
    #[inline]
    pub(super) fn closing(&self, velocity: &[f64]) -> f64 {
        let (own, wall) = (velocity[self.node as usize], self.wall_velocity);
        if self.positive { own - wall } else { wall - own }
    }
}

impl Contact {
    #[inline]
    pub(super) fn closing(&self, velocity: &[f64]) -> f64 {
        velocity[self.a as usize] - velocity[self.b as usize]
    }
}

impl Lane {
    /// Changes velocities so that no contact closes.
    pub(super) fn exchange(&mut self, problem: &Problem, moment: Moment) {
        self.find_touches(problem, moment);
        let Touches { contacts, braces } = &self.exchange.now;
        let mut tallies =
            contacts.iter().map(|contact| contact.tally).chain(braces.iter().map(|brace| brace.tally));
        if !tallies.any(|tally| tally.closing > 0.0) {
            self.exchange.before.clone_from(&self.velocity);
            return;
        }
        if problem.any.restitution {
            self.bounce(problem, moment);
        }
        self.exchange.before.clone_from(&self.velocity);
        self.exchange.grips.clear();
        self.find_ranges(problem);
        self.clamp_to_ranges();

        // What rests on a wall is settled by that alone, so a pile costs two passes.
        let Exchange { now, pool, .. } = &mut self.exchange;
        let closing = now
            .contacts
            .iter()
            .filter(|contact| !contact.tally.bouncing && contact.closing(&self.velocity) > 0.0);
        pool.trouble(closing.map(|contact| contact.a));
        self.pool();
        if problem.any.friction || problem.any.events {
            self.find_loads(problem);
        }
    }

    fn find_touches(&mut self, problem: &Problem, moment: Moment) {
        std::mem::swap(&mut self.exchange.now, &mut self.exchange.earlier);
        let moved = &self.moves.moved;
        let mut braces = std::mem::take(&mut self.exchange.now.braces);
        braces.clear();
        for (index, stop) in (0..).zip(&self.stops) {
            let touches = match moment {
                // A corner that it may be nudged past must not stop it first.
                Moment::Start => stop.touching && !self.barely_catches(problem, stop, Length::ZERO),
                Moment::End => stop.slack(moved) == Length::ZERO,
            };
            if touches {
                let wall_velocity = self.wall_velocity(problem, stop, self.axis);
                braces.push(Brace {
                    node: stop.node,
                    stop: index,
                    positive: stop.positive,
                    wall_velocity,
                    tally: Tally::default(),
                });
            }
        }
        if moment == Moment::End {
            self.board_carriers(problem, &braces);
        }
        braces.iter_mut().for_each(|brace| brace.tally.closing = brace.closing(&self.velocity));
        self.exchange.now.braces = braces;

        let (contacts, moved) = (&mut self.exchange.now.contacts, &self.moves.moved);
        contacts.resize(self.edges.len(), Contact { a: 0, b: 0, tally: Tally::default() });
        let mut count = 0;
        for edge in &self.edges {
            (contacts[count].a, contacts[count].b) = (edge.a, edge.b);
            count += usize::from(
                if moment == Moment::Start { edge.gap } else { edge.slack(moved) } == Length::ZERO,
            );
        }
        contacts.truncate(count);
        for contact in contacts {
            contact.tally = Tally { closing: contact.closing(&self.velocity), ..Tally::default() };
        }
    }

    /// The velocity of a wall's face along `axis`, as the member that it stops sees it.
    #[inline]
    fn wall_velocity(&self, problem: &Problem, stop: &Stop, axis: Axis) -> f64 {
        let wall = &problem.walls[stop.wall as usize];
        let traits = problem.traits(wall.traits);
        let is_plain = !problem.is_kinematic(wall) && !traits.is_carrier();
        if is_plain || self.carrier_side(problem, stop).is_some() {
            return 0.0;
        }
        let surface = if axis == self.axis { 0.0 } else { traits.surface_velocity[axis] };
        let own = problem.bodies[wall.place].velocity[axis] + surface;
        let lent = problem.members[wall.member as usize].lent.get()[axis];
        if lent != Length::ZERO && lent == wall.moved.get()[axis] {
            return surface;
        }
        // A wall that a rider is carried into holds it back, but does not send it walking the other way.
        clamped(own - problem.settings.speed(lent), lesser(own, 0.0), greater(own, 0.0))
    }

    /// The member's `down` side, if that is what the stop is on and the wall is a carrier.
    fn carrier_side(&self, problem: &Problem, stop: &Stop) -> Option<Side> {
        let wall = &problem.walls[stop.wall as usize];
        let down = problem.traits(problem.members[wall.member as usize].traits).down(problem.settings);
        down.filter(|&down| down == self.side(stop.positive) && problem.traits(wall.traits).is_carrier())
    }

    /// Makes the velocity of each body that has landed on a carrier relative to it.
    fn board_carriers(&mut self, problem: &Problem, braces: &[Brace]) {
        let mut landings = Vec::new();
        for stop in braces.iter().map(|brace| &self.stops[brace.stop as usize]) {
            let wall = &problem.walls[stop.wall as usize];
            if let Some(down) = problem.is_kinematic(wall).then(|| self.carrier_side(problem, stop)).flatten()
            {
                let change = wall.moved.get() - problem.members[wall.member as usize].lent.get();
                landings.push((stop.node, change.along(down), change[self.axis]));
            }
        }
        // Of several, the one that rises fastest counts.
        landings.sort_unstable();
        landings.dedup_by_key(|&mut (node, ..)| node);
        for (node, _, change) in landings {
            self.velocity[node as usize] -= problem.settings.speed(change);
        }
    }

    fn find_ranges(&mut self, problem: &Problem) {
        let Exchange { now, before, low, high, pool, .. } = &mut self.exchange;
        let nodes = self.velocity.len();
        for (range, unbounded) in [(&mut *low, f64::NEG_INFINITY), (&mut *high, f64::INFINITY)] {
            range.clear();
            range.resize(nodes, unbounded);
        }
        for brace in now.braces.iter().filter(|brace| !brace.tally.bouncing) {
            let node = brace.node as usize;
            if brace.positive {
                high[node] = lesser(high[node], brace.wall_velocity);
            } else {
                low[node] = greater(low[node], brace.wall_velocity);
            }
        }
        if problem.any.unpushable {
            for node in (0..nodes).filter(|&node| !problem.members[self.member[node] as usize].pushable) {
                let own = clamped(before[node], low[node], high[node]);
                (low[node], high[node]) =
                    (greater(low[node], lesser(own, 0.0)), lesser(high[node], greater(own, 0.0)));
            }
        }
        pool.set_walls(low, high);
        if now.braces.is_empty() && !problem.any.unpushable {
            return;
        }
        let firm = || {
            now.contacts
                .iter()
                .filter(|contact| !contact.tally.bouncing)
                .map(|contact| (contact.a as usize, contact.b as usize))
        };
        firm().for_each(|(a, b)| low[b] = greater(low[b], low[a]));
        firm().rev().for_each(|(a, b)| high[a] = lesser(high[a], high[b]));
    }

    fn clamp_to_ranges(&mut self) {
        for ((velocity, &low), &high) in
            self.velocity.iter_mut().zip(&self.exchange.low).zip(&self.exchange.high)
        {
            // Squeezed between two walls, it goes with the slower.
            *velocity = if low <= high { clamped(*velocity, low, high) } else { clamped(0.0, high, low) };
        }
    }

    /// Solves, from the velocities before, each group of touching nodes that has a troubled one.
    fn pool(&mut self) {
        let Exchange { now, before, grips, pool, .. } = &mut self.exchange;
        let contacts = now.contacts.iter().filter(|contact| !contact.tally.bouncing);
        if pool.solve(
            contacts.map(|contact| [contact.a, contact.b]),
            grips,
            &self.mass,
            before,
            &mut self.velocity,
        ) {
            self.clamp_to_ranges();
        }
    }

    /// Lists the friction along the other lane at this one's contacts.
    fn find_grips(&self, problem: &Problem, along: &Lane, grips: &mut Vec<Joint>) {
        let friction = |node| problem.traits(self.member(problem, node).traits).friction;
        let node_along = |node: u32| along.node[self.member[node as usize] as usize];
        for contact in self.exchange.now.contacts.iter().filter(|contact| contact.tally.impulse > 0.0) {
            let most = (friction(contact.a) * friction(contact.b)).sqrt() * contact.tally.impulse;
            grips.extend(
                (most > 0.0).then(|| Joint::grip(node_along(contact.a), node_along(contact.b), most)),
            );
        }
        for brace in self.exchange.now.braces.iter().filter(|brace| brace.tally.impulse > 0.0) {
            let stop = &self.stops[brace.stop as usize];
            let wall_friction = problem.traits(problem.walls[stop.wall as usize].traits).friction;
            let most = (friction(brace.node) * wall_friction).sqrt() * brace.tally.impulse;
            let velocity = || self.wall_velocity(problem, stop, along.axis);
            grips.extend((most > 0.0).then(|| Joint::wall_grip(node_along(brace.node), velocity(), most)));
        }
    }
}

/// Friction: solves each lane again where it slides along a contact that the other has loaded.
pub(super) fn rub(problem: &Problem, lanes: &mut [Lane; 2]) {
    if !problem.any.friction {
        return;
    }
    let mut grips = lanes.each_mut().map(|lane| std::mem::take(&mut lane.exchange.grips));
    let ([x_grips, y_grips], [x, y]) = (&mut grips, &*lanes);
    let find = |across: &Lane, along: &Lane, grips: &mut Vec<Joint>| {
        grips.clear();
        // With nothing moving along it, nothing can slide.
        if along.velocity.iter().any(|&velocity| velocity != 0.0)
            || across.exchange.now.braces.iter().any(|brace| {
                across.wall_velocity(problem, &across.stops[brace.stop as usize], along.axis) != 0.0
            })
        {
            across.find_grips(problem, along, grips);
        }
    };
    problem.both(|| find(y, x, x_grips), || find(x, y, y_grips));
    lanes.iter_mut().zip(grips).for_each(|(lane, grips)| lane.exchange.grips = grips);

    problem.on_both(lanes, |lane, _| {
        let Exchange { grips, pool, .. } = &mut lane.exchange;
        if pool.trouble(grips.iter().filter(|grip| grip.slides(&lane.velocity)).map(|grip| grip.a)) {
            lane.find_ranges(problem);
            lane.pool();
        }
    });
}
