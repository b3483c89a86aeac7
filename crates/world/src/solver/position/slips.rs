//! Asks for the nudges that one member cannot make alone: out of a crush, under a load, or onto a one-way ledge.

use jostle_math::{Length, Side};

use super::neighbours::{Neighbour, Neighbours, allowance, nudge_among, obstacles};
use super::sweep::path_of;
use crate::geometry::{Nudge, Obstacle, Shape};
use crate::solver::kernel::WallConstraint;
use crate::solver::setup::{Appeal, Crush, Lane, Problem, Slip, Wall};
use crate::util::compact::CompactSort;

#[derive(Debug, Default)]
pub(crate) struct Slips {
    members: Vec<u32>,
    neighbours: Neighbours,
    /// By node: whether it is in a row that has no room.
    is_squeezed: Vec<bool>,
    /// The members that a wall has run over.
    overrun: Vec<u32>,
    /// A member of such a row, and its side that is against a corner.
    corners: Vec<(u32, Side)>,
    /// The ways out of a crush, should one remain after the nudges.
    escapes: Vec<(u32, Slip)>,
}

impl Slips {
    /// Looks at the moves before any nudge.
    pub(crate) fn watch(&mut self, problem: &Problem, lanes: &[Lane; 2], appeals: &mut Vec<Appeal>) {
        self.escapes.clear();
        self.corners.clear();
        self.overrun.clear();
        if !problem.walls.any_moves && problem.view.grants.slips.is_empty() {
            return;
        }
        for lane in lanes {
            let is_stuck =
                |wall: &&WallConstraint| wall.is_slip && wall.slack(&lane.moves.moved) < Length::ZERO;
            let mover = |wall: &WallConstraint| problem.movers[lane.member[wall.node as usize] as usize];
            appeals.extend(lane.wall_constraints.iter().filter(is_stuck).map(mover).map(Appeal::Stuck));
            [false, true].into_iter().for_each(|positive| self.find_corners(problem, lanes, lane, positive));
        }
        self.corners.order();
        self.corners.dedup();
        self.members.clear();
        self.members.extend(self.corners.iter().map(|&(member, _)| member));
        for around in self.neighbours.of(problem, &mut self.members) {
            let (member, obstacles) = (around[0].0, obstacles(problem, lanes, around));
            let nudge = nudge_among(problem, lanes, member, &obstacles);
            let escape = |side: Side| {
                self.corners.binary_search(&(member, side)).ok()?;
                let squeezes = |wall: &&Wall| squeezes(nudge.path.start, nudge.path.end(), side, wall);
                let corners = Vec::from_iter(walls(problem, around).filter(squeezes));
                Some((nudge.escape(side, corners.iter().map(|wall| wall.end()))?, corners))
            };
            if let Some((way, corners)) = Side::ALL.into_iter().find_map(escape) {
                self.escapes.extend(corners.into_iter().map(|wall| (member, slip(problem, wall, way))));
            }
        }
    }

    pub(crate) fn appeal(
        &mut self,
        problem: &Problem,
        lanes: &[Lane; 2],
        crushes: &[Crush],
        appeals: &mut Vec<Appeal>,
    ) {
        if !self.escapes.is_empty() {
            // A nudge has made room for the member whose wall no longer overruns anything.
            let is_crushed =
                |member: u32| crushes.iter().any(|crush| crush.mover == problem.movers[member as usize]);
            let was_overrun = |member: u32| self.overrun.contains(&member);
            let needed =
                self.escapes.iter().filter(|&&(member, _)| is_crushed(member) || !was_overrun(member));
            appeals.extend(needed.map(|&(_, slip)| Appeal::Slip(slip)));
        }
        if problem.walls.any_one_way {
            self.climb_ledges(problem, lanes, appeals);
        }
    }

    /// Finds the walls at either end of each row that is pushed towards one side and has no room, if a nudge may pass
    /// them.
    fn find_corners(&mut self, problem: &Problem, lanes: &[Lane; 2], lane: &Lane, positive: bool) {
        let (moved, is_squeezed) = (lane.moves.moved.as_slice(), &mut self.is_squeezed);
        let is_overrun = |wall: &&WallConstraint| {
            wall.positive != positive && !wall.inside && !wall.is_slip && wall.slack(moved) < Length::ZERO
        };
        let mut pushers = lane.wall_constraints.iter().filter(is_overrun).peekable();
        if pushers.peek().is_none() {
            return;
        }
        is_squeezed.clear();
        is_squeezed.resize(moved.len(), false);
        for wall in pushers {
            is_squeezed[wall.node as usize] = true;
            self.overrun.push(lane.member[wall.node as usize]);
        }
        let closed = lane.constraints.iter().filter(|constraint| constraint.slack(moved) == Length::ZERO);
        if positive {
            closed.for_each(|pair| is_squeezed[pair.b as usize] |= is_squeezed[pair.a as usize]);
        } else {
            closed.rev().for_each(|pair| is_squeezed[pair.a as usize] |= is_squeezed[pair.b as usize]);
        }
        for constraint in
            lane.wall_constraints.iter().filter(|wall| is_squeezed[wall.node as usize] && !wall.is_down)
        {
            let (wall, across) = (&problem.walls[constraint.wall as usize], lane.axis.other());
            let is_end = is_overrun(&constraint)
                || (constraint.positive == positive && constraint.slack(moved) <= Length::ZERO);
            if is_end
                && path_of(problem, lanes, wall.member).end().depth(wall.end(), across)
                    <= allowance(problem, wall.member)[across]
            {
                self.corners.push((wall.member, lane.side(constraint.positive)));
            }
        }
    }

