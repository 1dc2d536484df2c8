//! Regions and their sizes, as a union-find over the tiles.
//!
//! Two like hexagons of one tile always touch, so a region is a set of tiles, and each colour has
//! its own disjoint sets. They are kept in the quick-find form: every tile stores its root, which is
//! the earliest tile of its region. The 32 roots fill one vector, so `union` relabels them all at once.
//!
//! ```text
//!    tile     0  1  2  3  4                                   0  1  2  3  4
//!    root     0  0  2  3  4     tile 4 touches 1 and 3  ->    0  0  2  0  0
//!    size     3  3  1  2  1                                   6  6  1  6  6
//! ```
//!
//! A union-find cannot split a set. So a removal floods what is left of the regions that it touched.

use std::hint::select_unpredictable;

use crate::cpu::{Cpu, Lanes, Portable, tuned};
use crate::geometry::Cell;
use crate::pieces::{Color, Sizes};

use super::{Board, TileSet};

/// For each colour and tile, the region that the tile's hexagons of that colour lie in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Regions {
    /// The region's size, or 0 if the tile lacks the colour or is gone.
    hexagons: [Lanes; 4],
    /// The region's earliest tile. A tile that is in no region is its own root.
    roots: [Lanes; 4],
    /// The size of each colour's largest region.
    pub sizes: Sizes,
}

impl Regions {
    /// Starts with each tile alone, and unites it with the earlier tiles that it is linked to.
    #[inline(always)]
    pub fn of(cpu: impl Cpu, board: &Board) -> Self {
        let mut regions = Self { roots: [Lanes::NUMBERS; 4], ..Self::default() };
        for color in Color::ALL {
            let index = color as usize;
            let once = cpu.lanes_of((board.once[index] & board.present).bits());
            let twice = cpu.lanes_of((board.twice[index] & board.present).bits());
            regions.hexagons[index] = cpu.abs(cpu.add(once, twice));
            regions.sizes[index] = board.largest_tile(color, board.present);
            for tile in board.linked_back[index] & board.present {
                let earlier = board.links[tile][index] & board.present & TileSet::before(tile);
                regions.union(cpu, board, color, tile, earlier);
            }
        }
        regions
    }

    /// The root of the tile's region of this colour.
    #[inline(always)]
    pub fn find(&self, tile: usize, color: Color) -> usize {
        self.roots[color as usize].0[tile] as usize
    }

    /// Unites the newest tile of a colour with the regions of `others`.
    #[inline(always)]
    fn union(&mut self, cpu: impl Cpu, board: &Board, color: Color, tile: usize, others: TileSet) {
        let mut region = TileSet::only(tile);
        for other in others {
            region |= self.members(cpu, other, color);
        }
        let size = self.label(cpu, board, color, region);
        self.sizes[color as usize] = self.sizes[color as usize].max(size);
    }

    /// Makes `region` one set, and returns its size.
    #[inline(always)]
    fn label(&mut self, cpu: impl Cpu, board: &Board, color: Color, region: TileSet) -> u8 {
        let lanes = cpu.lanes_of(region.bits());
        let size = board.hexagons(color, region);
        let hexagons = &mut self.hexagons[color as usize];
        let roots = &mut self.roots[color as usize];
        *hexagons = cpu.select(lanes, cpu.splat(size as i8), *hexagons);
        *roots = cpu.select(lanes, cpu.splat(region.first_or_any() as i8), *roots);
        size
    }

    /// Catches up after `tile` was laid.
    #[inline(always)]
    pub fn add(&mut self, cpu: impl Cpu, board: &Board, tile: usize) {
        // A colour that the tile has twice is united twice, which saves a branch and does no harm.
        for color in board.tile(tile).colors() {
            self.union(cpu, board, color, tile, board.links[tile][color as usize]);
        }
    }

    /// Catches up after `tile` was removed: each tile that it was linked to may now lie apart.
    #[inline(always)]
    pub fn remove(&mut self, cpu: impl Cpu, board: &Board, tile: usize) {
        let lane = cpu.lanes_of(TileSet::only(tile).bits());
        let mut seeds = board.links[tile];
        for (color, seeds) in seeds.iter_mut().enumerate() {
            self.hexagons[color] = cpu.select(lane, cpu.splat(0), self.hexagons[color]);
            self.roots[color] = cpu.select(lane, Lanes::NUMBERS, self.roots[color]);
            *seeds &= board.present;
        }
        while any(seeds) {
            for (color, region) in flood_first(board, seeds).into_iter().enumerate() {
                self.label(cpu, board, Color::ALL[color], region);
                seeds[color] -= region;
            }
        }
        let [red, green, blue, yellow] = self.hexagons;
        self.sizes = [cpu.peak(red), cpu.peak(green), cpu.peak(blue), cpu.peak(yellow)];
    }

