//! Who holds which card, as chances.

use crate::cpu::{Cpu, Lanes};
use crate::eval::prospects::certain;
use crate::game::Position;
use crate::rng::Rng;

/// For each player, the chance that they hold each card.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Holdings(pub [Lanes; 4]);

impl Holdings {
    /// With all hands open.
    #[inline(always)]
    pub fn open(cpu: impl Cpu, position: &Position) -> Self {
        let [a, b, c, d] = position.cards;
        Self([certain(cpu, a), certain(cpu, b), certain(cpu, c), certain(cpu, d)])
    }

    /// Deals again all that `viewer` cannot see, each card about as often as its chance says.
    pub fn redeal(&self, position: &mut Position, viewer: usize, rng: &mut Rng) {
        let mut left = position.unseen(viewer);
        for player in (0..position.players()).filter(|&player| player != viewer) {
            // A likely card is soon gone from the draw, so it needs more weight than its chance.
            let weights =
                self.0[player].0.map(|chance| 1 + 4096 * chance as u32 / (88 - chance as u32));
            let before = left;
            for _ in 0..position.cards[player].len() {
                let mut rest = rng.below(left.iter().map(|card| weights[card.index()]).sum());
                let drawn = left.iter().find(|card| {
                    let passed;
                    (rest, passed) = rest.overflowing_sub(weights[card.index()]);
                    passed
                });
                left = drawn.map_or(left, |card| left - card);
            }
            position.cards[player] = before - left;
        }
        position.deck = left;
    }
}
