//! How each colour's largest region can grow, now and after any one placement.
//!
//! The size of a region's frontier is its room, and two regions can be joined by one hexagon if their
//! frontiers meet.
//!
//! ```text
//!      a a a            A has 8 cells of room: `a` and `x`.
//!     a A A x B         `x` is beside B too, so a hexagon there joins B to A.
//!      a a a
//! ```
//!
//! A placement needs no new board: the frontiers that its hexagons lie in are united, and lose the
//! covered cells.

use std::hint::select_unpredictable;
use std::rc::Rc;

use crate::cpu::{Cpu, dispatch};
use crate::geometry::tables::Footprint;
use crate::pieces::{Color, Tile};

use super::frontier::{Cells, Frontier, Region, UNUSED, beside, only};
use super::grid::{HEXAGONS, RING, RING_CELLS, address};
use super::{Board, Regions, TileSet};

/// How a colour's largest region can grow. Of several, it is the one with the most room.
///
/// Its three numbers are the bytes of one word, so that it is compared and moved in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Growth(i32);

impl Growth {
    /// The empty cells beside it.
    pub fn room(self) -> i32 {
        self.0 >> 16
    }

    /// The largest other region of its colour that is beside one of them.
    pub fn join(self) -> i32 {
        self.0 >> 8 & 0xFF
    }

    /// The largest other region of its colour, wherever it is.
    pub fn second(self) -> i32 {
        self.0 & 0xFF
    }
}

/// Each colour's growth on a field that is being built.
pub(crate) struct Growths {
    frontier: Rc<Frontier>,
    /// For each colour, the frontiers of its largest regions.
    rooms: [Cells; 4],
    pub now: [Growth; 4],
}

impl Growths {
    pub fn of(board: &Board, regions: &Regions) -> Self {
        let frontier = Frontier::of(board, regions);
        let mut rooms = [Cells::default(); 4];
        let mut now = [Growth::default(); 4];
        dispatch!(|cpu| for color in Color::ALL {
            let index = color as usize;
            let roots = frontier.roots[index];
            now[index] = frontier.growth(cpu, color, roots, Region::default(), frontier.covered);
            for root in roots & regions.of_size(cpu, color, regions.sizes[index]) {
                rooms[index] = cpu.or(rooms[index], frontier.region(root, color).frontier);
            }
        });
        Self { frontier, rooms, now }
    }

    /// Once `tile` is laid.
    #[inline(always)]
    pub fn after(
        &self,
        cpu: impl Cpu,
        footprint: Footprint,
        tile: Tile,
        rotation: usize,
    ) -> [Growth; 4] {
        let frontier = &*self.frontier;
        let base = address(footprint.at);
        let turn = usize::from(footprint.orientation) + 2 * rotation;
        let mut ring = [0; RING_CELLS];
        for (place, number) in ring.iter_mut().enumerate() {
            let known = frontier.grid.get(base + RING[turn][place]);
            *number = select_unpredictable(known == 0, UNUSED + place as u8, known);
        }
        // The tile's cells, in all and by colour, and the regions that it would be by itself.
        let mut cells = Cells::default();
        let mut colored = [Cells::default(); 4];
        let mut around = [Cells::default(); 4];
        let mut hexagons = [0; 4];
        for (hexagon, color) in tile.colors().into_iter().enumerate() {
            let index = color as usize;
            let cell = only(frontier.grid.get(base + HEXAGONS[turn][hexagon]));
            cells = cpu.or(cells, cell);
            colored[index] = cpu.or(colored[index], cell);
            around[index] = cpu.or(around[index], beside(cpu, &ring, hexagon));
            hexagons[index] += 1;
        }
        let covered = cpu.or(frontier.covered, cells);
        let mut growths = self.now;
        for color in Color::ALL {
            let index = color as usize;
            let mut new = Region { frontier: around[index], size: hexagons[index] };
            let mut roots = frontier.roots[index];
            if new.size > 0 {
                for root in roots {
                    let old = frontier.region(root, color);
                    let joins = cpu.meets(old.frontier, colored[index]);
                    let joined = cpu.and(old.frontier, cpu.splat(-i8::from(joins)));
                    roots -= TileSet::only_if(root, joins);
                    new.frontier = cpu.or(new.frontier, joined);
                    new.size += old.size * u8::from(joins);
                }
            } else if !cpu.meets(self.rooms[index], cells) {
                continue;
            }
            growths[index] = frontier.growth(cpu, color, roots, new, covered);
        }
        growths
    }
}

impl Frontier {
    /// The growth of a colour whose regions are those of `roots` and `new`, less the `covered` cells.
    #[inline(always)]
    fn growth(
        &self,
        cpu: impl Cpu,
        color: Color,
        roots: TileSet,
        new: Region,
        covered: Cells,
    ) -> Growth {
        let size = self.regions.sizes[color as usize].max(new.size);
        let mut best = Growth::default();
        if new.size == size {
            let room = cpu.and_not(new.frontier, covered);
            best = self.measure(cpu, color, room, roots, Region::default());
        }
        for root in roots & self.regions.of_size(cpu, color, size) {
            let room = cpu.and_not(self.region(root, color).frontier, covered);
            best = best.max(self.measure(cpu, color, room, roots.without(root), new));
        }
        best
    }

    /// The growth of a region with this `room`, beside the regions of `roots` and one `other`.
    #[inline(always)]
    fn measure(
        &self,
        cpu: impl Cpu,
        color: Color,
        room: Cells,
        roots: TileSet,
        other: Region,
    ) -> Growth {
        let mut join = other.size * u8::from(cpu.meets(other.frontier, room));
        let mut second = other.size;
        for root in roots {
            let Region { frontier, size } = self.region(root, color);
            join = join.max(select_unpredictable(cpu.meets(frontier, room), size, 0));
            second = second.max(size);
        }
        let words: [u64; 4] = bytemuck::cast(room);
        let room = words.into_iter().map(u64::count_ones).sum::<u32>() as u8;
        Growth(i32::from_be_bytes([0, room, join, second]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_second_region_is_the_next_largest() {
        for position in positions(3).filter(|position| position.phase() == Phase::Build) {
            let board = position.board();
            let growths = Growths::of(board, &Regions::of(Portable, board));
            for (growth, color) in growths.now.into_iter().zip(Color::ALL) {
                let second = board.regions(color).get(1).map_or(0, Vec::len);
                assert_eq!(growth.second(), second as i32);
            }
        }
    }
}
