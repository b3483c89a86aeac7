//! Finds the moves and velocities of a batch of islands.
//!
//! Boxes do not rotate, so every contact is a limit on one axis: `moved[a] - moved[b] <= gap`. Each axis
//! is a [`Lane`] of its own, and the two only meet at corners, in friction and in nudges.
//!
//! Every loop here runs in an order that follows from the bodies' places, and nothing passes from one
//! island to another. So an island's result is the same in any batch, on any thread, in any world.

mod batch;
mod bounce;
mod chain;
mod corners;
mod exchange;
mod friction;
mod gather;
mod joint;
mod lane;
mod link;
mod load;
mod merge;
mod moves;
mod outcome;
mod pool;
mod problem;
mod ranges;
mod rank;
mod release;
mod slip;
mod solvers;
mod sweep;
mod touch;
mod view;
mod wall;

use jostle_math::Axis;

pub(crate) use self::batch::{BATCH, Batch, CROWD, Parting};
use self::corners::Corners;
use self::gather::Members;
use self::lane::Lane;
pub(crate) use self::link::{Constraint, PairLists};
use self::problem::Problem;
use self::slip::Slips;
pub(crate) use self::solvers::Solvers;
use self::touch::Moment;
pub(crate) use self::view::View;
pub(crate) use self::wall::{Wall, Walls};
use crate::util::tasks::Tasks;

#[derive(Debug)]
pub(crate) struct Solver {
    /// The caller lists the batch's walls here.
    pub(crate) walls: Walls,
    members: Members,
    lanes: [Lane; 2],
    corners: Corners,
    slips: Slips,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            walls: Walls::default(),
            members: Members::default(),
            lanes: Axis::BOTH.map(Lane::new),
            corners: Corners::default(),
            slips: Slips::default(),
        }
    }
}

impl Solver {
    /// Takes the batch through one tick.
    pub(crate) fn step(
        &mut self,
        tasks: &Tasks,
        view: View,
        Batch { movers, links, is_crowd, outcome }: &mut Batch,
    ) {
        let Self { walls, members, lanes, corners, slips } = self;
        let problem = &Problem { is_crowd: *is_crowd, ..Problem::new(tasks, view, movers, walls) };
        outcome.contacts.iter_mut().for_each(Vec::clear);

        members.gather(problem);
        // Only friction needs both lanes before the corners, so without it neither waits for the other.
        problem.on_both(lanes, |lane| {
            lane.lay_out(problem, links, members);
            if !members.may_rub {
                lane.start(problem);
                lane.solve_moves(problem);
            }
        });
        if members.may_rub {
            problem.on_both(lanes, |lane| lane.start(problem));
            friction::rub(problem, lanes);
            problem.on_both(lanes, |lane| lane.solve_moves(problem));
        }
        outcome.rounds = corners.resolve(problem, links, lanes);

        slip::past_corners(problem, links, lanes, slips, &mut outcome.contacts[0]);
        slip::spare_grazes(problem, lanes);
        outcome::note_crushes(problem, lanes, &mut outcome.crushes);
        problem.on_both(lanes, |lane| {
            lane.tidy_edges();
            lane.exchange(problem, Moment::End);
        });
        friction::rub(problem, lanes);

        outcome::note_contacts(problem, lanes, &mut outcome.contacts);
        outcome::note_motions(problem, lanes, &mut outcome.motions);
    }

    /// Only undoes overlaps: those of `partings`, and those with walls.
    pub(crate) fn part(
        &mut self,
        tasks: &Tasks,
        view: View,
        Batch { movers, links, outcome, .. }: &mut Batch,
        partings: &[Parting],
    ) {
        let Self { walls, members, lanes, corners, .. } = self;
        let problem = &Problem { parting: Some(partings), ..Problem::new(tasks, view, movers, walls) };
        members.gather(problem);
        problem.on_both(lanes, |lane| {
            lane.lay_out(problem, links, members);
            lane.solve_moves(problem);
        });
        corners.resolve(problem, links, lanes);
        outcome::note_motions(problem, lanes, &mut outcome.motions);
    }
}
