//! What is in the box: four colours, 20 kinds of tile and 24 cards.
//!
//! A tile or a card is one byte, its rank in sorted order, and a set of cards is a bit mask. Begin
//! with `card.rs`, which also scores all 24 cards at once.

mod card;
mod color;
mod recoloring;
mod tile;

pub use card::{Card, Cards};
pub use color::{Color, Sizes};
pub use recoloring::Recoloring;
pub use tile::{MAX_TILES, Tile};

/// The ways to lay one tile on one spot.
pub(crate) const ROTATIONS: usize = 3;
