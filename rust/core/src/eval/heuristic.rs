//! The greedy formula: what sizes are worth to the player to move. It defines `GreedyBot`, and so
//! never changes.
//!
//! With sizes `s`, a card `A>B:C` is worth `s[C] * clamp(0.5 + (s[A] - s[B] - 0.5) / 16, 0, 1)`.
//! The value of sizes is the worth of the mover's cards, less the opponents' mean number of cards
//! times the mean worth of the unseen ones.

use crate::cpu::{Cpu, Lanes};
use crate::encoding::{CERTAIN, certain};
use crate::pieces::{Cards, Sizes};
use crate::position::{Phase, Position};

/// A card's weight rises from 0 to 1 over this range of differences between its two colours.
const RAMP_WIDTH: i8 = 16;

/// The fewest points for which a card is played: twice the tiles still to be drawn.
pub(crate) fn card_threshold(position: &Position) -> u8 {
    if position.phase == Phase::Build { 2 * position.bag.len() as u8 } else { 0 }
}

/// The formula for one position. Values are scaled to whole numbers, so that ties are exact.
pub(crate) struct Heuristic {
    /// What each card's worth counts for.
    weights: Lanes,
    /// All ones for a card that the next action could play.
    next: Lanes,
    /// The weight of one of the mover's own cards.
    scale: i32,
    threshold: u8,
}

impl Heuristic {
    /// With `open_hands` the mover knows the opponents' cards, and otherwise only their number.
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: &Position, open_hands: bool) -> Self {
        let mover = position.current_player();
        let held = position.unseen(mover) - position.deck;
        let possible = if open_hands { held } else { position.unseen(mover) };
        let scale = (position.players - 1) as i8 * possible.len().max(1) as i8;
        let own = cpu.lanes_of(position.cards(mover).0);
        let theirs = cpu.and(cpu.lanes_of(possible.0), cpu.splat(held.len() as i8));
        Self {
            weights: cpu.sub(cpu.and(own, cpu.splat(scale)), theirs),
            next: cpu.and(own, cpu.splat(-i8::from(position.actions_left == 2))),
            scale: scale.into(),
            threshold: card_threshold(position),
        }
    }

    /// The same formula for a mover who has a `guess` of a mean opponent's hand.
    #[inline(always)]
    pub fn guessing(cpu: impl Cpu, position: &Position, guess: Lanes) -> Self {
        let own = certain(cpu, position.cards(position.current_player()));
        Self {
            weights: cpu.sub(own, guess),
            scale: CERTAIN.into(),
            ..Self::new(cpu, position, false)
        }
    }

    /// A value in points.
    pub fn points(&self, value: i32) -> f32 {
        value as f32 / (2 * i32::from(RAMP_WIDTH) * self.scale) as f32
    }

    /// The value of the sizes after a tile action. After a turn's first action it includes the
    /// points of the best card, if they reach the threshold.
    #[inline(always)]
    pub fn value(&self, cpu: impl Cpu, sizes: Sizes) -> i32 {
        let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
        let best = cpu.peak(cpu.and(cpu.and(scored, self.next), cpu.above(larger, smaller)));
        let point = 2 * i32::from(RAMP_WIDTH) * self.scale;
        let bonus = if best >= self.threshold { i32::from(best) * point } else { 0 };
        cpu.dot(scored, Cards::ramp(cpu, larger, smaller, RAMP_WIDTH), self.weights) + bonus
    }
}
