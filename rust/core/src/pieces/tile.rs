//! The 20 kinds of tile.

use super::Color;
use crate::bits::{bounded, each};

/// The most tiles that a game or a field can have.
pub const MAX_TILES: usize = 32;

/// A kind of tile: three hexagons that meet in a point. Tiles sort by name.
///
/// ```
/// use colorcore::Tile;
///
/// assert_eq!("GBR".parse::<Tile>()?.to_string(), "RGB");
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

/// Padded to a power of two, so that a look-up needs no bounds check.
static NAMES: [[Color; 3]; 32] = {
    let mut names = [[Color::Red; 3]; 32];
    let mut found = 0;
    each!(triple in 64 => {
        // A name is the first of its three rotations.
        let once = triple % 16 * 4 + triple / 16;
        let twice = once % 16 * 4 + once / 16;
        if triple < once && triple < twice {
            names[found] = Color::triple(triple);
            found += 1;
        }
    });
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
    pub const fn colors(self) -> [Color; 3] {
        NAMES[self.index()]
    }

    /// The rank among the kinds.
    pub const fn index(self) -> usize {
        bounded::<32>(self.0 as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_tiles_have_their_names_in_order() {
        let expected =
            "RRG RRB RRY RGG RGB RGY RBG RBB RBY RYG RYB RYY GGB GGY GBB GBY GYB GYY BBY BYY";
        assert_eq!(names(Tile::all()), expected);
        assert!(Tile::all().map(Tile::index).eq(0..Tile::KINDS));
    }

    #[test]
    fn a_tile_is_known_from_any_of_its_hexagons() {
        for tile in Tile::all() {
            let [a, b, c] = tile.colors();
            let found = [[a, b, c], [c, a, b], [b, c, a]].map(Tile::showing);
            assert_eq!(found, [0, 1, 2].map(|first| Some((tile, first))));
        }
        assert_eq!(Tile::showing([Color::Blue; 3]), None);
    }
}
