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

use crate::cpu::{Cpu, Lanes, Portable, dispatch};
use crate::geometry::Cell;
use crate::pieces::{Color, Sizes};

use super::{Board, TileSet};

/// For each colour and tile, the region that the tile's hexagons of that colour lie in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Regions {
    /// The region's size, or 0 if the tile lacks the colour or is gone.
    region_sizes: [Lanes; 4],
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
            regions.region_sizes[index] = cpu.abs(cpu.add(once, twice));
            for tile in board.linked_back[index] & board.present {
                let earlier = board.links[tile][index] & board.present & TileSet::before(tile);
                regions.union(cpu, color, tile, earlier);
            }
            let roots = cpu.signs(cpu.equal(regions.roots[index], Lanes::NUMBERS));
            for root in board.linked[index] & board.present & TileSet::from_bits(roots) {
                regions.measure(cpu, board, color, root);
            }
            regions.sizes[index] = cpu.peak(regions.region_sizes[index]);
        }
        regions
    }

    /// The root of the tile's region of this colour.
    pub fn find(&self, tile: usize, color: Color) -> usize {
        self.roots[color as usize].0[tile] as usize
    }

    /// Unites a tile with the regions of `others`, which are earlier. The sizes are left as they are.
    #[inline(always)]
    fn union(&mut self, cpu: impl Cpu, color: Color, tile: usize, others: TileSet) {
        let roots = self.roots[color as usize];
        let mut earliest = cpu.splat(tile as i8);
        let mut united = cpu.equal(roots, earliest);
        for other in others {
            let root = cpu.splat(self.find(other, color) as i8);
            united = cpu.max(united, cpu.equal(roots, root));
            earliest = cpu.min(earliest, root);
        }
        self.roots[color as usize] = cpu.select(united, earliest, roots);
    }

    /// Gives each tile of `tile`'s region the region's size, and returns that.
    #[inline(always)]
    fn measure(&mut self, cpu: impl Cpu, board: &Board, color: Color, tile: usize) -> u8 {
        let lanes = cpu.equal(self.roots[color as usize], cpu.splat(self.find(tile, color) as i8));
        let size = board.hexagons(color, TileSet::from_bits(cpu.signs(lanes)));
        let hexagons = &mut self.region_sizes[color as usize];
        *hexagons = cpu.select(lanes, cpu.splat(size as i8), *hexagons);
        size
    }

    /// Catches up after `tile` was laid.
    #[inline(always)]
    pub fn add(&mut self, cpu: impl Cpu, board: &Board, tile: usize) {
        // A colour that the tile has twice is united twice, which saves a branch and does no harm.
        for color in board.tile(tile).colors() {
            self.union(cpu, color, tile, board.links[tile][color as usize]);
            let size = self.measure(cpu, board, color, tile);
            self.sizes[color as usize] = self.sizes[color as usize].max(size);
        }
    }

    /// Catches up after `tile` was removed: each tile that it was linked to may now lie apart.
    #[inline(always)]
    pub fn remove(&mut self, cpu: impl Cpu, board: &Board, tile: usize) {
        let lane = cpu.lanes_of(TileSet::only(tile).bits());
        let mut seeds = board.links[tile];
        for (color, seeds) in seeds.iter_mut().enumerate() {
            self.region_sizes[color] = cpu.select(lane, cpu.splat(0), self.region_sizes[color]);
            self.roots[color] = cpu.select(lane, Lanes::NUMBERS, self.roots[color]);
            *seeds &= board.present;
        }
        while any(seeds) {
            for (color, region) in flood_first(board, seeds).into_iter().enumerate() {
                let lanes = cpu.lanes_of(region.bits());
                let size = cpu.splat(board.hexagons(Color::ALL[color], region) as i8);
                let root = cpu.splat(region.first_or_any() as i8);
                self.region_sizes[color] = cpu.select(lanes, size, self.region_sizes[color]);
                self.roots[color] = cpu.select(lanes, root, self.roots[color]);
                seeds[color] -= region;
            }
        }
        let [red, green, blue, yellow] = self.region_sizes;
        self.sizes = [cpu.peak(red), cpu.peak(green), cpu.peak(blue), cpu.peak(yellow)];
    }

    /// The size of the tile's region of this colour.
    pub fn size(&self, tile: usize, color: Color) -> u8 {
        self.region_sizes[color as usize].0[tile] as u8
    }

    /// The same for every tile.
    pub fn sizes_by_tile(&self, color: Color) -> Lanes {
        self.region_sizes[color as usize]
    }

    /// For each colour, the root of each of its regions.
    #[inline(always)]
    pub fn roots(&self, cpu: impl Cpu) -> [TileSet; 4] {
        let mut roots = [TileSet::NONE; 4];
        for (color, roots) in roots.iter_mut().enumerate() {
            let colored = cpu.signs(cpu.above(self.region_sizes[color], cpu.splat(0)));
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

    /// The tiles whose region of this colour has this size.
    #[inline(always)]
    pub fn of_size(&self, cpu: impl Cpu, color: Color, size: u8) -> TileSet {
        let sizes = self.region_sizes[color as usize];
        TileSet::from_bits(cpu.signs(cpu.equal(sizes, cpu.splat(size as i8))))
    }

    /// The tiles of a largest region of this colour, and the size of the next, which may be as large.
    #[inline(always)]
    pub fn largest(&self, cpu: impl Cpu, color: Color) -> (TileSet, u8) {
        let hexagons = self.region_sizes[color as usize];
        let tiles = self.of_size(cpu, color, self.sizes[color as usize].max(1));
        let Some(tile) = tiles.iter().next() else { return (TileSet::NONE, 0) };
        let region = self.members(cpu, tile, color);
        (region, cpu.peak(cpu.and(hexagons, cpu.lanes_of(!region.bits()))))
    }
}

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
    pub(crate) fn hexagons(&self, color: Color, tiles: TileSet) -> u8 {
        (tiles.len() + (tiles & self.twice[color as usize]).len()) as u8
    }

    /// All hexagons of each colour.
    #[inline(always)]
    pub(crate) fn hexagon_counts(&self) -> [u8; 4] {
        Color::ALL.map(|color| self.hexagons(color, self.once[color as usize] & self.present))
    }

    /// The size of each colour's largest region.
    pub fn sizes(&self) -> Sizes {
        dispatch!(|cpu| Regions::of(cpu, self).sizes)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn regions_are_listed_largest_first() {
        let example = board(EXAMPLE);
        assert_eq!(example.sizes(), [7, 5, 3, 2]);
        let cell = |q, r| Cell { q, r };
        let apart = board("RGB@0,0/0 RRG@2,0/0");
        assert_eq!(apart.regions(Color::Red), [vec![cell(2, 0), cell(3, 0)], vec![cell(0, 0)]]);
        assert!(apart.regions(Color::Yellow).is_empty());
        assert_eq!(Board::default().sizes(), [0; 4]);
    }

    #[test]
    fn regions_are_connected_hold_each_hexagon_once_and_do_not_touch() {
        for board in fields().flat_map(dismantled).step_by(11) {
            let mut hexagons = 0;
            for color in Color::ALL {
                let regions = board.regions(color);
                assert_eq!(
                    regions.first().map_or(0, Vec::len),
                    usize::from(board.sizes()[color as usize])
                );
                hexagons += regions.concat().len();
                for (index, region) in regions.iter().enumerate() {
                    let mut reached = vec![region[0]];
                    while let Some(&next) = region.iter().find(|cell| {
                        !reached.contains(cell)
                            && (0..6).any(|turn| reached.contains(&cell.step(turn)))
                    }) {
                        reached.push(next);
                    }
                    assert_eq!(reached.len(), region.len());
                    let others = regions[..index].concat();
                    let mut beside =
                        region.iter().flat_map(|cell| (0..6).map(|turn| cell.step(turn)));
                    assert!(!beside.any(|cell| others.contains(&cell)));
                }
            }
            assert_eq!(hexagons, 3 * board.len());
        }
    }

    #[test]
    fn laying_and_removing_tile_by_tile_gives_the_regions_of_the_whole_field() {
        // These were grown, so each of their beginnings is a field too.
        for field in fields().filter(|field| field.len() == 32) {
            let placements: Vec<_> = field.placements().collect();
            let mut regions = Regions::of(Portable, &Board::default());
            for tile in 0..placements.len() {
                let board = Board::new(&placements[..=tile]).unwrap();
                regions.add(Portable, &board, tile);
                assert_eq!(regions, Regions::of(Portable, &board));
            }
            let mut before = field.present();
            for board in dismantled(field).skip(1) {
                regions.remove(Portable, &board, (before - board.present()).first());
                assert_eq!(regions, Regions::of(Portable, &board));
                before = board.present();
            }
        }
    }

    #[test]
    fn linked_tiles_have_one_root_which_is_their_earliest() {
        for board in fields() {
            let regions = Regions::of(Portable, &board);
            for color in Color::ALL {
                for tile in board.once[color as usize] {
                    let root = regions.find(tile, color);
                    assert_eq!(root, regions.members(Portable, tile, color).first());
                    let linked = board.links[tile][color as usize];
                    assert!(linked.iter().all(|other| regions.find(other, color) == root));
                }
            }
        }
    }
}
