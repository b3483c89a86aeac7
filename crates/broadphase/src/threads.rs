//! Runs the same code on one thread or on many.

use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Threads {
    /// No pool is started or entered.
    Caller,
    Pool,
}

impl Threads {
    /// Works on each of `chunks`, which share nothing.
    pub(crate) fn each<I: IndexedParallelIterator>(self, chunks: I, work: impl Fn(I::Item) + Sync + Send) {
        match self {
            Self::Caller => chunks.with_producer(InTurn(work)),
            Self::Pool => chunks.for_each(work),
        }
    }

    /// Does two jobs, side by side if it can.
    pub(crate) fn both(self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        match self {
            Self::Caller => (first(), second()),
            Self::Pool => rayon::join(first, second),
        };
    }
}

/// Reads a parallel iterator as a plain one.
struct InTurn<F>(F);

impl<T, F: Fn(T)> ProducerCallback<T> for InTurn<F> {
    type Output = ();

    fn callback<P: Producer<Item = T>>(self, producer: P) {
        producer.into_iter().for_each(self.0);
    }
}
