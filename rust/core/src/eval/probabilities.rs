//! Who holds which card, as probabilities.

use crate::cpu::{Cpu, Lanes};
use crate::encoding::{CERTAIN, certain};
use crate::pieces::Card;
use crate::position::Position;
use crate::rng::Rng;

/// A card is drawn with the weight `p / (ODDS_LIMIT - p)`. That is nearly its odds, and never infinite.
const ODDS_LIMIT: u32 = 88;
/// It makes those weights whole numbers.
const WEIGHT_SCALE: u32 = 4096;

/// For each player, the probability that they hold each card.
///
/// ```
/// use colorcore::CardProbabilities;
///
/// assert_eq!(CardProbabilities::default().get(1, "R>B:G".parse()?), 0.0);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CardProbabilities(pub(crate) [Lanes; 4]);

impl CardProbabilities {
    /// One of them, from 0 to 1. Panics unless `player` is below 4.
    pub fn get(&self, player: usize, card: Card) -> f32 {
        f32::from(self.0[player].0[card.index()]) / f32::from(CERTAIN)
    }

    /// With all hands open.
    #[inline(always)]
    pub(crate) fn open(cpu: impl Cpu, position: &Position) -> Self {
        let [a, b, c, d] = position.cards;
        Self([certain(cpu, a), certain(cpu, b), certain(cpu, c), certain(cpu, d)])
    }

    /// Deals again all that `viewer` cannot see, each card about as often as its probability says.
    pub(crate) fn redeal(&self, position: &mut Position, viewer: usize, rng: &mut Rng) {
        let mut left = position.unseen(viewer);
        for player in position.opponents(viewer) {
            // A likely card is soon gone from the draw, so it needs more weight than its probability.
            let weights =
                self.0[player].0.map(|p| 1 + WEIGHT_SCALE * p as u32 / (ODDS_LIMIT - p as u32));
            let before = left;
            for _ in 0..position.cards[player].len() {
                let target = rng.below(left.iter().map(|card| weights[card.index()]).sum());
                let mut sum = 0;
                let drawn = left.iter().find(|card| {
                    sum += weights[card.index()];
                    sum > target
                });
                left = drawn.map_or(left, |card| left - card);
            }
            position.cards[player] = before - left;
        }
        position.deck = left;
    }
}
