//! What sets of cards would score at some sizes, or at sizes near them.

use crate::cpu::{Cpu, Lanes};
use crate::pieces::{Cards, Sizes};

/// The chance of a card that is known to be held.
pub const CERTAIN: i8 = 64;
/// A card counts in full once its first colour leads by half such a width, and not at all once it
/// trails by as much. At a width of 1, that is whether it can be played.
const WIDTHS: [i8; 3] = [1, 6, 24];
/// A multiple of twice each width.
const SURE: i32 = 48;
/// Prospects are whole numbers of this part of a point, so the order of a sum does not matter.
pub(super) const POINT: i32 = SURE * CERTAIN as i32;

/// The points of a set of cards, each by its chance: in sum under each of the widths, in sum
/// whatever the leads, of the best that can be played; and a point for each that can be.
pub(super) type Prospects = [i32; 6];

#[inline(always)]
pub(crate) fn certain(cpu: impl Cpu, cards: Cards) -> Lanes {
    cpu.and(cpu.lanes_of(cards.0), cpu.splat(CERTAIN))
}

/// The chance of each card among the mover's, the unseen ones, and those guessed for an opponent.
#[derive(Clone, Copy)]
pub(super) struct Sets([Lanes; 3]);

impl Sets {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, own: Cards, unseen: Cards, guess: Lanes) -> Self {
        Self([certain(cpu, own), certain(cpu, unseen), guess])
    }

    #[inline(always)]
    pub fn prospects(self, cpu: impl Cpu, sizes: Sizes) -> [Prospects; 3] {
        let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
        let (one, playable) = (cpu.splat(1), cpu.above(larger, smaller));
        let mut all = [Prospects::default(); 3];
        for (prospects, chances) in all.iter_mut().zip(self.0) {
            for (sum, width) in prospects.iter_mut().zip(WIDTHS) {
                let part = Cards::odds(cpu, larger, smaller, width);
                *sum = cpu.dot(scored, part, chances) * (SURE / (2 * i32::from(width)));
            }
            let (points, mut best) = (cpu.and(scored, playable), 0);
            for (points, chance) in points.0.into_iter().zip(chances.0) {
                best = best.max(i16::from(points) * i16::from(chance));
            }
            prospects[3] = SURE * cpu.dot(scored, one, chances);
            prospects[4] = SURE * i32::from(best);
            prospects[5] = SURE * cpu.dot(cpu.and(one, playable), one, chances);
        }
        all
    }

    /// For each set and colour, what one more hexagon adds: the mean under the two larger widths.
    #[inline(always)]
    pub fn slopes(self, cpu: impl Cpu, sizes: Sizes) -> [[i32; 4]; 3] {
        let (now, mut slopes) = (self.prospects(cpu, sizes), [[0; 4]; 3]);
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
