//! What each tile action would do to the four sizes, for all actions at once.
//!
//! A new hexagon joins each region of its colour whose frontier it lies in. A tile may have two hexagons
//! of a colour, and a region that both touch must count once. So a spot needs six sums for each colour:
//! one for each of its three cells, and one for each pair.
//!
//! ```text
//!                       red regions   A  B  C
//!    A A x B            cell x        2  1  0
//!       y               cell y        2  0  3
//!      C C C            x | y         2  1  3     red on both makes 2 + 1 + 3, and 2 more
//! ```
//!
//! The open spots lie across the lanes of a vector, in *blocks* of 32. So one step adds a region to the
//! sums of 32 spots, and one comparison finds the placements that lead to the same sizes.

use arrayvec::ArrayVec;

use crate::bits::{bounded, each};
use crate::cpu::{Aligned, Cpu, Lanes, dispatch};
use crate::geometry::tables::SPOTS_PER_TILE;
use crate::pieces::{Color, MAX_TILES, ROTATIONS, Sizes, Tile};

use super::frontier::{Frontier, Region};
use super::{Board, Regions, TileSet};

/// The spots of a block.
pub(crate) const BLOCK: usize = 32;
pub(crate) const MAX_BLOCKS: usize = MAX_TILES * SPOTS_PER_TILE / BLOCK;
/// The cells of a spot that a colour may be laid on, as bit masks.
const SUBSETS: [usize; 6] = [0b001, 0b010, 0b100, 0b011, 0b110, 0b101];

/// For each colour and each of the [`SUBSETS`], the colour's size once it is laid there.
type Block = Aligned<[Lanes; 4 * SUBSETS.len()]>;

/// By kind of tile, rotation and hexagon: the entry of a [`Block`] with the size of that hexagon's colour.
static ENTRIES: [[[u8; 3]; ROTATIONS]; 32] = {
    let mut entries = [[[0; 3]; ROTATIONS]; 32];
    each!(kind in Tile::KINDS => {
        let colors = Tile::nth(kind).colors();
        each!(rotation in ROTATIONS => {
            let mut cells = [0; 4];
            each!(n in 3 => { cells[colors[n] as usize] |= 1 << ((rotation + n) % 3) });
            each!(n in 3 * SUBSETS.len() => {
                let color = colors[n % 3] as usize;
                if SUBSETS[n / 3] == cells[color] {
                    entries[kind][rotation][n % 3] = (SUBSETS.len() * color + n / 3) as u8;
                }
            });
        });
    });
    entries
};

/// The sizes after every placement. A spot is known by its rank among the open ones.
#[derive(Default)]
pub(crate) struct LayingSizes {
    now: Sizes,
    spots: usize,
    blocks: ArrayVec<Block, MAX_BLOCKS>,
}

