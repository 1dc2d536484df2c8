//! The `edge` reading: which tiles border on the outside, by flooding the empty cells.

use super::{Board, TileSet};

/// A field spans at most 64 rows. One more on each side is all outside.
const ROWS: usize = 66;

impl Board {
    /// The tiles of `field` that have a side on an empty cell that is connected to those far away.
    #[inline(never)]
    pub(crate) fn on_edge(&self, field: TileSet) -> TileSet {
        let cells = || field.iter().flat_map(|tile| self.placement(tile).cells());
        let (left, top) = cells().fold((i32::MAX, i32::MAX), |(q, r), c| (q.min(c.q), r.min(c.r)));
        let mut empty = [u128::MAX; ROWS];
        let mut bottom = 0;
        for cell in cells() {
            let row = (cell.r - top + 1) as usize;
            empty[row] &= !(1 << (cell.q - left + 1));
            bottom = bottom.max(row + 1);
        }

        let mut outside = [1 | u128::MAX << 65; ROWS];
        (outside[0], outside[bottom]) = (u128::MAX, u128::MAX);
        let beside = |outside: &[u128; ROWS], row: usize| {
            let (above, here, below) = (outside[row - 1], outside[row], outside[row + 1]);
            above | above >> 1 | here << 1 | here >> 1 | below | below << 1
        };
        let mut spreading = true;
        while std::mem::take(&mut spreading) {
            for row in (1..bottom).chain((1..bottom).rev()) {
                let wider = outside[row] | beside(&outside, row) & empty[row];
                spreading |= wider != outside[row];
                outside[row] = wider;
            }
        }

        let borders = |&tile: &usize| {
            self.placement(tile).cells().iter().any(|cell| {
                beside(&outside, (cell.r - top + 1) as usize) >> (cell.q - left + 1) & 1 != 0
            })
        };
        field.iter().filter(borders).collect()
    }
}
