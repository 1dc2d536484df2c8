//! The crew of threads, against doing the work alone.

use std::collections::HashSet;
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::Duration;

use crate::parallel::share_in_parts;
use crate::{Error, Workers};

fn on(threads: usize) -> Workers<'static> {
    Workers { threads: Some(threads), ..Workers::default() }
}

/// The threads that take part when each must take one piece.
fn takers(threads: usize) -> HashSet<thread::ThreadId> {
    let (all, seen) = (Barrier::new(threads), Mutex::new(HashSet::new()));
    let take = |_| {
        seen.lock().unwrap().insert(thread::current().id());
        all.wait();
    };
    on(threads).share(0..threads, take).unwrap();
    seen.into_inner().unwrap()
}

#[test]
fn every_piece_is_done_once_before_the_call_returns() {
    for round in 0..500 {
        let mut counts = vec![0; 1 + round % 40];
        on(1 + round % 4).share(counts.iter_mut(), |count| *count += 1).unwrap();
        share_in_parts(round % 5, counts.iter_mut(), |count| *count += 1);
        assert!(counts.iter().all(|&count| count == 2));
    }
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
