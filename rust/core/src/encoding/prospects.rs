//! What sets of cards would score at some sizes, or at sizes near them.

use crate::cpu::{Column, Cpu, Lanes};
use crate::pieces::{Card, Cards, Sizes};

/// Probabilities are in 64ths, so this is that of a card which is known to be held.
pub const CERTAIN: i8 = 64;
/// A card counts in full once its first colour leads by half such a width, and not at all once it
/// trails by as much. At a width of 1, that is whether it can be played.
const WIDTHS: [f32; 3] = [1.0, 6.0, 24.0];
/// A multiple of twice each width.
const RAMP_UNIT: i32 = 48;
/// One point. Prospects are whole numbers that a float holds exactly, so the order of a sum does not
/// matter.
pub(super) const PROSPECT_UNIT: i32 = RAMP_UNIT * CERTAIN as i32;

/// Six numbers for a set of cards, in which each card counts by its probability:
///
/// - their points under each of the three widths;
/// - their points if every comparison held;
/// - the points of the best card that can be played;
/// - the number of cards that can be played.
pub(super) type Prospects<T = Column> = [T; 6];

/// The probabilities of a hand that is known.
#[inline(always)]
pub(crate) fn certain(cpu: impl Cpu, cards: Cards) -> Lanes {
    cpu.and(cpu.lanes_of(cards.0), cpu.splat(CERTAIN))
}

/// Each card's probability in three sets: the mover's, the unseen ones, and an opponent's as guessed.
pub(super) struct CardSets([[f32; Card::COUNT]; 3]);

impl CardSets {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, own: Cards, unseen: Cards, guess: Lanes) -> Self {
        let mut sets = [[0.0; Card::COUNT]; 3];
        for (set, chances) in sets.iter_mut().zip([certain(cpu, own), certain(cpu, unseen), guess])
        {
            for (card, chance) in set.iter_mut().enumerate() {
                *chance = chances.0[card].into();
            }
        }
        Self(sets)
    }

    /// For each row, at its `sizes`, and without the card whose index is in `played`.
    #[inline(always)]
    pub fn prospects(&self, sizes: &[Column; 4], played: Column<i32>) -> [Prospects; 3] {
        let mut all = [[Column::default(); 6]; 3];
        // Two cards in a row make the same comparison.
        for first in (0..Card::COUNT).step_by(2) {
            let [larger, smaller, one] = Card::nth(first).colors();
            let other = Card::nth(first + 1).colors()[2];
            let lead = sizes[larger as usize] - sizes[smaller as usize];
            let playable = lead.max(0.0).min(1.0);
            let near = (lead + (WIDTHS[1] - 1.0) / 2.0).max(0.0).min(WIDTHS[1]);
            let far = (lead + (WIDTHS[2] - 1.0) / 2.0).max(0.0).min(WIDTHS[2]);
            for (set, sums) in all.iter_mut().enumerate() {
                let chance = |card: usize| {
                    let chance = self.0[set][card];
                    played
                        .map(|played| if set == 0 && played == card as i32 { 0.0 } else { chance })
                };
                let chances = [chance(first), chance(first + 1)];
                let points = [sizes[one as usize] * chances[0], sizes[other as usize] * chances[1]];
                let both = points[0] + points[1];
                sums[0] = sums[0] + both * playable;
                sums[1] = sums[1] + both * near;
                sums[2] = sums[2] + both * far;
                sums[3] = sums[3] + both;
                sums[4] = sums[4].max(points[0].max(points[1]) * playable);
                sums[5] = sums[5] + (chances[0] + chances[1]) * playable;
            }
        }
        for sums in &mut all {
            for (n, sum) in sums.iter_mut().enumerate() {
                *sum = *sum * (RAMP_UNIT as f32 / WIDTHS.get(n).unwrap_or(&1.0));
            }
        }
        all
    }

    /// The prospects at these sizes. Also, for each set and colour, what one more hexagon adds: the mean
    /// under the two larger widths.
    #[inline(always)]
    pub fn with_slopes(&self, sizes: Sizes) -> ([Prospects<f32>; 3], [[i32; 4]; 3]) {
        // Row `n` has one more hexagon of colour `n`, so the later rows have the sizes as they are.
        let mut grown = [Column::default(); 4];
        for (color, column) in grown.iter_mut().enumerate() {
            let more = Column(std::array::from_fn(|row| f32::from(row == color)));
            *column = more + f32::from(sizes[color]);
        }
        let mut now = [[0.0; 6]; 3];
        let mut slopes = [[0; 4]; 3];
        for (set, prospects) in self.prospects(&grown, Column::from(-1)).iter().enumerate() {
            for n in 0..6 {
                now[set][n] = prospects[n].0[4];
            }
            let both = prospects[1] + prospects[2];
            for (color, slope) in slopes[set].iter_mut().enumerate() {
                *slope = (both.0[color] - both.0[4]) as i32 / 2;
            }
        }
        (now, slopes)
    }
}
