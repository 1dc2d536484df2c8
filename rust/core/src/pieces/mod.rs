//! What is in the box.

mod card;
mod color;
mod recoloring;
mod tile;

pub use card::{Card, Cards};
pub use color::{Color, Sizes};
pub use recoloring::Recoloring;
pub use tile::{MAX_TILES, Tile};
