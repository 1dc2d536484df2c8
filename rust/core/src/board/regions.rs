//! Regions, by union-find over the tiles that share a colour across a side.

use std::hint::select_unpredictable;

use wide::u32x4;

use crate::bits::{bits, bounded};
use crate::geometry::Cell;
use crate::pieces::{Color, MAX_TILES, Sizes};

use super::{Board, TileSet};

/// The regions of one colour.
pub(crate) struct Regions {
    /// For each tile with the colour, the tiles of its region.
    pub members: [TileSet; MAX_TILES],
    pub largest: u8,
}

/// The four sizes while tiles only leave. A size holds for as long as one region that has it is whole.
#[derive(Clone, Copy)]
pub(crate) struct Shrinking {
    sizes: Sizes,
    largest: [TileSet; 4],
}

impl Shrinking {
    #[inline(always)]
    pub fn new(board: &Board) -> Self {
        let mut known = Self { sizes: [0; 4], largest: [TileSet::NONE; 4] };
        known.measure(board, 0b1111);
        known
    }

    #[inline(always)]
    fn measure(&mut self, board: &Board, colors: u32) {
        for color in bits(colors).map(bounded::<4>) {
            (self.sizes[color], self.largest[color]) =
                board.largest_among(Color::ALL[color], board.present);
        }
    }

    #[inline(always)]
    pub fn sizes(&mut self, board: &Board) -> Sizes {
        let whole = (bytemuck::cast::<_, u32x4>(self.largest)
            & u32x4::splat(!board.present.bits()))
        .simd_eq(u32x4::ZERO);
        self.measure(board, whole.to_bitmask() ^ 0b1111);
        self.sizes
    }
}

impl Board {
    /// The number of hexagons of `color` on a set of tiles that all have it.
    #[inline(always)]
    pub(crate) fn hexagons(&self, color: Color, tiles: TileSet) -> u8 {
        (tiles.len() + (tiles & self.twice[color as usize]).len()) as u8
    }

    /// Joins each tile with the sets of the earlier tiles that it is linked to. The latest tile of
    /// a set is its root, so one pass from the last tile down flattens every path.
    #[inline(always)]
    pub(crate) fn union_find(&self, color: Color) -> Regions {
        let mut members: [TileSet; MAX_TILES] = std::array::from_fn(TileSet::only);
        let mut parent: [u8; MAX_TILES] = std::array::from_fn(|tile| tile as u8);
        let linked = self.linked[color as usize] & self.present;
        let mut largest = self.largest_tile(color, self.present);
        for tile in linked {
            for mut other in self.links[tile][color as usize] & linked & TileSet::before(tile) {
                while other != tile {
                    members[tile] |= members[other];
                    let above = bounded::<MAX_TILES>(
                        std::mem::replace(&mut parent[other], tile as u8).into(),
                    );
                    other = if above == other { tile } else { above };
                }
            }
            largest = largest.max(self.hexagons(color, members[tile]));
        }
        for tile in bits(linked.bits().reverse_bits()).map(|n| 31 - n) {
            members[tile] = members[bounded::<MAX_TILES>(parent[tile].into())];
        }
        Regions { members, largest }
    }

    /// The size of each colour's largest region.
    pub fn sizes(&self) -> Sizes {
        Color::ALL.map(|color| self.union_find(color).largest)
    }

    /// The cells of each region of one colour, largest first.
    pub fn regions(&self, color: Color) -> Vec<Vec<Cell>> {
        let members = self.union_find(color).members;
        let cells = |index: usize| {
            let placement = self.placement(index);
            let painted = placement.cells().into_iter().zip(placement.tile.colors());
            painted.filter_map(move |(cell, paint)| (paint == color).then_some(cell))
        };
        let mut regions: Vec<Vec<Cell>> = (self.once[color as usize] & self.present)
            .iter()
            .filter(|&tile| members[tile].first() == tile)
            .map(|tile| members[tile].iter().flat_map(cells).collect())
            .collect();
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        regions
    }

    /// The most hexagons of `color` on any one of `tiles`.
    #[inline(always)]
    fn largest_tile(&self, color: Color, tiles: TileSet) -> u8 {
        u8::from(self.once[color as usize].meets(tiles))
            + u8::from(self.twice[color as usize].meets(tiles))
    }

    /// The narrower question that rollouts ask: one colour's size, counting only `tiles`, and the
    /// tiles of a region of that size.
    ///
    /// Visits each linked tile once, in a single loop, since a loop for each region would cost a
    /// mispredicted branch for each.
    #[inline(always)]
    pub(crate) fn largest_among(&self, color: Color, tiles: TileSet) -> (u8, TileSet) {
        let (once, twice) = (self.once[color as usize] & tiles, self.twice[color as usize] & tiles);
        let mut left = self.linked[color as usize] & tiles;
        let mut largest = u32::from(self.largest_tile(color, tiles));
        let mut winner = if twice.is_empty() { once } else { twice }.head();
        let (mut todo, mut size, mut region) = (TileSet::NONE, 0, TileSet::NONE);
        while !left.is_empty() {
            size = select_unpredictable(todo.is_empty(), 0, size);
            region = select_unpredictable(todo.is_empty(), TileSet::NONE, region);
            let next = select_unpredictable(todo.is_empty(), left, todo).head();
            left -= next;
            todo = (todo | self.links[next.first()][color as usize]) & left;
            size += 1 + u32::from(twice.meets(next));
            region |= next;
            winner = select_unpredictable(size > largest, region, winner);
            largest = largest.max(size);
        }
        (largest as u8, winner)
    }

    #[inline(always)]
    pub(crate) fn size_among(&self, color: Color, tiles: TileSet) -> u8 {
        self.largest_among(color, tiles).0
    }

    /// [`Self::sizes`] for hot loops, counting only `tiles`.
    #[inline(always)]
    pub(crate) fn sizes_among(&self, tiles: TileSet) -> Sizes {
        let mut sizes = [0; 4];
        for color in Color::ALL {
            sizes[color as usize] = self.size_among(color, tiles);
        }
        sizes
    }
}
