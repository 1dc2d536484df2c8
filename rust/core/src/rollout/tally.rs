//! Sums over finished games.

use std::sync::{Mutex, PoisonError};

use crate::game::win_shares;

/// The sums over some games. They are whole numbers, so the order of adding does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub(super) games: u64,
    actions: u64,
    scores: [u64; 4],
    /// In twelfths, which 1 to 4 winners share evenly.
    wins: [u64; 4],
}

impl Tally {
    pub(super) fn count(&mut self, scores: &[i32], length: u32) {
        self.games += 1;
        self.actions += u64::from(length);
        for (player, (&score, share)) in scores.iter().zip(win_shares(scores)).enumerate() {
            self.scores[player] += score as u64;
            self.wins[player] += (12.0 * share + 0.5) as u64;
        }
    }

    pub(super) fn add_to(&self, total: &Mutex<Self>) {
        let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
        total.games += self.games;
        total.actions += self.actions;
        for player in 0..4 {
            total.scores[player] += self.scores[player];
            total.wins[player] += self.wins[player];
        }
    }

    /// Each player's part of the wins.
    pub fn win_rates(&self) -> [f64; 4] {
        self.wins.map(|wins| wins as f64 / (12.0 * self.games as f64))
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
