//! The greedy policy: shape the field for one's own cards, and play a card once it pays enough.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::bits::hash_byte;
use crate::context::Context;
use crate::cpu::{Cpu, dispatch};
use crate::eval::{Heuristic, card_threshold};
use crate::pieces::{Card, Cards, Sizes};
use crate::position::{Action, NUM_ACTIONS, Phase, VARIANTS};
use crate::rng::Rng;

use super::Policy;

const MAX_SPOTS: usize = NUM_ACTIONS / VARIANTS;

/// Plays for points, looking one action ahead. It breaks ties at random.
///
/// ```
/// use colorcore::{Deal, Game, Greedy, Policy, Rules};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Greedy.choose_for(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Greedy;

impl Policy for Greedy {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        choose(context, false, rng)
    }

    fn choose_with_open_hands(&self, context: &Context, rng: &mut Rng) -> Action {
        choose(context, true, rng)
    }
}

fn choose(context: &Context, open_hands: bool, rng: &mut Rng) -> Action {
    let position = context.position();
    let (cards, points) = best_cards(context.non_placements.cards, context.sizes());
    dispatch!(|cpu| {
        if !cards.is_empty() && points >= card_threshold(position) {
            return Action::score(Card::nth(rng.pick(cpu, cards.0.into())));
        }
        let formula = &Heuristic::new(cpu, position, open_hands);
        match position.phase {
            Phase::Build => best_placement(cpu, context, formula, rng),
            _ => best_removal(cpu, context, formula, rng),
        }
    })
}

/// Those of the playable `cards` that score the most, and their points.
fn best_cards(cards: Cards, sizes: Sizes) -> (Cards, u8) {
    let mut best = Cards::NONE;
    let mut most = 0;
    for card in cards.iter() {
        let points = card.points(sizes).unwrap_or(0);
        best = if points > most { Cards::NONE } else { best };
        best = if points >= most { best | card } else { best };
        most = most.max(points);
    }
    (best, most)
}

/// The sizes after each variant on one spot, each as one word.
type SpotSizes = [u32; 8];

/// Lists the sizes that have the highest value.
#[inline(always)]
fn list_best(
    cpu: impl Cpu,
    formula: &Heuristic,
    after: &[SpotSizes],
    variants: usize,
    best: &mut ArrayVec<u32, NUM_ACTIONS>,
) {
    // Hundreds of placements lead to a few dozen sizes, so a small table skips most repeats. No field
    // has the sizes of an empty entry.
    let mut seen = [u32::MAX; 256];
    let mut most = i32::MIN;
    for first in (0..variants).step_by(3) {
        for words in after {
            for &sizes in &words[first..first + 3] {
                let entry = &mut seen[hash_byte(sizes)];
                if *entry != sizes {
                    *entry = sizes;
                    let value = formula.value(cpu, sizes.to_ne_bytes());
                    // Without a branch: a better value empties the list, and a worse one is cut off.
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
fn best_placement(cpu: impl Cpu, context: &Context, formula: &Heuristic, rng: &mut Rng) -> Action {
    let board = &context.position.board;
    let variants = context.position.variants();
    let mut after = ArrayVec::<SpotSizes, MAX_SPOTS>::new();
    context.each_spot(cpu, |_, sizes| after.push(bytemuck::cast(sizes)));

    let mut best = ArrayVec::new();
    list_best(cpu, formula, &after, variants, &mut best);

    // A byte for each spot, with a bit for each variant that is among the best.
    let mut ties = [0u64; MAX_SPOTS / 8];
    for &wanted in &best {
        for (ties, &sizes) in bytemuck::cast_slice_mut::<_, u8>(&mut ties).iter_mut().zip(&after) {
            *ties |= cpu.matches(sizes, wanted) & ((1 << variants) - 1);
        }
    }
    let ties = &ties[..after.len().div_ceil(8)];
    let mut rank = rng.below(ties.iter().map(|ties| ties.count_ones()).sum());
    let mut word = 0;
    while let Some(rest) = rank.checked_sub(ties[word].count_ones()) {
        rank = rest;
        word += 1;
    }
    let bit = 64 * word + cpu.nth_bit(u64::from_le(ties[word]), rank);
    Action::lay(board.open.nth(cpu, bit as u32 / 8), bit % 8)
}

#[inline(always)]
fn best_removal(cpu: impl Cpu, context: &Context, formula: &Heuristic, rng: &mut Rng) -> Action {
    let mut ties = 0u64;
    let mut best = i32::MIN;
    let tiles = context.non_placements.removals;
    let after = context.sizes_after_removals(cpu);
    for tile in tiles {
        let value = formula.value(cpu, after[tile]);
        ties = select_unpredictable(value > best, 0, ties) | u64::from(value >= best) << tile;
        best = best.max(value);
    }
    Action::remove(rng.pick(cpu, ties))
}
