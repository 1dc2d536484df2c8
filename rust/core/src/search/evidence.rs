//! What one action says about the hand of the player who chose it.

use crate::cpu::Cpu;
use crate::eval::appraiser::{Appraiser, Stakes};
use crate::game::{Action, Decoded, Position};
use crate::pieces::{Card, Cards, Sizes};
use crate::rollout::greedy::best_cards;

/// A roughly greedy player is `e` times less likely to choose sizes that are worth this much less.
const SLACK: f32 = 0.6;

/// An action of an opponent, and the choice that they had.
pub(super) struct Decision {
    /// All but the cards, which depend on the world.
    stakes: Stakes,
    played: Cards,
    sizes: Sizes,
    pub card: Option<Card>,
    /// The different sizes that a tile action could bring about, the chosen ones first.
    outcomes: Vec<Sizes>,
}

impl Decision {
    pub fn new(position: &Position, action: Action) -> Self {
        let card = if let Decoded::Score(card) = action.decode() { Some(card) } else { None };
        let mut outcomes: Vec<Sizes> = Vec::new();
        if card.is_none() {
            let mut all = position.preview();
            all.retain(|preview| !matches!(preview.action.decode(), Decoded::Score(_)));
            outcomes.extend(all.iter().filter(|one| one.action == action).map(|one| one.sizes));
            for preview in all {
                if !outcomes.contains(&preview.sizes) {
                    outcomes.push(preview.sizes);
                }
            }
        }
        let (stakes, sizes) = (Stakes::of(position), position.board.sizes());
        Self { stakes, played: position.played, sizes, card, outcomes }
    }

    /// How much likelier than by chance the decision is, for a greedy and for a roughly greedy
    /// player who was dealt these cards. Neither is ever 0: anyone may step out of character.
    #[inline(always)]
    pub fn odds(&self, cpu: impl Cpu, dealt: Cards) -> [f32; 2] {
        let own = dealt - self.played;
        let mut odds = [1.0; 2];
        if !self.stakes.card_follows {
            let (best, points) = best_cards(own, self.sizes);
            let due = if points >= self.stakes.threshold { best } else { Cards::NONE };
            let greedy = self.card.map_or(due.is_empty(), |card| due.contains(card));
            odds = if greedy { [2.0, 1.4] } else { [0.02, 0.6] };
        }
        if self.outcomes.len() > 1 {
            let stakes = Stakes { own, unseen: Cards::ALL - self.played - own, ..self.stakes };
            let appraiser = Appraiser::new(cpu, stakes);
            let chosen = appraiser.value(cpu, self.outcomes[0]);
            let sharpness = appraiser.unit() / SLACK;
            let (mut better, mut equal, mut weights) = (0u32, 1u32, 1.0);
            for &sizes in &self.outcomes[1..] {
                let lead = appraiser.value(cpu, sizes) - chosen;
                better += u32::from(lead > 0);
                equal += u32::from(lead == 0);
                weights += rough_exp(lead as f32 * sharpness);
            }
            let count = self.outcomes.len() as f32;
            odds[0] *= 0.03 + if better == 0 { count / equal as f32 } else { 0.0 };
            odds[1] *= 0.1 + 0.9 * count / weights;
        }
        odds
    }
}

/// `exp(x)` within a few percent, from the bits of a float.
#[inline(always)]
fn rough_exp(x: f32) -> f32 {
    f32::from_bits((x.clamp(-30.0, 30.0) * 12_102_203.0 + 1_064_866_805.0) as i32 as u32)
}
