//! Nudges members past the corners that they caught. They go one at a time, as two may want the same room.

use jostle_math::{Axis, Length, Side};

use super::lane::Lane;
use super::link::PairLists;
use super::problem::Problem;
use super::rank::RANKED;
use super::sweep::path;
use super::wall::WallConstraint;
use crate::geometry::{Nudge, Obstacle};
use crate::kind::Kind;
use crate::state::Meeting;

#[derive(Debug, Default)]
pub(super) struct Slips {
    /// The members that a nudge may help.
    caught: Vec<u32>,
    /// What is around each of them.
    neighbours: Vec<(u32, Neighbour)>,
}

#[derive(Clone, Copy, Debug)]
enum Neighbour {
    /// With whether each lane is sure to have the two in order, and so can take an edge between them.
    Member(u32, [bool; 2]),
    Wall(u32),
}

impl Lane {
    /// Whether the member has so little of the wall in its way, give or take `slid`, that a nudge may help.
    #[inline]
    pub(super) fn barely_catches(&self, problem: &Problem, stop: &WallConstraint, slid: Length) -> bool {
        if stop.is_down {
            return false;
        }
        let wall = &problem.walls[stop.wall as usize];
        let (across, properties) = (self.axis.other(), problem.properties(wall.member));
        problem.shape(wall.member).depth(wall.shape, across) <= properties.nudge[across] + slid
    }
}

pub(super) fn past_corners(
    problem: &Problem,
    links: &PairLists,
    lanes: &mut [Lane; 2],
    Slips { caught, neighbours }: &mut Slips,
    contacts: &mut Vec<Meeting>,
) {
    caught.clear();
    for lane in lanes.iter() {
        let (moves, across) = (&lane.moves, &lanes[lane.axis.other()]);
        let stopped = |stop: &&WallConstraint| {
            !stop.is_down
                && stop.slack(&moves.moved) == Length::ZERO
                && stop.slack(&moves.pace) < Length::ZERO
        };
        for stop in lane.stops.iter().filter(stopped) {
            let wall = &problem.walls[stop.wall as usize];
            let moved_across = across.moves.moved[across.node[wall.member as usize] as usize];
            let slid = moved_across.abs() + wall.moved.on(across.axis).abs();
            caught.extend(lane.barely_catches(problem, stop, slid).then_some(wall.member));
        }
    }
    if caught.is_empty() {
        return;
    }
    caught.sort_unstable();
    caught.dedup();

    let pairs = links.lists().iter().zip(RANKED).flat_map(|(edges, ranked)| {
        let pairs = edges.iter().flat_map(|edge| [[edge.a, edge.b], [edge.b, edge.a]]);
        pairs.map(move |[member, other]| (member, Neighbour::Member(other, ranked)))
    });
    let walls = (0..).zip(problem.walls.iter()).map(|(index, wall)| (wall.member, Neighbour::Wall(index)));
    neighbours.clear();
    neighbours.extend(pairs.chain(walls).filter(|(member, _)| caught.binary_search(member).is_ok()));
    neighbours.sort_unstable_by(|a, b| {
        problem.record(a.0).canonical_order(problem.record(b.0), &problem.bodies.properties)
    });
    for around in neighbours.chunk_by(|a, b| a.0 == b.0) {
        slip(problem, lanes, around[0].0, around.iter().map(|&(_, neighbour)| neighbour), contacts);
    }
}

/// A body whose move ends exactly at a corner was not stopped, and so not nudged. It keeps its velocity.
pub(super) fn spare_grazes(problem: &Problem, lanes: &mut [Lane; 2]) {
    for axis in Axis::BOTH {
        for index in 0..lanes[axis].stops.len() {
            let (lane, stop) = (&lanes[axis], &lanes[axis].stops[index]);
            let arrives = stop.slack(&lane.moves.moved) == Length::ZERO && !stop.touching && !stop.is_down;
            if arrives && stop.slack(&lane.moves.pace) >= Length::ZERO {
                let wall = &problem.walls[stop.wall as usize];
                let (properties, across) = (problem.properties(wall.member), axis.other());
                let depth = path(problem, lanes, wall.member).end().depth(wall.end(), across);
                lanes[axis].stops[index].grazing = depth <= properties.nudge[across];
            }
        }
    }
}

fn slip(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    member: u32,
    neighbours: impl Iterator<Item = Neighbour> + Clone,
    contacts: &mut Vec<Meeting>,
) {
    let obstacle = |neighbour| match neighbour {
        Neighbour::Member(other, _) => {
            Obstacle { shape: path(problem, lanes, other).end(), is_dynamic: true }
        }
        Neighbour::Wall(index) => {
            let wall = &problem.walls[index as usize];
            Obstacle { shape: wall.end(), is_dynamic: problem.wall_properties(wall).kind == Kind::Dynamic }
        }
    };
    let obstacles: Vec<_> = neighbours.clone().map(obstacle).collect();
    let (body, properties) = (problem.record(member), problem.properties(member));
    let nudge = Nudge {
        path: path(problem, lanes, member),
        allowance: properties.nudge,
        down: properties.down(problem.settings),
        reach: problem.reach(member),
        obstacles: &obstacles,
    };
    let Some((moved, freed)) = nudge.find() else { return };
    for lane in lanes.iter_mut() {
        lane.moves.moved[lane.node[member as usize] as usize] = moved[lane.axis];
    }

    // What it runs into beyond the corner stops it as usual, and so does what it now stands on.
    // What it only lies against does not.
    let end = nudge.path.start.shifted(moved);
    for (neighbour, obstacle) in neighbours.zip(&obstacles) {
        let Some(side) = end.contact(obstacle.shape) else {
            continue;
        };
        if side == freed || Some(side) == nudge.down {
            lanes[side.axis()].close(problem, member, side, neighbour);
        }
        let other = match neighbour {
            Neighbour::Member(other, _) => problem.record(other),
            Neighbour::Wall(index) => &problem.bodies[problem.walls[index as usize].place],
        };
        contacts.extend(Meeting::new(body, side, other, &problem.bodies.properties));
    }
}

impl Lane {
    /// Adds a limit that the moves just meet. If it is there already, the two share its load.
    fn close(&mut self, problem: &Problem, member: u32, side: Side, neighbour: Neighbour) {
        match neighbour {
            Neighbour::Member(other, ranked) => {
                let edge = self.edge_between(problem, [member, other]);
                let is_met = ranked[self.axis] && edge.slack(&self.moves.moved) == Length::ZERO;
                self.edges.extend(is_met.then_some(edge));
            }
            Neighbour::Wall(wall) => {
                self.stops.push(self.stop_at(problem, wall, side.is_positive()));
            }
        }
    }
}
