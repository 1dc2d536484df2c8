//! Who wins, and what that is worth.

use super::{Phase, Position};

/// Each player's part of the win with these final scores: equal highest scores share it.
#[inline(always)]
pub fn win_shares(scores: &[i32]) -> [f64; 4] {
    let best = scores.iter().copied().max().unwrap_or(0);
    let share = 1.0 / scores.iter().filter(|&&score| score == best).count() as f64;
    std::array::from_fn(|player| if scores.get(player) == Some(&best) { share } else { 0.0 })
}

/// A part of the win as a reward: 1 for a sole winner, and 0 in sum over the players.
#[inline(always)]
pub fn reward(share: f64, players: usize) -> f64 {
    (share * players as f64 - 1.0) / (players as f64 - 1.0)
}

impl Position {
    /// The players with the highest score, and nobody before the end.
    pub fn winners(&self) -> Vec<usize> {
        let shares = win_shares(self.scores());
        (0..4).filter(|&player| self.phase == Phase::Over && shares[player] > 0.0).collect()
    }

    /// Each player's [`reward`], and 0 before the end.
    pub fn rewards(&self) -> [f64; 4] {
        let mut rewards = [0.0; 4];
        if self.phase == Phase::Over {
            for (slot, share) in rewards[..self.players()].iter_mut().zip(win_shares(self.scores()))
            {
                *slot = reward(share, self.players());
            }
        }
        rewards
    }
}
