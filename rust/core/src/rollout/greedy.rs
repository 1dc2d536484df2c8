//! The greedy policy: shape the field for one's own cards, and play a card once it pays enough.
//!
//! With sizes `s`, a card `A>B:C` is worth `s[C] * clamp(0.5 + (s[A] - s[B] - 0.5) / 16, 0, 1)`.
//! The value of sizes is the worth of the mover's cards, less the opponents' mean number of cards
//! times the mean worth of the unseen ones. It reads nothing that the mover cannot see.

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, Lanes};
use crate::game::{Action, NUM_ACTIONS, Phase, Position};
use crate::pieces::{Card, Cards, Sizes};
use crate::rng::Rng;

/// Worth is counted in 32nds of a point, which makes it whole.
pub(crate) const POINT: i32 = 32;

/// The mover's opinion of sizes. Values are scaled to whole numbers, so that ties are exact.
pub(crate) struct Appraiser {
    /// What each card's worth counts for.
    weights: Lanes,
    /// All ones for a card that the next action could play.
    next: Lanes,
    /// The weight of one of the mover's own cards.
    scale: i32,
    threshold: u8,
}

/// The fewest points for which a card is played: twice the tiles still to be drawn.
#[inline(always)]
pub(crate) fn threshold(position: &Position) -> u8 {
    if position.phase == Phase::Build { 2 * position.bag.len() as u8 } else { 0 }
}

/// For each card, in a lane of its own: its larger, its smaller and its scored colour.
const COLORS: [Lanes; 3] = {
    let mut colors = [Lanes([0; 32]); 3];
    let mut n = 0;
    while n < 3 * Card::COUNT {
        colors[n % 3].0[n / 3] = Card::nth(n / 3).colors()[n % 3] as i8;
        n += 1;
    }
    colors
};

/// All ones in the lane of each of `cards`.
#[inline(always)]
fn lanes_of(cpu: impl Cpu, cards: Cards) -> Lanes {
    let bytes = cpu.look_up(cards.0.to_le_bytes(), Lanes(std::array::from_fn(|n| n as i8 / 8)));
    let bits = cpu.and(bytes, Lanes(std::array::from_fn(|n| 1 << (n % 8))));
    cpu.sub(cpu.splat(0), cpu.min(bits, cpu.splat(1)))
}

impl Appraiser {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: &Position) -> Self {
        let mover = position.current_player();
        let (own, unseen) = (position.cards(mover), position.unseen(mover));
        let theirs = cpu.splat((unseen - position.deck).len() as i8);
        let scale = ((position.players() - 1) * unseen.len().max(1)) as i8;
        let own = lanes_of(cpu, own);
        Self {
            weights: cpu
                .sub(cpu.and(own, cpu.splat(scale)), cpu.and(lanes_of(cpu, unseen), theirs)),
            next: cpu.and(own, cpu.splat(-i8::from(position.actions_left == 2))),
            scale: scale.into(),
            threshold: threshold(position),
        }
    }

    /// The value of the sizes after a tile action. After a turn's first action it includes the
    /// points of the best card, if they reach the threshold.
    #[inline(always)]
    pub fn value(&self, cpu: impl Cpu, sizes: Sizes) -> i32 {
        let (larger, smaller) = (cpu.look_up(sizes, COLORS[0]), cpu.look_up(sizes, COLORS[1]));
        let scored = cpu.look_up(sizes, COLORS[2]);
        // In 32nds the factor is `2 * larger + 15 - 2 * smaller`, which stops at 0 and at 32.
        let (high, low) =
            (cpu.add(cpu.add(larger, larger), cpu.splat(15)), cpu.add(smaller, smaller));
        let odds = cpu.min(cpu.sub(cpu.max(high, low), low), cpu.splat(POINT as i8));
        let best = cpu.peak(cpu.and(cpu.and(scored, self.next), cpu.above(larger, smaller)));
        let bonus = if best >= self.threshold { i32::from(best) * POINT * self.scale } else { 0 };
        cpu.dot(scored, odds, self.weights) + bonus
    }
}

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
    let (board, hand) = (&position.board, position.cards_on_offer());
    if !hand.is_empty() {
        let (cards, points) = best_cards(hand, board.sizes_among(board.present()));
        if !cards.is_empty() && points >= threshold(position) {
            return Action::score(Card::nth(
                cpu.nth_bit(cards.0.into(), rng.below(cards.len() as u32)),
            ));
        }
    }

    let appraiser = Appraiser::new(cpu, position);
    let (mut ties, mut best) = (ArrayVec::<Action, NUM_ACTIONS>::new(), i32::MIN);
    let mut offer = |action, value| {
        if value >= best {
            if value > best {
                ties.clear();
                best = value;
            }
            ties.push(action);
        }
    };
    if position.phase == Phase::Build {
        // Hundreds of placements lead to a few dozen sizes. No field has the sizes of an empty entry.
        let mut known = [(u32::MAX, 0); 256];
        let variants = position.variants();
        board.sizes_after_laying(
            &position.tiles(position.current_player())[..variants / 3],
            #[inline(always)]
            |spot, after| {
                for (variant, &sizes) in after[..variants].iter().enumerate() {
                    let key = u32::from_le_bytes(sizes);
                    let entry = &mut known[(key.wrapping_mul(0x9E37_79B1) >> 24) as usize];
                    if entry.0 != key {
                        *entry = (key, appraiser.value(cpu, sizes));
                    }
                    offer(Action::lay(spot, variant), entry.1);
                }
            },
        );
    } else {
        board.sizes_after_removing(
            position.legal_removals(cpu),
            #[inline(always)]
            |tile, sizes| offer(Action::remove(tile), appraiser.value(cpu, sizes)),
        );
    }
    ties[rng.below(ties.len() as u32) as usize]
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
