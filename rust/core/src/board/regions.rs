//! Regions: floods over the tiles that share a colour across a side, kept up as tiles come and go.

use std::hint::select_unpredictable;

use crate::cpu::{Cpu, Lanes, Portable, tuned};
use crate::geometry::Cell;
use crate::pieces::{Color, Sizes};

use super::{Board, TileSet};

/// For each colour and tile, the region that the tile's hexagons of that colour lie in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Regions {
    /// Its size, or 0 if the tile lacks the colour or is gone.
    hexagons: [Lanes; 4],
    /// Its earliest tile, which stands for it.
    roots: [Lanes; 4],
    /// The size of each colour's largest region.
    pub sizes: Sizes,
}

#[inline(always)]
fn any([red, green, blue, yellow]: [TileSet; 4]) -> bool {
    !(red | green | blue | yellow).is_empty()
}

impl Regions {
    #[inline(always)]
    pub fn of(cpu: impl Cpu, board: &Board) -> Self {
        let mut regions = Self { roots: [Lanes::NUMBERS; 4], ..Self::default() };
        let mut seeds = board.linked;
        for (color, seeds) in seeds.iter_mut().enumerate() {
            let once = cpu.lanes_of((board.once[color] & board.present).bits());
            let twice = cpu.lanes_of((board.twice[color] & board.present).bits());
            regions.hexagons[color] = cpu.abs(cpu.add(once, twice));
            *seeds &= board.present;
        }
        regions.measure(cpu, board, seeds);
        regions
    }

    /// Catches up after `tile` was laid or removed: only regions that it touches can have changed.
    #[inline(always)]
    pub fn update(&mut self, cpu: impl Cpu, board: &Board, tile: usize) {
        let (mut seeds, only) = (board.links[tile], TileSet::only(tile));
        let lane = cpu.lanes_of(only.bits());
        for (color, seeds) in seeds.iter_mut().enumerate() {
            self.hexagons[color] = cpu.select(lane, cpu.splat(0), self.hexagons[color]);
            self.roots[color] = cpu.select(lane, Lanes::NUMBERS, self.roots[color]);
            *seeds = (*seeds | board.once[color] & only) & board.present;
        }
        self.measure(cpu, board, seeds);
    }

    /// Enters each region that has one of its colour's seeds.
    #[inline(always)]
    fn measure(&mut self, cpu: impl Cpu, board: &Board, mut seeds: [TileSet; 4]) {
        while any(seeds) {
            for (color, region) in board.first_regions(seeds).into_iter().enumerate() {
                let lanes = cpu.lanes_of(region.bits());
                let size = cpu.splat(board.hexagons(Color::ALL[color], region) as i8);
                let root = cpu.splat(region.first_or_any() as i8);
                self.hexagons[color] = cpu.select(lanes, size, self.hexagons[color]);
                self.roots[color] = cpu.select(lanes, root, self.roots[color]);
                seeds[color] -= region;
            }
        }
        let [red, green, blue, yellow] = self.hexagons;
        self.sizes = [cpu.peak(red), cpu.peak(green), cpu.peak(blue), cpu.peak(yellow)];
    }

    #[inline(always)]
    pub fn size(&self, tile: usize, color: Color) -> u8 {
        self.hexagons[color as usize].0[tile] as u8
    }

    #[inline(always)]
    pub fn root(&self, tile: usize, color: Color) -> usize {
        self.roots[color as usize].0[tile] as usize
    }

    /// For each colour, one tile for each of its regions.
    #[inline(always)]
    pub fn roots(&self, cpu: impl Cpu) -> [TileSet; 4] {
        let mut roots = [TileSet::NONE; 4];
        for (color, roots) in roots.iter_mut().enumerate() {
            let painted = cpu.signs(cpu.above(self.hexagons[color], cpu.splat(0)));
            let later = cpu.signs(cpu.above(Lanes::NUMBERS, self.roots[color]));
            *roots = TileSet::from_bits(painted & !later);
        }
        roots
    }

    /// The tiles of the region that `tile`, which has the colour, lies in.
    #[inline(always)]
    pub fn members(&self, cpu: impl Cpu, tile: usize, color: Color) -> TileSet {
        let offsets = cpu.sub(self.roots[color as usize], cpu.splat(self.root(tile, color) as i8));
        TileSet::from_bits(cpu.signs(cpu.above(cpu.splat(1), cpu.abs(offsets))))
    }

    /// The tiles of a largest region of this colour, and the size of the next, which may be as large.
    #[inline(always)]
    pub fn largest(&self, cpu: impl Cpu, color: Color) -> (TileSet, u8) {
        let (hexagons, size) = (self.hexagons[color as usize], self.sizes[color as usize]);
        let tiles = cpu.signs(cpu.above(hexagons, cpu.splat(size.max(1) as i8 - 1)));
        let Some(tile) = TileSet::from_bits(tiles).iter().next() else { return (TileSet::NONE, 0) };
        let region = self.members(cpu, tile, color);
        (region, cpu.peak(cpu.and(hexagons, cpu.lanes_of(!region.bits()))))
    }
}

impl Board {
    /// For each colour, the region of its first seed, if it has one.
    ///
    /// The four floods go in step, so that only the longest costs a mispredicted branch.
    #[inline(always)]
    fn first_regions(&self, seeds: [TileSet; 4]) -> [TileSet; 4] {
        let mut regions = seeds;
        for region in &mut regions {
            *region = region.head();
        }
        let mut todo = regions;
        loop {
            for (color, (region, todo)) in regions.iter_mut().zip(&mut todo).enumerate() {
                let links = self.links[todo.first_or_any()][color] & self.present;
                let reached = select_unpredictable(todo.is_empty(), *todo, links - *region);
                *region |= reached;
                *todo = todo.tail() | reached;
            }
            if !any(todo) {
                return regions;
            }
        }
    }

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
        let (cpu, all) = (Portable, Regions::of(Portable, self));
        let cells = |index: usize| {
            let placement = self.placement(index);
            let painted = placement.cells().into_iter().zip(placement.tile.colors());
            painted.filter_map(move |(cell, paint)| (paint == color).then_some(cell))
        };
        let roots = all.roots(cpu)[color as usize].iter();
        let mut regions: Vec<Vec<Cell>> = roots
            .map(|root| all.members(cpu, root, color).iter().flat_map(cells).collect())
            .collect();
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        regions
    }
}
