//! Finds the moves and velocities of a batch of islands.
//!
//! Boxes do not rotate, so every contact is a limit on one axis: `moved[a] - moved[b] <= gap`. Each axis
//! is a [`Lane`] of its own, and the two only meet at corners, in friction and in nudges.
//!
//! Every loop here runs in an order that follows from the bodies' places, and nothing passes from one
//! island to another. So an island's result is the same in any batch, on any thread, in any world.

mod bounce;
mod corners;
mod exchange;
mod lane;
mod load;
mod member;
mod moves;
mod outcome;
mod pool;
mod rank;
mod slip;

use std::sync::{Mutex, PoisonError};

use jostle_math::{Aabb, Axis, DVec2, Length, Side};
use rustc_hash::FxHashMap;

use self::corners::Corners;
use self::exchange::Moment;
use self::lane::Lane;
use self::member::{Member, Problem, Wall};
use crate::crew::Crew;
use crate::settings::Settings;
use crate::state::Meeting;
use crate::store::{Bodies, Place, Stride};

/// With fewer bodies than this, the two lanes are not worth a thread each.
const LANES_IN_PARALLEL_FROM: usize = 600;

/// Whole islands, and what solving them gave.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// The dynamic movers. An index into this is a *member*.
    pub(crate) movers: Vec<u32>,
    /// Members that are within reach of each other.
    pub(crate) pairs: Vec<[u32; 2]>,
    /// A member, and a body within its reach that it cannot move.
    pub(crate) walls: Vec<(u32, Place)>,
    pub(crate) partings: Vec<Parting>,

    /// Each member's move and velocity.
    pub(crate) outcomes: Vec<(Stride, DVec2)>,
    pub(crate) contacts: Vec<Meeting>,
    pub(crate) crushes: Vec<Crush>,
    pub(crate) rounds: usize,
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

impl Batch {
    pub(crate) fn clear(&mut self) {
        self.movers.clear();
        self.pairs.clear();
        self.walls.clear();
        self.contacts.clear();
        self.crushes.clear();
    }
}

/// What a solver may read of the world.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) crew: &'a Crew<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) bodies: &'a Bodies,
    pub(crate) reaches: &'a [Aabb],
    pub(crate) shoved: &'a FxHashMap<u32, [Length; 4]>,
}

/// Solvers that are not in use. There are about as many as threads, so their buffers stay in the cache.
#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "a solver is large, and is moved in and out under the lock")]
pub(crate) struct Solvers(Mutex<Vec<Box<Solver>>>);

impl Solvers {
    pub(crate) fn with(&self, work: impl FnOnce(&mut Solver)) {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut solver = idle().pop().unwrap_or_default();
        work(&mut solver);
        idle().push(solver);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    members: Vec<Member>,
    walls: Vec<Wall>,
    lanes: [Lane; 2],
    corners: Corners,
}

impl Solver {
    /// Takes the batch through one tick.
    pub(crate) fn step(&mut self, context: Context, batch: &mut Batch) {
        let Self { members, walls, lanes, corners } = self;
        let problem = &Problem::gather(context, batch, false, members, walls);

        problem.on_both(lanes, |lane, axis| {
            lane.lay_out(problem, batch, axis);
            lane.exchange(problem, Moment::Start);
        });
        exchange::rub(problem, lanes);
        problem.on_both(lanes, |lane, _| {
            lane.set_pace(problem);
            lane.solve_moves(problem);
        });
        batch.rounds = corners.resolve(problem, &batch.pairs, lanes);
        outcome::note_crushes(problem, lanes, batch);
        slip::past_corners(problem, lanes, batch);
        problem.on_both(lanes, |lane, _| lane.exchange(problem, Moment::End));
        exchange::rub(problem, lanes);

        outcome::note_contacts(problem, lanes, &mut batch.contacts);
        outcome::note_motion(problem, lanes, batch);
    }

    /// Only undoes overlaps: nothing has a velocity.
    pub(crate) fn part(&mut self, context: Context, batch: &mut Batch) {
        let Self { members, walls, lanes, corners } = self;
        let problem = &Problem::gather(context, batch, true, members, walls);
        problem.on_both(lanes, |lane, axis| {
            lane.lay_out(problem, batch, axis);
            lane.set_pace(problem);
            lane.solve_moves(problem);
        });
        corners.resolve(problem, &batch.pairs, lanes);
        outcome::note_motion(problem, lanes, batch);
    }
}
