//! Hexagons, the points where tiles sit, and tables of how two tiles relate.

mod cell;
mod point;
pub(crate) mod tables;

pub use cell::Cell;
pub(crate) use point::{Point, SIDES};
