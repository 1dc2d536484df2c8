//! What each tile action would do to the four sizes, for all actions at once.
//!
//! A new hexagon joins each region of its colour that it touches. A tile may have two hexagons of a
//! colour, and a region that both touch must count once. So each empty cell beside the field gets a
//! vector with a lane for each region. The lane holds the region's size if the cell touches it.
//!
//! ```text
//!                       red regions   A  B  C
//!    A A x B            cell x        2  1  0
//!       y               cell y        2  0  3
//!      C C C            x | y         2  1  3     red on both makes 2 + 1 + 3, and 2 more
//! ```
//!
//! The bitwise or of two vectors is the union of their regions, and its sum is their size. One
//! vector has eight lanes for each colour, so a spot needs only six such sums: for each of its three
//! cells, and for each pair. A shuffle then picks the right sum for every rotation of both tiles.

use crate::bits::each;
use crate::cpu::{Cpu, Lanes};
use crate::geometry::tables::SPOTS;
use crate::pieces::{Color, MAX_TILES, ROTATIONS, Sizes, Tile};

use super::grid::{Grid, OUTER_SIDES, RING, RING_CELLS, address, ring_place};
use super::{Board, Regions, Spot, TileSet};

/// The regions of each colour that one vector has lanes for.
const REGIONS: usize = 8;
/// The lane of [`Cpu::sum_unions`] that sums nothing.
const NO_SUM: i8 = 6;
/// One for each colour in each rotation.
const TILE_LANES: usize = 4 * ROTATIONS;

/// For each of a tile's spots, padded to 32: the addresses of its three cells.
type SpotCells = [[i32; 3]; 32];

/// By the tile's orientation.
static SPOT_CELLS: [SpotCells; 2] = {
    let mut cells = [[[0; 3]; 32]; 2];
    each!(orientation in 2 => {
        each!(n in 32 * 3 => {
            let spot = SPOTS[orientation][n / 3];
            cells[orientation][n / 3][n % 3] = address(spot.at.hexagon(spot.orientation as usize, n % 3));
        });
    });
    cells
};

/// What a kind of tile does to each colour, in each of its three rotations.
#[derive(Clone, Copy)]
struct Joins {
    /// The lane of [`Cpu::sum_unions`] that adds up the regions which the colour joins.
    sums: [[i8; 4]; ROTATIONS],
    /// The tile's own hexagons of the colour.
    hexagons: [[i8; 4]; ROTATIONS],
}

static JOINS: [Joins; 32] = {
    // Indexed by the bit mask of the spot's cells that get the colour.
    const SUM: [i8; 8] = [NO_SUM, 0, 1, 3, 2, 5, 4, NO_SUM];
    let mut joins = [Joins { sums: [[0; 4]; ROTATIONS], hexagons: [[0; 4]; ROTATIONS] }; 32];
    each!(kind in Tile::KINDS => {
        each!(rotation in ROTATIONS => {
            let mut places = [0usize; 4];
            each!(n in 3 => { places[Tile::nth(kind).colors()[n] as usize] |= 1 << ((rotation + n) % 3) });
            each!(color in 4 => {
                joins[kind].sums[rotation][color] = (REGIONS * color) as i8 + SUM[places[color]];
                joins[kind].hexagons[rotation][color] = places[color].count_ones() as i8;
            });
        });
    });
    joins
};

/// The vector of each numbered cell. A colour with more than [`REGIONS`] regions needs several pages.
type Page = [Lanes; 256];

