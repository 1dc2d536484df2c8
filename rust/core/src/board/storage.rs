//! How a field is stored: a list of tiles and who touches whom. There is no grid, so no edge.

use crate::bits::bits;
use crate::cpu::{Cpu, Lanes};
use crate::geometry::tables::{CONTACTS, Shape, TOUCH, slot};
use crate::geometry::{Cell, Point};
use crate::pieces::{MAX_TILES, Tile};

use super::spots::OpenSpots;

/// A connected field of up to 32 tiles.
///
/// Tiles are numbered in laying order and keep their numbers when others leave. A set of tiles is
/// a `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    /// The coordinates of each tile's [`Point`].
    pub(super) a: Lanes,
    pub(super) b: Lanes,
    pub(super) open: OpenSpots,
    /// For each tile and colour, the tiles that it touches with that colour on both sides. Two
    /// like hexagons of one tile always touch, so a region is a set of tiles.
    pub(super) links: [[u32; 4]; MAX_TILES],
    pub(super) touches: [u32; MAX_TILES],
    /// For each colour, the tiles with a hexagon of it, with two, and with a link in it.
    pub(super) once: [u32; 4],
    pub(super) twice: [u32; 4],
    pub(super) linked: [u32; 4],
    faces: [Face; MAX_TILES],
    /// The cell whose centre is [`Point::ZERO`].
    pub(super) origin: Cell,
    pub(super) present: u32,
    pub(super) laid: u8,
}

/// A tile and the way that it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Face {
    tile: Tile,
    turn: u8,
    /// Nibble `i` has the bit of the colour on hexagon `i`, numbered as in the tables.
    paint: u16,
}

impl Board {
    /// Lays a tile on three empty cells. Only for a field from which none has been removed.
    #[inline(always)]
    pub(crate) fn lay(&mut self, cpu: impl Cpu, tile: Tile, shape: Shape, rotation: usize) {
        let (new, flip) = (usize::from(self.laid) % MAX_TILES, usize::from(shape.flip & 1));
        let bit = 1 << new;
        let (a, b) = self.offsets(shape.at);
        self.open.claim(new, flip, a, b);

        let [first, second, third] = tile.colors().map(|color| 1u64 << color as u32);
        let name = first | second << 4 | third << 8;
        let paint = (name * 0x1001) >> (12 - 4 * rotation) & 0xFFF;
        let mine = ((paint & 0xF) | (paint & 0xF0) << 8 | (paint & 0xF00) << 16) * 0x111;
        let (mut touches, mut links) = (0, [0; 4]);
        for old in bits(Self::near(cpu, a, b) & self.present) {
            let contacts = CONTACTS[flip][slot(Point::new(a.0[old], b.0[old]))];
            let touching = u32::from(contacts != 0);
            touches |= touching << old;
            self.touches[old] |= touching << new;
            let alike = contacts & mine & (u64::from(self.faces[old].paint) * 0x0100_1001);
            let alike = alike as u32 | (alike >> 32) as u32;
            for (color, links) in links.iter_mut().enumerate() {
                let link = if alike & (0x1111_1111 << color) == 0 { 0 } else { u32::MAX };
                self.links[old][color] |= link & bit;
                *links |= link & 1 << old;
            }
        }
        let doubled = (second & (first | third)) as u32;
        for (color, links) in links.into_iter().enumerate() {
            self.once[color] |= if name as u32 & (0x111 << color) == 0 { 0 } else { bit };
            self.twice[color] |= if doubled & (1 << color) == 0 { 0 } else { bit };
            self.linked[color] |= if links == 0 { 0 } else { links | bit };
        }
        (self.links[new], self.touches[new]) = (links, touches);
        (self.a, self.b) = (self.a.with(new, shape.at.a), self.b.with(new, shape.at.b));
        self.faces[new] = Face { tile, turn: (flip + 2 * rotation) as u8, paint: paint as u16 };
        self.present |= bit;
        self.laid += 1;
    }

    /// Takes a tile away. Its entries stay, and every query masks them out.
    #[inline(always)]
    pub(crate) fn remove(&mut self, index: usize) {
        self.present &= !(1 << index);
    }

    /// The number of tiles on the field.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.present.count_ones() as usize
    }

    /// Whether no tile is on the field.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.present == 0
    }

    #[inline(always)]
    pub(crate) fn present(&self) -> u32 {
        self.present
    }

    #[inline(always)]
    pub(crate) fn tile(&self, index: usize) -> Tile {
        self.faces[index].tile
    }

    #[inline(always)]
    pub(crate) fn turn(&self, index: usize) -> usize {
        self.faces[index].turn.into()
    }

    #[inline(always)]
    pub(crate) fn flip(&self, index: usize) -> usize {
        self.turn(index) & 1
    }

    #[inline(always)]
    pub(crate) fn point(&self, index: usize) -> Point {
        Point::new(self.a.0[index], self.b.0[index])
    }

    /// The tiles on the field that share a side with this one.
    #[inline(always)]
    pub(crate) fn neighbours(&self, index: usize) -> u32 {
        self.touches[index] & self.present
    }

    /// Every tile's offset from `point`.
    #[inline(always)]
    pub(super) fn offsets(&self, point: Point) -> (Lanes, Lanes) {
        (self.a - Lanes::splat(point.a), self.b - Lanes::splat(point.b))
    }

    /// The lanes whose offsets are short enough for a touch.
    #[inline(always)]
    pub(super) fn near(cpu: impl Cpu, a: Lanes, b: Lanes) -> u32 {
        cpu.signs(a.abs().max(b.abs()).max((a + b).abs()) - Lanes::splat(TOUCH + 1))
    }
}
