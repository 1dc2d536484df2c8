//! How players are taken to play: it tells what their moves say of their hands, and what comes next.

use crate::cpu::{Cpu, tuned};
use crate::eval::appraiser::{Appraiser, Stakes};
use crate::game::{Action, Grouping, Outcomes, Position, Survey};
use crate::pieces::{Card, Cards, Sizes};
use crate::rng::Rng;
use crate::rollout::greedy::{self, best_cards};
use crate::tuning::style::{CARD_IN_CHARACTER, CARD_OUT_OF_CHARACTER, SLACK, WHIMS};

/// A model of a player.
pub(crate) trait Model: Sync {
    /// What is public of one action, and of the choice that its player had.
    type Decision;

    /// The hands in `position` are made up, so nothing may depend on them.
    fn decision(&self, position: &Position, action: Action) -> Self::Decision;

    /// How much likelier than by chance the decision is from a player who was `dealt` these cards:
    /// for one who follows the model exactly, and for one who does so roughly. Neither is ever 0.
    fn odds(&self, cpu: impl Cpu, decision: &Self::Decision, dealt: Cards) -> [f32; 2];

    /// The mover's action.
    fn choose(
        &self,
        cpu: impl Cpu,
        position: &Position,
        survey: &Survey,
        stakes: Stakes,
        rng: &mut Rng,
    ) -> Action;
}

/// Takes players to follow the greedy policy.
pub(crate) struct Greedy;

pub(crate) struct Decision {
    /// All but the cards, which depend on the world.
    stakes: Stakes,
    played: Cards,
    sizes: Sizes,
    card: Option<Card>,
    /// The different sizes that a tile action could bring about, the chosen ones first.
    outcomes: Vec<Sizes>,
}

/// The sizes after each group of tile actions, those after `chosen` first.
fn tile_outcomes(position: &Position, chosen: Action) -> Vec<Sizes> {
    let (mut outcomes, mut first) = (Outcomes::new(), 0);
    tuned!(|cpu| position.group_actions(
        cpu,
        &Survey::of(cpu, position),
        Grouping::BySizes,
        &mut outcomes,
        |action, group| {
            first = if action == chosen { group } else { first };
        }
    ));
    outcomes[..=first].rotate_right(1);
    outcomes.iter().filter(|one| one.action.card().is_none()).map(|one| one.sizes).collect()
}

impl Model for Greedy {
    type Decision = Decision;

    fn decision(&self, position: &Position, action: Action) -> Decision {
        let card = action.card();
        let outcomes = if card.is_none() { tile_outcomes(position, action) } else { Vec::new() };
        let (stakes, sizes) = (Stakes::of(position), position.board.sizes());
        Decision { stakes, played: position.played, sizes, card, outcomes }
    }

    #[inline(always)]
    fn odds(&self, cpu: impl Cpu, decision: &Decision, dealt: Cards) -> [f32; 2] {
        let Decision { stakes, played, sizes, card, ref outcomes } = *decision;
        let own = dealt - played;
        let mut odds = [1.0; 2];
        if !stakes.card_follows {
            let (best, points) = best_cards(cpu, own, sizes);
            let due = if points >= stakes.threshold { best } else { Cards::NONE };
            let greedy = card.map_or(due.is_empty(), |card| due.contains(card));
            odds = if greedy { CARD_IN_CHARACTER } else { CARD_OUT_OF_CHARACTER };
        }
        if outcomes.len() > 1 {
            let appraiser =
                Appraiser::new(cpu, Stakes { own, unseen: Cards::ALL - played - own, ..stakes });
            let chosen = appraiser.value(cpu, outcomes[0]);
            let sharpness = appraiser.unit() / SLACK;
            let (mut better, mut equal, mut weights) = (0u32, 1u32, 1.0);
            for &sizes in &outcomes[1..] {
                let lead = appraiser.value(cpu, sizes) - chosen;
                better += u32::from(lead > 0);
                equal += u32::from(lead == 0);
                weights += rough_exp(lead as f32 * sharpness);
            }
            let count = outcomes.len() as f32;
            odds[0] *= WHIMS[0] + if better == 0 { count / equal as f32 } else { 0.0 };
            odds[1] *= WHIMS[1] + (1.0 - WHIMS[1]) * count / weights;
        }
        odds
    }

    #[inline(always)]
    fn choose(
        &self,
        cpu: impl Cpu,
        position: &Position,
        survey: &Survey,
        stakes: Stakes,
        rng: &mut Rng,
    ) -> Action {
        greedy::choose(cpu, position, survey, stakes, rng)
    }
}

/// `exp(x)` within a few percent, from the bits of a float.
#[inline(always)]
fn rough_exp(x: f32) -> f32 {
    f32::from_bits((x.clamp(-30.0, 30.0) * 12_102_203.0 + 1_064_866_805.0) as i32 as u32)
}
