//! The greedy policy: shape the field for one's own cards, and play a card once it pays enough.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::cpu::Cpu;
use crate::game::{Action, Actions, NUM_ACTIONS, Phase, Position};
use crate::pieces::{Card, Cards, Sizes};
use crate::rng::Rng;

use crate::eval::appraiser::{Appraiser, Stakes};

/// The cards of `hand` that score the most at these sizes, and their points.
#[inline(always)]
pub(crate) fn best_cards(hand: Cards, sizes: Sizes) -> (Cards, u8) {
    let (mut best, mut most) = (Cards::NONE, 0);
    for card in (hand & Cards::playable(sizes)).iter() {
        let points = card.points(sizes).unwrap_or(0);
        best = if points > most { Cards::NONE } else { best };
        best = if points >= most { best | card } else { best };
        most = most.max(points);
    }
    (best, most)
}

/// The greedy action, with ties broken at random. The game must not be over.
#[inline(always)]
pub(crate) fn choose(cpu: impl Cpu, position: &Position, rng: &mut Rng) -> Action {
    choose_by(cpu, position, Stakes::of(position), rng)
}

#[inline(always)]
pub(crate) fn choose_by(
    cpu: impl Cpu,
    position: &Position,
    stakes: Stakes,
    rng: &mut Rng,
) -> Action {
    let (board, hand) = (&position.board, position.cards_on_offer());
    if !hand.is_empty() {
        let (cards, points) = best_cards(hand, board.sizes_among(board.present()));
        if !cards.is_empty() && points >= stakes.threshold {
            return Action::score(Card::nth(rng.pick(cpu, cards.0.into())));
        }
    }

    let appraiser = Appraiser::new(cpu, stakes);
    if position.phase == Phase::Build {
        best_placement(cpu, position, &appraiser, rng)
    } else {
        best_removal(cpu, position, &appraiser, rng)
    }
}

#[inline(always)]
fn best_placement(
    cpu: impl Cpu,
    position: &Position,
    appraiser: &Appraiser,
    rng: &mut Rng,
) -> Action {
    // Hundreds of placements lead to a few dozen sizes. No field has the sizes of an empty entry.
    let mut known = [(u32::MAX, 0); 256];
    // The spots at which the best value is reached, with the value of each of their variants.
    let mut ties = ArrayVec::<(Action, [i32; 6]), { NUM_ACTIONS / 6 }>::new();
    let mut best = i32::MIN;
    let variants = position.variants();
    position.board.sizes_after_laying(
        cpu,
        &position.tiles(position.current_player())[..variants / 3],
        #[inline(always)]
        |spot, after| {
            let (mut values, mut top) = ([i32::MIN; 6], i32::MIN);
            for half in 0..2 {
                if half == 0 || variants == 6 {
                    for variant in 3 * half..3 * half + 3 {
                        let key = u32::from_le_bytes(after[variant]);
                        let entry = &mut known[(key.wrapping_mul(0x9E37_79B1) >> 24) as usize];
                        if entry.0 != key {
                            *entry = (key, appraiser.value(cpu, after[variant]));
                        }
                        values[variant] = entry.1;
                        top = top.max(entry.1);
                    }
                }
            }
            if top >= best {
                if top > best {
                    ties.clear();
                    best = top;
                }
                ties.push((Action::lay(spot, 0), values));
            }
        },
    );
    let mut actions = Actions::new();
    for (first, values) in &ties {
        for (variant, &value) in values.iter().enumerate() {
            let len = actions.len();
            actions.push(Action(first.0 + variant as u16));
            actions.truncate(len + usize::from(value == best));
        }
    }
    actions[rng.below(actions.len() as u32) as usize]
}

#[inline(always)]
fn best_removal(
    cpu: impl Cpu,
    position: &Position,
    appraiser: &Appraiser,
    rng: &mut Rng,
) -> Action {
    let (mut ties, mut best) = (0u64, i32::MIN);
    position.board.sizes_after_removing(
        position.legal_removals(cpu),
        #[inline(always)]
        |tile, sizes| {
            let value = appraiser.value(cpu, sizes);
            ties = select_unpredictable(value > best, 0, ties) | u64::from(value >= best) << tile;
            best = best.max(value);
        },
    );
    Action::remove(rng.pick(cpu, ties))
}

/// Plays to the end, and returns the number of actions.
#[inline(always)]
pub(crate) fn play_out(cpu: impl Cpu, position: &mut Position, rng: &mut Rng) -> u32 {
    let mut actions = 0;
    while position.phase != Phase::Over {
        let action = choose(cpu, position, rng);
        position.apply(cpu, action, rng);
        actions += 1;
    }
    actions
}
