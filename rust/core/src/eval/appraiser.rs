//! What sizes are worth to the player to move.
//!
//! With sizes `s`, a card `A>B:C` is worth `s[C] * clamp(0.5 + (s[A] - s[B] - 0.5) / 16, 0, 1)`.
//! The value of sizes is the worth of the mover's cards, less the opponents' mean number of cards
//! times the mean worth of the unseen ones.

use crate::cpu::{Cpu, Lanes};
use crate::game::{Phase, Position};
use crate::pieces::{Cards, Sizes};

/// Worth is counted in 32nds of a point, which makes it whole.
const POINT: i32 = 32;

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

/// What the mover goes by.
#[derive(Clone, Copy)]
pub(crate) struct Stakes {
    pub own: Cards,
    /// The cards that the opponents may hold, and how many they do hold.
    pub unseen: Cards,
    pub held: u8,
    pub opponents: u8,
    /// Whether the next action could be one of `own`.
    pub card_follows: bool,
    /// The fewest points for which a card is played: twice the tiles still to be drawn.
    pub threshold: u8,
}

impl Stakes {
    /// Reads nothing that the mover cannot see.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mover = position.current_player();
        let unseen = position.unseen(mover);
        Self {
            own: position.cards(mover),
            unseen,
            held: (unseen - position.deck).len() as u8,
            opponents: position.players - 1,
            card_follows: position.actions_left == 2,
            threshold: if position.phase == Phase::Build {
                2 * position.bag.len() as u8
            } else {
                0
            },
        }
    }

    /// With the other hands open, as they are in a world that a search has made up.
    #[inline(always)]
    pub fn open(position: &Position) -> Self {
        let stakes = Self::of(position);
        Self { unseen: stakes.unseen - position.deck, ..stakes }
    }
}

impl Appraiser {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, stakes: Stakes) -> Self {
        let scale = stakes.opponents as i8 * stakes.unseen.len().max(1) as i8;
        let own = cpu.lanes_of(stakes.own.0);
        let theirs = cpu.and(cpu.lanes_of(stakes.unseen.0), cpu.splat(stakes.held as i8));
        Self {
            weights: cpu.sub(cpu.and(own, cpu.splat(scale)), theirs),
            next: cpu.and(own, cpu.splat(-i8::from(stakes.card_follows))),
            scale: scale.into(),
            threshold: stakes.threshold,
        }
    }

    /// The value of the sizes after a tile action. After a turn's first action it includes the
    /// points of the best card, if they reach the threshold.
    #[inline(always)]
    pub fn value(&self, cpu: impl Cpu, sizes: Sizes) -> i32 {
        let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
        // In 32nds the factor is `2 * larger + 15 - 2 * smaller`, which stops at 0 and at 32.
        let (high, low) =
            (cpu.add(cpu.add(larger, larger), cpu.splat(15)), cpu.add(smaller, smaller));
        let odds = cpu.min(cpu.sub(cpu.max(high, low), low), cpu.splat(POINT as i8));
        let best = cpu.peak(cpu.and(cpu.and(scored, self.next), cpu.above(larger, smaller)));
        let bonus = if best >= self.threshold { i32::from(best) * POINT * self.scale } else { 0 };
        cpu.dot(scored, odds, self.weights) + bonus
    }
}
