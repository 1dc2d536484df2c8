//! How a field is stored: a list of tiles and who touches whom. There is no grid, so no edge.

use wide::u32x4;

use crate::bits::bounded;
use crate::cpu::{Cpu, Lanes};
use crate::geometry::tables::{CONTACTS, Footprint, INDEX_FACTOR, REACH, TOUCH};
use crate::geometry::{Cell, Point};
use crate::pieces::{MAX_TILES, Tile};

use super::TileSet;
use super::face::Face;
use super::spots::OpenSpots;

/// A connected field of up to 32 tiles.
///
/// Tiles are numbered in laying order and keep their numbers when others leave.
///
/// ```
/// use colorcore::{Board, Removal};
///
/// let board = Board::new(&["RGB@0,0/0".parse()?, "RRG@-2,0/0".parse()?])?;
/// assert_eq!(board.sizes(), [3, 1, 1, 0]);
/// assert_eq!(board.removable(Removal::Slide).count(), 2);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Board {
    /// The coordinates of each tile's [`Point`].
    pub(super) a: Lanes,
    pub(super) b: Lanes,
    /// For each tile and colour, the tiles that it touches with that colour on both sides. Two
    /// like hexagons of one tile always touch, so a region is a set of tiles.
    pub(super) links: [[TileSet; 4]; MAX_TILES],
    /// For each tile, the tiles that it shares a side with.
    pub(super) touches: [TileSet; MAX_TILES],
    /// For each colour, the tiles with a hexagon of it, with two, and with a link in it.
    pub(super) once: [TileSet; 4],
    pub(super) twice: [TileSet; 4],
    pub(super) linked: [TileSet; 4],
    /// For each colour, the tiles with a link to an earlier tile: each is one step of a union-find.
    pub(super) linked_back: [TileSet; 4],
    pub(crate) open: OpenSpots,
    faces: [Face; MAX_TILES],
    /// The cell whose centre is [`Point::ZERO`].
    pub(super) origin: Cell,
    /// The tiles that have not been removed, of the `laid` ones.
    pub(super) present: TileSet,
    pub(super) laid: u8,
}

impl Board {
    /// Lays a tile on three empty cells. Only for a field from which none has been removed.
    #[inline(always)]
    pub(crate) fn lay(&mut self, cpu: impl Cpu, tile: Tile, footprint: Footprint, rotation: usize) {
        let new = bounded::<MAX_TILES>(self.laid.into());
        let orientation = bounded::<2>(footprint.orientation.into());
        debug_assert_eq!(self.present, TileSet::before(new), "a tile has been removed");
        let (a, b) = self.offsets(cpu, footprint.at);
        let earlier = cpu.above(cpu.splat(new as i8), Lanes::NUMBERS);
        // Tiles out of reach and unused lanes get index 0, where the tables have nothing.
        let in_reach = cpu.and(Self::shorter(cpu, a, b, REACH), earlier);
        let indices = cpu.and(cpu.add(a, cpu.times(b, INDEX_FACTOR)), in_reach);
        let indices: [u8; MAX_TILES] = bytemuck::cast(indices.0);
        self.open.add(new, orientation, &indices);

        // This lane and all later ones get the new point: a store of one byte would stall the
        // next load of the whole vector.
        self.a = cpu.add(cpu.and(a, earlier), cpu.splat(footprint.at.a));
        self.b = cpu.add(cpu.and(b, earlier), cpu.splat(footprint.at.b));
        self.faces[new] = Face::new(tile, orientation, rotation);
        self.connect(new, Self::near(cpu, a, b) & self.present, &CONTACTS[orientation], &indices);
        self.present |= TileSet::only(new);
        self.laid += 1;
    }

