//! The field of tiles, with one module for each question that the rules ask of it.

mod cuts;
mod edge;
mod exits;
mod face;
mod outlook;
mod placing;

mod removal;
mod rim;
mod shrinking;
mod slide;
mod spots;
mod storage;
mod tile_set;
mod union_find;

pub(crate) use exits::Exits;
pub(crate) use face::Face;
pub(crate) use removal::Sieve;
pub(crate) use rim::{Growth, Rim};
pub(crate) use shrinking::Shrinking;
pub(crate) use spots::Spot;
pub use storage::Board;
pub(crate) use tile_set::TileSet;
pub(crate) use union_find::Regions;
