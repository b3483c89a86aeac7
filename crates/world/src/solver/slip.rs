//! Nudges members past the corners that they caught. They go one at a time, as two may want the same room.

use jostle_math::{Aabb, Axis, Length, Side};

use super::Batch;
use super::corners::path;
use super::lane::{Edge, Lane, Stop};
use super::member::Problem;
use crate::nudge::{Nudge, Obstacle};
use crate::state::Meeting;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Neighbour {
    Member(u32),
    Wall(u32),
}

impl Lane {
    /// Whether the member has so little of the wall in its way, give or take `slid`, that a nudge may help.
    #[inline]
    pub(super) fn barely_catches(&self, problem: &Problem, stop: &Stop, slid: Length) -> bool {
        let wall = &problem.walls[stop.wall as usize];
        let (member, across) = (&problem.members[wall.member as usize], self.axis.other());
        let traits = problem.traits(member.traits);
        let difference = member.aabb.minkowski_difference(wall.aabb);
        difference.max[across].min(-difference.min[across]) <= traits.nudge[across] + slid
            && traits.down(problem.settings) != Some(self.side(stop.positive))
    }
}

pub(super) fn past_corners(problem: &Problem, lanes: &mut [Lane; 2], batch: &mut Batch) {
    let mut caught = Vec::new();
    for lane in lanes.iter() {
        let (moves, across) = (&lane.moves, &lanes[lane.axis.other()]);
        for stop in lane.stops.iter().filter(|stop| stop.slack(&moves.moved) == Length::ZERO) {
            let wall = &problem.walls[stop.wall as usize];
            let moved_across = across.moves.moved[across.node[wall.member as usize] as usize];
            let slid = moved_across.abs() + wall.moved.get()[across.axis].abs();
            if stop.slack(&moves.pace) < Length::ZERO && lane.barely_catches(problem, stop, slid) {
                caught.push(lanes[Axis::X].node[wall.member as usize]);
            }
        }
    }
    if caught.is_empty() {
        return;
    }
    caught.sort_unstable();
    caught.dedup();

    let mut neighbours = Vec::new();
    let mut note = |member: u32, neighbour| {
        let node = lanes[Axis::X].node[member as usize];
        neighbours.extend(caught.binary_search(&node).is_ok().then_some((node, neighbour)));
    };
    for &[a, b] in &batch.pairs {
        note(a, Neighbour::Member(b));
        note(b, Neighbour::Member(a));
    }
    (0..).zip(problem.walls).for_each(|(index, wall)| note(wall.member, Neighbour::Wall(index)));
    neighbours.sort_unstable();
    for around in neighbours.chunk_by(|a, b| a.0 == b.0) {
        let member = lanes[Axis::X].member[around[0].0 as usize];
        slip(problem, lanes, member, around.iter().map(|&(_, neighbour)| neighbour), &mut batch.contacts);
    }
    lanes.iter_mut().for_each(Lane::sort_new_edges);
}

fn slip(
    problem: &Problem,
    lanes: &mut [Lane; 2],
    member: u32,
    neighbours: impl Iterator<Item = Neighbour> + Clone,
    contacts: &mut Vec<Meeting>,
) {
    let obstacle = |neighbour| match neighbour {
        Neighbour::Member(other) => Obstacle {
            aabb: path(problem, lanes, other).end(),
            traits: problem.traits(problem.members[other as usize].traits),
        },
        Neighbour::Wall(index) => {
            let wall = &problem.walls[index as usize];
            Obstacle { aabb: wall.aabb.shifted(wall.moved.get()), traits: problem.traits(wall.traits) }
        }
    };
    let obstacles: Vec<_> = neighbours.clone().map(obstacle).collect();
    let body = &problem.members[member as usize];
    let traits = problem.traits(body.traits);
    let nudge = Nudge {
        path: path(problem, lanes, member),
        allowance: traits.nudge,
        down: traits.down(problem.settings),
        reach: Aabb { min: body.aabb.min + body.limits[0].get(), max: body.aabb.max + body.limits[1].get() },
        obstacles: &obstacles,
    };
    let Some((moved, freed)) = Axis::BOTH.into_iter().find_map(|axis| nudge.past(axis)) else { return };
    for lane in lanes.iter_mut() {
        lane.moves.moved[lane.node[member as usize] as usize] = moved[lane.axis];
    }

    // What it runs into beyond the corner stops it as usual. What it only lies against does not.
    let end = body.aabb.shifted(moved);
    for (neighbour, obstacle) in neighbours.zip(&obstacles) {
        let Some(side) = end.touching(obstacle.aabb).filter(|&side| obstacle.traits.stops(side)) else {
            continue;
        };
        if side == freed {
            lanes[side.axis()].close(problem, member, side, neighbour);
        }
        let other = match neighbour {
            Neighbour::Member(other) => problem.record(other),
            Neighbour::Wall(index) => &problem.bodies[problem.walls[index as usize].place],
        };
        contacts.extend(Meeting::new(problem.record(member), side, other, &problem.bodies.traits));
    }
}

impl Lane {
    /// Adds a limit that the moves just meet, unless it is there.
    fn close(&mut self, problem: &Problem, member: u32, side: Side, neighbour: Neighbour) {
        match neighbour {
            Neighbour::Member(other) => {
                let edge = self.edge_between(problem, [member, other]);
                let known = self.edges.iter().any(|known: &Edge| known.key() == edge.key());
                self.edges.extend((!known && edge.slack(&self.moves.moved) == Length::ZERO).then_some(edge));
            }
            Neighbour::Wall(wall) => {
                let known = self.stops.iter().any(|known| known.wall == wall);
                self.stops.extend((!known).then_some(self.stop_at(problem, wall, side.is_positive())));
            }
        }
    }
}
