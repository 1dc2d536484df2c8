//! How a game ends after an action, in one sample of all that the mover cannot know.

use crate::game::{Action, View};
use crate::parallel::Workers;
use crate::rng::{Rng, Stream};
use crate::rollout::{Policy, Rollouts};

use super::Search;
use super::budget::Meter;

/// The mover's part of the win, and their final score less the highest other one.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    pub win: f64,
    pub margin: f64,
}

/// What all samples of one rating share.
pub(super) struct Endings<'a> {
    view: &'a View,
    rng: Rng,
}

impl<'a> Endings<'a> {
    pub fn new(search: &Search, view: &'a View, _: &Meter) -> Self {
        Self { view, rng: Rng::new(search.seed, Stream::Search).fork(!view.key()) }
    }

    /// The ending after each of the legal `actions`, with the same hands and draws.
    pub fn fill(&self, sample: u64, actions: &[Action], endings: &mut [Ending]) {
        let (seed, mover) = (self.rng.fork(sample).next(), self.view.player());
        let workers = Workers { threads: Some(1), ..Workers::default() };
        let rollouts = Rollouts { seed, policy: Policy::Greedy, workers };
        let tallies = rollouts.evaluate(self.view, actions, 1).unwrap_or_default();
        for (ending, tally) in endings.iter_mut().zip(tallies) {
            let mut scores = tally.mean_scores();
            let own = std::mem::take(&mut scores[mover]);
            let margin = own - scores.into_iter().fold(0.0, f64::max);
            *ending = Ending { win: tally.win_rates()[mover], margin };
        }
    }
}
