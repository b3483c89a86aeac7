//! What is around a few members.

use jostle_math::Vector;

use super::sweep::path_of;
use crate::geometry::{Nudge, Obstacle};
use crate::kind::Kind;
use crate::solver::setup::{Lane, Problem, RANKED};
use crate::util::compact::CompactSort;

#[derive(Clone, Copy, Debug)]
pub(super) enum Neighbour {
    /// With whether each lane is sure to have the two in order, and so can take a constraint between them.
    Member(u32, [bool; 2]),
    Wall(u32),
}

/// Each item has its member first.
#[derive(Debug, Default)]
pub(super) struct Neighbours(Vec<(u32, Neighbour)>);

impl Neighbours {
    /// Gives a list for each of `members`, in order of place.
    pub(super) fn of(
        &mut self,
        problem: &Problem,
        members: &mut Vec<u32>,
    ) -> impl Iterator<Item = &[(u32, Neighbour)]> + use<'_> {
        self.0.clear();
        if !members.is_empty() {
            members.sort_unstable();
            members.dedup();
            let pairs = problem.pairs.lists().iter().zip(RANKED).flat_map(|(constraints, ranked)| {
                let pairs = constraints.iter().flat_map(|pair| [[pair.a, pair.b], [pair.b, pair.a]]);
                pairs.map(move |[member, other]| (member, Neighbour::Member(other, ranked)))
            });
            let walls =
                (0..).zip(problem.walls.iter()).map(|(index, wall)| (wall.member, Neighbour::Wall(index)));
            self.0.extend(pairs.chain(walls).filter(|(member, _)| members.binary_search(member).is_ok()));
            self.0.order_by(|a, b| {
                problem.record(a.0).canonical_order(problem.record(b.0), &problem.bodies.properties)
            });
        }
        self.0.chunk_by(|a, b| a.0 == b.0)
    }
}

/// Where each of a member's neighbours ends the tick.
pub(super) fn obstacles(problem: &Problem, lanes: &[Lane; 2], around: &[(u32, Neighbour)]) -> Vec<Obstacle> {
    let obstacle = |&(_, neighbour)| match neighbour {
        Neighbour::Member(other, _) => {
            Obstacle { shape: path_of(problem, lanes, other).end(), is_dynamic: true }
        }
        Neighbour::Wall(index) => {
            let wall = &problem.walls[index as usize];
            Obstacle { shape: wall.end(), is_dynamic: problem.wall_properties(wall).kind == Kind::Dynamic }
        }
    };
    around.iter().map(obstacle).collect()
}

#[inline]
pub(super) fn allowance(problem: &Problem, member: u32) -> Vector {
    problem.properties(member).allowance(problem.record(member).aabb.size())
}

pub(super) fn nudge_among<'a>(
    problem: &Problem,
    lanes: &[Lane; 2],
    member: u32,
    obstacles: &'a [Obstacle],
) -> Nudge<'a> {
    Nudge {
        path: path_of(problem, lanes, member),
        allowance: allowance(problem, member),
        down: problem.properties(member).down(problem.settings),
        reach: problem.reach(member),
        obstacles,
    }
}
