//! A scratch grid, for questions about the empty cells beside the field.
//!
//! The board has no grid, so such a question lays the field on a small one that wraps around, and
//! numbers the cells that it meets. While players hold tiles, the field has at most 29. With its
//! spots it is then at most 62 cells wide and high, so no two of their cells share an entry.
//!
//! Addresses count in thirds of a cell, because a tile's point is a corner and not a cell. The factor
//! of three is odd, so it only permutes the entries, and can stay in.

use crate::bits::each;
use crate::geometry::{Point, SIDES};

const SIDE: i32 = 64;
const CELLS: usize = (SIDE * SIDE) as usize;
/// The cells around a tile.
pub(super) const RING_CELLS: usize = 9;
/// The sides of a hexagon that face away from its tile.
pub(super) const OUTER_SIDES: usize = 4;

/// The address of a point. Addresses add as points do.
pub(super) const fn address(point: Point) -> i32 {
    let (x, y) = point.thirds();
    x + y * SIDE
}

/// For each turn, the nine cells around a tile, clockwise, as addresses from the tile's point.
pub(super) static RING: [[i32; RING_CELLS]; 6] = {
    let mut ring = [[0; RING_CELLS]; 6];
    each!(turn in 6 => {
        each!(place in RING_CELLS => {
            let hexagon = address(Point::ZERO.hexagon(turn, place / 3));
            let step = SIDES[(turn + place / 3 * 2 + 2 + place % 3) % 6];
            ring[turn][place] = hexagon + 3 * (step.a as i32 + step.b as i32 * SIDE);
        });
    });
    ring
};

/// For each turn, the addresses of a tile's three hexagons from its point.
pub(super) static HEXAGONS: [[i32; 3]; 6] = {
    let mut hexagons = [[0; 3]; 6];
    each!(n in 6 * 3 => { hexagons[n / 3][n % 3] = address(Point::ZERO.hexagon(n / 3, n % 3)) });
    hexagons
};

/// The place in a [`RING`] of one of the four cells beside a tile's hexagon.
pub(super) const fn ring_place(hexagon: usize, side: usize) -> usize {
    (3 * hexagon + side) % 9
}

/// A number for each cell, or 0 for a cell that has none yet.
#[derive(Clone)]
pub(super) struct Grid([u8; CELLS]);

impl Grid {
    pub const EMPTY: Self = Self([0; CELLS]);

    pub fn get(&self, address: i32) -> u8 {
        self.0[address as usize % CELLS]
    }

    pub fn set(&mut self, address: i32, number: u8) {
        self.0[address as usize % CELLS] = number;
    }
}
