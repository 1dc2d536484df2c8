//! Sharing work among threads, and stopping it.
//!
//! A long call cuts its work into chunks and hands them to [`Workers`]. The calling thread works too,
//! and between two chunks it asks whether to go on. `pool.rs` keeps the helper threads.

mod pool;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::memory::check_growth;

/// The most threads that one call starts.
pub const MAX_THREADS: usize = 256;
const POLL_EVERY: Duration = Duration::from_millis(50);
/// The work in one chunk. Beside it, taking a lock for the chunk costs little.
const CHUNK_NANOS: usize = 8192;
/// With fewer chunks than this, waking a thread costs more than it gains.
const MIN_SHARED_CHUNKS: usize = 4;

/// How a long call may use the machine.
///
/// ```
/// use colorcore::{Deal, Error, Game, Rollouts, Rules, Workers};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let workers = Workers { threads: Some(1), keep_going: &|| false };
/// let rollouts = Rollouts { workers, ..Rollouts::default() };
/// assert_eq!(rollouts.statistics(&(&game).into(), 0..1 << 40), Err(Error::Stopped));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    /// `None` takes the cores that the process may use, where the work is large enough to gain.
    pub threads: Option<usize>,
    /// Called on the calling thread about every 50 ms. Returning `false` stops the work.
    pub keep_going: &'a dyn Fn() -> bool,
}

impl Default for Workers<'_> {
    fn default() -> Self {
        Self { threads: None, keep_going: &|| true }
    }
}

/// About how long some work takes for one game, in nanoseconds. It decides how work is shared.
///
/// ```
/// use colorcore::{Cost, Policy, Random};
///
/// assert!(Random.cost() < Cost::LOOKAHEAD);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(pub usize);

impl Cost {
    /// Reading a few numbers of a position.
    pub const LOOKUP: Self = Self(64);
    /// Playing one action.
    pub const ACTION: Self = Self(200);
    /// Finding out what every legal action would do.
    pub const LOOKAHEAD: Self = Self(2000);

    /// The games in one chunk of a thread's work.
    pub(crate) fn chunk_len(self) -> usize {
        (CHUNK_NANOS / self.0.max(1)).max(1)
    }
}

/// The cores that the process may use, within a container's quota.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Asks [`Workers::keep_going`] no more often than it should be asked.
pub(crate) struct Poll<'a> {
    keep_going: &'a dyn Fn() -> bool,
    last: Instant,
}

impl Poll<'_> {
    pub fn check(&mut self) -> Result<()> {
        if self.last.elapsed() >= POLL_EVERY {
            if !(self.keep_going)() {
                return Err(Error::Stopped);
            }
            self.last = Instant::now();
        }
        Ok(())
    }
}

