//! What each tile action would do to the four sizes, for all of them at once.

use crate::bits::{bits, bounded};
use crate::cpu::{Cpu, Lanes};
use crate::geometry::Point;
use crate::geometry::tables::SPOTS;
use crate::pieces::{Color, MAX_TILES, Sizes, Tile};

use super::{Board, Spot, TileSet};

/// The side of a scratch grid that wraps around. While players hold tiles, the field has at most
/// 29. With its spots it is then 62 cells wide and high, so no two of their cells share an entry.
const SIDE: i32 = 64;
pub(super) const CELLS: usize = (SIDE * SIDE) as usize;

/// How far the grid's entry for the cell at `offset` is from that of [`Point::ZERO`], times three.
pub(super) const fn shift(offset: Point) -> i32 {
    let (x, y) = offset.thirds();
    x + y * SIDE
}

/// For each turn and hexagon of a tile, its four neighbours outside the tile.
pub(super) static RING: [[[i32; 4]; 3]; 6] = {
    let mut ring = [[[0; 4]; 3]; 6];
    let mut n = 0;
    while n < 6 * 3 * 4 {
        let (turn, hexagon, side) = (n / 12, n / 4 % 3, n % 4);
        let step = crate::geometry::SIDES[(turn + 2 * hexagon + 2 + side) % 6];
        ring[turn][hexagon][side] =
            shift(Point::ZERO.hexagon(turn, hexagon)) + 3 * (step.a as i32 + step.b as i32 * SIDE);
        n += 1;
    }
    ring
};

/// For each flip of an anchor and each of its spots, the three cells.
static SPOT_CELLS: [[[i32; 3]; 32]; 2] = {
    let mut cells = [[[0; 3]; 32]; 2];
    let mut n = 0;
    while n < 2 * 32 * 3 {
        let spot = SPOTS[n / 96][n / 3 % 32];
        cells[n / 96][n / 3 % 32][n % 3] = shift(spot.at.hexagon(spot.flip as usize, n % 3));
        n += 1;
    }
    cells
};

/// A number for each rotation of a tile and each colour.
type ByRotation = [[i8; 4]; 3];

/// For each kind of tile: which lane of [`Cpu::count_unions`] counts the regions that a colour
/// joins, and how many hexagons the tile adds to them.
static JOINS: [(ByRotation, ByRotation); 32] = {
    // By the set of the places that have the colour.
    const UNION: [i8; 8] = [6, 0, 1, 3, 2, 5, 4, 6];
    let mut joins = [([[0; 4]; 3], [[0; 4]; 3]); 32];
    let mut n = 0;
    while n < Tile::KINDS * 3 * 4 {
        let (kind, rotation, color) = (n / 12, n / 4 % 3, n % 4);
        let (mut places, mut hexagon) = (0usize, 0);
        while hexagon < 3 {
            let has = Tile::nth(kind).colors()[hexagon] as usize == color;
            places |= (has as usize) << ((rotation + hexagon) % 3);
            hexagon += 1;
        }
        joins[kind].0[rotation][color] = 8 * color as i8 + UNION[places];
        joins[kind].1[rotation][color] = places.count_ones() as i8;
        n += 1;
    }
    joins
};

/// An odd factor only permutes the entries, so the factor of three can stay in.
#[inline(always)]
pub(super) fn entry(shift: i32) -> usize {
    shift as usize % CELLS
}

impl Board {
    /// Calls `each` for every open spot with the sizes after laying each of `tiles` there in each
    /// rotation, in the order of the action ids. Entries past the last tile are not meaningful.
    #[inline(always)]
    pub(crate) fn sizes_after_laying(
        &self,
        cpu: impl Cpu,
        tiles: &[Tile],
        mut each: impl FnMut(Spot, [Sizes; 8]),
    ) {
        // `beside[grid[cell]][color]` has a bit for every hexagon of the regions next to that cell.
        let mut grid = [0u8; CELLS];
        let mut beside = [[0u64; 4]; 256];
        let mut regions = [[0u64; MAX_TILES]; 4];
        let mut sizes = [0; 4];
        for color in Color::ALL {
            let found = self.union_find(color);
            sizes[color as usize] = found.largest;
            for (region, tiles) in regions[color as usize].iter_mut().zip(found.members) {
                *region = u64::from(tiles.bits())
                    | u64::from((tiles & self.twice[color as usize]).bits()) << 32;
            }
        }
        // The first tile has 9 neighbouring cells and each of up to 28 others adds at most 8.
        let mut used = 0u8;
        for tile in self.present {
            let base = shift(self.point(tile));
            for (ring, color) in RING[self.turn(tile)].iter().zip(self.tile(tile).colors()) {
                for step in ring {
                    let index = &mut grid[entry(base + step)];
                    used += u8::from(*index == 0);
                    *index = std::hint::select_unpredictable(*index == 0, used, *index);
                    beside[usize::from(*index)][color as usize] |= regions[color as usize][tile];
                }
            }
        }

        let (mut picks, mut added) = ([[[6; 4]; 3]; 2], [[[0; 4]; 3]; 2]);
        for (slot, tile) in tiles.iter().enumerate() {
            (picks[slot], added[slot]) = JOINS[tile.index()];
        }
        let widen = |six: [[[i8; 4]; 3]; 2]| {
            let mut lanes = Lanes::default();
            lanes.0[..24].copy_from_slice(six.as_flattened().as_flattened());
            lanes
        };
        let (picks, added, now) = (widen(picks), widen(added), Lanes(bytemuck::cast([sizes; 8])));
        self.each_spot(
            #[inline(always)]
            |spot| {
                let base = shift(self.point(spot.anchor));
                let [x, y, z] = SPOT_CELLS[self.flip(spot.anchor)][spot.index];
                let at = |step| &beside[usize::from(grid[entry(base + step)])];
                let joined = cpu.permute(cpu.count_unions(at(x), at(y), at(z)), picks);
                each(spot, bytemuck::cast(cpu.max(cpu.add(joined, added), now).0));
            },
        );
    }

    /// Calls `each` with the sizes after removing each of `tiles`.
    #[inline(always)]
    pub(crate) fn sizes_after_removing(&self, tiles: TileSet, mut each: impl FnMut(usize, Sizes)) {
        let mut sizes = [0; 4];
        // Only a tile of a colour's largest region can change its size.
        let mut largest = [TileSet::NONE; 4];
        for color in Color::ALL {
            (sizes[color as usize], largest[color as usize]) =
                self.largest_among(color, self.present);
        }
        for tile in tiles {
            let mut after = sizes;
            let hit = (0..4)
                .fold(0, |set, color| set | u32::from(largest[color].contains(tile)) << color);
            for color in bits(hit).map(bounded::<4>) {
                after[color] = self.size_among(Color::ALL[color], self.present.without(tile));
            }
            each(tile, after);
        }
    }
}
