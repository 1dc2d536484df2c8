//! What sets of cards would score at some sizes, or at sizes near them.

use crate::cpu::{Cpu, Lanes};
use crate::pieces::{Cards, Sizes};

/// Probabilities are in 64ths, so this is that of a card which is known to be held.
pub const CERTAIN: i8 = 64;
/// A card counts in full once its first colour leads by half such a width, and not at all once it
/// trails by as much. At a width of 1, that is whether it can be played.
const WIDTHS: [i8; 3] = [1, 6, 24];
/// A multiple of twice each width.
const RAMP_UNIT: i32 = 48;
/// One point. Prospects are whole numbers, so the order of a sum does not matter.
pub(super) const PROSPECT_UNIT: i32 = RAMP_UNIT * CERTAIN as i32;

/// Six numbers for a set of cards, in which each card counts by its probability:
///
/// - their points under each of the three widths;
/// - their points if every comparison held;
/// - the points of the best card that can be played;
/// - the number of cards that can be played.
pub(super) type Prospects = [i32; 6];

/// The probabilities of a hand that is known.
#[inline(always)]
pub(crate) fn certain(cpu: impl Cpu, cards: Cards) -> Lanes {
    cpu.and(cpu.lanes_of(cards.0), cpu.splat(CERTAIN))
}

/// Each card's probability in three sets: the mover's, the unseen ones, and an opponent's as guessed.
#[derive(Clone, Copy)]
pub(super) struct CardSets([Lanes; 3]);

impl CardSets {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, own: Cards, unseen: Cards, guess: Lanes) -> Self {
        Self([certain(cpu, own), certain(cpu, unseen), guess])
    }

    #[inline(always)]
    pub fn prospects(self, cpu: impl Cpu, sizes: Sizes) -> [Prospects; 3] {
        let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
        let one = cpu.splat(1);
        let playable = cpu.above(larger, smaller);
        let mut all = [Prospects::default(); 3];
        for (prospects, chances) in all.iter_mut().zip(self.0) {
            for (sum, width) in prospects.iter_mut().zip(WIDTHS) {
                let part = Cards::ramp(cpu, larger, smaller, width);
                *sum = cpu.dot(scored, part, chances) * (RAMP_UNIT / (2 * i32::from(width)));
            }
            let points = cpu.and(scored, playable);
            let mut best = 0;
            for (points, chance) in points.0.into_iter().zip(chances.0) {
                best = best.max(i16::from(points) * i16::from(chance));
            }
            prospects[3] = RAMP_UNIT * cpu.dot(scored, one, chances);
            prospects[4] = RAMP_UNIT * i32::from(best);
            prospects[5] = RAMP_UNIT * cpu.dot(cpu.and(one, playable), one, chances);
        }
        all
    }

    /// For each set and colour, what one more hexagon adds: the mean under the two larger widths.
    #[inline(always)]
    pub fn slopes(self, cpu: impl Cpu, sizes: Sizes) -> [[i32; 4]; 3] {
        let now = self.prospects(cpu, sizes);
        let mut slopes = [[0; 4]; 3];
        for color in 0..4 {
            let mut grown = sizes;
            grown[color] += 1;
            for (set, then) in self.prospects(cpu, grown).into_iter().enumerate() {
                slopes[set][color] = (then[1] + then[2] - now[set][1] - now[set][2]) / 2;
            }
        }
        slopes
    }
}
