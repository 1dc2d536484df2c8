//! The empty cells beside each region of a field that is being built.
//!
//! A region's *frontier* is the set of those cells. The cells beside the field are numbered, so a
//! frontier is a set of 256 bits, which is one vector.
//!
//! Numbering a whole field costs more than any question about it, and a tile changes little. So each
//! thread remembers the last field that it was asked about, and only adds the new tiles to it. That keeps
//! 16 KB out of every context, and changes no answer.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::rc::Rc;

use crate::bits::{bounded, each};
use crate::cpu::{Aligned, Cpu, Lanes, dispatch};
use crate::geometry::tables::{SPOTS, SPOTS_PER_TILE};
use crate::pieces::{Color, MAX_TILES};

use super::grid::{Grid, HEXAGONS, OUTER_SIDES, RING, RING_CELLS, address, ring_place};
use super::{Board, Regions, Spot, TileSet};

/// The number of every cell that is under a tile. It is in no set.
const COVERED: u8 = 255;
/// No cell has this number or the next 8. The field uses at most 233: the first tile has 9 cells around
/// it, and each of 28 others adds at most 8.
pub(super) const UNUSED: u8 = 240;

/// A set of numbered cells, with a bit for each.
pub(super) type Cells = Lanes;

#[inline(always)]
pub(super) fn only(number: u8) -> Cells {
    static SINGLES: Aligned<[Cells; 256]> = {
        let mut singles = [Lanes([0; 32]); 256];
        each!(n in COVERED as usize => { singles[n].0[n / 8] = 1 << (n % 8) });
        Aligned(singles)
    };
    SINGLES.0[usize::from(number)]
}

/// The four cells of a tile's `ring` that are beside one of its hexagons.
#[inline(always)]
pub(super) fn beside(cpu: impl Cpu, ring: &[u8; RING_CELLS], hexagon: usize) -> Cells {
    let mut cells = Cells::default();
    for side in 0..OUTER_SIDES {
        cells = cpu.or(cells, only(ring[ring_place(hexagon, side)]));
    }
    cells
}

/// For each of a tile's spots, the addresses of its three cells. Both are padded to a power of two.
type SpotCells = [[u16; 4]; 32];

/// By the tile's orientation, from its point.
static SPOT_CELLS: [SpotCells; 2] = {
    let mut cells = [[[0; 4]; 32]; 2];
    each!(orientation in 2 => {
        each!(n in SPOTS_PER_TILE * 3 => {
            let spot = SPOTS[orientation][n / 3];
            let cell = spot.at.hexagon(spot.orientation as usize, n % 3);
            cells[orientation][n / 3][n % 3] = address(cell) as u16;
        });
    });
    cells
};

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    /// It may still hold cells that are [`Frontier::covered`].
    pub frontier: Cells,
    pub size: u8,
}

/// The frontiers of all regions of one field.
#[derive(Clone)]
#[repr(C, align(32))]
pub(super) struct Frontier {
    /// By root and colour.
    frontiers: [[Cells; 4]; MAX_TILES],
    spot_cells: [SpotCells; MAX_TILES],
    pub grid: Grid,
    /// The cells that had a number before a tile was laid on them.
    pub covered: Cells,
    /// The field's [`Board::lanes`], which count only for `tiles`.
    field: [Lanes; 3],
    pub regions: Regions,
    /// For each colour, the roots of its regions.
    pub roots: [TileSet; 4],
    tiles: TileSet,
    /// The last number that a cell was given.
    last: u8,
}

thread_local! {
    static LATEST: Cell<Option<Rc<Frontier>>> = const { Cell::new(None) };
}

impl Frontier {
    /// Only for a field from which no tile has been removed.
    pub fn of(board: &Board, regions: &Regions) -> Rc<Self> {
        let mut frontier = LATEST.take().unwrap_or_else(Self::empty);
        dispatch!(|cpu| {
            let begins = frontier.is_beginning_of(cpu, board);
            if !begins || frontier.tiles != board.present {
                let frontier = Rc::make_mut(&mut frontier);
                if !begins {
                    frontier.clear();
                }
                frontier.catch_up(cpu, board, regions);
            }
        });
        LATEST.set(Some(Rc::clone(&frontier)));
        frontier
    }

    #[cold]
    #[inline(never)]
    fn empty() -> Rc<Self> {
        Rc::new(Self {
            frontiers: [[Cells::default(); 4]; MAX_TILES],
            spot_cells: [SpotCells::default(); MAX_TILES],
            grid: Grid::EMPTY,
            covered: Cells::default(),
            field: [Lanes::default(); 3],
            regions: Regions::default(),
            roots: [TileSet::NONE; 4],
            tiles: TileSet::NONE,
            last: 0,
        })
    }

