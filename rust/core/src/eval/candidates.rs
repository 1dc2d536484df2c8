//! Pruning: the few actions that are worth a search, out of hundreds, best first.

use crate::cpu::Cpu;
use crate::game::{Action, Grouping, Outcomes, Phase, Position, Survey};
use crate::rng::Rng;
use crate::tuning::regret::{CARD_EARLY, CARD_WORSE, MAX_CARD_MISSED, REPEAT};

use super::appraiser::{Appraiser, Stakes};

/// An action, and how many points it seems to lose against the best at first sight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub action: Action,
    pub regret: f32,
}

/// Up to `most` actions, by their mean greedy value under each of `stakes`.
///
/// Placements that lead to the same sizes differ only in shape, so each further one counts as a
/// little worse. That makes room for other outcomes.
#[inline(always)]
pub(super) fn best(
    cpu: impl Cpu,
    position: &Position,
    stakes: &[Stakes],
    most: usize,
    rng: &mut Rng,
) -> Vec<Candidate> {
    let mut outcomes = Outcomes::new();
    let mut actions = Vec::with_capacity(position.board.spot_count() as usize * 6 + 32);
    position.group_actions(
        cpu,
        &Survey::of(cpu, position),
        Grouping::BySizes,
        &mut outcomes,
        #[inline(always)]
        |action, group| actions.push((action, group as u16)),
    );
    rng.shuffle(&mut actions);

    let mut regrets = vec![0.0; outcomes.len()];
    for &stakes in stakes {
        let appraiser = Appraiser::new(cpu, stakes);
        for (regret, outcome) in regrets.iter_mut().zip(&outcomes) {
            *regret -= appraiser.value(cpu, outcome.sizes) as f32 * appraiser.unit();
        }
    }
    for regret in &mut regrets {
        *regret /= stakes.len() as f32;
    }

    let repeat = if position.phase == Phase::Build { REPEAT } else { 0.0 };
    let (mut tiles, mut cards) = (Vec::with_capacity(actions.len()), Vec::new());
    for (action, group) in actions {
        let group = usize::from(group);
        if action.card().is_some() {
            cards.push(Candidate { action, regret: -f32::from(outcomes[group].points) });
        } else {
            tiles.push(Candidate { action, regret: regrets[group] });
            regrets[group] += repeat;
        }
    }

    let mut all = on_one_scale(tiles, cards, stakes[0].threshold);
    let by_regret = |x: &Candidate, y: &Candidate| x.regret.total_cmp(&y.regret);
    if all.len() > most {
        all.select_nth_unstable_by(most, by_regret);
        all.truncate(most);
    }
    all.sort_by(by_regret);
    all
}

/// Tiles and cards are valued on different scales. The threshold says which kind comes first.
#[inline(always)]
fn on_one_scale(mut tiles: Vec<Candidate>, cards: Vec<Candidate>, threshold: u8) -> Vec<Candidate> {
    let least = |all: &[Candidate]| all.iter().map(|one| one.regret).fold(f32::INFINITY, f32::min);
    let (best_tile, best_card) = (least(&tiles), least(&cards));
    let surplus = -best_card - f32::from(threshold) + 0.5;
    let (missed, early) = (surplus.clamp(0.0, MAX_CARD_MISSED), (-surplus).max(0.0) * CARD_EARLY);
    for one in &mut tiles {
        one.regret += missed - best_tile;
    }
    let rescaled =
        |one: Candidate| Candidate { regret: (one.regret - best_card) * CARD_WORSE + early, ..one };
    tiles.extend(cards.into_iter().map(rescaled));
    tiles
}
