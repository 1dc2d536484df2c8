//! A tile and the way that it is turned, with its colours in the form that laying needs.

use bytemuck::{Pod, Zeroable};
use wide::u32x4;

use crate::bits::{bounded, each};
use crate::cpu::{Cpu, Lanes};
use crate::pieces::{Color, Tile};

/// Two bits for the colour at each place, as the tables number them, and then the orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Face(u8);

/// A face's colours, as masks that find its links in all four colours at once: a lane is a colour.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct ColorMasks {
    /// The contacts `3 * i + j` in which this tile, as the new one, has the colour on hexagon `i`.
    pub as_new: u32x4,
    /// Those in which it has the colour on hexagon `j`, as the old one.
    pub as_old: u32x4,
    /// All ones if the tile has the colour at all, and if it has it twice.
    pub once: u32x4,
    pub twice: u32x4,
}

/// By kind and rotation, each padded to a power of two: the face with orientation 0.
static FACES: [[Face; 4]; 32] = {
    let mut faces = [[Face(0); 4]; 32];
    each!(kind in Tile::KINDS => {
        each!(rotation in 3 => {
            each!(hexagon in 3 => {
                let color = Tile::nth(kind).colors()[hexagon] as u8;
                faces[kind][rotation].0 |= color << (2 * ((rotation + hexagon) % 3));
            });
        });
    });
    faces
};

/// The inverse: each face's tile and turn.
static TURNED: [(Tile, u8); Face::COUNT] = {
    let mut turned = [(Tile::LAST, 0); Face::COUNT];
    each!(kind in Tile::KINDS => {
        each!(turn in 6 => {
            let face = Face::new(Tile::nth(kind), turn % 2, turn / 2);
            turned[face.index()] = (Tile::nth(kind), turn as u8);
        });
    });
    turned
};

static COLOR_MASKS: [ColorMasks; Face::COUNT / 2] = {
    let blank = u32x4::from_array([0; 4]);
    let mut masks = [ColorMasks { as_new: blank, as_old: blank, once: blank, twice: blank }; _];
    each!(face in masks.len() => {
        let [mut as_new, mut as_old, mut once, mut twice] = [[0; 4]; 4];
        each!(place in 3 => {
            let color = Face::nth(face).color(place) as usize;
            as_new[color] |= 0b111 << (3 * place);
            as_old[color] |= 0b001_001_001 << place;
            twice[color] = once[color];
            once[color] = u32::MAX;
        });
        masks[face] = ColorMasks {
            as_new: u32x4::from_array(as_new),
            as_old: u32x4::from_array(as_old),
            once: u32x4::from_array(once),
            twice: u32x4::from_array(twice),
        };
    });
    masks
};

impl Face {
    /// Eight of them have one colour only, and are no tile's.
    pub const COUNT: usize = 128;

    pub const fn new(tile: Tile, orientation: usize, rotation: usize) -> Self {
        Self(FACES[tile.index()][bounded::<4>(rotation)].0 | (orientation as u8) << 6)
    }

    pub const fn nth(index: usize) -> Self {
        Self(index as u8)
    }

    pub const fn index(self) -> usize {
        bounded::<{ Self::COUNT }>(self.0 as usize)
    }

    /// The colour of the hexagon at one of the three places.
    pub const fn color(self, place: usize) -> Color {
        Color::ALL[self.0 as usize >> (2 * place) & 3]
    }

    /// -1 in the lanes of those `faces` that have this colour at this place.
    #[inline(always)]
    pub fn have(cpu: impl Cpu, faces: Lanes, place: usize, color: Color) -> Lanes {
        let bits = cpu.and(faces, cpu.splat(3 << (2 * place)));
        cpu.equal(bits, cpu.splat((color as i8) << (2 * place)))
    }

    pub const fn orientation(self) -> usize {
        self.index() >> 6
    }

    pub fn tile(self) -> Tile {
        TURNED[self.index()].0
    }

    pub fn turn(self) -> usize {
        TURNED[self.index()].1.into()
    }

    pub(super) fn color_masks(self) -> &'static ColorMasks {
        &COLOR_MASKS[self.index() % COLOR_MASKS.len()]
    }
}
