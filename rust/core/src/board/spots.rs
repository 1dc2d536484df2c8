//! Where a tile can be laid. A *spot* is three empty cells beside the field.
//!
//! Each spot belongs to the earliest tile that it touches, its *anchor*. So it is listed only once.

use crate::bits::bounded;
use crate::cpu::Cpu;
use crate::geometry::tables::{Footprint, SPOT_CHANGES, SPOTS, SPOTS_PER_TILE};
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
    fn at(word: usize, bit: usize) -> Self {
        Self { anchor: bounded::<MAX_TILES>(2 * word + bit / 32), index: bit % 32 }
    }
}

/// The spots that each tile owns and that are still empty, as a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct OpenSpots {
    /// Two tiles to a word.
    words: [u64; MAX_TILES / 2],
    /// The number of spots in the words before each.
    before: [u16; MAX_TILES / 2],
    len: u16,
    used_words: u16,
}

impl OpenSpots {
    /// Closes the spots that tile `new` covers, and opens its own. `indices` has the table index of
    /// each other tile's offset from it.
    #[inline(always)]
    pub(super) fn add(&mut self, new: usize, orientation: usize, indices: &[u8; MAX_TILES]) {
        let changes = &SPOT_CHANGES[orientation];
        let mut owned = 0;
        let mut len = 0;
        // Eight tiles at a time: the number of rounds then changes seldom, and is well predicted.
        for round in 0..4 {
            for n in 0..4 {
                let word = 4 * round + n;
                let [low, high] = [0, 1].map(|n| usize::from(indices[2 * word + n]));
                let covered = u64::from(changes.covered[low]) | changes.covered_high[high];
                self.words[word] &= !covered;
                self.before[word] = len as u16;
                owned |= changes.owned[low] | changes.owned[high];
                len += self.words[word].count_ones();
            }
            if round == new / 8 {
                break;
            }
        }
        let open = ALL_SPOTS & !owned;
        self.words[new / 2] |= u64::from(open) << (32 * (new % 2));
        self.len = (len + open.count_ones()) as u16;
        self.used_words = new as u16 / 2 + 1;
    }

    /// Opens one spot.
    pub fn insert(&mut self, spot: Spot) {
        if !self.contains(spot) {
            self.words[spot.anchor / 2] |= 1 << (32 * (spot.anchor % 2) + spot.index);
            self.before[spot.anchor / 2 + 1..].iter_mut().for_each(|count| *count += 1);
            self.len += 1;
            self.used_words = self.used_words.max(spot.anchor as u16 / 2 + 1);
        }
    }

    /// The open spots that belong to one tile, as a set of indices.
    pub fn of(&self, anchor: usize) -> u32 {
        (self.words[anchor / 2] >> (32 * (anchor % 2))) as u32
    }

    pub fn contains(&self, spot: Spot) -> bool {
        self.of(spot.anchor) >> spot.index & 1 != 0
    }

    pub fn len(&self) -> u32 {
        self.len.into()
    }

    /// No tile from this one on has a spot.
    pub fn anchors(&self) -> usize {
        2 * usize::from(self.used_words)
    }

    /// Calls `each` with every open spot, by anchor and index.
    #[inline(always)]
    pub fn each(&self, mut each: impl FnMut(Spot)) {
        for (word, mut spots) in self.words[..self.used_words.into()].iter().copied().enumerate() {
            while spots != 0 {
                each(Spot::at(word, spots.trailing_zeros() as usize));
                spots &= spots - 1;
            }
        }
    }

    /// The `n`-th of [`Self::each`], found without a branch.
    #[inline(always)]
    pub fn nth(&self, cpu: impl Cpu, n: u32) -> Spot {
        let word = bounded::<16>(cpu.rank(&self.before, self.used_words.into(), n as u16) - 1);
        Spot::at(word, cpu.nth_bit(self.words[word], n - u32::from(self.before[word])))
    }
}

impl Board {
    /// Where a tile on this spot would lie.
    #[inline(always)]
    pub(crate) fn footprint(&self, spot: Spot) -> Footprint {
        let Footprint { at, orientation } = SPOTS[self.orientation(spot.anchor)][spot.index];
        Footprint { at: self.point(spot.anchor).plus(at), orientation }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::cpu::dispatch;
    use crate::testing::*;

    /// Each field as it was after 1, 8, 9, ... tiles: both sides of the groups that laying works in.
    fn growing() -> impl Iterator<Item = Board> {
        fields().enumerate().map(|(index, field)| {
            let count = [32, 1, 8, 9, 16, 17, 24, 25, 31][index % 9];
            Board::new(&field.placements().take(count).collect::<Vec<_>>()).unwrap()
        })
    }

    /// A spot that two distant tiles share may be open for only a moment.
    fn every_stage() -> impl Iterator<Item = Board> {
        fields().filter(|field| field.len() == 32).flat_map(|field| {
            let placements: Vec<_> = field.placements().collect();
            (2..32).map(move |count| Board::new(&placements[..count]).unwrap())
        })
    }

    fn sorted(mut cells: [Cell; 3]) -> [Cell; 3] {
        cells.sort_unstable();
        cells
    }

    #[test]
    fn each_empty_triple_beside_the_field_is_a_spot_once() {
        for board in growing().chain(every_stage()) {
            let taken: BTreeSet<Cell> = board.placements().flat_map(Placement::cells).collect();
            let beside: BTreeSet<Cell> =
                taken.iter().flat_map(|cell| (0..6).map(|turn| cell.step(turn))).collect();
            let expected: BTreeSet<_> = beside
                .difference(&taken)
                .flat_map(|cell| (0..6).map(|turn| sorted(cell.triangle(turn))))
                .filter(|cells| !cells.iter().any(|cell| taken.contains(cell)))
                .collect();
            assert_eq!(board.open.len() as usize, expected.len());
            assert_eq!(board.spots().len(), expected.len());
            assert_eq!(board.spots().into_iter().map(sorted).collect::<BTreeSet<_>>(), expected);
        }
    }

    #[test]
    fn nth_spot_agrees_with_each_spot() {
        for board in growing().chain(fields()) {
            for (n, spot) in (0..).zip(spots(&board)) {
                assert_eq!(board.open.nth(Portable, n), spot);
                assert_eq!(dispatch!(|cpu| board.open.nth(cpu, n)), spot);
            }
        }
    }

    #[test]
    fn a_placement_leads_back_to_its_spot() {
        for board in growing() {
            for (n, spot) in spots(&board).into_iter().enumerate().step_by(5) {
                let placement = board.placement_on(spot, Tile::default(), n % 3);
                assert_eq!(board.spot_of(placement), Ok(spot));
            }
        }
    }

    #[test]
    fn a_placement_without_a_spot_is_told_why() {
        let field = board("RGB@0,0/0");
        assert_eq!(field.spot_of(one("RGB@1,0/0")), Err(Reason::Overlaps));
        for far in ["RGB@3,0/0", "RGB@258,0/0", "RGB@-1000000,1000000/0"] {
            assert_eq!(field.spot_of(one(far)), Err(Reason::NotTouching));
        }
    }
}
