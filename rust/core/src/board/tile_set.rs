//! Sets of the tiles of one field.

use bytemuck::{Pod, Zeroable};

use crate::bits::{Bits, bits, bounded, set_operators};
use crate::pieces::MAX_TILES;

/// Some tiles of a field, by their numbers in the laying order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct TileSet(u32);

impl TileSet {
    pub const NONE: Self = Self(0);

    /// Bit `n` stands for tile `n`, as lane `n` of a vector does.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub const fn bits(self) -> u32 {
        self.0
    }

    pub const fn only(tile: usize) -> Self {
        Self::only_if(tile, true)
    }

    /// The one tile or none, without a branch.
    pub const fn only_if(tile: usize, member: bool) -> Self {
        Self((member as u32) << bounded::<MAX_TILES>(tile))
    }

    /// The tiles that were laid before this one.
    pub const fn before(tile: usize) -> Self {
        Self(Self::only(tile).0 - 1)
    }

    pub const fn contains(self, tile: usize) -> bool {
        self.0 >> bounded::<MAX_TILES>(tile) & 1 != 0
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn without(self, tile: usize) -> Self {
        Self(self.0 & !Self::only(tile).0)
    }

    /// The earliest tile of a set that has one.
    pub const fn first(self) -> usize {
        bounded::<MAX_TILES>(self.0.trailing_zeros() as usize)
    }

    /// The same for a set that may be empty, where the caller then ignores what the tile leads to.
    pub const fn first_or_any(self) -> usize {
        self.0.trailing_zeros() as usize % MAX_TILES
    }

    #[inline(always)]
    pub fn last(self) -> Option<usize> {
        self.0.checked_ilog2().map(|tile| tile as usize)
    }

    /// The earliest tile alone, if there is one.
    pub const fn head(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// All but the earliest tile.
    pub const fn tail(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// In laying order.
    pub fn iter(self) -> Bits {
        bits(self.0)
    }
}

impl IntoIterator for TileSet {
    type Item = usize;
    type IntoIter = Bits;

    fn into_iter(self) -> Bits {
        self.iter()
    }
}

impl FromIterator<usize> for TileSet {
    fn from_iter<I: IntoIterator<Item = usize>>(tiles: I) -> Self {
        tiles.into_iter().map(Self::only).fold(Self::NONE, |all, one| all | one)
    }
}

set_operators!(TileSet);
