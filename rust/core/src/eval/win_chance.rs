//! What a forecast lead is worth as a chance to win: a logistic curve.
//!
//! The curve gets steeper as the tiles run out, and flatter when more points are at stake. Its numbers
//! were fitted to games of greedy, network and searching players alike. `benches/reviews.py` shows how
//! well they hold.

use crate::position::{Phase, Position, win_shares};
use crate::rules::Rules;

/// The logit scale for each tile in the bag and each point at stake, while building.
const SCALE_BUILDING: f32 = 0.32;
/// The same later, for each tile on the field and each point at stake beyond an offset.
const SCALE_DISMANTLING: f32 = 0.094;
const SCALE_OFFSET: f32 = 13.0;
const MIN_SCALE: f32 = 0.5;
/// Its factor for 2, 3 and 4 players.
const SCALE_BY_PLAYERS: [f32; 3] = [1.0, 0.76, 0.67];
/// Beyond these log odds, a win or a loss is taken for sure.
const MAX_LOG_ODDS: f32 = 7.0;
/// Points that are scored are surer than those forecast, and count this part more.
const SCORED_BONUS_BUILDING: f32 = 0.14;
const SCORED_BONUS_DISMANTLING: f32 = 0.05;
/// A simulation overrates a builder by these log odds, because it lets them know the other hand.
const BIAS: f32 = 0.36;
/// Many points at stake are a sign of opponents who block less than the network expects.
const BIAS_PER_POINT: f32 = 0.024;
/// One forecast knows nothing of the luck that a mean over simulations takes in, so its scale is wider.
const GLANCE_FACTOR: f32 = 1.0;
const GLANCE_OFFSET: f32 = 1.0;

/// The curve for forecasts from one position.
pub(crate) struct WinChances {
    /// The lead, in points, that multiplies the odds of a win by `e`.
    logit_scale: f32,
    /// In log odds, for the mover.
    bias: f32,
    /// What each player's points so far count for beyond their part in a forecast.
    bonuses: [f32; 4],
}

impl WinChances {
    /// Whether the curve holds under these rules. With another mix, a game must be played out.
    pub fn applies(rules: &Rules) -> bool {
        rules.tiles().eq(Rules::default().tiles())
    }

    /// Each player's chance from one forecast of the final `scores`. They add up to 1.
    pub fn at_a_glance(position: &Position, scores: [f32; 4]) -> [f32; 4] {
        if position.phase == Phase::Over {
            return win_shares(position.scores()).map(|share| share as f32);
        }
        let scale = GLANCE_FACTOR * Self::of(position).logit_scale + GLANCE_OFFSET;
        let players = 0..position.players();
        let best = players.clone().map(|player| scores[player]).fold(f32::MIN, f32::max);
        let mut weights = [0.0; 4];
        for player in players {
            weights[player] = libm::expf((scores[player] - best) / scale);
        }
        let sum: f32 = weights.iter().sum();
        weights.map(|weight| weight / sum)
    }

    pub fn of(root: &Position) -> Self {
        let mut sizes = root.board.sizes().map(f32::from);
        sizes.sort_by(f32::total_cmp);
        // Cards mostly score the two largest colours, and a small one widens the luck of the deal.
        let at_stake = sizes[3] + sizes[2] - sizes[0];
        let (scale, bias, bonus) = if root.phase == Phase::Build {
            let scale = SCALE_BUILDING * (root.bag.len() as f32 + at_stake);
            (scale, BIAS - BIAS_PER_POINT * at_stake, SCORED_BONUS_BUILDING)
        } else {
            let scale = SCALE_DISMANTLING * (root.board.len() as f32 + at_stake - SCALE_OFFSET);
            (scale, 0.0, SCORED_BONUS_DISMANTLING)
        };
        Self {
            logit_scale: scale.max(MIN_SCALE) * SCALE_BY_PLAYERS[root.players() - 2],
            bias: bias / f32::from(root.players - 1),
            bonuses: root.scores.map(|score| bonus * score as f32),
        }
    }

    /// The chance of `mover` in `position`, from the `scores` to expect there.
    pub fn win(&self, position: &Position, mut scores: [f32; 4], mover: usize) -> f32 {
        scores.iter_mut().zip(self.bonuses).for_each(|(score, bonus)| *score += bonus);
        let rivals = position.opponents(mover).filter(|&player| can_catch_up(position, player));
        match (scores[mover] - self.highest(scores, rivals)) / self.logit_scale {
            lead if lead < -MAX_LOG_ODDS || !can_catch_up(position, mover) => 0.0,
            lead if lead > MAX_LOG_ODDS => 1.0,
            lead => 1.0 / (1.0 + libm::expf(self.bias - lead)),
        }
    }

    /// Their final score less the highest other one.
    pub fn margin(&self, position: &Position, scores: [f32; 4], mover: usize) -> f32 {
        scores[mover] - self.highest(scores, position.opponents(mover))
    }

    /// A soft maximum: the highest of several unsure scores is likely above the highest forecast.
    fn highest(&self, scores: [f32; 4], players: impl Iterator<Item = usize> + Clone) -> f32 {
        let scores = players.map(|player| scores[player]);
        let best = scores.clone().fold(f32::NEG_INFINITY, f32::max);
        let weights = scores.map(|score| libm::expf((score - best) / self.logit_scale));
        best + self.logit_scale * libm::logf(weights.sum())
    }
}

/// Regions only shrink in the second phase, so a card scores at most its colour's present size.
fn can_catch_up(position: &Position, player: usize) -> bool {
    let sizes = position.board.sizes();
    let cards = position.cards(player).iter();
    let most: i32 = cards.map(|card| i32::from(sizes[card.colors()[2] as usize])).sum();
    position.phase == Phase::Build
        || position.scores().iter().all(|&score| score <= position.scores[player] + most)
}
