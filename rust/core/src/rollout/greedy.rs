//! The greedy policy: shape the field for one's own cards, and play a card once it pays enough.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::cpu::Cpu;
use crate::eval::appraiser::{Appraiser, Stakes};
use crate::game::{Action, NUM_ACTIONS, Phase, Position, Survey};
use crate::pieces::{Card, Cards, Sizes};
use crate::rng::Rng;

/// The cards of `hand` that score the most at these sizes, and their points.
#[inline(always)]
fn best_cards(cpu: impl Cpu, hand: Cards, sizes: Sizes) -> (Cards, u8) {
    let (mut best, mut most) = (Cards::NONE, 0);
    for card in (hand & Cards::playable(cpu, sizes)).iter() {
        let points = card.points(sizes).unwrap_or(0);
        best = if points > most { Cards::NONE } else { best };
        best = if points >= most { best | card } else { best };
        most = most.max(points);
    }
    (best, most)
}

/// The greedy action, with ties broken at random. The game must not be over.
#[inline(always)]
pub(crate) fn choose(
    cpu: impl Cpu,
    position: &Position,
    survey: &Survey,
    stakes: Stakes,
    rng: &mut Rng,
) -> Action {
    let (cards, points) = best_cards(cpu, survey.legal.cards, survey.regions.sizes);
    if !cards.is_empty() && points >= stakes.threshold {
        return Action::score(Card::nth(rng.pick(cpu, cards.0.into())));
    }
    let appraiser = Appraiser::new(cpu, stakes);
    if position.phase == Phase::Build {
        best_placement(cpu, position, survey, &appraiser, rng)
    } else {
        best_removal(cpu, position, survey, &appraiser, rng)
    }
}

/// The sizes after each variant on one spot, each as one word.
type Words = [u32; 8];

/// Lists the sizes that have the highest value.
#[inline(always)]
fn list_best(
    cpu: impl Cpu,
    appraiser: &Appraiser,
    after: &[Words],
    variants: usize,
    best: &mut ArrayVec<u32, NUM_ACTIONS>,
) {
    // Hundreds of placements lead to a few dozen sizes. No field has the sizes of an empty entry.
    let (mut seen, mut most) = ([u32::MAX; 256], i32::MIN);
    for first in (0..variants).step_by(3) {
        for words in after {
            for &sizes in &words[first..first + 3] {
                let entry = &mut seen[(sizes.wrapping_mul(0x9E37_79B1) >> 24) as usize];
                if *entry != sizes {
                    *entry = sizes;
                    let value = appraiser.value(cpu, sizes.to_ne_bytes());
                    let kept = select_unpredictable(value > most, 0, best.len());
                    best.truncate(kept);
                    best.push(sizes);
                    best.truncate(kept + usize::from(value >= most));
                    most = most.max(value);
                }
            }
        }
    }
}

#[inline(always)]
fn best_placement(
    cpu: impl Cpu,
    position: &Position,
    survey: &Survey,
    appraiser: &Appraiser,
    rng: &mut Rng,
) -> Action {
    let (board, variants) = (&position.board, position.variants());
    let mut after = ArrayVec::<Words, { NUM_ACTIONS / 6 }>::new();
    position.each_laying(
        cpu,
        survey,
        #[inline(always)]
        |_, sizes| after.push(bytemuck::cast(sizes)),
    );

    let mut best = ArrayVec::new();
    list_best(cpu, appraiser, &after, variants, &mut best);

    // A byte for each spot, with a bit for each variant that is among the best.
    let mut ties = [0u64; NUM_ACTIONS / 6 / 8];
    for &wanted in &best {
        for (ties, &sizes) in bytemuck::cast_slice_mut::<_, u8>(&mut ties).iter_mut().zip(&after) {
            *ties |= cpu.matches(sizes, wanted) & ((1 << variants) - 1);
        }
    }
    let ties = &ties[..after.len().div_ceil(8)];
    let (mut rank, mut word) = (rng.below(ties.iter().map(|ties| ties.count_ones()).sum()), 0);
    while let Some(rest) = rank.checked_sub(ties[word].count_ones()) {
        (rank, word) = (rest, word + 1);
    }
    let bit = 64 * word + cpu.nth_bit(u64::from_le(ties[word]), rank);
    Action::lay(board.nth_spot(cpu, bit as u32 / 8), bit % 8)
}

#[inline(always)]
fn best_removal(
    cpu: impl Cpu,
    position: &Position,
    survey: &Survey,
    appraiser: &Appraiser,
    rng: &mut Rng,
) -> Action {
    let (mut ties, mut best, tiles) = (0u64, i32::MIN, survey.legal.removals);
    let after = position.board.sizes_after_removing(cpu, &survey.regions, tiles);
    for tile in tiles {
        let value = appraiser.value(cpu, after[tile]);
        ties = select_unpredictable(value > best, 0, ties) | u64::from(value >= best) << tile;
        best = best.max(value);
    }
    Action::remove(rng.pick(cpu, ties))
}

/// Plays to the end, and returns the number of actions.
#[inline(always)]
pub(crate) fn play_out(cpu: impl Cpu, position: &mut Position, rng: &mut Rng) -> u32 {
    let (mut actions, mut survey) = (0, Survey::of(cpu, position));
    while position.phase != Phase::Over {
        let action = choose(cpu, position, &survey, Stakes::of(position), rng);
        survey.apply(cpu, position, action, rng);
        actions += 1;
    }
    actions
}
