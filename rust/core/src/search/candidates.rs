//! Pruning: the few actions that are worth a search, out of hundreds, best first.

use crate::cpu::Cpu;
use crate::eval::appraiser::{Appraiser, Stakes};
use crate::game::{Action, Decoded, Phase, Position, Preview};
use crate::rng::Rng;

/// What each further placement with the same sizes is taken to lose, in points.
const REPEAT_PENALTY: f32 = 0.6;

/// An action, and how many points it seems to lose against the best at first sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub action: Action,
    pub regret: f32,
}

/// Up to `most` actions, by their mean greedy value under each of `stakes`.
///
/// Placements that lead to the same sizes differ only in shape, so each further one counts as a
/// little worse. That makes room for other outcomes.
#[inline(always)]
pub(super) fn candidates(
    cpu: impl Cpu,
    position: &Position,
    stakes: &[Stakes],
    most: usize,
    rng: &mut Rng,
) -> Vec<Candidate> {
    let mut previews: Vec<Preview> =
        Vec::with_capacity(position.board.spot_count() as usize * 6 + 32);
    position.each_preview(
        cpu,
        #[inline(always)]
        |preview| previews.push(preview),
    );
    rng.shuffle(&mut previews);
    let mut appraisers = Vec::with_capacity(stakes.len());
    for &stakes in stakes {
        appraisers.push(Appraiser::new(cpu, stakes));
    }

    let repeat = if position.phase == Phase::Build { REPEAT_PENALTY } else { 0.0 };
    let mut outcomes: Vec<([u8; 4], f32)> = Vec::new();
    let (mut tiles, mut cards) = (Vec::with_capacity(previews.len()), Vec::new());
    for Preview { action, sizes, points } in previews {
        if matches!(action.decode(), Decoded::Score(_)) {
            cards.push(Candidate { action, regret: -f32::from(points) });
            continue;
        }
        let index =
            outcomes.iter().position(|outcome| outcome.0 == sizes).unwrap_or(outcomes.len());
        if index == outcomes.len() {
            let mut sum = 0.0;
            for appraiser in &appraisers {
                sum += appraiser.value(cpu, sizes) as f32 * appraiser.unit();
            }
            outcomes.push((sizes, -sum / appraisers.len() as f32));
        }
        tiles.push(Candidate { action, regret: outcomes[index].1 });
        outcomes[index].1 += repeat;
    }

    // Tiles and cards are valued on different scales. The threshold says which kind comes first.
    let least = |all: &[Candidate]| all.iter().map(|one| one.regret).fold(f32::INFINITY, f32::min);
    let (best_tile, best_card) = (least(&tiles), least(&cards));
    let surplus = -best_card - f32::from(stakes[0].threshold) + 0.5;
    let (for_tiles, for_cards) = (surplus.clamp(0.0, 4.0), (-surplus).max(0.0) * 0.3);
    for one in &mut tiles {
        one.regret += for_tiles - best_tile;
    }
    tiles.extend(
        cards
            .into_iter()
            .map(|one| Candidate { regret: (one.regret - best_card) * 0.5 + for_cards, ..one }),
    );
    let by_regret = |x: &Candidate, y: &Candidate| x.regret.total_cmp(&y.regret);
    if tiles.len() > most {
        tiles.select_nth_unstable_by(most, by_regret);
        tiles.truncate(most);
    }
    tiles.sort_by(by_regret);
    tiles
}
