//! Inflating a binary FBX's arrays on several cores, which is the costliest step of a conversion.
#![allow(unsafe_code, reason = "ufbx takes a thread pool only as C callbacks")]

use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};
use ufbx::{RawThreadPool, ThreadOpts, ThreadPool, ThreadPoolContext, Unsafe};

/// A mesh has only a few large arrays.
const MOST_THREADS: usize = 4;

/// No pool on one core, or in a batch, whose other cores have models of their own.
pub(super) fn options() -> ThreadOpts {
    if rayon::current_thread_index().is_some() || threads() < 2 {
        return ThreadOpts::default();
    }
    let callbacks = RawThreadPool { run_fn: Some(run), wait_fn: Some(wait), ..RawThreadPool::default() };
    // SAFETY: `run` does each task once before it returns, so `wait` has nothing to wait for. Neither uses `user`.
    ThreadOpts { pool: ThreadPool::Raw(unsafe { Unsafe::new(callbacks) }), ..ThreadOpts::default() }
}

fn threads() -> usize {
    static COUNT: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    MOST_THREADS.min(*COUNT)
}

unsafe extern "C" fn run(_: *mut c_void, context: ThreadPoolContext, _group: u32, first: u32, count: u32) {
    let taken = AtomicU32::new(0);
    let work = || {
        while let Some(task) = Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&task| task < count) {
            // SAFETY: ufbx asked for these tasks to be run on any threads, and its context outlives this call.
            unsafe { ufbx::thread_pool_run_task(context, first.wrapping_add(task)) };
        }
    };
    std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to this one.
        (1..threads().min(count as usize)).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
}

unsafe extern "C" fn wait(_: *mut c_void, _: ThreadPoolContext, _group: u32, _end: u32) {}
