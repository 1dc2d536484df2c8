//! One game while it is played out.

use crate::game::Position;
use crate::rng::Rng;

/// Its alignment keeps the field's vectors within cache lines; `Position` itself
/// asks for less, since such memory is slow to allocate.
#[repr(C, align(64))]
pub(super) struct Playout {
    pub position: Position,
    pub rng: Rng,
    pub actions: u32,
}

impl Playout {
    /// How many are played side by side.
    pub const ABREAST: usize = 16;
}
