//! Moves as players write them: they mean the same in every position.

use crate::geometry::Cell;
use crate::pieces::{Card, Tile};

/// A tile on the table.
///
/// ```
/// use colorcore::{Cell, Placement};
///
/// let placement: Placement = "RGB@0,0/0".parse()?;
/// assert_eq!(placement.cells()[1], Cell { q: 1, r: 0 });
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    /// The kind of tile.
    pub tile: Tile,
    /// Where its first hexagon lies.
    pub cell: Cell,
    /// The step from its first hexagon to its second, 0 to 5, clockwise from east.
    pub turn: u8,
}

impl Placement {
    /// The three cells, in the order of the tile's colours.
    pub fn cells(self) -> [Cell; 3] {
        self.cell.triangle(self.turn)
    }
}

/// One action of a turn.
///
/// ```
/// use colorcore::{Cell, Move};
///
/// assert_eq!("x2,-1".parse::<Move>()?, Move::Remove(Cell { q: 2, r: -1 }));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Lay a tile.
    Place(Placement),
    /// Remove the tile that covers this cell.
    Remove(Cell),
    /// Play a card.
    Score(Card),
}
