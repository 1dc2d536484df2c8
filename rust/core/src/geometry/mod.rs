//! Hexagons, the points where tiles sit, and tables of how two tiles relate.
//!
//! Players name cells, and the board stores points of a finer lattice. Begin with `point.rs`, which
//! draws that lattice.

mod cell;
mod point;
pub(crate) mod tables;

pub use cell::Cell;
pub(crate) use point::{Point, SIDES};
