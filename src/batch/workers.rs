//! Sharing work among the cores, with one model on each at a time.

use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// As much as a main thread has, so that what `auto` can read a worker can.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing: `unpacking`, `comparing`, `converting` or `drawing`.
    pub stage: &'static str,
    /// How many steps of this stage are done.
    pub done: usize,
    /// How many steps this stage has.
    pub total: usize,
}

pub(super) struct Workers<'a> {
    pool: rayon::ThreadPool,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Workers<'a> {
    pub fn new(jobs: Option<usize>, progress: &'a (dyn Fn(Progress) + Sync)) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).stack_size(STACK_BYTES).build();
        let refused = |error| Error::usage(format!("the threads cannot be started: {error}")).next("give fewer --jobs");
        Ok(Self { pool: pool.map_err(refused)?, progress })
    }

    /// The results, in the items' order. The costliest start first, so that no core is left alone with one at the end.
    pub fn each<T: Sync, R: Send>(
        &self,
        stage: &'static str,
        items: &[T],
        cost: impl Fn(&T) -> u64,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let mut queue: Vec<_> = items.iter().enumerate().collect();
        queue.sort_by_cached_key(|item| std::cmp::Reverse(cost(item.1)));
        let (taken, tick) = (AtomicUsize::new(0), self.counter(stage, items.len()));
        let work_on_next = || {
            let &(index, item) = queue.get(taken.fetch_add(1, Relaxed))?;
            let result = work(item);
            tick();
            Some((index, result))
        };
        // A parallel iterator would let a thread that waits inside one model start another, and hold both in memory.
        let by_thread = self.pool.broadcast(|_| std::iter::from_fn(&work_on_next).collect::<Vec<_>>());
        let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
        results.sort_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// Starts a stage, and gives the function that counts one step of it.
    pub fn counter(&self, stage: &'static str, total: usize) -> impl Fn() + Sync {
        let done = AtomicUsize::new(0);
        (self.progress)(Progress { stage, done: 0, total });
        move || (self.progress)(Progress { stage, done: done.fetch_add(1, Relaxed) + 1, total })
    }

    /// Runs something that is parallel in itself on these threads.
    #[cfg(feature = "pictures")]
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.pool.install(work)
    }
}

/// Turns a panic into an error, so that a bug that one file meets does not stop the others.
pub(crate) fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::file("rigmap has a bug that this file meets").next("report it, with the file")))
}
