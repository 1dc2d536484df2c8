//! What each tile action would do to the four sizes, for all of them at once.

use std::hint::select_unpredictable;

use crate::cpu::{Cpu, Lanes};
use crate::geometry::tables::SPOTS;
use crate::geometry::{Point, SIDES};
use crate::pieces::{Color, MAX_TILES, Sizes, Tile};

use super::{Board, Regions, Spot, TileSet};

/// The side of a scratch grid that wraps around. While players hold tiles, the field has at most
/// 29. With its spots it is then 62 cells wide and high, so no two of their cells share an entry.
const SIDE: i32 = 64;
pub(super) const CELLS: usize = (SIDE * SIDE) as usize;

/// How far the grid's entry for the cell at `offset` is from that of [`Point::ZERO`], times three.
pub(super) const fn shift(offset: Point) -> i32 {
    let (x, y) = offset.thirds();
    x + y * SIDE
}

/// For each turn, the nine cells around a tile, clockwise.
pub(super) static RING: [[i32; 9]; 6] = {
    let mut ring = [[0; 9]; 6];
    let mut n = 0;
    while n < 6 * 9 {
        let (turn, hexagon, side) = (n / 9, n / 3 % 3, n % 3);
        let step = SIDES[(turn + 2 * hexagon + 2 + side) % 6];
        ring[turn][n % 9] =
            shift(Point::ZERO.hexagon(turn, hexagon)) + 3 * (step.a as i32 + step.b as i32 * SIDE);
        n += 1;
    }
    ring
};

/// The place in a [`RING`] of one of a hexagon's four neighbours.
#[inline(always)]
pub(super) const fn around(hexagon: usize, side: usize) -> usize {
    (3 * hexagon + side) % 9
}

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

/// For each kind of tile: which lane of [`Cpu::sum_unions`] adds up the regions that a colour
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

/// [`Cpu::sum_unions`] adds up this many regions of each colour at a time.
const GROUP: usize = 8;

/// For each numbered cell, a lane for each region of a group: its size, if the cell touches it.
type Beside = [Lanes; 256];

/// The cells beside the field, numbered from 1.
struct Shore {
    grid: [u8; CELLS],
    /// For each tile: the cells around it, where it is on the grid, and its spots' cells from there.
    rings: [[u8; 9]; MAX_TILES],
    anchors: [(i32, &'static [[i32; 3]; 32]); MAX_TILES],
}

impl Shore {
    #[inline(always)]
    fn number(&mut self, board: &Board) {
        // The first tile has 9 neighbouring cells and each of up to 28 others adds at most 8.
        let mut used = 0u8;
        for tile in board.present {
            let base = shift(board.point(tile));
            self.anchors[tile] = (base, &SPOT_CELLS[board.flip(tile)]);
            for (number, step) in self.rings[tile].iter_mut().zip(RING[board.flip(tile)]) {
                let known = &mut self.grid[entry(base + step)];
                used += u8::from(*known == 0);
                *known = select_unpredictable(*known == 0, used, *known);
                *number = *known;
            }
        }
    }

    #[inline(always)]
    fn cells(&self, spot: Spot) -> [usize; 3] {
        let (base, cells) = self.anchors[spot.anchor];
        let ([x, y, z], number) =
            (cells[spot.index], |step| usize::from(self.grid[entry(base + step)]));
        [number(x), number(y), number(z)]
    }

    /// Enters the regions, each in the lane of its rank among `roots`.
    #[inline(always)]
    fn enter(&self, board: &Board, regions: &Regions, roots: &[TileSet; 4], groups: &mut [Beside]) {
        for tile in board.present {
            for place in 0..3 {
                let color = board.face(tile).color(place);
                let rank =
                    (roots[color as usize] & TileSet::before(regions.find(tile, color))).len();
                let (group, lane) =
                    (&mut groups[rank / GROUP], GROUP * color as usize + rank % GROUP);
                for side in 0..4 {
                    let cell = usize::from(self.rings[tile][around(place, side)]);
                    group[cell].0[lane] = regions.size(tile, color) as i8;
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
        let (all, mut roots) = (regions.roots(cpu), [TileSet::NONE; 4]);
        for color in tiles.iter().flat_map(|tile| tile.colors()) {
            roots[color as usize] = all[color as usize];
        }
        let groups: &mut [Beside] =
            match roots.iter().fold(0, |most, set| set.len().max(most)).div_ceil(GROUP) {
                0 | 1 => &mut [[Lanes([0; 32]); 256]],
                2 => &mut [[Lanes([0; 32]); 256]; 2],
                #[expect(clippy::large_stack_arrays, reason = "a rollout allocates nothing")]
                _ => &mut [[Lanes([0; 32]); 256]; MAX_TILES / GROUP],
            };
        let mut shore = Shore {
            grid: [0; CELLS],
            rings: [[0; 9]; MAX_TILES],
            anchors: [(0, &SPOT_CELLS[0]); MAX_TILES],
        };
        shore.number(self);
        shore.enter(self, regions, &roots, groups);

        let (mut picks, mut added) = (Lanes([6; 32]), Lanes::default());
        for (slot, tile) in tiles.iter().enumerate() {
            let (lanes, hexagons) = &JOINS[tile.index()];
            picks.0[12 * slot..][..12].copy_from_slice(lanes.as_flattened());
            added.0[12 * slot..][..12].copy_from_slice(hexagons.as_flattened());
        }
        let now = Lanes(bytemuck::cast([regions.sizes; 8]));
        let (first, others) = (&groups[0], &groups[1..]);
        self.each_spot(
            #[inline(always)]
            |spot| {
                let [x, y, z] = shore.cells(spot);
                let mut sums = cpu.sum_unions(first[x], first[y], first[z]);
                for group in others {
                    sums = cpu.add(sums, cpu.sum_unions(group[x], group[y], group[z]));
                }
                each(
                    spot,
                    bytemuck::cast(cpu.max(cpu.add(cpu.permute(sums, picks), added), now).0),
                );
            },
        );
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
