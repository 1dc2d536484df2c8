//! Sums over finished games.

use crate::position::win_shares;

/// A whole win. Any number of winners, 1 to 4, shares it evenly.
const WIN: f64 = 12.0;

/// The sums over some games. They are whole numbers, so the order of adding does not matter.
///
/// ```
/// use colorcore::{RolloutStart, Rollouts, Rules};
///
/// let deals = RolloutStart::deals(2, &Rules::default())?;
/// let statistics = Rollouts::default().statistics(&deals, 0..1000)?;
/// assert!((62.0..65.0).contains(&statistics.mean_length()));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub(super) games: u64,
    actions: u64,
    scores: [u64; 4],
    wins: [u64; 4],
}

impl Statistics {
    pub(super) fn count(&mut self, scores: &[i32], length: u32) {
        self.games += 1;
        self.actions += u64::from(length);
        for (player, (&score, share)) in scores.iter().zip(win_shares(scores)).enumerate() {
            self.scores[player] += score as u64;
            self.wins[player] += (WIN * share + 0.5) as u64;
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.actions += other.actions;
        for player in 0..4 {
            self.scores[player] += other.scores[player];
            self.wins[player] += other.wins[player];
        }
    }

    /// Each player's part of the wins.
    pub fn win_rates(&self) -> [f64; 4] {
        self.wins.map(|wins| wins as f64 / (WIN * self.games as f64))
    }

    /// Each player's mean final score.
    pub fn mean_scores(&self) -> [f64; 4] {
        self.scores.map(|sum| sum as f64 / self.games as f64)
    }

    /// The mean number of actions played.
    pub fn mean_length(&self) -> f64 {
        self.actions as f64 / self.games as f64
    }
}
