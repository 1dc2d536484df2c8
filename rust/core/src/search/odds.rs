//! What a forecast lead is worth as a chance to win.

use crate::game::{Phase, Position};
use crate::tuning::odds::{BANKED, FLATTERY, FLATTERY_PER_STAKE, HOPELESS, doubt};

/// How far the forecasts from one position can be trusted.
pub(super) struct Odds {
    /// The lead, in points, that makes a win `e` times as likely.
    doubt: f32,
    /// In log odds, for the mover.
    flattery: f32,
    /// What each player's points so far count for beyond their part in a forecast.
    banked: [f32; 4],
}

impl Odds {
    pub fn of(root: &Position) -> Self {
        let mut sizes = root.board.sizes().map(f32::from);
        sizes.sort_by(f32::total_cmp);
        // Cards mostly score the two largest colours, and a small one widens the luck of the deal.
        let stake = sizes[3] + sizes[2] - sizes[0];
        let (doubt, flattery, banked) = if root.phase == Phase::Build {
            let doubt = doubt::BUILDING * (root.bag.len() as f32 + stake);
            (doubt, FLATTERY - FLATTERY_PER_STAKE * stake, BANKED[0])
        } else {
            (doubt::DISMANTLING * (root.board.len() as f32 + stake - doubt::SPENT), 0.0, BANKED[1])
        };
        Self {
            doubt: doubt.max(doubt::LEAST) * doubt::BY_PLAYERS[root.players() - 2],
            flattery: flattery / f32::from(root.players - 1),
            banked: root.scores.map(|score| banked * score as f32),
        }
    }

    /// The chance of `mover` in `position`, from the `scores` to expect there.
    pub fn win(&self, position: &Position, mut scores: [f32; 4], mover: usize) -> f32 {
        scores.iter_mut().zip(self.banked).for_each(|(score, banked)| *score += banked);
        let rivals = others(position, mover).filter(|&player| can_catch_up(position, player));
        match (scores[mover] - self.highest(scores, rivals)) / self.doubt {
            lead if lead < -HOPELESS || !can_catch_up(position, mover) => 0.0,
            lead if lead > HOPELESS => 1.0,
            lead => 1.0 / (1.0 + libm::expf(self.flattery - lead)),
        }
    }

    /// Their final score less the highest other one.
    pub fn margin(&self, position: &Position, scores: [f32; 4], mover: usize) -> f32 {
        scores[mover] - self.highest(scores, others(position, mover))
    }

    /// The highest of several unsure scores is likely above the highest forecast.
    fn highest(&self, scores: [f32; 4], players: impl Iterator<Item = usize> + Clone) -> f32 {
        let scores = players.map(|player| scores[player]);
        let best = scores.clone().fold(f32::NEG_INFINITY, f32::max);
        let weights = scores.map(|score| libm::expf((score - best) / self.doubt));
        best + self.doubt * libm::logf(weights.sum())
    }
}

fn others(position: &Position, mover: usize) -> impl Iterator<Item = usize> + Clone {
    (0..position.players()).filter(move |&player| player != mover)
}

/// Regions only shrink in the second phase, so a card scores at most its colour's present size.
fn can_catch_up(position: &Position, player: usize) -> bool {
    let (sizes, cards) = (position.board.sizes(), position.cards(player).iter());
    let most: i32 = cards.map(|card| i32::from(sizes[card.colors()[2] as usize])).sum();
    position.phase == Phase::Build
        || position.scores().iter().all(|&score| score <= position.scores[player] + most)
}