impl LayingSizes {
    /// In place, since it is large. It can then be asked about these `tiles`.
    pub fn fill(&mut self, board: &Board, regions: &Regions, tiles: &[Tile]) {
        let frontier = Frontier::of(board, regions);
        self.now = regions.sizes;
        self.spots = board.open.len() as usize;
        dispatch!(|cpu| {
            let frontier = &*frontier;
            // The numbers of each spot's three cells.
            let mut cells = [[[0; BLOCK]; MAX_BLOCKS]; 3];
            let mut rank = 0;
            board.open.each(|spot| {
                for (place, cells) in cells.iter_mut().enumerate() {
                    cells.as_flattened_mut()[rank] = frontier.number(spot, place) as i8;
                }
                rank += 1;
            });
            for _ in 0..self.spots.div_ceil(BLOCK) {
                self.blocks.push(Block::default());
            }
            for color in Color::ALL {
                if tiles.iter().any(|tile| tile.colors().contains(&color)) {
                    for block in 0..self.blocks.len() {
                        let cells = [0, 1, 2].map(|place| Lanes(cells[place][block]));
                        self.fill_block(cpu, frontier, color, block, cells);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn fill_block(
        &mut self,
        cpu: impl Cpu,
        all: &Frontier,
        color: Color,
        block: usize,
        cells: [Lanes; 3],
    ) {
        let mut sums = SUBSETS.map(|subset| Lanes([subset.count_ones() as i8; BLOCK]));
        for root in all.roots[color as usize] {
            let Region { frontier, size } = all.region(root, color);
            let size = cpu.splat(size as i8);
            let x = cpu.and(cpu.members(frontier, cells[0]), size);
            let y = cpu.and(cpu.members(frontier, cells[1]), size);
            let z = cpu.and(cpu.members(frontier, cells[2]), size);
            for (sum, joined) in
                sums.iter_mut().zip([x, y, z, cpu.or(x, y), cpu.or(y, z), cpu.or(z, x)])
            {
                *sum = cpu.add(*sum, joined);
            }
        }
        let now = cpu.splat(self.now[color as usize] as i8);
        for (size, sum) in
            self.blocks[block].0[SUBSETS.len() * color as usize..].iter_mut().zip(sums)
        {
            *size = cpu.max(sum, now);
        }
    }

    /// The number of blocks.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// -1 in the lanes of a block that stand for a spot. The others are not meaningful.
    #[inline(always)]
    pub fn spots(&self, cpu: impl Cpu, block: usize) -> Lanes {
        cpu.above(cpu.splat((self.spots - BLOCK * block).min(BLOCK) as i8), Lanes::NUMBERS)
    }

    /// The sizes after one placement.
    #[inline(always)]
    pub fn get(&self, rank: usize, tile: Tile, rotation: usize) -> Sizes {
        let block = &self.blocks[rank / BLOCK].0;
        // In a word, since a load of four bytes that were stored one by one would stall.
        let mut sizes = u32::from_le_bytes(self.now);
        for (color, entry) in tile.colors().into_iter().zip(ENTRIES[tile.index()][rotation]) {
            let size = block[usize::from(entry)].0[rank % BLOCK] as u32;
            let shift = 8 * bounded::<4>(color as usize);
            sizes = sizes & !(0xFF << shift) | size << shift;
        }
        sizes.to_le_bytes()
    }

    /// The same for all spots of a block.
    #[inline(always)]
    pub fn block(&self, block: usize, tile: Tile, rotation: usize) -> [Sizes; BLOCK] {
        let mut colors = self.now.map(|size| Lanes([size as i8; BLOCK]));
        for (color, entry) in tile.colors().into_iter().zip(ENTRIES[tile.index()][rotation]) {
            colors[color as usize] = self.blocks[block].0[usize::from(entry)];
        }
        std::array::from_fn(|lane| [0, 1, 2, 3].map(|color| colors[color].0[lane] as u8))
    }

    /// For each rotation of a tile, -1 in the lanes of the spots where its own colours get these sizes.
    #[inline(always)]
    pub fn matching(
        &self,
        cpu: impl Cpu,
        block: usize,
        tile: Tile,
        sizes: Sizes,
    ) -> [Lanes; ROTATIONS] {
        let block = &self.blocks[block].0;
        let mut matching = [cpu.splat(-1); ROTATIONS];
        for (hexagon, color) in tile.colors().into_iter().enumerate() {
            let wanted = cpu.splat(sizes[color as usize] as i8);
            for (spots, entries) in matching.iter_mut().zip(&ENTRIES[tile.index()]) {
                *spots = cpu.and(*spots, cpu.equal(block[usize::from(entries[hexagon])], wanted));
            }
        }
        matching
    }
}

impl Board {
    /// For each of `tiles`, the sizes after removing it. The other entries are not meaningful.
    #[inline(always)]
    pub(crate) fn sizes_after_removing(
        &self,
        cpu: impl Cpu,
        regions: &Regions,
        tiles: TileSet,
    ) -> [Sizes; MAX_TILES] {
        let mut after = [regions.sizes; MAX_TILES];
        for color in Color::ALL {
            // Only a tile of a colour's one largest region can change its size.
            let (largest, runner_up) = regions.largest(cpu, color);
            for tile in largest & tiles {
                let rest = largest.without(tile);
                // The rest stays whole if the tile's first link is linked to its other ones.
                let links = self.links[tile][color as usize] & rest;
                let apart = links.tail() - self.links[links.first_or_any()][color as usize];
                let left = if apart.is_empty() {
                    self.hexagons(color, rest)
                } else {
                    self.size_among(color, rest)
                };
                after[tile][color as usize] = left.max(runner_up);
            }
        }
        after
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn sizes_after_laying_hold_on_the_largest_fields() {
        let mut rng = rng(2);
        for field in fields() {
            // With more on the field, nobody holds a tile.
            let board = Board::new(&field.placements().take(29).collect::<Vec<_>>()).unwrap();
            let tiles = [0, 1].map(|_| Tile::nth(rng.below(20) as usize));
            let mut laying = super::LayingSizes::default();
            laying.fill(&board, &Regions::of(Portable, &board), &tiles);
            for (rank, spot) in spots(&board).into_iter().enumerate() {
                let mut after = board;
                let tile = tiles[rng.below(2) as usize];
                let rotation = rng.below(3) as usize;
                after.lay(Portable, tile, board.footprint(spot), rotation);
                assert_eq!(laying.get(rank, tile, rotation), after.sizes());
            }
        }
    }

    #[test]
    fn sizes_after_removing_hold_for_every_tile() {
        for board in fields().flat_map(dismantled).step_by(7) {
            let sizes = board.sizes_after_removing(
                Portable,
                &Regions::of(Portable, &board),
                board.present(),
            );
            for tile in board.present() {
                let mut after = board;
                after.remove(tile);
                assert_eq!(sizes[tile], after.sizes());
            }
        }
    }
}