/// Numbers the cells beside the field, so that they need 256 vectors and not one for each address.
struct FrontierIndex {
    grid: Grid,
    /// For each tile, the numbers of the cells around it.
    rings: [[u8; RING_CELLS]; MAX_TILES],
    /// For each tile, its address and its spots' cells from there.
    anchors: [(i32, &'static SpotCells); MAX_TILES],
}

impl FrontierIndex {
    #[inline(always)]
    fn number(&mut self, board: &Board) {
        let mut last = 0;
        for tile in board.present {
            let base = address(board.point(tile));
            self.anchors[tile] = (base, &SPOT_CELLS[board.orientation(tile)]);
            for (number, step) in self.rings[tile].iter_mut().zip(RING[board.orientation(tile)]) {
                *number = self.grid.number(base + step, &mut last);
            }
        }
    }

    #[inline(always)]
    fn cells(&self, spot: Spot) -> [usize; 3] {
        let (base, cells) = self.anchors[spot.anchor];
        let [x, y, z] = cells[spot.index];
        let number = |step| usize::from(self.grid.get(base + step));
        [number(x), number(y), number(z)]
    }

    /// Writes each region's size beside its hexagons. Its lane is its rank among `roots`.
    #[inline(always)]
    fn fill(&self, board: &Board, regions: &Regions, roots: &[TileSet; 4], pages: &mut [Page]) {
        for tile in board.present {
            for place in 0..3 {
                let color = board.face(tile).color(place);
                let earlier = TileSet::before(regions.find(tile, color));
                let rank = (roots[color as usize] & earlier).len();
                let page = &mut pages[rank / REGIONS];
                let lane = REGIONS * color as usize + rank % REGIONS;
                for side in 0..OUTER_SIDES {
                    let cell = usize::from(self.rings[tile][ring_place(place, side)]);
                    page[cell].0[lane] = regions.size(tile, color) as i8;
                }
            }
        }
    }
}

impl Board {
    /// Calls `each` for every open spot with the sizes after laying each of `tiles` there in each
    /// rotation, in the order of the action ids. Entries past the last tile are not meaningful.
    #[inline(always)]
    pub(crate) fn sizes_after_laying(
        &self,
        cpu: impl Cpu,
        regions: &Regions,
        tiles: &[Tile],
        mut each: impl FnMut(Spot, [Sizes; 8]),
    ) {
        // A colour that is not laid joins nothing, so its regions may share a lane.
        let all = regions.roots(cpu);
        let mut roots = [TileSet::NONE; 4];
        for color in tiles.iter().flat_map(|tile| tile.colors()) {
            roots[color as usize] = all[color as usize];
        }
        // Zeroing the pages is much of the cost, so only as many are made as are needed.
        let most = roots.iter().fold(0, |most, set| set.len().max(most));
        let pages: &mut [Page] = match most.div_ceil(REGIONS) {
            0 | 1 => &mut [[Lanes([0; 32]); 256]],
            2 => &mut [[Lanes([0; 32]); 256]; 2],
            #[expect(clippy::large_stack_arrays, reason = "a rollout allocates nothing")]
            _ => &mut [[Lanes([0; 32]); 256]; MAX_TILES / REGIONS],
        };
        let mut index = FrontierIndex {
            grid: Grid::EMPTY,
            rings: [[0; RING_CELLS]; MAX_TILES],
            anchors: [(0, &SPOT_CELLS[0]); MAX_TILES],
        };
        index.number(self);
        index.fill(self, regions, &roots, pages);

        let mut picks = Lanes([NO_SUM; 32]);
        let mut added = Lanes::default();
        for (slot, tile) in tiles.iter().enumerate() {
            let Joins { sums, hexagons } = &JOINS[tile.index()];
            picks.0[TILE_LANES * slot..][..TILE_LANES].copy_from_slice(sums.as_flattened());
            added.0[TILE_LANES * slot..][..TILE_LANES].copy_from_slice(hexagons.as_flattened());
        }
        let now = Lanes(bytemuck::cast([regions.sizes; 8]));
        let first = &pages[0];
        let others = &pages[1..];
        self.open.each(|spot| {
            let [x, y, z] = index.cells(spot);
            let mut sums = cpu.sum_unions(first[x], first[y], first[z]);
            for page in others {
                sums = cpu.add(sums, cpu.sum_unions(page[x], page[y], page[z]));
            }
            let joined = cpu.add(cpu.permute(sums, picks), added);
            each(spot, bytemuck::cast(cpu.max(joined, now).0));
        });
    }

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
                // A tile with one link is a dead end, so the rest of the region stays whole.
                let left = if (self.links[tile][color as usize] & rest).len() > 1 {
                    self.size_among(color, rest)
                } else {
                    self.hexagons(color, rest)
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
            board.sizes_after_laying(
                Portable,
                &Regions::of(Portable, &board),
                &tiles,
                |spot, sizes| {
                    let mut after = board;
                    let variant = rng.below(6) as usize;
                    after.lay(Portable, tiles[variant / 3], board.footprint(spot), variant % 3);
                    assert_eq!(sizes[variant], after.sizes());
                },
            );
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
