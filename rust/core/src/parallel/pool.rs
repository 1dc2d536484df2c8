//! A thread pool. Starting a thread takes longer than a step of a batch, so helpers stay for the
//! next call.
//!
//! Each calling thread has a pool of its own, so there is no shared lock that a `fork` could find
//! taken. A forked child notices that the pool is its parent's, and starts another.

#![expect(
    unsafe_code,
    reason = "lends borrowed work to running threads, which a batch's step needs"
)]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::memory::check_memory;

use super::lock;

/// How long a thread spins before it sleeps. Waking it takes about as long.
const SPIN: Duration = Duration::from_micros(100);
/// A helper that has had no work for this long ends.
const IDLE_LIMIT: Duration = Duration::from_millis(200);
/// The address space that glibc asks for to give a thread a heap. A thread without one could fail to
/// allocate even after a check of the memory.
const THREAD_BYTES: usize = 128 << 20;

/// It is given the helper's number, from 1.
type Work = &'static (dyn Fn(usize) + Sync);

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Offered(Work, usize),
    Working,
    Panicked,
    Gone,
}

/// The state that a caller and one helper share.
#[derive(Default)]
struct Mailbox(Mutex<State>);

impl Mailbox {
    /// Waits until `ready` returns a value. `ready` is told how long the wait has been.
    fn wait<T>(&self, mut ready: impl FnMut(&mut State, Duration) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let waited = start.elapsed();
            if let Some(value) = ready(&mut lock(&self.0), waited) {
                return value;
            }
            if waited < SPIN {
                thread::yield_now();
            } else {
                thread::park_timeout(IDLE_LIMIT);
            }
        }
    }

    fn serve(&self, caller: &Thread) {
        while let Some((work, number)) = self.wait(|state, waited| match *state {
            State::Offered(work, number) => {
                *state = State::Working;
                Some(Some((work, number)))
            }
            _ if waited < IDLE_LIMIT => None,
            _ => {
                *state = State::Gone;
                Some(None)
            }
        }) {
            let finished = catch_unwind(AssertUnwindSafe(|| work(number))).is_ok();
            *lock(&self.0) = if finished { State::Idle } else { State::Panicked };
            caller.unpark();
            if !finished {
                return;
            }
        }
    }
}

struct Helper {
    mailbox: Arc<Mailbox>,
    thread: Thread,
}

impl Helper {
    /// `None` if the system refuses a thread.
    fn start(work: Work, number: usize) -> Option<Self> {
        check_memory(THREAD_BYTES).ok()?;
        let mailbox = Arc::new(Mailbox(Mutex::new(State::Offered(work, number))));
        let theirs = Arc::clone(&mailbox);
        let caller = thread::current();
        let builder = thread::Builder::new().name("colorcore".into());
        let thread = builder.spawn(move || theirs.serve(&caller)).ok()?.thread().clone();
        Some(Self { mailbox, thread })
    }

    /// Returns `false` if the helper has ended.
    fn offer(&self, work: Work, number: usize) -> bool {
        let mut state = lock(&self.mailbox.0);
        let there = matches!(*state, State::Idle);
        if there {
            *state = State::Offered(work, number);
            drop(state);
            self.thread.unpark();
        }
        there
    }

    /// Takes back an offer that still stands, or waits for the work's end. Says if it panicked.
    fn recall(&self) -> bool {
        self.mailbox.wait(|state, _| match state {
            State::Working => None,
            State::Offered(..) => {
                *state = State::Idle;
                Some(false)
            }
            _ => Some(matches!(state, State::Panicked)),
        })
    }
}

#[derive(Default)]
struct Pool {
    process: u32,
    idle: Vec<Helper>,
}

thread_local! {
    static POOL: Cell<Pool> = Cell::default();
}

/// The helpers of one call. Dropping it recalls them, also when the caller panics.
pub(super) struct Scope {
    pool: Pool,
    working: Vec<Helper>,
}

impl Scope {
    /// Whether this is a child that was forked during the call, which has none of the helpers.
    pub fn is_forked(&self) -> bool {
        self.pool.process != std::process::id()
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if self.is_forked() {
            return;
        }
        let panics = self.working.iter().filter(|helper| helper.recall()).count();
        self.pool.idle.extend(self.working.drain(..).rev());
        // A thread that is ending keeps no pool.
        let _ = POOL.try_with(|pool| pool.set(std::mem::take(&mut self.pool)));
        assert!(panics == 0 || thread::panicking(), "a helper thread panicked");
    }
}

/// Runs `own` here, and meanwhile `work` on up to `helpers` threads. A helper that wakes
/// only after `own` has returned skips its work.
///
/// From call to call, the same thread gets the same number.
pub(super) fn scope<T>(
    helpers: usize,
    work: &(dyn Fn(usize) + Sync),
    own: impl FnOnce(&Scope) -> T,
) -> T {
    // SAFETY: only this scope's helpers get the reference. The scope never leaves this function, and
    // its drop returns only when each has finished with the work or can no longer take it. In a
    // forked child it returns at once, but there those threads do not exist.
    let work = unsafe { std::mem::transmute::<&(dyn Fn(usize) + Sync), Work>(work) };
    let pool = POOL.try_with(Cell::take).unwrap_or_default();
    let mut scope = Scope { pool, working: Vec::with_capacity(helpers) };
    if scope.is_forked() {
        scope.pool = Pool { process: std::process::id(), idle: Vec::new() };
    }
    for number in 1..=helpers {
        let known =
            std::iter::from_fn(|| scope.pool.idle.pop()).find(|helper| helper.offer(work, number));
        scope.working.extend(known.or_else(|| Helper::start(work, number)));
    }
    own(&scope)
}
