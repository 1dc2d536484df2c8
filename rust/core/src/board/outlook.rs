//! What each tile action would do to the four sizes, for all of them at once.

use crate::bits::bits;
use crate::geometry::Point;
use crate::geometry::tables::SPOTS;
use crate::pieces::{Color, MAX_TILES, Sizes, Tile};

use super::{Board, Spot};

/// The side of a scratch grid that wraps around. While players hold tiles, the field has at most
/// 29. With its spots it is then 62 cells wide and high, so no two of their cells share an entry.
const SIDE: i32 = 64;
const CELLS: usize = (SIDE * SIDE) as usize;

/// How far the grid's entry for the cell at `offset` is from that of [`Point::ZERO`], times three.
const fn shift(offset: Point) -> i32 {
    let (x, y) = offset.thirds();
    x + y * SIDE
}

/// For each turn and hexagon of a tile, its four neighbours outside the tile.
static RING: [[[i32; 4]; 3]; 6] = {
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

/// An odd factor only permutes the entries, so the factor of three can stay in.
#[inline(always)]
fn entry(shift: i32) -> usize {
    shift as usize % CELLS
}

impl Board {
    /// Calls `each` for every open spot with the sizes after laying each of `tiles` there in each
    /// rotation, in the order of the action ids. Entries past the last tile are not meaningful.
    #[inline(always)]
    pub(crate) fn sizes_after_laying(
        &self,
        tiles: &[Tile],
        mut each: impl FnMut(Spot, [Sizes; 6]),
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
                *region = u64::from(tiles) | u64::from(tiles & self.twice[color as usize]) << 32;
            }
        }
        // The first tile has 9 neighbouring cells and each of up to 28 others adds at most 8.
        let mut used = 0u8;
        for tile in bits(self.present) {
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

        let now = u32::from_le_bytes(sizes);
        // The packed sizes grow by this if `count` new hexagons of `color` join `hexagons`.
        let gain = |color: Color, hexagons: u64, count: u32| {
            let size = hexagons.count_ones() + count;
            size.saturating_sub(sizes[color as usize].into()) << (8 * color as u32)
        };
        self.each_spot(
            #[inline(always)]
            |spot| {
                let base = shift(self.point(spot.anchor));
                let [x, y, z] = SPOT_CELLS[self.flip(spot.anchor)][spot.index];
                let at = |step| &beside[usize::from(grid[entry(base + step)])];
                let (x, y, z) = (at(x), at(y), at(z));
                let mut after = [sizes; 6];
                for (after, tile) in after.as_chunks_mut::<3>().0.iter_mut().zip(tiles) {
                    let [a, b, c] = tile.colors();
                    let (i, j, k) = (a as usize, b as usize, c as usize);
                    for (after, (x, y, z)) in
                        after.iter_mut().zip([(x, y, z), (y, z, x), (z, x, y)])
                    {
                        let gains = if a == b {
                            gain(a, x[i] | y[i], 2) + gain(c, z[k], 1)
                        } else if b == c {
                            gain(a, x[i], 1) + gain(b, y[j] | z[j], 2)
                        } else {
                            gain(a, x[i], 1) + gain(b, y[j], 1) + gain(c, z[k], 1)
                        };
                        *after = (now + gains).to_le_bytes();
                    }
                }
                each(spot, after);
            },
        );
    }

    /// Calls `each` with the sizes after removing each of `tiles`.
    #[inline(always)]
    pub(crate) fn sizes_after_removing(&self, tiles: u32, mut each: impl FnMut(usize, Sizes)) {
        let mut sizes = [0; 4];
        // Only a tile of a colour's largest region can change its size.
        let mut largest = [0; 4];
        for color in Color::ALL {
            (sizes[color as usize], largest[color as usize]) =
                self.largest_among(color, self.present);
        }
        for tile in bits(tiles) {
            let mut after = sizes;
            let hit = (0..4).fold(0, |set, color| set | (largest[color] >> tile & 1) << color);
            for color in bits(hit) {
                after[color % 4] =
                    self.size_among(Color::ALL[color % 4], self.present & !(1 << tile));
            }
            each(tile, after);
        }
    }
}
