//! Rollouts allocate for a call, and nothing for each game.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use colorcore::{
    Deal, Game, Greedy, Policy, Random, Removal, RolloutStart, Rollouts, Rules, Workers,
};

thread_local! {
    /// For each thread, since the test harness allocates on others.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller makes the same promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller makes the same promises.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATIONS.get();
    black_box(work());
    ALLOCATIONS.get() - before
}

#[test]
fn allocations_are_counted() {
    assert_eq!(allocations(|| Box::new(1)), 1);
}

#[test]
fn many_games_allocate_no_more_than_one() {
    let workers = Workers { threads: Some(1), ..Workers::default() };
    for removal in [Removal::Slide, Removal::Edge] {
        let rules = Rules::new(removal, None).unwrap();
        let game = Game::new(3, rules, &Deal::seeded(1)).unwrap();
        let view = game.view(0).unwrap();
        for start in [RolloutStart::deals(2, &rules).unwrap(), (&game).into(), (&view).into()] {
            for (policy, many) in [(&Random as &dyn Policy, 300), (&Greedy, 10)] {
                let rollouts = Rollouts { policies: &[policy], workers, ..Rollouts::default() };
                // The first call makes the thread's one frontier.
                let [_, for_one, for_many] = [1, 1, many].map(|games| {
                    allocations(|| {
                        rollouts.record(std::slice::from_ref(&start), games, false).unwrap();
                        rollouts.statistics(&start, 0..games as u64).unwrap()
                    })
                });
                assert_eq!(for_many, for_one);
            }
        }
    }
}
