//! Sharing work among threads.

mod crew;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// The most threads that one call starts.
pub const MAX_THREADS: usize = 256;
const POLL_EVERY: Duration = Duration::from_millis(50);

/// How a long call may use the machine.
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

impl<'a> Workers<'a> {
    pub(crate) fn poll(self) -> Poll<'a> {
        Poll { keep_going: self.keep_going, last: Instant::now() }
    }

    /// Calls `work` on every piece, in no fixed order. Left to choose, it shares from four on, which
    /// suits pieces of 100 microseconds or more.
    pub(crate) fn share<I>(self, pieces: I, work: impl Fn(I::Item) + Sync) -> Result<()>
    where
        I: ExactSizeIterator + Send,
    {
        let threads = match self.threads {
            None if pieces.len() < 4 => 1,
            threads => threads.unwrap_or_else(cores).min(pieces.len()).min(MAX_THREADS),
        };
        let mut poll = self.poll();
        if threads <= 1 {
            return pieces.map(work).try_for_each(|()| poll.check());
        }
        let (pieces, stopped) = (Mutex::new(pieces), AtomicBool::new(false));
        let work_one = || {
            let piece = pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
            piece.filter(|_| !stopped.load(Ordering::Relaxed)).map(&work).is_some()
        };
        crew::alongside(threads - 1, &|_| while work_one() {}, |shift| {
            // `keep_going` may run a signal handler, and that may fork.
            let keep_going = &|| (self.keep_going)() && !shift.is_forked();
            let mut poll = Poll { keep_going, ..poll };
            while work_one() {
                poll.check().inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
            }
            Ok(())
        })
    }
}

/// Calls `work` on every piece, on `threads` threads, and cannot be stopped.
///
/// Each thread begins with its own part of the pieces, and then helps with the others' from their
/// ends. So calls that follow each other find most of a part in the cache of the core that had it.
pub(crate) fn share_in_parts<T: Send>(
    threads: usize,
    pieces: impl Iterator<Item = T>,
    work: impl Fn(T) + Sync,
) {
    if threads <= 1 {
        return pieces.for_each(work);
    }
    let mut pieces: VecDeque<_> = pieces.collect();
    let parts = (1..=threads).map(|number| {
        Mutex::new(pieces.split_off(pieces.len() - pieces.len() / (threads + 1 - number)))
    });
    let parts: Vec<_> = parts.collect();
    let run = |number: usize| {
        let part = |turn: usize| {
            parts[(number + turn) % threads].lock().unwrap_or_else(PoisonError::into_inner)
        };
        std::iter::from_fn(|| part(0).pop_front()).for_each(&work);
        for turn in 1..threads {
            std::iter::from_fn(|| part(turn).pop_back()).for_each(&work);
        }
    };
    crew::alongside(threads - 1, &run, |_| run(0));
}
