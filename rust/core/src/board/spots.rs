//! Where a tile can be laid. Each spot belongs to the earliest tile that it touches, its anchor.

use crate::cpu::{Cpu, Lanes};
use crate::geometry::tables::{CLAIMS, REACH, SPAN, SPOTS, SPOTS_PER_TILE, Shape};
use crate::pieces::MAX_TILES;

use super::Board;

const ALL_SPOTS: u32 = (1 << SPOTS_PER_TILE) - 1;

/// One of the 24 spots around a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub anchor: usize,
    pub index: usize,
}

impl Spot {
    /// The spot that a bit of [`OpenSpots`] stands for.
    #[inline(always)]
    fn at(word: usize, bit: usize) -> Self {
        Self { anchor: (2 * word + bit / 32) % MAX_TILES, index: bit % 32 }
    }
}

/// The spots that each tile owns and that are still empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct OpenSpots {
    /// Two tiles to a word.
    words: [u64; MAX_TILES / 2],
    /// The number of spots in the words before each.
    before: [u16; MAX_TILES / 2],
    count: u32,
}

impl OpenSpots {
    /// Makes room for tile `new`, from which the others lie at offsets `a` and `b`.
    #[inline(always)]
    pub fn claim(&mut self, new: usize, flip: usize, a: Lanes, b: Lanes) {
        // Offsets out of reach on either side land on the tables' last row or column.
        let far = Lanes::splat(2 * REACH);
        let (a, b) = ((a + Lanes::splat(REACH)).min(far), (b + Lanes::splat(REACH)).min(far));
        let mut slots = [0u16; MAX_TILES];
        for (old, slot) in slots.iter_mut().enumerate() {
            let index = u16::from(a.0[old] as u8) * SPAN as u16 + u16::from(b.0[old] as u8);
            *slot = if (old as u16) < new as u16 { index } else { 0 };
        }
        let (mut owned, mut count) = (0, 0);
        for word in 0..=new / 2 {
            let [low, high] = [0, 1].map(|n| CLAIMS[flip][usize::from(slots[2 * word + n]) & 511]);
            self.words[word] &= !(u64::from(low.covered) | u64::from(high.covered) << 32);
            owned |= low.owned | high.owned;
            self.before[word] = count as u16;
            count += self.words[word].count_ones();
        }
        let open = ALL_SPOTS & !owned;
        self.words[new / 2] |= u64::from(open) << (32 * (new % 2));
        self.count = count + open.count_ones();
    }
}

impl Board {
    /// The open spots that belong to one tile, as a set of indices.
    #[inline(always)]
    pub(crate) fn open_spots(&self, anchor: usize) -> u32 {
        (self.open.words[anchor / 2] >> (32 * (anchor % 2))) as u32
    }

    #[inline(always)]
    pub(crate) fn spot_count(&self) -> u32 {
        self.open.count
    }

    /// Calls `each` with every open spot, by anchor and index.
    #[inline(always)]
    pub(crate) fn each_spot(&self, mut each: impl FnMut(Spot)) {
        for (word, &spots) in
            self.open.words[..usize::from(self.laid).div_ceil(2)].iter().enumerate()
        {
            let mut spots = spots;
            while spots != 0 {
                each(Spot::at(word, spots.trailing_zeros() as usize));
                spots &= spots - 1;
            }
        }
    }

    /// The `n`-th of [`Self::each_spot`], found without a branch.
    #[inline(always)]
    pub(crate) fn nth_spot(&self, cpu: impl Cpu, n: u32) -> Spot {
        let last = (usize::from(self.laid) - 1) / 2;
        let mut word = 0;
        for (index, &before) in self.open.before.iter().enumerate() {
            word += u16::from((before <= n as u16) & (index as u16 <= last as u16));
        }
        let word = (usize::from(word) - 1) % 16;
        let bit = cpu.nth_bit(self.open.words[word], n - u32::from(self.open.before[word]));
        Spot::at(word, bit)
    }

    /// Where a tile on this spot would sit.
    #[inline(always)]
    pub(crate) fn shape(&self, spot: Spot) -> Shape {
        let Shape { at, flip } = SPOTS[self.flip(spot.anchor)][spot.index];
        Shape { at: self.point(spot.anchor).plus(at), flip }
    }
}
