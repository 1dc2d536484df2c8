//! The empty cells beside each region: where it can grow, and which others it can join.

use arrayvec::ArrayVec;
use wide::u64x4;

use crate::cpu::Cpu;
use crate::geometry::Point;
use crate::pieces::{Color, MAX_TILES, Tile};

use super::outlook::{CELLS, RING, around, entry, shift};
use super::{Board, Regions, Spot};

/// The number of every cell that is under a tile. A field in play has at most 233 beside it.
const COVERED: u8 = 255;
/// The first of the numbers for the 9 cells around a new tile, where they have none yet.
const FRESH: u8 = 240;

/// A set of numbered cells.
#[derive(Clone, Copy, Default)]
struct Cells(u64x4);

impl Cells {
    #[inline(always)]
    fn only(number: u8) -> Self {
        static SINGLES: [[u64; 4]; 256] = {
            let (mut singles, mut n) = ([[0; 4]; 256], 0);
            while n < COVERED as usize {
                singles[n][n / 64] = 1 << (n % 64);
                n += 1;
            }
            singles
        };
        Self(SINGLES[usize::from(number)].into())
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        (self.0 & other.0).to_array().into_iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    fn len(self) -> u8 {
        self.0.to_array().into_iter().map(u64::count_ones).sum::<u32>() as u8
    }
}

#[derive(Clone, Copy, Default)]
struct Region {
    beside: Cells,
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

/// The regions of a field that is being built.
pub(crate) struct Rim<'a> {
    board: &'a Board,
    /// The number of each cell, and 0 for those away from the field.
    numbers: [u8; CELLS],
    regions: [ArrayVec<Region, MAX_TILES>; 4],
}

/// The grid's entry for a hexagon of a tile.
#[inline(always)]
fn under(at: Point, turn: usize, hexagon: usize) -> usize {
    entry(shift(at) + shift(Point::ZERO.hexagon(turn, hexagon)))
}

impl<'a> Rim<'a> {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, board: &'a Board, regions: &Regions) -> Self {
        let mut rim =
            Self { board, numbers: [0; CELLS], regions: [const { ArrayVec::new_const() }; 4] };
        for tile in board.present {
            for hexagon in 0..3 {
                rim.numbers[under(board.point(tile), board.turn(tile), hexagon)] = COVERED;
            }
        }
        let (mut beside, mut used) = ([[Cells::default(); 4]; MAX_TILES], 0);
        for tile in board.present {
            let base = shift(board.point(tile));
            for (hexagon, color) in board.tile(tile).colors().into_iter().enumerate() {
                for side in 0..4 {
                    let step = RING[board.turn(tile)][around(hexagon, side)];
                    let number = &mut rim.numbers[entry(base + step)];
                    used += u8::from(*number == 0);
                    *number = std::hint::select_unpredictable(*number == 0, used, *number);
                    beside[tile][color as usize].add(Cells::only(*number));
                }
            }
        }
        debug_assert!(used < FRESH);
        for (color, roots) in Color::ALL.into_iter().zip(regions.roots(cpu)) {
            for root in roots {
                let tiles = regions.members(cpu, root, color);
                let mut region = Region { size: board.hexagons(color, tiles), ..Region::default() };
                for tile in tiles {
                    region.beside.add(beside[tile][color as usize]);
                }
                rim.regions[color as usize].push(region);
            }
        }
        rim
    }

    /// Each colour's growth on the field as it is.
    #[inline(always)]
    pub fn now(&self) -> [Growth; 4] {
        self.regions.each_ref().map(|regions| growth(regions, Cells::default()))
    }

    /// Each colour's growth once `tile` is laid.
    #[inline(always)]
    pub fn after(&self, spot: Spot, tile: Tile, rotation: usize) -> [Growth; 4] {
        let shape = self.board.shape(spot);
        let turn = usize::from(shape.flip) + 2 * rotation;
        let (mut covered, mut painted) = (Cells::default(), [Cells::default(); 4]);
        let mut new = [Region::default(); 4];
        for (hexagon, color) in tile.colors().into_iter().enumerate() {
            let cell = Cells::only(self.numbers[under(shape.at, turn, hexagon)]);
            covered.add(cell);
            painted[color as usize].add(cell);
            new[color as usize].size += 1;
            for side in 0..4 {
                let place = around(hexagon, side);
                let (fresh, step) = (FRESH + place as u8, RING[turn][place]);
                let number = self.numbers[entry(shift(shape.at) + step)];
                new[color as usize].beside.add(Cells::only(if number == 0 {
                    fresh
                } else {
                    number
                }));
            }
        }
        let mut growths = [Growth::default(); 4];
        for (color, mut new) in new.into_iter().enumerate() {
            let mut regions = ArrayVec::<Region, MAX_TILES>::new();
            for &old in &self.regions[color] {
                if old.beside.meets(painted[color]) {
                    new.beside.add(old.beside);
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
            let (room, mut join, mut second) = (region.beside.without(covered), 0, 0);
            for (other, &Region { beside, size }) in regions.iter().enumerate() {
                join = join.max(size * u8::from((other != index) & beside.meets(room)));
                second = second.max(size * u8::from(other != index));
            }
            best = best.max(Growth { room: room.len(), join, second });
        }
    }
    best
}
