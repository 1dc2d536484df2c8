//! Sharing work among threads.
//!
//! Threads live for one call. There is no pool, so there is nothing that a `fork` could break.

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

    /// Calls `work` on every piece, in no fixed order. A piece should take about as long as
    /// starting a thread, 100 microseconds, or a few times that.
    pub(crate) fn share<I>(self, pieces: I, work: impl Fn(I::Item) + Sync) -> Result<()>
    where
        I: ExactSizeIterator + Send,
    {
        let threads = match self.threads {
            None if pieces.len() < 4 => 1,
            threads => threads.unwrap_or_else(cores).min(pieces.len()).min(MAX_THREADS),
        };
        let (pieces, stopped) = (Mutex::new(pieces), AtomicBool::new(false));
        let work_one = || {
            let piece = pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
            piece.filter(|_| !stopped.load(Ordering::Relaxed)).map(&work).is_some()
        };
        std::thread::scope(|scope| {
            let mut poll = self.poll();
            let mut check = || poll.check().inspect_err(|_| stopped.store(true, Ordering::Relaxed));
            for _ in 1..threads {
                // If the system refuses a thread, the others do its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || while work_one() {});
                check()?;
            }
            while work_one() {
                check()?;
            }
            Ok(())
        })
    }
}
