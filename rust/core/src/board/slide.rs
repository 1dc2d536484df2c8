//! The `slide` reading: whether a tile can be moved away over the table, decided in integers.
//!
//! A tile gets out if and only if it can do so in steps of one side along the lattice. The search
//! walks those steps until it finds a point from which a straight line leads past every tile.

use arrayvec::ArrayVec;

use crate::bits::bits;
use crate::cpu::Cpu;
use crate::geometry::tables::{BLOCKS, TOUCH, slot};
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
    pub(crate) fn sees_out(&self, cpu: impl Cpu, point: Point, others: TileSet) -> bool {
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
            sides |=
                BLOCKS[self.flip(tile)][self.flip(other)][slot(self.point(other).minus(point))];
        }
        sides
    }

    /// Whether the tile's neighbours in `field` keep it from moving at all.
    #[inline(always)]
    pub(super) fn is_wedged(&self, tile: usize, field: TileSet) -> bool {
        self.blocked_sides(tile, self.point(tile), self.touches[tile] & field) == EVERY_SIDE
    }

    /// The search, for a tile that cannot leave in a straight line. Kept out of the hot loops.
    #[inline(never)]
    pub(super) fn finds_bent_path(&self, cpu: impl Cpu, tile: usize, others: TileSet) -> bool {
        cpu.run(
            #[inline(always)]
            || {
                let mut reached = ArrayVec::<Point, MAX_POINTS>::new();
                reached.push(self.point(tile));
                // A filter spares most searches of the list: a bit for each point modulo 8.
                let bit = |point: Point| 1u64 << ((point.a & 7) << 3 | point.b & 7);
                let (mut maybe_reached, mut next) = (bit(reached[0]), 0);
                while let Some(&from) = reached.get(next) {
                    let (a, b) = self.offsets(cpu, from);
                    let blocked = self.blocked_sides(tile, from, Self::near(cpu, a, b) & others);
                    for side in bits((EVERY_SIDE & !blocked).into()) {
                        let to = from.plus(SIDES[side]);
                        if maybe_reached & bit(to) == 0
                            || !reached.iter().rev().any(|&old| old == to)
                        {
                            if self.sees_out(cpu, to, others) {
                                return true;
                            }
                            reached.push(to);
                            maybe_reached |= bit(to);
                        }
                    }
                    next += 1;
                }
                false
            },
        )
    }
}
