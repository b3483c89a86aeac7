//! Runs the same code on one thread or on many.

use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

/// Bare WebAssembly has none. As a constant, it leaves the pool out of that build.
const HAS_THREADS: bool =
    cfg!(any(not(all(target_family = "wasm", target_os = "unknown")), target_feature = "atomics"));

/// Is given a chunk's index, how many there are, and the work on it, which it must call once.
pub(crate) type Wrapper<'a> = &'a (dyn Fn(usize, usize, &mut dyn FnMut()) + Sync);

#[derive(Clone, Copy)]
pub(crate) struct Threads<'a> {
    /// If not, no pool is started or entered.
    pub(crate) on_pool: bool,
    pub(crate) wrapper: Wrapper<'a>,
}

impl Threads<'_> {
    pub(crate) const CALLER: Self = Self { on_pool: false, wrapper: &|_, _, work| work() };
    pub(crate) const POOL: Self = Self { on_pool: true, ..Self::CALLER };

    /// Works on each of `chunks`, which share nothing.
    pub(crate) fn each<I: IndexedParallelIterator>(self, chunks: I, work: impl Fn(I::Item) + Sync + Send) {
        let (of, chunks) = (chunks.len(), chunks.enumerate());
        let work = |(index, chunk)| self.wrap(index, of, || work(chunk));
        if HAS_THREADS && self.on_pool { chunks.for_each(work) } else { chunks.with_producer(InTurn(work)) }
    }

    /// Does two jobs, side by side if it can.
    pub(crate) fn both(self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        let (first, second) = (|| self.wrap(0, 2, first), || self.wrap(1, 2, second));
        if HAS_THREADS && self.on_pool {
            rayon::join(first, second)
        } else {
            (first(), second())
        };
    }

    fn wrap(self, index: usize, of: usize, work: impl FnOnce()) {
        let mut work = Some(work);
        (self.wrapper)(index, of, &mut || work.take().map_or((), |work| work()));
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
