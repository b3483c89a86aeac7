//! Runs a step on the right threads, and keeps its spans together across them.

use std::sync::Arc;

use jostle_broadphase::Grid;
use jostle_math::Aabb;
use rayon::ThreadPool;
use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;
use tracing::{Dispatch, Level, Span, debug_span, dispatcher};

/// With less work than this, waking other threads costs more than they save. A calm mover is one unit.
const PARALLEL_FROM: usize = 1500;

/// Bare WebAssembly has none. As a constant, it leaves the pool and a second copy of each phase out of that build.
pub(crate) const HAS_THREADS: bool =
    cfg!(any(not(all(target_family = "wasm", target_os = "unknown")), target_feature = "atomics"));

/// Whose threads a world uses.
#[derive(Clone, Debug)]
pub(crate) enum Threads {
    /// The rayon pool that the caller is in, or else the global one.
    Ambient,
    Caller,
    Own(Arc<ThreadPool>),
}

impl Threads {
    /// Runs `step` in its `span`, telling it whether it is on a pool. The pool is entered once for the whole of it.
    pub(crate) fn enter(&self, span: &Span, work: usize, step: impl FnOnce(bool) + Send) {
        let pool = match self {
            _ if !HAS_THREADS => return span.in_scope(|| step(false)),
            Self::Ambient if work >= PARALLEL_FROM && rayon::current_num_threads() > 1 => None,
            Self::Own(pool) if work >= PARALLEL_FROM => Some(pool),
            _ => return span.in_scope(|| step(false)),
        };
        let dispatch = current_dispatch();
        let step = || dispatcher::with_default(&dispatch, || span.in_scope(|| step(true)));
        match pool {
            Some(pool) => pool.install(step),
            None => rayon::scope(|_| step()),
        }
    }
}

fn current_dispatch() -> Dispatch {
    dispatcher::get_default(Dispatch::clone)
}

/// What one phase works with: its span, and the threads.
#[derive(Debug)]
pub(crate) struct Tasks<'a> {
    span: &'a Span,
    parallel: bool,
    /// Present if the subscriber wants a span for each chunk. A worker does not inherit a scoped one.
    dispatch: Option<Dispatch>,
}

impl<'a> Tasks<'a> {
    pub(crate) fn new(span: &'a Span, parallel: bool) -> Self {
        let wants_chunks = tracing::span_enabled!(target: "jostle", Level::DEBUG);
        Self { span, parallel, dispatch: wants_chunks.then(current_dispatch) }
    }

    /// The same, but on this thread only if there is `little_to_do`.
    pub(crate) fn alone_if(&self, little_to_do: bool) -> Self {
        let dispatch = self.dispatch.clone().filter(|_| !little_to_do);
        Self { span: self.span, parallel: self.parallel && !little_to_do, dispatch }
    }

    pub(crate) fn rebuild(&self, grid: &mut Grid, boxes: &[Aabb]) {
        grid.rebuild_in_chunks(boxes, self.parallel, &|index, of, work| self.in_chunk(index, of, work));
    }

    /// Maps each of `items`, into a new vector.
    pub(crate) fn map<T: Sync, U: Copy + Send>(&self, items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
        const CHUNK: usize = 1024;
        let mut mapped = items.first().map_or(Vec::new(), |first| vec![map(first); items.len()]);
        self.each(mapped.par_chunks_mut(CHUNK).zip(items.par_chunks(CHUNK)), |_, (mapped, items)| {
            mapped.iter_mut().zip(items).for_each(|(mapped, item)| *mapped = map(item));
        });
        mapped
    }

    /// Whether other threads take part.
    pub(crate) fn is_shared(&self) -> bool {
        HAS_THREADS && self.parallel
    }

    /// How many threads take part.
    pub(crate) fn threads(&self) -> usize {
        if self.is_shared() { rayon::current_num_threads() } else { 1 }
    }

    /// Records one of the phase's counts on its span.
    pub(crate) fn count(&self, name: &'static str, count: usize) {
        self.span.record(name, count);
    }

    /// Works on each of `chunks`, which share nothing.
    pub(crate) fn each<I: IndexedParallelIterator>(&self, chunks: I, work: impl Fn(usize, I::Item) + Sync) {
        let (of, chunks) = (chunks.len(), chunks.enumerate());
        let work = |(index, chunk)| self.in_chunk(index, of, || work(index, chunk));
        if self.is_shared() {
            chunks.with_max_len(1).for_each(work);
        } else {
            chunks.with_producer(OnThisThread(work));
        }
    }

    /// As [`each`](Self::each), while one thread does a `task` that cannot be shared.
    pub(crate) fn beside<I: IndexedParallelIterator>(
        &self,
        task: impl FnOnce() + Send,
        chunks: I,
        work: impl Fn(usize, I::Item) + Sync + Send,
    ) {
        if self.is_shared() {
            rayon::join(task, || self.each(chunks, work));
        } else {
            task();
            self.each(chunks, work);
        }
    }

    /// Does two things, at once if they are `worth_sharing`.
    pub(crate) fn both(
        &self,
        worth_sharing: bool,
        first: impl FnOnce() + Send,
        second: impl FnOnce() + Send,
    ) {
        if !worth_sharing {
            first();
            return second();
        }
        let (first, second) = (|| self.in_chunk(0, 2, first), || self.in_chunk(1, 2, second));
        if self.is_shared() {
            rayon::join(first, second);
        } else {
            first();
            second();
        }
    }

    fn in_chunk(&self, index: usize, of: usize, work: impl FnOnce()) {
        match &self.dispatch {
            None => work(),
            Some(dispatch) => dispatcher::with_default(dispatch, || {
                debug_span!(target: "jostle", parent: self.span, "chunk", index, of).in_scope(work);
            }),
        }
    }
}

/// Runs a parallel iterator as a plain loop, so that a small world never touches a pool.
struct OnThisThread<F>(F);

impl<T, F: Fn(T)> ProducerCallback<T> for OnThisThread<F> {
    type Output = ();

    fn callback<P: Producer<Item = T>>(self, producer: P) {
        producer.into_iter().for_each(self.0);
    }
}
