//! Threads that stay for the next call. A step of a batch is over before a new one would be running.
//!
//! Each calling thread has a crew of its own, so there is no shared lock that a `fork` could find
//! taken. A child notices that the crew is its parent's and starts another.

#![expect(unsafe_code, reason = "lends work to running threads; see the batch's race on two")]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// How long a thread watches for news before it sleeps. Waking takes about as long.
const WATCH: Duration = Duration::from_micros(100);
/// A helper that has had no work for this long ends.
const PATIENCE: Duration = Duration::from_millis(200);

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

/// Where a caller and one helper leave word for each other.
#[derive(Default)]
struct Post(Mutex<State>);

impl Post {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `news` gives some. It is told how long that has taken.
    fn wait<T>(&self, mut news: impl FnMut(&mut State, Duration) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let waited = start.elapsed();
            if let Some(news) = news(&mut self.state(), waited) {
                return news;
            }
            if waited < WATCH {
                thread::yield_now();
            } else {
                thread::park_timeout(PATIENCE);
            }
        }
    }

    fn serve(&self, caller: &Thread) {
        while let Some((work, number)) = self.wait(|state, waited| match *state {
            State::Offered(work, number) => {
                *state = State::Working;
                Some(Some((work, number)))
            }
            _ if waited < PATIENCE => None,
            _ => {
                *state = State::Gone;
                Some(None)
            }
        }) {
            let finished = catch_unwind(AssertUnwindSafe(|| work(number))).is_ok();
            *self.state() = if finished { State::Idle } else { State::Panicked };
            caller.unpark();
            if !finished {
                return;
            }
        }
    }
}

struct Helper {
    post: Arc<Post>,
    thread: Thread,
}

impl Helper {
    /// `None` if the system refuses a thread.
    fn start(work: Work, number: usize) -> Option<Self> {
        let post = Arc::new(Post(Mutex::new(State::Offered(work, number))));
        let (theirs, caller) = (Arc::clone(&post), thread::current());
        let builder = thread::Builder::new().name("colorcore".into());
        let thread = builder.spawn(move || theirs.serve(&caller)).ok()?.thread().clone();
        Some(Self { post, thread })
    }

    /// Whether the helper was still there to be offered it.
    fn offer(&self, work: Work, number: usize) -> bool {
        let mut state = self.post.state();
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
        self.post.wait(|state, _| match state {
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
struct Crew {
    process: u32,
    idle: Vec<Helper>,
}

thread_local! {
    static CREW: Cell<Crew> = Cell::default();
}

/// The helpers of one call. Dropping it recalls them, also when the caller panics.
pub(super) struct Shift {
    crew: Crew,
    working: Vec<Helper>,
}

impl Shift {
    /// Whether this is a child that was forked during the call, which has none of the helpers.
    pub fn is_forked(&self) -> bool {
        self.crew.process != std::process::id()
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        if self.is_forked() {
            return;
        }
        let panics = self.working.iter().filter(|helper| helper.recall()).count();
        self.crew.idle.extend(self.working.drain(..).rev());
        // A thread that is ending keeps no crew.
        let _ = CREW.try_with(|crew| crew.set(std::mem::take(&mut self.crew)));
        assert!(panics == 0 || thread::panicking(), "a helper thread panicked");
    }
}

/// Runs `own` here, and meanwhile `work` on up to `helpers` threads. One that is late may skip it.
///
/// From call to call, the same thread gets the same number.
pub(super) fn alongside<T>(
    helpers: usize,
    work: &(dyn Fn(usize) + Sync),
    own: impl FnOnce(&Shift) -> T,
) -> T {
    // SAFETY: only this shift's helpers get the reference. The shift never leaves this function, and
    // its drop returns only when each has finished with the work or can no longer take it. In a
    // forked child it returns at once, but there those threads do not exist.
    let work = unsafe { std::mem::transmute::<&(dyn Fn(usize) + Sync), Work>(work) };
    let crew = CREW.try_with(Cell::take).unwrap_or_default();
    let mut shift = Shift { crew, working: Vec::with_capacity(helpers) };
    if shift.is_forked() {
        shift.crew = Crew { process: std::process::id(), idle: Vec::new() };
    }
    for number in 1..=helpers {
        let known =
            std::iter::from_fn(|| shift.crew.idle.pop()).find(|helper| helper.offer(work, number));
        shift.working.extend(known.or_else(|| Helper::start(work, number)));
    }
    own(&shift)
}
