//! What carriers mean to velocities, which are as the bodies store them: a rider's is relative to its carrier.

use jostle_math::{Axis, Length, Side, Vector};

use crate::solver::kernel::WallConstraint;
use crate::solver::setup::{Lane, Problem, Wall};
use crate::util::float::{clamped, greater, lesser};
use crate::util::forest::Sets;

/// The velocity of a wall's face along `axis`, as the member that it stops sees it.
#[inline]
pub(super) fn wall_velocity(problem: &Problem, lane: &Lane, constraint: &WallConstraint, axis: Axis) -> f64 {
    if !problem.walls.any_moves {
        return 0.0;
    }
    let wall = &problem.walls[constraint.wall as usize];
    let (properties, lent) = (problem.wall_properties(wall), problem.record(wall.member).lent);
    if constraint.is_down && properties.is_carrier() {
        let keeps_its_speed =
            axis != lane.axis && !constraint.touching && problem.properties(wall.member).inherit;
        let offer = || offer(problem, wall, axis)[axis] - lent.on(axis);
        return if keeps_its_speed { problem.settings.speed(offer()) } else { 0.0 };
    }
    let surface = if axis == lane.axis { 0.0 } else { properties.surface_speed(axis) };
    let own = problem.bodies.at(wall.place).wall_speed(axis, &problem.bodies.properties, problem.settings)
        + surface;
    if lent.on(axis) != Length::ZERO && lent.on(axis) == wall.moved.on(axis) {
        return surface;
    }
    // A wall that a rider is carried into holds it back, but does not send it walking the other way.
    clamped(own - problem.settings.speed(lent.on(axis)), lesser(own, 0.0), greater(own, 0.0))
}

/// What a carrier lends to a body that stands on a face which runs `along` an axis.
fn offer(problem: &Problem, wall: &Wall, along: Axis) -> Vector {
    let mut offer = wall.moved.get();
    offer[along] += problem.wall_properties(wall).surface_move(along, problem.settings);
    offer
}

/// Finds the members that touch others which are carried differently. Those must meet at their speeds in the world.
#[derive(Debug, Default)]
pub(crate) struct Carriage {
    /// By member: the move that its velocity is relative to.
    lent: Vec<Vector>,
    /// By member: how it has changed carrier as the tick ends, if it has.
    landings: Vec<Option<Landing>>,
    touching: Vec<[u32; 2]>,
    groups: Sets,
    /// By a group's root.
    is_mixed: Vec<bool>,
    is_on_conveyor: Vec<bool>,
    /// By member: whether it began the tick on something.
    stands: Vec<bool>,
    /// By axis.
    pub(crate) mixed: [Vec<Mixed>; 2],
}

/// A member of a group that is not all carried alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mixed {
    pub(super) member: u32,
    pub(super) lent: Length,
    /// Whether it stands on or beside a conveyor, or drops off its end. A belt keeps pushing its load into such a body,
    /// which is no hit: else a line of crates would stall at the belt's end.
    pub(super) is_queuing: bool,
}

#[derive(Clone, Copy, Debug)]
struct Landing {
    down: Side,
    /// In what it is lent.
    change: Vector,
    /// Whether it has come down in this tick.
    is_new: bool,
}

impl Carriage {
    pub(crate) fn at_start(&mut self, problem: &Problem) {
        self.mixed.iter_mut().for_each(Vec::clear);
        if self.read_loans(problem) {
            let pairs = Axis::BOTH.iter().flat_map(|&axis| problem.pairs.certain(axis));
            self.touching.extend(pairs.filter(|pair| pair.gap == Length::ZERO).map(|pair| [pair.a, pair.b]));
            self.find_mixed(problem);
        }
    }

    /// Also makes the velocity of each body that has landed on a carrier, or on a rider, relative to that carrier.
    pub(crate) fn at_end(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        self.mixed.iter_mut().for_each(Vec::clear);
        if !self.read_loans(problem) {
            return;
        }
        self.landings.clear();
        self.landings.resize(self.lent.len(), None);
        for lane in lanes.iter_mut() {
            lane.constraints.tidy();
            self.land(problem, lane);
        }
        for (member, landing) in self.landings.iter().enumerate() {
            if let Some(Landing { down, change, .. }) = *landing {
                let lane = &mut lanes[down.axis()];
                lane.velocity[lane.node[member] as usize] -= problem.settings.speed(change[lane.axis]);
                self.lent[member] += change;
            }
        }
        self.find_mixed(problem);
    }

    /// Returns whether anything in the batch may carry.
    fn read_loans(&mut self, problem: &Problem) -> bool {
        self.touching.clear();
        self.lent.clear();
        if problem.walls.any_moves || problem.any.rideable {
            self.lent
                .extend((0..problem.movers.len() as u32).map(|member| problem.record(member).lent.get()));
        }
        !self.lent.is_empty()
    }

