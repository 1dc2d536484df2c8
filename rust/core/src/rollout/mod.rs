//! Playing many games to their end by a policy, on many threads.
//!
//! Begin with [`Rollouts`] below. It cuts the games into chunks, and `start.rs` plays a chunk. Each game
//! has a generator of its own, made from the seed and its number, so threads change no result. Uniform
//! play has a kernel of its own in `uniform.rs`.

mod start;
mod statistics;
mod uniform;

use std::ops::Range;
use std::sync::Mutex;

use crate::error::{Result, ensure};
use crate::game::View;
use crate::parallel::{Workers, lock};
use crate::policy::{Policy, Random};
use crate::position::Action;
use crate::rng::{Rng, Stream};

pub use start::RolloutStart;
pub use statistics::Statistics;

/// A request for rollouts. The default plays uniformly, on all cores.
///
/// ```
/// use colorcore::{Action, Deal, Game, Greedy, Rollouts, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let rollouts = Rollouts { policy: &Greedy, ..Rollouts::default() };
/// let after_each = rollouts.evaluate(&game.view(0)?, &[Action(0), Action(1)], 10)?;
/// assert_eq!(after_each.len(), 2);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rollouts<'a> {
    /// The same seed gives the same games, within a release.
    pub seed: u64,
    /// How the players choose.
    pub policy: &'a dyn Policy,
    /// Threads, and a way to stop.
    pub workers: Workers<'a>,
}

impl Default for Rollouts<'_> {
    fn default() -> Self {
        Self { seed: 0, policy: &Random, workers: Workers::default() }
    }
}

impl Rollouts<'_> {
    /// Plays a game for each entry of `lengths`, and writes its final scores to a row of `scores`.
    pub fn record(
        &self,
        start: &RolloutStart,
        scores: &mut [i32],
        lengths: &mut [i32],
    ) -> Result<Statistics> {
        let players = start.players();
        let policy = self.policy;
        let chunk = self.policy.cost().chunk_len();
        ensure!(scores.len() == players * lengths.len(), "scores needs {players} entries a game");
        let rng = Rng::new(self.seed, Stream::Rollout);
        let total = Mutex::new(Statistics::default());
        let chunks = scores.chunks_mut(chunk * players).zip(lengths.chunks_mut(chunk)).enumerate();
        self.workers.share(chunks, |(index, (scores, lengths))| {
            let first = (index * chunk) as u64;
            let mut sums = Statistics::default();
            start.play(policy, &rng, first..first + lengths.len() as u64, &mut |ended, length| {
                let row = sums.games as usize;
                scores[row * players..][..players].copy_from_slice(ended);
                lengths[row] = length as i32;
                sums.count(ended, length);
            });
            lock(&total).add(&sums);
        })?;
        Ok(*lock(&total))
    }

    /// Plays the games with these numbers and keeps only their sums, in constant memory.
    pub fn statistics(&self, start: &RolloutStart, games: Range<u64>) -> Result<Statistics> {
        Ok(self.sum_each(start, &[None], games, Stream::Rollout)?[0])
    }

    /// Plays `games` after each action. All that the view hides is drawn before the action, and is the
    /// same for every action.
    pub fn evaluate(&self, view: &View, actions: &[Action], games: u64) -> Result<Vec<Statistics>> {
        view.check_all(actions)?;
        let firsts: Vec<_> = actions.iter().copied().map(Some).collect();
        self.sum_each(&view.into(), &firsts, 0..games, Stream::Evaluate)
    }

    /// The sums of `games` after each of the first actions.
    fn sum_each(
        &self,
        start: &RolloutStart,
        firsts: &[Option<Action>],
        games: Range<u64>,
        stream: Stream,
    ) -> Result<Vec<Statistics>> {
        ensure!(!games.is_empty(), "there must be at least one game");
        let policy = self.policy;
        let chunk = self.policy.cost().chunk_len() as u64;
        let rng = Rng::new(self.seed, stream);
        let count = (games.end - games.start).div_ceil(chunk) as usize;
        let totals = Mutex::new(vec![Statistics::default(); firsts.len()]);
        self.workers.share(0..count * firsts.len(), |index| {
            let first = games.start + (index % count) as u64 * chunk;
            let mut sums = Statistics::default();
            let games = first..games.end.min(first.saturating_add(chunk));
            let start = start.after(firsts[index / count]);
            start.play(policy, &rng, games, &mut |ended, length| sums.count(ended, length));
            lock(&totals)[index / count].add(&sums);
        })?;
        Ok(std::mem::take(&mut lock(&totals)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn threads_change_no_game() {
        let start = RolloutStart::deals(3, &Rules::default()).unwrap();
        for (policy, games) in [(&Random as &dyn Policy, 300), (&Greedy, 9)] {
            let [alone, shared] = [1, 3].map(|threads| {
                let workers = Workers { threads: Some(threads), ..Workers::default() };
                let rollouts = Rollouts { seed: 5, policy, workers };
                let mut scores = vec![0; 3 * games];
                let mut lengths = vec![0; games];
                let statistics = rollouts.record(&start, &mut scores, &mut lengths).unwrap();
                assert_eq!(rollouts.statistics(&start, 0..games as u64), Ok(statistics));
                (scores, lengths)
            });
            assert_eq!(alone, shared);
        }
    }
}