    fn clear(&mut self) {
        self.grid = Grid::EMPTY;
        self.covered = Cells::default();
        self.roots = [TileSet::NONE; 4];
        self.tiles = TileSet::NONE;
        self.last = 0;
    }

    /// Whether its tiles are the first ones of `board`.
    #[inline(always)]
    fn is_beginning_of(&self, cpu: impl Cpu, board: &Board) -> bool {
        let mut same = board.present;
        for (own, other) in self.field.into_iter().zip(board.lanes()) {
            same &= TileSet::from_bits(cpu.signs(cpu.equal(own, other)));
        }
        (self.tiles - same).is_empty()
    }

    #[inline(always)]
    fn catch_up(&mut self, cpu: impl Cpu, board: &Board, regions: &Regions) {
        self.regions = *regions;
        for tile in board.present - self.tiles {
            self.add(cpu, board, tile);
        }
        let roots = regions.roots(cpu);
        for color in Color::ALL {
            for joined in self.roots[color as usize] - roots[color as usize] {
                self.extend(cpu, joined, color, self.frontiers[joined][color as usize]);
            }
        }
        self.roots = roots;
        self.tiles = board.present;
        self.field = board.lanes();
    }

    #[inline(always)]
    fn add(&mut self, cpu: impl Cpu, board: &Board, tile: usize) {
        let base = address(board.point(tile));
        let face = board.face(tile);
        let orientation = face.orientation();
        for step in HEXAGONS[orientation] {
            self.covered = cpu.or(self.covered, only(self.grid.get(base + step)));
            self.grid.set(base + step, COVERED);
        }
        let mut ring = [0; RING_CELLS];
        for (number, step) in ring.iter_mut().zip(RING[orientation]) {
            let known = self.grid.get(base + step);
            self.last += u8::from(known == 0);
            *number = select_unpredictable(known == 0, self.last, known);
            self.grid.set(base + step, *number);
        }
        debug_assert!(self.last < UNUSED);
        self.frontiers[tile] = [Cells::default(); 4];
        for place in 0..3 {
            self.extend(cpu, tile, face.color(place), beside(cpu, &ring, place));
        }
        let cells = self.spot_cells[tile][..SPOTS_PER_TILE].as_flattened_mut();
        for (cell, step) in cells.iter_mut().zip(SPOT_CELLS[orientation].as_flattened()) {
            *cell = step.wrapping_add(base as u16);
        }
    }

    /// Adds cells to the frontier of a tile's region.
    #[inline(always)]
    fn extend(&mut self, cpu: impl Cpu, tile: usize, color: Color, cells: Cells) {
        let root = bounded::<MAX_TILES>(self.regions.find(tile, color));
        let frontier = &mut self.frontiers[root][color as usize];
        *frontier = cpu.or(*frontier, cells);
    }

    #[inline(always)]
    pub fn region(&self, root: usize, color: Color) -> Region {
        let frontier = self.frontiers[root][color as usize];
        Region { frontier, size: self.regions.size(root, color) }
    }

    /// The number of one of a spot's three cells, or 0 if it is not beside the field.
    #[inline(always)]
    pub fn number(&self, spot: Spot, place: usize) -> u8 {
        self.grid.get(self.spot_cells[spot.anchor][spot.index][place].into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// All that can be asked of it.
    fn answers(frontier: &Frontier, board: &Board) -> impl PartialEq + std::fmt::Debug + use<> {
        let cells = |color: Color| {
            let region = move |root| frontier.region(root, color).frontier;
            frontier.roots[color as usize].iter().map(region).collect::<Vec<_>>()
        };
        let numbers = |spot| [0, 1, 2].map(|place| frontier.number(spot, place));
        let numbers: Vec<_> = spots(board).into_iter().map(numbers).collect();
        (Color::ALL.map(cells), numbers, frontier.covered)
    }

    #[test]
    fn the_fields_that_came_before_change_no_answer() {
        let mut rng = rng(1);
        let of = |board: &Board| Frontier::of(board, &Regions::of(Portable, board));
        for field in fields().filter(|field| field.len() == 32) {
            for _ in 0..20 {
                let count = 1 + rng.below(29) as usize;
                let mut placements: Vec<_> = field.placements().take(count).collect();
                // At times the same shape, in other colours.
                if rng.below(3) == 0 {
                    placements[rng.below(count as u32) as usize].tile = one("RGB");
                }
                let board = Board::new(&placements).unwrap();
                let remembered = of(&board);
                LATEST.take();
                assert_eq!(answers(&remembered, &board), answers(&of(&board), &board));
            }
        }
    }
}
