//! What is in the box.

mod card;
mod color;
mod tile;

pub use card::{Card, Cards};
pub use color::{Color, Sizes};
pub use tile::{MAX_TILES, Tile};
