//! A tile and the way that it is turned, with its colours in the form that laying needs.

use wide::u32x4;

use crate::bits::bounded;
use crate::pieces::Tile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Face {
    pub tile: Tile,
    pub turn: u8,
}

/// Each field has a lane for each colour. Hexagons are numbered by place, as in the tables.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Paint {
    /// The contacts `3 * i + j` in which this tile, as the new one, has the colour on hexagon `i`.
    pub as_new: u32x4,
    /// Those in which it has the colour on hexagon `j`, as the old one.
    pub as_old: u32x4,
    /// All ones if the tile has the colour at all, and if it has it twice.
    pub once: u32x4,
    pub twice: u32x4,
}

/// By kind and rotation, each padded to a power of two.
static PAINTS: [[Paint; 4]; 32] = {
    let blank = u32x4::from_array([0; 4]);
    let mut paints = [[Paint { as_new: blank, as_old: blank, once: blank, twice: blank }; 4]; 32];
    let mut face = 0;
    while face < 3 * Tile::KINDS {
        let (mut as_new, mut as_old, mut once, mut twice) = ([0; 4], [0; 4], [0; 4], [0; 4]);
        let mut n = 0;
        while n < 3 {
            let (color, place) = (Tile::nth(face / 3).colors()[n] as usize, (face + n) % 3);
            as_new[color] |= 0b111 << (3 * place);
            as_old[color] |= 0b001_001_001 << place;
            twice[color] = once[color];
            once[color] = u32::MAX;
            n += 1;
        }
        paints[face / 3][face % 3] = Paint {
            as_new: u32x4::from_array(as_new),
            as_old: u32x4::from_array(as_old),
            once: u32x4::from_array(once),
            twice: u32x4::from_array(twice),
        };
        face += 1;
    }
    paints
};

impl Face {
    #[inline(always)]
    pub fn paint(self) -> &'static Paint {
        &PAINTS[self.tile.index()][bounded::<4>(usize::from(self.turn / 2))]
    }
}
