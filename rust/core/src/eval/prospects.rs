//! What sets of cards would score at some sizes, or at sizes near them.

use crate::cpu::{Cpu, Lanes};
use crate::pieces::{Cards, Sizes};

/// A card counts in full once its first colour leads by half such a width, and not at all once it
/// trails by as much. At a width of 1, that is whether it can be played.
const WIDTHS: [i8; 3] = [1, 6, 24];
/// Prospects are whole numbers of this part of a point, so the order of a sum does not matter.
pub(super) const POINT: i32 = 48;

/// The points of a set of cards: in sum under each of the widths, in sum whatever the leads, of
/// the best that can be played; and a point for each that can be.
pub(super) type Prospects = [i32; 6];

/// The mover's cards, and the unseen ones.
#[derive(Clone, Copy)]
pub(super) struct Sets([Lanes; 2]);

impl Sets {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, own: Cards, unseen: Cards) -> Self {
        Self([cpu.lanes_of(own.0), cpu.lanes_of(unseen.0)])
    }

    #[inline(always)]
    pub fn prospects(self, cpu: impl Cpu, sizes: Sizes) -> [Prospects; 2] {
        let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
        let (one, playable) = (cpu.splat(1), cpu.above(larger, smaller));
        let mut both = [Prospects::default(); 2];
        for (prospects, set) in both.iter_mut().zip(self.0) {
            let points = cpu.and(scored, set);
            for (sum, width) in prospects.iter_mut().zip(WIDTHS) {
                let part = Cards::odds(cpu, larger, smaller, width);
                *sum = cpu.dot(points, part, cpu.splat(POINT as i8 / (2 * width)));
            }
            prospects[3] = cpu.dot(points, one, cpu.splat(POINT as i8));
            prospects[4] = POINT * i32::from(cpu.peak(cpu.and(points, playable)));
            prospects[5] = POINT * cpu.signs(cpu.and(set, playable)).count_ones() as i32;
        }
        both
    }

    /// For each set and colour, what one more hexagon adds: the mean under the two larger widths.
    #[inline(always)]
    pub fn slopes(self, cpu: impl Cpu, sizes: Sizes) -> [[i32; 4]; 2] {
        let (now, mut slopes) = (self.prospects(cpu, sizes), [[0; 4]; 2]);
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
