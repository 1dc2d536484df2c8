//! The 20 kinds of tile.

use super::Color;
use crate::bits::bounded;

/// The most tiles that a game or a field can have.
pub const MAX_TILES: usize = 32;

/// A kind of tile: three hexagons that meet in a point. Tiles sort by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

/// Padded to a power of two, so that a look-up needs no bounds check.
static NAMES: [[Color; 3]; 32] = {
    let mut names = [[Color::Red; 3]; 32];
    let (mut triple, mut found) = (0, 0);
    while triple < 64 {
        let once = triple % 16 * 4 + triple / 16;
        let twice = once % 16 * 4 + once / 16;
        if triple < once && triple < twice {
            names[found] = Color::triple(triple);
            found += 1;
        }
        triple += 1;
    }
    assert!(found == Tile::KINDS);
    names
};

impl Tile {
    /// The number of kinds.
    pub const KINDS: usize = 20;

    /// The kind that sorts last.
    pub(crate) const LAST: Self = Self::nth(Self::KINDS - 1);

    /// Every kind, sorted.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::KINDS as u8).map(Self)
    }

    pub(crate) const fn nth(index: usize) -> Self {
        debug_assert!(index < Self::KINDS);
        Self(index as u8)
    }

    /// The tile that shows these colours clockwise, and which of the three is its first hexagon.
    /// `None` if all three are alike.
    pub fn showing(colors: [Color; 3]) -> Option<(Self, usize)> {
        (0..3).find_map(|first| {
            let name = [0, 1, 2].map(|step| colors[(first + step) % 3]);
            Self::all().find(|tile| tile.colors() == name).map(|tile| (tile, first))
        })
    }

    /// The colours, clockwise from the first hexagon.
    #[inline(always)]
    pub const fn colors(self) -> [Color; 3] {
        NAMES[self.index()]
    }

    /// The rank among the kinds.
    #[inline(always)]
    pub const fn index(self) -> usize {
        bounded::<32>(self.0 as usize)
    }
}
