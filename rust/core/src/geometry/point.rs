//! The triangular lattice of the hexagons' centres and corners.
//!
//! A tile is the corner where its three hexagons meet, and it slides from point to point.
//!
//! ```text
//!      *     *
//!   *     *     *      o  centres of the hexagons
//!      o     o         *  corners
//!   *     T     *      T  the tile, which points down: orientation 0
//!      *     *
//!         o
//! ```

/// One unit is one side of a hexagon. The centre of cell `(q, r)` is `(2q + r, r - q)`.
///
/// Points count from a field's first tile. A chain of 32 tiles reaches 124 from there, and a spot
/// beside it 128, so `i8` arithmetic that wraps never mistakes a far tile for a near one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(2))]
pub(crate) struct Point {
    pub a: i8,
    pub b: i8,
}

/// The six steps along a side, clockwise. A tile laid with turn `t` sits one step `t` from the
/// centre of its first hexagon.
pub(crate) const SIDES: [Point; 6] = [
    Point::new(1, 0),
    Point::new(0, 1),
    Point::new(-1, 1),
    Point::new(-1, 0),
    Point::new(0, -1),
    Point::new(1, -1),
];

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(a: i8, b: i8) -> Self {
        Self { a, b }
    }

    pub const fn plus(self, other: Self) -> Self {
        Self::new(self.a.wrapping_add(other.a), self.b.wrapping_add(other.b))
    }

    pub const fn minus(self, other: Self) -> Self {
        Self::new(self.a.wrapping_sub(other.a), self.b.wrapping_sub(other.b))
    }

    /// The number of steps from zero, for a point near it.
    pub const fn length(self) -> i8 {
        (self.a.abs() + self.b.abs() + (self.a + self.b).abs()) / 2
    }

    /// Three times the axial coordinates.
    pub const fn thirds(self) -> (i32, i32) {
        (self.a as i32 - self.b as i32, self.a as i32 + 2 * self.b as i32)
    }

    /// The centre of the `n`-th hexagon of a tile that sits here with this turn.
    pub const fn hexagon(self, turn: usize, n: usize) -> Self {
        self.minus(SIDES[(turn + 2 * n) % 6])
    }
}
