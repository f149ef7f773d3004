//! Inflating a binary FBX's arrays on other cores while ufbx reads on. It is the costliest step of a conversion.
#![allow(unsafe_code, reason = "ufbx takes a thread pool only as C callbacks")]

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, RwLock};
use ufbx::{RawThreadPool, ThreadOpts, ThreadPool, ThreadPoolContext, Unsafe};

/// A mesh has only a few large arrays.
const MOST_THREADS: usize = 4;
/// ufbx hands over its tasks when a quarter of this is parsed, so that even a small file has several batches.
const AHEAD_BYTES: usize = 1 << 20;

/// The tasks that ufbx has handed over at once.
struct Batch {
    context: ThreadPoolContext,
    group: u32,
    first: u32,
    count: u32,
    taken: AtomicU32,
    /// Each thread holds it for reading while it works.
    working: RwLock<()>,
}

thread_local! {
    /// The batches of this thread's file that ufbx has not waited for.
    static STARTED: RefCell<Vec<Arc<Batch>>> = RefCell::default();
}

/// No pool on one core, or in a batch, whose other cores have models of their own.
pub(super) fn options() -> ThreadOpts {
    if rayon::current_thread_index().is_some() || threads() < 2 {
        return ThreadOpts::default();
    }
    let callbacks = RawThreadPool { run_fn: Some(run), wait_fn: Some(wait), ..RawThreadPool::default() };
    // SAFETY: each task is taken once, and `wait` returns only when all of its group are done. Neither uses `user`.
    let pool = ThreadPool::Raw(unsafe { Unsafe::new(callbacks) });
    ThreadOpts { pool, memory_limit: AHEAD_BYTES, ..ThreadOpts::default() }
}

fn threads() -> usize {
    static COUNT: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    MOST_THREADS.min(*COUNT)
}

impl Batch {
    fn work(&self) {
        let _working = self.working.read();
        while let Some(task) = Some(self.taken.fetch_add(1, Ordering::Relaxed)).filter(|&task| task < self.count) {
            // SAFETY: ufbx asked for this task to be run on any thread, and waits for it before it frees the context.
            unsafe { ufbx::thread_pool_run_task(self.context, self.first.wrapping_add(task)) };
        }
    }
}

unsafe extern "C" fn run(_: *mut c_void, context: ThreadPoolContext, group: u32, first: u32, count: u32) {
    let batch = Arc::new(Batch { context, group, first, count, taken: AtomicU32::new(0), working: RwLock::new(()) });
    for _ in 0..(threads() - 1).min(count as usize) {
        let batch = Arc::clone(&batch);
        // A thread that cannot be started leaves its share to `wait`.
        drop(std::thread::Builder::new().spawn(move || batch.work()));
    }
    STARTED.with_borrow_mut(|started| started.push(batch));
}

unsafe extern "C" fn wait(_: *mut c_void, _: ThreadPoolContext, group: u32, _end: u32) {
    STARTED.with_borrow_mut(|started| {
        for batch in started.extract_if(.., |batch| batch.group == group) {
            batch.work();
            drop(batch.working.write());
        }
    });
}
