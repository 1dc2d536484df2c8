//! The field of tiles, with one file for each question that the rules ask of it.
//!
//! Begin with `storage.rs`. A field is a list of at most 32 tiles and who touches whom, so a set of
//! tiles is one word, and a number for each tile is one vector.
//!
//! | question | file |
//! |---|---|
//! | where can a tile be laid? | `spots.rs`, and `placements.rs` in the players' coordinates |
//! | how large are the regions? | `union_find.rs`, and `flood.rs` for a part of the field |
//! | does a tile hold the field together? | `articulation.rs` |
//! | can a tile get out? | `slide.rs` and `edge.rs`, one for each removal rule |
//! | which tiles may be removed? | `removability.rs`, from the last two answers |
//! | what would each action do to the sizes? | `sizes_after.rs` |
//! | which empty cells are beside a region? | `frontier.rs` |
//! | how can a region grow? | `growth.rs` |

mod articulation;
mod edge;
mod face;
mod flood;
mod frontier;
mod grid;
mod growth;
mod placements;
mod removability;
mod sizes_after;
mod slide;
mod spots;
mod storage;
mod tile_set;
mod union_find;

pub(crate) use face::Face;
pub(crate) use flood::SizeCache;
pub(crate) use growth::{Growth, Growths};
pub(crate) use removability::{LazyRemovability, Removability};
pub(crate) use sizes_after::{BLOCK, LayingSizes, MAX_BLOCKS};
pub(crate) use spots::{OpenSpots, Spot};
pub use storage::Board;
pub(crate) use tile_set::TileSet;
pub(crate) use union_find::Regions;
