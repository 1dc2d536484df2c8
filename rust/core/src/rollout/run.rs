//! Many rollouts, on many threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::error::{Result, ensure};
use crate::game::{Action, View};
use crate::parallel::Workers;
use crate::rng::{Rng, Stream};

use super::{Origin, Policy, Tally};

/// A request for rollouts.
#[derive(Clone, Copy, Default)]
pub struct Rollouts<'a> {
    /// The same seed gives the same games, within a release.
    pub seed: u64,
    /// How the players choose.
    pub policy: Policy,
    /// Threads, and a way to stop.
    pub workers: Workers<'a>,
}

fn unwrap(total: Mutex<Tally>) -> Tally {
    total.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl Rollouts<'_> {
    /// Plays a game for each entry of `lengths`, and writes its final scores to a row of `scores`.
    pub fn record(
        &self,
        origin: &Origin,
        scores: &mut [i32],
        lengths: &mut [i32],
    ) -> Result<Tally> {
        let (players, policy, piece) = (origin.players(), self.policy, self.policy.piece());
        ensure!(scores.len() == players * lengths.len(), "scores needs {players} entries a game");
        let (rng, total) = (Rng::new(self.seed, Stream::Rollout), Mutex::default());
        let pieces = scores.chunks_mut(piece * players).zip(lengths.chunks_mut(piece)).enumerate();
        self.workers.share(pieces, |(index, (scores, lengths))| {
            let (first, mut tally) = ((index * piece) as u64, Tally::default());
            origin.play(policy, &rng, first..first + lengths.len() as u64, |ended, length| {
                let row = tally.games as usize;
                scores[row * players..][..players].copy_from_slice(&ended[..players]);
                lengths[row] = length as i32;
                tally.count(&ended[..players], length);
            });
            tally.add_to(&total);
        })?;
        Ok(unwrap(total))
    }

    /// Plays `games` from each origin, the same draws for each as far as they go, and keeps only sums.
    fn tally_each(
        &self,
        origins: &[Origin],
        games: Range<u64>,
        stream: Stream,
    ) -> Result<Vec<Tally>> {
        let (policy, piece, rng) =
            (self.policy, self.policy.piece() as u64, Rng::new(self.seed, stream));
        let count = (games.end - games.start).div_ceil(piece) as usize;
        let totals: Vec<Mutex<Tally>> = origins.iter().map(|_| Mutex::default()).collect();
        self.workers.share(0..count * origins.len(), |index| {
            let (origin, mut tally) = (&origins[index / count], Tally::default());
            let first = games.start + (index % count) as u64 * piece;
            origin.play(policy, &rng, first..games.end.min(first + piece), |ended, length| {
                tally.count(&ended[..origin.players()], length);
            });
            tally.add_to(&totals[index / count]);
        })?;
        Ok(totals.into_iter().map(unwrap).collect())
    }

    /// Plays the games with these numbers and keeps only their sums, in constant memory.
    pub fn tally(&self, origin: &Origin, games: Range<u64>) -> Result<Tally> {
        ensure!(!games.is_empty(), "there must be at least one game");
        Ok(self.tally_each(&[*origin], games, Stream::Rollout)?[0])
    }

    /// Plays `games` after each action, with all that the view hides drawn before the action.
    pub fn evaluate(&self, view: &View, actions: &[Action], games: u64) -> Result<Vec<Tally>> {
        ensure!(games > 0, "there must be at least one game");
        let origins = actions.iter().map(|&action| Origin::after(view, action));
        let origins = origins.collect::<Result<Vec<_>>>()?;
        self.tally_each(&origins, 0..games, Stream::Evaluate)
    }
}