    /// The size of the tile's region of this colour.
    #[inline(always)]
    pub fn size(&self, tile: usize, color: Color) -> u8 {
        self.hexagons[color as usize].0[tile] as u8
    }

    /// For each colour, the root of each of its regions.
    #[inline(always)]
    pub fn roots(&self, cpu: impl Cpu) -> [TileSet; 4] {
        let mut roots = [TileSet::NONE; 4];
        for (color, roots) in roots.iter_mut().enumerate() {
            let colored = cpu.signs(cpu.above(self.hexagons[color], cpu.splat(0)));
            let later = cpu.signs(cpu.above(Lanes::NUMBERS, self.roots[color]));
            *roots = TileSet::from_bits(colored & !later);
        }
        roots
    }

    /// The tiles that have the same root as `tile`, which has the colour.
    #[inline(always)]
    pub fn members(&self, cpu: impl Cpu, tile: usize, color: Color) -> TileSet {
        let root = cpu.splat(self.find(tile, color) as i8);
        TileSet::from_bits(cpu.signs(cpu.equal(self.roots[color as usize], root)))
    }

    /// The tiles of a largest region of this colour, and the size of the next, which may be as large.
    #[inline(always)]
    pub fn largest(&self, cpu: impl Cpu, color: Color) -> (TileSet, u8) {
        let hexagons = self.hexagons[color as usize];
        let size = self.sizes[color as usize].max(1);
        let tiles = cpu.signs(cpu.equal(hexagons, cpu.splat(size as i8)));
        let Some(tile) = TileSet::from_bits(tiles).iter().next() else { return (TileSet::NONE, 0) };
        let region = self.members(cpu, tile, color);
        (region, cpu.peak(cpu.and(hexagons, cpu.lanes_of(!region.bits()))))
    }
}

#[inline(always)]
fn any([red, green, blue, yellow]: [TileSet; 4]) -> bool {
    !(red | green | blue | yellow).is_empty()
}

/// For each colour, the region of its first seed, if it has one.
///
/// The four floods go in step, so that only the longest costs a mispredicted branch.
#[inline(always)]
fn flood_first(board: &Board, mut regions: [TileSet; 4]) -> [TileSet; 4] {
    for region in &mut regions {
        *region = region.head();
    }
    let mut todo = regions;
    loop {
        for (color, (region, todo)) in regions.iter_mut().zip(&mut todo).enumerate() {
            let links = board.links[todo.first_or_any()][color] & board.present;
            let reached = select_unpredictable(todo.is_empty(), *todo, links - *region);
            *region |= reached;
            *todo = todo.tail() | reached;
        }
        if !any(todo) {
            return regions;
        }
    }
}

impl Board {
    /// The number of hexagons of `color` on a set of tiles that all have it.
    #[inline(always)]
    pub(crate) fn hexagons(&self, color: Color, tiles: TileSet) -> u8 {
        (tiles.len() + (tiles & self.twice[color as usize]).len()) as u8
    }

    /// All hexagons of each colour.
    #[inline(always)]
    pub(crate) fn painted(&self) -> [u8; 4] {
        Color::ALL.map(|color| self.hexagons(color, self.once[color as usize] & self.present))
    }

    /// The size of each colour's largest region.
    pub fn sizes(&self) -> Sizes {
        tuned!(|cpu| Regions::of(cpu, self).sizes)
    }

    /// The cells of each region of one colour, largest first.
    pub fn regions(&self, color: Color) -> Vec<Vec<Cell>> {
        let all = Regions::of(Portable, self);
        let cells = |index: usize| {
            let placement = self.placement(index);
            let colored = placement.cells().into_iter().zip(placement.tile.colors());
            colored.filter_map(move |(cell, own)| (own == color).then_some(cell))
        };
        let region = |root| all.members(Portable, root, color).iter().flat_map(cells).collect();
        let mut regions: Vec<Vec<_>> =
            all.roots(Portable)[color as usize].iter().map(region).collect();
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        regions
    }
}
