//! How one game ended, and sums over many.

use crate::position::Position;

/// A whole win. Any number of winners, 1 to 4, shares it evenly, and a chance is rounded to it.
pub(super) const WIN: u32 = 12 << 16;

/// Where one game ended or was stopped.
pub(super) struct Ending {
    pub scores: [i32; 4],
    /// Each final score less the highest other one.
    pub margins: [f32; 4],
    /// Each player's part of a [`WIN`].
    pub wins: [u32; 4],
    pub length: u32,
    pub done: bool,
}

impl Ending {
    /// That of a game that is over.
    #[inline]
    pub fn exact(position: &Position, length: u32) -> Self {
        let mut best = i32::MIN;
        let mut second = i32::MIN;
        for &score in position.scores() {
            second = second.max(score.min(best));
            best = best.max(score);
        }
        let winners = position.scores().iter().filter(|&&score| score == best).count();
        let share = WIN / winners as u32;
        let scores = position.scores;
        let margins =
            scores.map(|score| (score - if score == best { second } else { best }) as f32);
        let won = |player| position.scores().get(player) == Some(&best);
        let wins = std::array::from_fn(|player| share * u32::from(won(player)));
        Self { scores, margins, wins, length, done: true }
    }
}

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
    games: u64,
    actions: u64,
    scores: [u64; 4],
    wins: [u64; 4],
}

impl Statistics {
    #[inline]
    pub(super) fn count(&mut self, ending: &Ending) {
        self.games += 1;
        self.actions += u64::from(ending.length);
        for player in 0..4 {
            self.scores[player] += ending.scores[player] as u64;
            self.wins[player] += u64::from(ending.wins[player]);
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
        self.wins.map(|wins| wins as f64 / (f64::from(WIN) * self.games as f64))
    }

    /// Each player's mean score where the games ended or were stopped.
    pub fn mean_scores(&self) -> [f64; 4] {
        self.scores.map(|sum| sum as f64 / self.games as f64)
    }

    /// The mean number of actions played.
    pub fn mean_length(&self) -> f64 {
        self.actions as f64 / self.games as f64
    }
}
