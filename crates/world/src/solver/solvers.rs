//! Lends solvers to threads. Their buffers are worth keeping from step to step.

use std::sync::{Mutex, PoisonError};

use super::Solver;
use super::batch::BATCH;

/// A solver that is not in use, and the thread that has its buffers in its cache.
type Idle = (Option<usize>, Box<Solver>);

/// Those for small batches, and those for large. Only as many grow large as ever work on crowds at once.
#[derive(Debug, Default)]
pub(crate) struct Solvers([Mutex<Vec<Idle>>; 2]);

impl Solvers {
    pub(crate) fn with(&self, bodies: usize, work: impl FnOnce(&mut Solver)) {
        let idle = || self.0[usize::from(bodies > BATCH)].lock().unwrap_or_else(PoisonError::into_inner);
        let thread = rayon::current_thread_index();
        let own = idle().extract_if(.., |(user, _)| *user == thread).next();
        let (_, mut solver) = own.or_else(|| idle().pop()).unwrap_or_default();
        work(&mut solver);
        idle().push((thread, solver));
    }
}