    /// A one-way ledge does not stop a walker, so no nudge is ever looked for there.
    fn climb_ledges(&mut self, problem: &Problem, lanes: &[Lane; 2], appeals: &mut Vec<Appeal>) {
        let is_step = |wall: &&Wall| {
            !wall.shape.is_solid()
                && !problem.walls.terrains.hold(wall)
                && nudge_among(problem, lanes, wall.member, &[]).steps_onto(wall.shape, wall.end())
                && problem
                    .view
                    .grants
                    .slips_of(problem.movers[wall.member as usize])
                    .iter()
                    .all(|slip| slip.wall != wall.place)
        };
        self.members.clear();
        self.members.extend(problem.walls.iter().filter(is_step).map(|wall| wall.member));
        for around in self.neighbours.of(problem, &mut self.members) {
            let (member, record) = (around[0].0, problem.record(around[0].0));
            let Some(down) = problem.properties(member).down(problem.settings) else { continue };
            let floor = |&(_, neighbour)| match neighbour {
                Neighbour::Member(other, _) => problem.shape(other),
                Neighbour::Wall(index) => problem.walls[index as usize].shape,
            };
            let stands =
                around.iter().map(floor).any(|floor| problem.shape(member).contact(floor) == Some(down));
            if stands && record.wanted.get().along(down) >= Length::ZERO {
                let steps = walls(problem, around).filter(is_step);
                appeals.extend(steps.map(|wall| Appeal::Slip(slip(problem, wall, down.opposite()))));
            }
        }
    }
}

/// Asks for the steps that a member would climb, were it not for what stands on it.
pub(super) fn lift_load(
    problem: &Problem,
    nudge: Nudge,
    around: &[(u32, Neighbour)],
    appeals: &mut Vec<Appeal>,
) {
    let (Some(down), end) = (nudge.down, nudge.path.end()) else { return };
    let is_load =
        |obstacle: &&Obstacle| obstacle.is_dynamic && end.contact(obstacle.shape) == Some(down.opposite());
    if !nudge.obstacles.iter().any(|obstacle| is_load(&obstacle)) {
        return;
    }
    let others = Vec::from_iter(nudge.obstacles.iter().filter(|obstacle| !is_load(obstacle)).copied());
    if let Some((moved, freed)) = (Nudge { obstacles: &others, ..nudge }).find() {
        let past = nudge.path.start.shifted(moved);
        let is_climbed = |wall: &&Wall| {
            let is_crossed = |side, from: Shape, to: Shape| {
                from.gap(side, wall.end()) >= Length::ZERO && to.gap(side, wall.end()) < Length::ZERO
            };
            wall.shape.stops(freed) && is_crossed(freed, end, past) && is_crossed(down, past, end)
        };
        let steps = walls(problem, around).filter(is_climbed);
        appeals.extend(steps.map(|wall| Appeal::Slip(slip(problem, wall, down.opposite()))));
    }
}

/// Less any terrain, which a course gets past by itself.
fn walls<'a>(problem: &Problem<'a>, around: &[(u32, Neighbour)]) -> impl Iterator<Item = &'a Wall> {
    around.iter().filter_map(|&(_, neighbour)| match neighbour {
        Neighbour::Wall(index) => {
            Some(&problem.walls[index as usize]).filter(|it| !problem.walls.terrains.hold(it))
        }
        Neighbour::Member(..) => None,
    })
}

/// Whether a wall that began at a member's `side` ends against it, or in it.
fn squeezes(start: Shape, end: Shape, side: Side, wall: &Wall) -> bool {
    wall.shape.stops(side)
        && start.gap(side, wall.shape) >= Length::ZERO
        && end.gap(side, wall.end()) <= Length::ZERO
        && end.shared(wall.end(), side.axis().other()) > Length::ZERO
}

fn slip(problem: &Problem, wall: &Wall, way: Side) -> Slip {
    let distance = -problem.shape(wall.member).gap(way.opposite(), wall.end());
    Slip { mover: problem.movers[wall.member as usize], wall: wall.place, way, distance }
}