    /// Enters which of the `near` tiles the new one touches, and in which colours.
    #[inline(always)]
    fn connect(
        &mut self,
        new: usize,
        near: TileSet,
        contacts: &[u32; 256],
        indices: &[u8; MAX_TILES],
    ) {
        let masks = self.faces[new].color_masks();
        let bit = u32x4::splat(1 << new);
        let mut touches = TileSet::NONE;
        let mut links = u32x4::ZERO;
        for old in near {
            let contacts = contacts[usize::from(indices[old])];
            touches |= TileSet::only_if(old, contacts != 0);
            self.touches[old] |= TileSet::only_if(new, contacts != 0);
            let alike =
                u32x4::splat(contacts) & masks.as_new & self.faces[old].color_masks().as_old;
            let linked = !alike.simd_eq(u32x4::ZERO);
            add(&mut self.links[old], linked & bit);
            links |= linked & u32x4::splat(1 << old);
        }
        self.links[new] = bytemuck::cast(links);
        self.touches[new] = touches;
        add(&mut self.once, masks.once & bit);
        add(&mut self.twice, masks.twice & bit);
        let linked_back = !links.simd_eq(u32x4::ZERO) & bit;
        add(&mut self.linked, links | linked_back);
        add(&mut self.linked_back, linked_back);
    }

    /// Takes a tile away. Its entries stay, and every query masks them out.
    #[inline(always)]
    pub(crate) fn remove(&mut self, index: usize) {
        debug_assert!(self.present.contains(index));
        self.present = self.present.without(index);
    }

    /// Puts removed tiles back: `tiles` is what [`Self::present`] was.
    pub(crate) fn restore(&mut self, tiles: TileSet) {
        self.present = tiles;
    }

    /// The number of tiles on the field.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.present.len()
    }

    /// Whether no tile is on the field.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.present.is_empty()
    }

    pub(crate) fn present(&self) -> TileSet {
        self.present
    }

    /// A lane for each tile that was laid: its two coordinates and its face.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> [Lanes; 3] {
        [self.a, self.b, bytemuck::cast(self.faces)]
    }

    pub(crate) fn face(&self, index: usize) -> Face {
        self.faces[index]
    }

    pub(crate) fn tile(&self, index: usize) -> Tile {
        self.faces[index].tile()
    }

    pub(crate) fn turn(&self, index: usize) -> usize {
        self.faces[index].turn()
    }

    pub(crate) fn orientation(&self, index: usize) -> usize {
        self.faces[index].orientation()
    }

    pub(crate) fn point(&self, index: usize) -> Point {
        Point::new(self.a.0[index], self.b.0[index])
    }

    /// The tiles on the field that share a side with this one.
    pub(crate) fn neighbours(&self, index: usize) -> TileSet {
        self.touches[index] & self.present
    }

    /// Every tile's offset from `point`.
    #[inline(always)]
    pub(super) fn offsets(&self, cpu: impl Cpu, point: Point) -> (Lanes, Lanes) {
        (cpu.sub(self.a, cpu.splat(point.a)), cpu.sub(self.b, cpu.splat(point.b)))
    }

    /// The lanes whose offsets are short enough for a touch.
    #[inline(always)]
    pub(super) fn near(cpu: impl Cpu, a: Lanes, b: Lanes) -> TileSet {
        TileSet::from_bits(cpu.signs(Self::shorter(cpu, a, b, TOUCH + 1)))
    }

    /// -1 in the lanes whose offsets are shorter than `limit`.
    #[inline(always)]
    fn shorter(cpu: impl Cpu, a: Lanes, b: Lanes, limit: i8) -> Lanes {
        let length = cpu.max(cpu.max(cpu.abs(a), cpu.abs(b)), cpu.abs(cpu.add(a, b)));
        cpu.above(cpu.splat(limit), cpu.min(length, cpu.splat(limit)))
    }
}

/// Adds tiles to a set for each colour.
fn add(sets: &mut [TileSet; 4], tiles: u32x4) {
    *sets = bytemuck::cast(bytemuck::cast::<_, u32x4>(*sets) | tiles);
}
