//! The settings of a game.

use crate::error::{Result, ensure};
use crate::pieces::{MAX_TILES, Tile};

/// What it means that a tile can be taken at the side of the field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Removal {
    /// It can be moved away over the table, along any path, without turning.
    #[default]
    Slide,
    /// One of its sides borders on the outside.
    Edge,
}

/// The removal reading and the mix of tiles.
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
        let (needed, count) = (2 * players + 1, self.tiles().count());
        ensure!(count >= needed, "{players} players need {needed} tiles, but the mix has {count}");
        Ok(())
    }
}
