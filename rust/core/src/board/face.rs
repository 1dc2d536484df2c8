//! A tile and the way that it is turned, with its colours in the form that laying needs.

use wide::u32x4;

use crate::bits::bounded;
use crate::pieces::{Color, Tile};

/// Two bits for the colour at each place, as the tables number them, and then the flip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Face(u8);

/// Each field has a lane for each colour.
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

/// By kind and rotation, each padded to a power of two: the face with flip 0.
static FACES: [[Face; 4]; 32] = {
    let mut faces = [[Face(0); 4]; 32];
    let mut n = 0;
    while n < Tile::KINDS * 9 {
        let (kind, rotation, hexagon) = (n / 9, n / 3 % 3, n % 3);
        let color = Tile::nth(kind).colors()[hexagon] as u8;
        faces[kind][rotation].0 |= color << (2 * ((rotation + hexagon) % 3));
        n += 1;
    }
    faces
};

/// The inverse: each face's tile and turn.
static TURNED: [(Tile, u8); Face::COUNT] = {
    let mut turned = [(Tile::LAST, 0); Face::COUNT];
    let mut n = 0;
    while n < Tile::KINDS * 6 {
        let (tile, turn) = (Tile::nth(n / 6), n % 6);
        turned[Face::new(tile, turn % 2, turn / 2).index()] = (tile, turn as u8);
        n += 1;
    }
    turned
};

static PAINTS: [Paint; Face::COUNT / 2] = {
    let blank = u32x4::from_array([0; 4]);
    let mut paints = [Paint { as_new: blank, as_old: blank, once: blank, twice: blank }; _];
    let mut face = 0;
    while face < paints.len() {
        let (mut as_new, mut as_old, mut once, mut twice) = ([0; 4], [0; 4], [0; 4], [0; 4]);
        let mut place = 0;
        while place < 3 {
            let color = Face::nth(face).color(place) as usize;
            as_new[color] |= 0b111 << (3 * place);
            as_old[color] |= 0b001_001_001 << place;
            twice[color] = once[color];
            once[color] = u32::MAX;
            place += 1;
        }
        paints[face] = Paint {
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
    /// Eight of them have one colour only, and are no tile's.
    pub const COUNT: usize = 128;

    #[inline(always)]
    pub const fn new(tile: Tile, flip: usize, rotation: usize) -> Self {
        Self(FACES[tile.index()][bounded::<4>(rotation)].0 | (flip as u8) << 6)
    }

    pub const fn nth(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        bounded::<{ Self::COUNT }>(self.0 as usize)
    }

    /// The colour of the hexagon at one of the three places.
    #[inline(always)]
    pub const fn color(self, place: usize) -> Color {
        Color::ALL[self.0 as usize >> (2 * place) & 3]
    }

    #[inline(always)]
    pub const fn flip(self) -> usize {
        self.index() >> 6
    }

    #[inline(always)]
    pub fn tile(self) -> Tile {
        TURNED[self.index()].0
    }

    #[inline(always)]
    pub fn turn(self) -> usize {
        TURNED[self.index()].1.into()
    }

    #[inline(always)]
    pub(super) fn paint(self) -> &'static Paint {
        &PAINTS[self.index() % PAINTS.len()]
    }
}
