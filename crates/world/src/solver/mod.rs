//! Finds the moves and velocities of a batch of islands.
//!
//! Boxes do not rotate, so every contact is a limit on one axis: `moved[a] - moved[b] <= gap`. Each axis
//! is a [`Lane`] of its own, and the two only meet at corners, in friction and in nudges.
//!
//! Every loop here runs in an order that follows from the bodies' places, and nothing passes from one
//! island to another. So an island's result is the same in any batch, on any thread, in any world.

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
mod outline;
mod pool;
mod problem;
mod rank;
mod release;
mod slip;
mod sweep;
mod touch;
mod wall;

use std::sync::{Mutex, PoisonError};

use jostle_math::{Axis, DVec2, Side};

use self::corners::Corners;
use self::gather::Members;
use self::lane::Lane;
pub(crate) use self::link::{Edge, Links};
pub(crate) use self::outline::Sketch;
pub(crate) use self::problem::Context;
use self::problem::Problem;
use self::slip::Slips;
use self::touch::Moment;
pub(crate) use self::wall::{Wall, Walls};
use crate::state::Meeting;
use crate::store::{Place, Stride};

/// A batch has at most this many bodies, unless it is one island.
pub(crate) const BATCH: usize = 256;
/// An island with more bodies than this is a *crowd*. It has a batch to itself, and is solved with less care.
pub(crate) const CROWD: usize = 64;

/// Whole islands, and what solving them gave.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// The dynamic movers. An index into this is a *member*.
    pub(crate) movers: Vec<u32>,
    /// Between members.
    pub(crate) links: Links,
    /// Whether it is one island of more than [`CROWD`] bodies.
    pub(crate) is_crowd: bool,
    pub(crate) outcome: Outcome,
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// By axis, and then by member.
    motions: [Vec<(i32, f64)>; 2],
    /// In two lists, so that the lanes can fill them at once.
    pub(crate) contacts: [Vec<Meeting>; 2],
    pub(crate) crushes: Vec<Crush>,
    pub(crate) rounds: usize,
}

impl Outcome {
    /// A member's move and velocity.
    #[inline]
    pub(crate) fn motion(&self, member: u32) -> (Stride, DVec2) {
        let (x, y) = (self.motions[0][member as usize], self.motions[1][member as usize]);
        (Stride::from_steps([x.0, y.0]), DVec2::new(x.1, y.1))
    }
}

/// Two overlapping members that are to be pushed apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parting {
    pub(crate) members: [u32; 2],
    pub(crate) axis: Axis,
}

/// A mover that had no room to get out of the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crush {
    pub(crate) mover: u32,
    pub(crate) side: Side,
    pub(crate) by: Place,
}

/// Solvers that are not in use, each with the thread that has its buffers in its cache.
#[derive(Debug, Default)]
pub(crate) struct Solvers(Mutex<Vec<(Option<usize>, Box<Solver>)>>);

impl Solvers {
    pub(crate) fn with(&self, work: impl FnOnce(&mut Solver)) {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let thread = rayon::current_thread_index();
        let own = idle().extract_if(.., |(user, _)| *user == thread).next();
        let (_, mut solver) = own.unwrap_or_default();
        work(&mut solver);
        idle().push((thread, solver));
    }
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// The caller lists the batch's walls here.
    pub(crate) walls: Walls,
    /// For small batches and for large, which would otherwise cut and refill each other's buffers.
    benches: [Bench; 2],
}

#[derive(Debug)]
struct Bench {
    members: Members,
    lanes: [Lane; 2],
    corners: Corners,
    slips: Slips,
}

impl Default for Bench {
    fn default() -> Self {
        Self {
            members: Members::default(),
            lanes: Axis::BOTH.map(Lane::new),
            corners: Corners::default(),
            slips: Slips::default(),
        }
    }
}

impl Solver {
    /// Takes the batch through one tick.
    pub(crate) fn step(&mut self, context: Context, Batch { movers, links, is_crowd, outcome }: &mut Batch) {
        let Bench { members, lanes, corners, slips } = &mut self.benches[usize::from(movers.len() > BATCH)];
        let problem = &Problem { is_crowd: *is_crowd, ..Problem::new(context, movers, &self.walls) };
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
        context: Context,
        Batch { movers, links, outcome, .. }: &mut Batch,
        partings: &[Parting],
    ) {
        let Bench { members, lanes, corners, .. } = &mut self.benches[usize::from(movers.len() > BATCH)];
        let problem = &Problem { parting: Some(partings), ..Problem::new(context, movers, &self.walls) };
        members.gather(problem);
        problem.on_both(lanes, |lane| {
            lane.lay_out(problem, links, members);
            lane.solve_moves(problem);
        });
        corners.resolve(problem, links, lanes);
        outcome::note_motions(problem, lanes, &mut outcome.motions);
    }
}
