//! How each colour's largest region can grow, now and after any one placement.
//!
//! A region's *frontier* is the set of the empty cells beside it. The size of that set is the
//! region's room, and two regions can be joined by one hexagon if their frontiers meet.
//!
//! ```text
//!      a a a            A has 8 cells of room: `a` and `x`.
//!     a A A x B         `x` is beside B too, so a hexagon there joins B to A.
//!      a a a
//! ```
//!
//! The cells beside the field are numbered once, so a frontier is a set of 256 bits. A placement then
//! needs no new board: the frontiers that its hexagons lie in are united, and lose the covered cells.

use arrayvec::ArrayVec;
use wide::u64x4;

use crate::bits::each;
use crate::cpu::{Cpu, dispatch};
use crate::geometry::Point;
use crate::pieces::{Color, MAX_TILES, Tile};

use super::grid::{Grid, OUTER_SIDES, RING, address, ring_place};
use super::{Board, Regions, Spot};

/// The number of every cell that is under a tile. It is in no set, so no frontier needs a test for it.
const COVERED: u8 = 255;
/// A new tile's 9 neighbours get numbers from here on, where they have none. The field uses at most 233.
const FRESH: u8 = 240;

/// A set of numbered cells.
#[derive(Clone, Copy, Default)]
struct Cells(u64x4);

impl Cells {
    #[inline(always)]
    fn only(number: u8) -> Self {
        static SINGLES: [[u64; 4]; 256] = {
            let mut singles = [[0; 4]; 256];
            each!(n in COVERED as usize => { singles[n][n / 64] = 1 << (n % 64) });
            singles
        };
        Self(SINGLES[usize::from(number)].into())
    }

    fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        (self.0 & other.0).to_array().into_iter().fold(0, |all, word| all | word) != 0
    }

    fn len(self) -> u8 {
        self.0.to_array().into_iter().map(u64::count_ones).sum::<u32>() as u8
    }
}

#[derive(Clone, Copy, Default)]
struct Region {
    frontier: Cells,
    size: u8,
}

/// How a colour's largest region can grow. Of several, it is the one with the most room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Growth {
    /// The empty cells beside it.
    pub room: u8,
    /// The largest other region of its colour that is beside one of them.
    pub join: u8,
    /// The largest other region of its colour, wherever it is.
    pub second: u8,
}

/// The frontiers of all regions of a field that is being built.
pub(crate) struct RegionFrontier<'a> {
    board: &'a Board,
    grid: Grid,
    regions: [ArrayVec<Region, MAX_TILES>; 4],
}

/// The address of a hexagon of a tile.
fn under(at: Point, turn: usize, hexagon: usize) -> i32 {
    address(at) + address(Point::ZERO.hexagon(turn, hexagon))
}

impl<'a> RegionFrontier<'a> {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, board: &'a Board, regions: &Regions) -> Self {
        let mut all =
            Self { board, grid: Grid::EMPTY, regions: [const { ArrayVec::new_const() }; 4] };
        for tile in board.present {
            for hexagon in 0..3 {
                all.grid.set(under(board.point(tile), board.turn(tile), hexagon), COVERED);
            }
        }
        let mut beside = [[Cells::default(); 4]; MAX_TILES];
        let mut last = 0;
        for tile in board.present {
            let base = address(board.point(tile));
            for (hexagon, color) in board.tile(tile).colors().into_iter().enumerate() {
                for side in 0..OUTER_SIDES {
                    let step = RING[board.turn(tile)][ring_place(hexagon, side)];
                    let number = all.grid.number(base + step, &mut last);
                    beside[tile][color as usize].add(Cells::only(number));
                }
            }
        }
        debug_assert!(last < FRESH);
        for (color, roots) in Color::ALL.into_iter().zip(regions.roots(cpu)) {
            for root in roots {
                let tiles = regions.members(cpu, root, color);
                let mut region = Region { size: board.hexagons(color, tiles), ..Region::default() };
                for tile in tiles {
                    region.frontier.add(beside[tile][color as usize]);
                }
                all.regions[color as usize].push(region);
            }
        }
        all
    }

    /// Each colour's growth on the field as it is.
    #[inline(always)]
    pub fn now(&self) -> [Growth; 4] {
        self.regions.each_ref().map(|regions| growth(regions, Cells::default()))
    }

    /// Each colour's growth once `tile` is laid.
    pub fn after(&self, spot: Spot, tile: Tile, rotation: usize) -> [Growth; 4] {
        dispatch!(|_cpu| self.grow(spot, tile, rotation))
    }

    #[inline(always)]
    fn grow(&self, spot: Spot, tile: Tile, rotation: usize) -> [Growth; 4] {
        let footprint = self.board.footprint(spot);
        let turn = usize::from(footprint.orientation) + 2 * rotation;
        // The tile's cells, in all and by colour, and the regions that it would be by itself.
        let mut covered = Cells::default();
        let mut colored = [Cells::default(); 4];
        let mut new = [Region::default(); 4];
        for (hexagon, color) in tile.colors().into_iter().enumerate() {
            let cell = Cells::only(self.grid.get(under(footprint.at, turn, hexagon)));
            covered.add(cell);
            colored[color as usize].add(cell);
            new[color as usize].size += 1;
            for side in 0..OUTER_SIDES {
                let place = ring_place(hexagon, side);
                let known = self.grid.get(address(footprint.at) + RING[turn][place]);
                let number = if known == 0 { FRESH + place as u8 } else { known };
                new[color as usize].frontier.add(Cells::only(number));
            }
        }
        let mut growths = [Growth::default(); 4];
        for (color, mut new) in new.into_iter().enumerate() {
            let mut regions = ArrayVec::<Region, MAX_TILES>::new();
            for &old in &self.regions[color] {
                if old.frontier.meets(colored[color]) {
                    new.frontier.add(old.frontier);
                    new.size += old.size;
                } else {
                    regions.push(old);
                }
            }
            regions.push(new);
            growths[color] = growth(&regions, covered);
        }
        growths
    }
}

/// The growth of one colour, whose `regions` have lost the `covered` cells.
#[inline(always)]
fn growth(regions: &[Region], covered: Cells) -> Growth {
    let largest = regions.iter().map(|region| region.size).max();
    let mut best = Growth::default();
    for (index, region) in regions.iter().enumerate() {
        if Some(region.size) == largest {
            let room = region.frontier.without(covered);
            let mut join = 0;
            let mut second = 0;
            for (other, &Region { frontier, size }) in regions.iter().enumerate() {
                join = join.max(size * u8::from((other != index) & frontier.meets(room)));
                second = second.max(size * u8::from(other != index));
            }
            best = best.max(Growth { room: room.len(), join, second });
        }
    }
    best
}
