//! The way in. Solvers are lent to threads, as their buffers are worth keeping from step to step.

use std::sync::{Mutex, PoisonError};

use super::method::{Stages, careful, crowd, parting};
use super::setup::{BATCH, Batch, Parting, Problem, View, Walls};
use crate::util::tasks::{HAS_THREADS, Tasks};

#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// The caller lists the batch's walls here.
    pub(crate) walls: Walls,
    stages: Stages,
}

impl Solver {
    /// Takes the batch through one tick.
    pub(crate) fn step(&mut self, tasks: &Tasks, view: View, batch: &mut Batch) {
        let solve = if batch.is_crowd { crowd::solve } else { careful::solve };
        let problem = Problem::new(tasks, view, &batch.movers, &batch.pairs, &self.walls);
        solve(&Problem { is_crowd: batch.is_crowd, ..problem }, &mut self.stages, &mut batch.outcome);
    }

    /// Only undoes overlaps: those of `partings`, and those with walls.
    pub(crate) fn part(&mut self, tasks: &Tasks, view: View, batch: &mut Batch, partings: &[Parting]) {
        let problem = Problem::new(tasks, view, &batch.movers, &batch.pairs, &self.walls);
        parting::solve(&Problem { parting: Some(partings), ..problem }, &mut self.stages, &mut batch.outcome);
    }
}

/// A solver that is not in use, and the thread that has its buffers in its cache.
type Idle = (Option<usize>, Box<Solver>);

/// Those for small batches, and those for large. Only as many grow large as ever work on crowds at once.
#[derive(Debug, Default)]
pub(crate) struct Solvers([Mutex<Vec<Idle>>; 2]);

impl Solvers {
    pub(crate) fn with(&self, bodies: usize, work: impl FnOnce(&mut Solver)) {
        let idle = || self.0[usize::from(bodies > BATCH)].lock().unwrap_or_else(PoisonError::into_inner);
        let thread = HAS_THREADS.then(rayon::current_thread_index).flatten();
        let own = idle().extract_if(.., |(user, _)| *user == thread).next();
        let (_, mut solver) = own.or_else(|| idle().pop()).unwrap_or_default();
        work(&mut solver);
        idle().push((thread, solver));
    }
}
