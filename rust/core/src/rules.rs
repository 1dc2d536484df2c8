//! The settings of a game.

use crate::error::{Result, ensure};
use crate::pieces::{MAX_TILES, Tile};

/// What it means that a tile can be taken at the side of the field.
///
/// ```
/// use colorcore::{Removal, Rules};
///
/// assert_eq!(Rules::default().removal, Removal::Slide);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Removal {
    /// It can be moved away over the table, along any path, without turning.
    #[default]
    Slide,
    /// One of its sides borders on the outside.
    Edge,
}

/// The removal reading and the mix of tiles.
///
/// ```
/// use colorcore::{Removal, Rules};
///
/// let rules = Rules::new(Removal::Edge, Some(&["RGB".parse()?; 9]))?;
/// assert_eq!(rules.tiles().count(), 9);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// Which tiles may be removed.
    pub removal: Removal,
    copies: [u8; Tile::KINDS],
}

impl Default for Rules {
    /// `Slide`, with each two-colour tile twice and each three-colour tile once.
    fn default() -> Self {
        let mut copies = [0; Tile::KINDS];
        for tile in Tile::all() {
            let [first, second, third] = tile.colors();
            copies[tile.index()] = if first == second || second == third { 2 } else { 1 };
        }
        Self { removal: Removal::default(), copies }
    }
}

impl Rules {
    /// Rules with another mix, or with the default one for `None`.
    pub fn new(removal: Removal, tiles: Option<&[Tile]>) -> Result<Self> {
        let Some(tiles) = tiles else { return Ok(Self { removal, ..Self::default() }) };
        let count = tiles.len();
        ensure!((5..=MAX_TILES).contains(&count), "a mix has 5 to {MAX_TILES} tiles, not {count}");
        let mut copies = [0; Tile::KINDS];
        for tile in tiles {
            copies[tile.index()] += 1;
        }
        Ok(Self { removal, copies })
    }

    /// The whole mix, sorted.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        Tile::all().zip(self.copies).flat_map(|(tile, n)| std::iter::repeat_n(tile, n.into()))
    }

    /// Checks that `players` can play with this mix.
    pub(crate) fn check_players(&self, players: usize) -> Result<()> {
        ensure!((2..=4).contains(&players), "a game has 2 to 4 players, not {players}");
        let needed = 2 * players + 1;
        let count = self.tiles().count();
        ensure!(count >= needed, "{players} players need {needed} tiles, but the mix has {count}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_box_has_each_two_colour_tile_twice() {
        let mix: Vec<_> = Rules::default().tiles().collect();
        let copies = |tile| mix.iter().filter(|&&other| other == tile).count();
        let single = Tile::all().filter(|&tile| copies(tile) == 1);
        assert_eq!(names(single), "RGB RGY RBG RBY RYG RYB GBY GYB");
        assert_eq!((mix.len(), Rules::default().removal), (32, Removal::Slide));
        assert_eq!(Rules::new(Removal::Slide, Some(&mix)), Ok(Rules::default()));
    }

    #[test]
    fn another_mix_is_sorted_and_has_5_to_32_tiles() {
        let rules = Rules::new(Removal::Edge, Some(&many("BYY RGB RRG RGB RGB"))).unwrap();
        assert_eq!(names(rules.tiles()), "RRG RGB RGB RGB BYY");
        assert_eq!(rules.removal, Removal::Edge);
        assert_eq!(Rules::new(Removal::Edge, None).unwrap().removal, Removal::Edge);
        for count in [4, 33] {
            assert_refused(
                Rules::new(Removal::Edge, Some(&vec![one("RGB"); count])),
                "5 to 32 tiles",
            );
        }
    }
}