/// Locks a mutex. A panic reaches the caller in another way, so poisoning says nothing new.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Workers<'a> {
    pub(crate) fn poll(self) -> Poll<'a> {
        Poll { keep_going: self.keep_going, last: Instant::now() }
    }

    /// The threads to use for this many chunks.
    pub(crate) fn threads_for(self, chunks: usize) -> usize {
        self.threads.unwrap_or_else(cores).min(chunks).clamp(1, MAX_THREADS)
    }

    /// Calls `work` on every chunk, in no fixed order.
    pub(crate) fn share<I>(self, chunks: I, work: impl Fn(I::Item) + Sync) -> Result<()>
    where
        I: ExactSizeIterator + Send,
    {
        if chunks.len() == 1 {
            chunks.for_each(work);
            return Ok(());
        }
        let few = self.threads.is_none() && chunks.len() < MIN_SHARED_CHUNKS;
        let threads = if few { 1 } else { self.threads_for(chunks.len()) };
        let chunks = Mutex::new(chunks);
        let next = || lock(&chunks).next();
        self.run(threads, &|_| next().map(&work).is_some())
    }

    /// Like [`Self::share`], for calls that go over the same memory again and again.
    ///
    /// Each thread begins with its own part of the chunks, and then helps with the other parts from
    /// their ends. So the next call finds most of a part in the cache of the core that had it.
    pub(crate) fn share_in_parts<T: Send>(
        self,
        threads: usize,
        chunks: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) -> Result<()> {
        // The chunks are listed, and then copied into the parts.
        check_growth(2 * chunks.size_hint().0 * size_of::<T>())?;
        let mut chunks: VecDeque<_> = chunks.collect();
        let part = |left: usize| Mutex::new(chunks.split_off(chunks.len() - chunks.len() / left));
        let parts: Vec<_> = (1..=threads).rev().map(part).collect();
        self.run(threads, &|number| {
            let own = lock(&parts[number]).pop_front();
            let other = |offset: usize| lock(&parts[(number + offset) % threads]).pop_back();
            own.or_else(|| (1..threads).find_map(other)).map(&work).is_some()
        })
    }

    /// Each thread calls `work_one` with its number, until that returns `false` or the call stops.
    fn run(self, threads: usize, work_one: &(dyn Fn(usize) -> bool + Sync)) -> Result<()> {
        let stopped = AtomicBool::new(false);
        let lead = |keep_going: &dyn Fn() -> bool| {
            let mut poll = Workers { keep_going, ..self }.poll();
            while work_one(0) {
                poll.check().inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
            }
            Ok(())
        };
        if threads == 1 {
            return lead(self.keep_going);
        }
        let go_on = |number| !stopped.load(Ordering::Relaxed) && work_one(number);
        let help = |number| while go_on(number) {};
        // `keep_going` may run a signal handler, and that may fork.
        pool::scope(threads - 1, &help, |scope| lead(&|| (self.keep_going)() && !scope.is_forked()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;
    use std::thread;

    use super::*;
    use crate::testing::*;

    #[test]
    fn every_chunk_is_done_once_before_the_call_returns() {
        for round in 0..500 {
            let mut counts = vec![0; 1 + round % 40];
            on(1 + round % 4).share(counts.iter_mut(), |count| *count += 1).unwrap();
            on(1).share_in_parts(1 + round % 5, counts.iter_mut(), |count| *count += 1).unwrap();
            assert!(counts.iter().all(|&count| count == 2));
        }
    }

    /// The threads that take part when each must take one chunk.
    fn takers(threads: usize) -> HashSet<thread::ThreadId> {
        let all = Barrier::new(threads);
        let seen = Mutex::new(HashSet::new());
        let take = |_| {
            seen.lock().unwrap().insert(thread::current().id());
            all.wait();
        };
        on(threads).share(0..threads, take).unwrap();
        seen.into_inner().unwrap()
    }

    #[test]
    fn helpers_that_have_left_are_replaced() {
        assert_eq!(takers(3).len(), 3);
        thread::sleep(Duration::from_millis(450));
        assert_eq!(takers(3).len(), 3);
    }

    #[test]
    fn work_may_share_work_of_its_own() {
        let mut counts = [[0; 5]; 5];
        let inner = |row: &mut [i32; 5]| on(2).share(row.iter_mut(), |count| *count += 1).unwrap();
        on(2).share(counts.iter_mut(), inner).unwrap();
        assert_eq!(counts, [[1; 5]; 5]);
    }

    #[test]
    fn a_panic_on_either_side_reaches_the_caller_and_spoils_no_later_call() {
        let caller = thread::current().id();
        for in_caller in [true, false] {
            let both = Barrier::new(2);
            let work = |_| {
                both.wait();
                assert!((thread::current().id() == caller) != in_caller, "planted");
            };
            assert!(std::panic::catch_unwind(|| on(2).share(0..2, work)).is_err());
            assert_eq!(takers(2).len(), 2);
        }
    }

    #[test]
    fn work_stops_when_it_is_told_to() {
        for threads in [1, 2] {
            let workers = Workers { threads: Some(threads), keep_going: &|| false };
            let endless = workers.share(0..usize::MAX, |_| thread::sleep(Duration::from_millis(1)));
            assert_eq!(endless, Err(Error::Stopped));
        }
    }
}
