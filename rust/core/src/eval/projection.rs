//! From a game that is not over to its final scores, and from those to rewards.

use crate::game::{Phase, Position, reward};
use crate::tuning::projection::{GROWTH, GROWTH_PER_TILE_IN_BAG, WIDTH, WIDTH_PER_TILE_IN_BAG};

/// Each player's score, plus what their cards can be expected to add.
///
/// It is the appraiser's worth of a card, with an eye on the bag: with more tiles to come, a lead
/// decides less and every colour will be larger.
pub(super) fn final_scores(position: &Position) -> [f32; 4] {
    let mut scores = position.scores.map(|score| score as f32);
    if position.phase != Phase::Over {
        let sizes = position.board.sizes_among(position.board.present()).map(f32::from);
        let bag = position.bag.len() as f32;
        let width = WIDTH + WIDTH_PER_TILE_IN_BAG * bag;
        for (player, score) in scores.iter_mut().enumerate() {
            for card in position.cards(player).iter() {
                let [larger, smaller, scored] = card.colors().map(|color| sizes[color as usize]);
                let odds = (0.5 + (larger - smaller - 0.5) / width).clamp(0.0, 1.0);
                *score += odds * (GROWTH * scored + GROWTH_PER_TILE_IN_BAG * bag);
            }
        }
    }
    scores
}

/// Rewards that rise smoothly with a player's lead: a plain win or loss would be far noisier.
/// `doubt` is the lead, in points, that makes a win `e` times as likely.
pub(crate) fn soft_rewards(scores: [f32; 4], players: usize, doubt: f32) -> [f32; 4] {
    let best = scores[..players].iter().copied().fold(f32::MIN, f32::max);
    let mut weights = [0.0; 4];
    for player in 0..players {
        weights[player] = ((scores[player] - best) / doubt).exp();
    }
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| reward(f64::from(weight / sum), players) as f32)
}
