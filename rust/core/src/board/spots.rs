//! Where a tile can be laid. Each spot belongs to the earliest tile that it touches, its anchor.

use crate::bits::bounded;
use crate::cpu::Cpu;
use crate::geometry::tables::{CLAIMS, SPOTS, SPOTS_PER_TILE, Shape};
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
        Self { anchor: bounded::<MAX_TILES>(2 * word + bit / 32), index: bit % 32 }
    }
}

/// The spots that each tile owns and that are still empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(super) struct OpenSpots {
    /// Two tiles to a word.
    words: [u64; MAX_TILES / 2],
    /// The number of spots in the words before each.
    before: [u16; MAX_TILES / 2],
    count: u32,
}

impl OpenSpots {
    /// Makes room for tile `new`, given the table slot of each other tile's offset from it.
    #[inline(always)]
    pub fn claim(&mut self, new: usize, flip: usize, slots: &[u8; MAX_TILES]) {
        let (claims, mut owned, mut count) = (&CLAIMS[flip], 0, 0);
        // Eight tiles at a time: the number of rounds then changes seldom, and is well predicted.
        for group in 0..4 {
            for n in 0..4 {
                let word = 4 * group + n;
                let [low, high] = [0, 1].map(|n| usize::from(slots[2 * word + n]));
                let open = self.words[word]
                    & !(u64::from(claims.covered[low]) | claims.covered_high[high]);
                (self.words[word], self.before[word]) = (open, count as u16);
                owned |= claims.owned[low] | claims.owned[high];
                count += open.count_ones();
            }
            if group == new / 8 {
                break;
            }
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
        let word = bounded::<16>(
            cpu.rank(&self.open.before, usize::from(self.laid).div_ceil(2), n as u16) - 1,
        );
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
