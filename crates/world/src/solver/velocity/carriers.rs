//! What carriers mean to velocities, which are as the bodies store them: a rider's is relative to its carrier.

use jostle_math::{Axis, DVec2, Length, Side, Vector};

use crate::geometry::Displacement;
use crate::solver::kernel::{Constraint, WallConstraint};
use crate::solver::setup::{Lane, Problem, Wall};
use crate::util::bits::append;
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
    /// By member: the move that its velocity is relative to, with any landing so far.
    lent: Vec<Vector>,
    /// By member: how it has changed carrier as the tick ends, if it has.
    landings: Vec<Option<Landing>>,
    /// The members that have.
    landed: Vec<u32>,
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
    pub(crate) fn at_start(&mut self, problem: &Problem, loans: &[Displacement]) {
        self.mixed.iter_mut().for_each(Vec::clear);
        self.lent.clear();
        self.lent.extend(loans.iter().map(|lent| lent.get()));
        if !self.is_uniform() {
            self.touching.clear();
            for axis in Axis::BOTH {
                append(
                    &mut self.touching,
                    problem.pairs.certain(axis),
                    |pair| pair.gap == Length::ZERO,
                    |pair| [pair.a, pair.b],
                );
            }
            self.find_mixed(problem);
        }
    }

    /// Also makes the velocity of each body that has landed on a carrier, or on a rider, relative to that carrier.
    pub(crate) fn at_end(&mut self, problem: &Problem, lanes: &mut [Lane; 2]) {
        self.mixed.iter_mut().for_each(Vec::clear);
        if self.lent.is_empty() {
            return;
        }
        self.landings.resize(self.lent.len(), None);
        self.touching.clear();
        // While all are lent the same as before, no rider has anything new to pass on.
        let mut listed = [false; 2];
        for lane in lanes.iter_mut() {
            self.land_on_walls(problem, lane);
            let has_changed = |&member: &u32| self.lent[member as usize] != problem.record(member).lent.get();
            if !self.is_uniform() || self.landed.iter().any(has_changed) {
                let first = self.list_touching(lane);
                self.land_on_riders(problem, lane, first);
                listed[lane.axis] = true;
            }
        }
        if listed == [false, true] {
            self.list_touching(&mut lanes[0]);
        }
        for member in self.landed.drain(..).map(|member| member as usize) {
            let Landing { down, change, .. } = self.landings[member].take().expect("it has landed");
            let lane = &mut lanes[down.axis()];
            lane.velocity[lane.node[member] as usize] -= problem.settings.speed(change[lane.axis]);
        }
        self.find_mixed(problem);
    }

    fn is_uniform(&self) -> bool {
        self.lent.iter().all(|&lent| lent == self.lent[0])
    }

    fn land_on_walls(&mut self, problem: &Problem, lane: &Lane) {
        let (moved, axis) = (lane.moves.moved.as_slice(), lane.axis);
        let is_met =
            |constraint: &&WallConstraint| constraint.is_down && constraint.slack(moved) == Length::ZERO;
        for constraint in lane.wall_constraints.iter().filter(is_met) {
            let wall = &problem.walls[constraint.wall as usize];
            if problem.wall_properties(wall).is_carrier() {
                let mut offer = offer(problem, wall, axis.other());
                if wall.place.mover().is_none() {
                    offer[axis] = problem.record(wall.member).lent.on(axis);
                }
                self.offer(problem, wall.member, lane.side(constraint.positive), offer, !constraint.touching);
            }
        }
    }

    /// Adds the pairs that end the tick touching, and returns where those begin.
    fn list_touching(&mut self, lane: &mut Lane) -> usize {
        lane.constraints.tidy();
        let first = self.touching.len();
        let members = |pair: &Constraint| [pair.a, pair.b].map(|node| lane.member[node as usize]);
        append(
            &mut self.touching,
            &lane.constraints,
            |pair| pair.slack(&lane.moves.moved) == Length::ZERO,
            members,
        );
        first
    }

    /// Takes the pairs that are `touching` from `first` on.
    fn land_on_riders(&mut self, problem: &Problem, lane: &Lane, first: usize) {
        let touching = std::mem::take(&mut self.touching);
        let mut stand = |rider: u32, floor: u32, down: Side| {
            let offer = self.lent[floor as usize];
            if offer == Vector::ZERO
                || (offer == self.lent[rider as usize] && self.landings[rider as usize].is_none())
            {
                return;
            }
            let own = problem.record(rider).lent.get();
            if (own == Vector::ZERO || offer.along(down) < own.along(down))
                && problem.properties(rider).down(problem.settings) == Some(down)
            {
                let was_apart = problem.shape(rider).gap(down, problem.shape(floor)) > Length::ZERO;
                let is_new = was_apart || self.landings[floor as usize].is_some_and(|landing| landing.is_new);
                self.offer(problem, rider, down, offer, is_new);
            }
        };
        // Each pass comes to a floor before what stands on it.
        touching[first..].iter().for_each(|&[a, b]| stand(b, a, lane.side(false)));
        touching[first..].iter().rev().for_each(|&[a, b]| stand(a, b, lane.side(true)));
        self.touching = touching;
    }

    /// Of several carriers, the one that rises fastest counts.
    fn offer(&mut self, problem: &Problem, member: u32, down: Side, offer: Vector, is_new: bool) {
        let own = problem.record(member).lent.get();
        let (along, mut change) = (down.axis().other(), offer - own);
        // Its velocity along the floor stays as it is, but from now on means something else.
        if !is_new || problem.properties(member).inherit {
            change[along] = Length::ZERO;
        }
        let rank = |it: &Landing| (it.change.along(down), it.change[along].abs(), it.change, it.is_new);
        let (landing, new) = (&mut self.landings[member as usize], Landing { down, change, is_new });
        self.landed.extend(landing.is_none().then_some(member));
        let best = landing.insert(landing.filter(|known| rank(known) <= rank(&new)).unwrap_or(new));
        self.lent[member as usize] = own + best.change;
    }

    fn find_mixed(&mut self, problem: &Problem) {
        let differs = |axis: Axis| {
            self.touching.iter().any(|&[a, b]| self.lent[a as usize][axis] != self.lent[b as usize][axis])
        };
        let differs = Axis::BOTH.map(differs);
        let is_belt = |wall: &Wall| problem.wall_properties(wall).surface_velocity != DVec2::ZERO;
        let has_belts = || Axis::BOTH.into_iter().flat_map(|axis| floors(problem, axis)).any(is_belt);
        if differs == [false; 2] {
            return;
        }
        // A crowd counts as one group, which is nearly so.
        if problem.is_crowd && !has_belts() {
            for axis in Axis::BOTH.into_iter().filter(|&axis| differs[axis]) {
                let all = (0..).zip(&self.lent).map(|(member, lent)| Mixed {
                    member,
                    lent: lent[axis],
                    is_queuing: false,
                });
                self.mixed[axis].extend(all);
            }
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