    fn land(&mut self, problem: &Problem, lane: &Lane) {
        let (moved, axis) = (lane.moves.moved.as_slice(), lane.axis);
        let is_met =
            |constraint: &&WallConstraint| constraint.is_down && constraint.slack(moved) == Length::ZERO;
        for constraint in lane.wall_constraints.iter().filter(is_met) {
            let wall = &problem.walls[constraint.wall as usize];
            if problem.wall_properties(wall).is_carrier() {
                let mut offer = offer(problem, wall, axis.other());
                if wall.place.mover().is_none() {
                    offer[axis] = self.lent[wall.member as usize][axis];
                }
                self.offer(problem, wall.member, lane.side(constraint.positive), offer, !constraint.touching);
            }
        }

        // Each pass comes to a floor before what stands on it.
        let pairs = lane.constraints.iter().filter(|constraint| constraint.slack(moved) == Length::ZERO);
        let pairs = pairs.map(|pair| ([pair.a, pair.b].map(|node| lane.member[node as usize]), pair.gap));
        self.touching.extend(pairs.clone().map(|(members, _)| members));
        let upwards = pairs.clone().map(|([a, b], gap)| (b, a, lane.side(false), gap));
        for (rider, floor, down, gap) in
            upwards.chain(pairs.rev().map(|([a, b], gap)| (a, b, lane.side(true), gap)))
        {
            let (own, landing) = (self.lent[rider as usize], self.landings[floor as usize]);
            let offer = self.lent[floor as usize] + landing.map_or(Vector::ZERO, |landing| landing.change);
            if offer != Vector::ZERO
                && (own == Vector::ZERO || offer.along(down) < own.along(down))
                && problem.properties(rider).down(problem.settings) == Some(down)
            {
                let is_new = gap > Length::ZERO || landing.is_some_and(|landing| landing.is_new);
                self.offer(problem, rider, down, offer, is_new);
            }
        }
    }

    /// Of several carriers, the one that rises fastest counts.
    fn offer(&mut self, problem: &Problem, member: u32, down: Side, offer: Vector, is_new: bool) {
        let (along, mut change) = (down.axis().other(), offer - self.lent[member as usize]);
        // Its velocity along the floor stays as it is, but from now on means something else.
        if !is_new || problem.properties(member).inherit {
            change[along] = Length::ZERO;
        }
        let rank = |it: &Landing| (it.change.along(down), it.change[along].abs(), it.change, it.is_new);
        let landing = &mut self.landings[member as usize];
        *landing = landing.iter().copied().chain([Landing { down, change, is_new }]).min_by_key(rank);
    }

    fn find_mixed(&mut self, problem: &Problem) {
        if self.touching.iter().all(|&[a, b]| self.lent[a as usize] == self.lent[b as usize]) {
            return;
        }
        self.find_standing(problem);
        let Self { lent, touching, groups, is_mixed, is_on_conveyor, stands, mixed, .. } = self;
        let mut groups = groups.singletons(lent.len());
        touching.iter().for_each(|&pair| groups.join(pair));
        for (axis, mixed) in Axis::BOTH.into_iter().zip(mixed) {
            for flags in [&mut *is_mixed, is_on_conveyor] {
                flags.clear();
                flags.resize(lent.len(), false);
            }
            for &[a, _] in touching.iter().filter(|&&[a, b]| lent[a as usize][axis] != lent[b as usize][axis])
            {
                is_mixed[groups.root(a)] = true;
            }
            for wall in floors(problem, axis.other()) {
                is_on_conveyor[groups.root(wall.member)] |=
                    problem.wall_properties(wall).surface_speed(axis) != 0.0;
            }
            for (member, (lent, &stands)) in (0..).zip(lent.iter().zip(&*stands)) {
                let root = groups.root(member);
                let velocity = problem.record(member).velocity;
                let drops = velocity[axis] == 0.0 && velocity[axis.other()] != 0.0;
                let is_queuing = (stands || drops) && is_on_conveyor[root];
                mixed.extend(is_mixed[root].then_some(Mixed { member, lent: lent[axis], is_queuing }));
            }
        }
    }

    fn find_standing(&mut self, problem: &Problem) {
        self.stands.clear();
        self.stands.resize(self.lent.len(), false);
        for axis in Axis::BOTH {
            floors(problem, axis).for_each(|wall| self.stands[wall.member as usize] = true);
            for pair in problem.pairs.certain(axis).iter().filter(|pair| pair.gap == Length::ZERO) {
                for (upper, lower) in [(pair.a, pair.b), (pair.b, pair.a)] {
                    let side = problem.shape(upper).touching(problem.shape(lower));
                    self.stands[upper as usize] |=
                        side.is_some() && side == problem.properties(upper).down(problem.settings);
                }
            }
        }
    }
}

/// The walls that members begin the tick on, of those whose `down` is on `axis`.
fn floors<'a>(problem: &'a Problem, axis: Axis) -> impl Iterator<Item = &'a Wall> {
    let constraints = problem.walls.certain(axis).iter().filter(|wall| wall.is_down && wall.touching);
    constraints.map(|constraint| &problem.walls[constraint.wall as usize])
}
