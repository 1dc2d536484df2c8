//! The `slide` rule: whether a tile can be moved away over the table, decided in integers.
//!
//! A tile gets out if and only if it can do so in steps of one side along the lattice. The search
//! walks those steps until it finds a point from which a straight line leads past every tile.

use arrayvec::ArrayVec;

use crate::bits::bits;
use crate::cpu::{Cpu, dispatch};
use crate::geometry::tables::{BLOCKS, TOUCH, index_of};
use crate::geometry::{Point, SIDES};

use super::{Board, TileSet};

const EVERY_SIDE: u8 = 0b11_1111;

/// Bounds the points that one search can visit. Each has tiles on all sides, so it lies in the
/// field's convex hull widened by a tile. The hull of 32 connected tiles is largest for a chain bent
/// into a half circle, 124 sides long, and that holds fewer than 4,000 points when widened.
const MAX_POINTS: usize = 5000;

impl Board {
    /// Whether a tile at `point` can move in a straight line past all of `others`.
    ///
    /// ```text
    ///    . . . . . . .      Another tile is in the way if its point is less than four lines
    ///    . . T ------->     to the side of the path, and ahead.
    ///    . . . . . x .
    /// ```
    #[inline(always)]
    pub(crate) fn has_straight_path(&self, cpu: impl Cpu, point: Point, others: TileSet) -> bool {
        let (a, b) = self.offsets(cpu, point);
        let c = cpu.sub(cpu.splat(0), cpu.add(a, b));
        // Taking one from an empty set, and from no other, borrows into the upper half.
        let mut clear = 0;
        for (across, left, right) in [(a, b, c), (b, c, a), (c, a, b)] {
            let in_line = cpu.signs(cpu.sub(cpu.abs(across), cpu.splat(TOUCH))) & others.bits();
            let ahead = u64::from(cpu.signs(cpu.above(left, right)) & in_line);
            clear |= ahead.wrapping_sub(1) | (ahead ^ u64::from(in_line)).wrapping_sub(1);
        }
        clear >> 63 != 0
    }

    /// The steps that `blockers` deny to `tile` when it has been moved to `point`.
    #[inline(always)]
    fn blocked_sides(&self, tile: usize, point: Point, blockers: TileSet) -> u8 {
        let mut sides = 0;
        for other in blockers {
            let offset = self.point(other).minus(point);
            sides |= BLOCKS[self.orientation(tile)][self.orientation(other)][index_of(offset)];
        }
        sides
    }

    /// Whether the tile's neighbours in `field` keep it from moving at all.
    pub(super) fn is_wedged(&self, tile: usize, field: TileSet) -> bool {
        self.blocked_sides(tile, self.point(tile), self.touches[tile] & field) == EVERY_SIDE
    }

    /// The search, for a tile that cannot leave in a straight line.
    ///
    /// If it finds no way out, it returns the tiles that it came near. Only their removal can open one.
    pub(super) fn find_bent_path(&self, tile: usize, others: TileSet) -> Result<(), TileSet> {
        dispatch!(|cpu| {
            let mut reached = ArrayVec::<Point, MAX_POINTS>::new();
            reached.push(self.point(tile));
            // A filter spares most searches of the list: a bit for each point modulo 8.
            let bit = |point: Point| 1u64 << ((point.a & 7) << 3 | point.b & 7);
            let mut maybe_reached = bit(reached[0]);
            let mut next = 0;
            let mut met = TileSet::NONE;
            while let Some(&from) = reached.get(next) {
                let (a, b) = self.offsets(cpu, from);
                let near = Self::near(cpu, a, b) & others;
                met |= near;
                let blocked = self.blocked_sides(tile, from, near);
                for side in bits((EVERY_SIDE & !blocked).into()) {
                    let to = from.plus(SIDES[side]);
                    if maybe_reached & bit(to) == 0 || !reached.iter().rev().any(|&old| old == to) {
                        if self.has_straight_path(cpu, to, others) {
                            return Ok(());
                        }
                        reached.push(to);
                        maybe_reached |= bit(to);
                    }
                }
                next += 1;
            }
            Err(met)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// The bound on the search for a bent path holds only if no straight way is overlooked.
    #[test]
    fn a_tile_has_a_straight_path_if_one_of_six_lanes_is_empty() {
        for board in fields().flat_map(dismantled).step_by(3) {
            for tile in board.present() {
                let from = board.point(tile);
                let others = board.present().without(tile);
                let empty = SIDES.iter().any(|side| {
                    others.iter().all(|other| {
                        let offset = board.point(other).minus(from);
                        let [a, b, c, d] = [side.a, side.b, offset.a, offset.b].map(i32::from);
                        let aside = a * d - b * c;
                        let ahead = 2 * (a * c + b * d) + a * d + b * c;
                        aside.abs() >= 4 || ahead < 0
                    })
                });
                assert_eq!(board.has_straight_path(Portable, from, others), empty);
            }
        }
    }
}
