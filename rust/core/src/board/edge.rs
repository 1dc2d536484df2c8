//! The `edge` rule: which tiles border on the outside, by flooding the empty cells.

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

        // A row is a set of cells. The flood starts from the frame around the field.
        let mut outside = [1 | u128::MAX << 65; ROWS];
        outside[0] = u128::MAX;
        outside[bottom] = u128::MAX;
        let beside = |outside: &[u128; ROWS], row: usize| {
            let above = outside[row - 1];
            let here = outside[row];
            let below = outside[row + 1];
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::testing::*;

    fn around(cell: Cell) -> impl Iterator<Item = Cell> {
        (0..6).map(move |turn| cell.step(turn))
    }

    /// Walks the outline: the empty cells beside the field that the rightmost of them leads to.
    fn outline(board: &Board) -> BTreeSet<Cell> {
        let field: BTreeSet<Cell> = board.placements().flat_map(Placement::cells).collect();
        let mut outline = BTreeSet::new();
        let mut ahead = vec![field.last().unwrap().step(0)];
        while let Some(cell) = ahead.pop() {
            let beside = !field.contains(&cell) && around(cell).any(|next| field.contains(&next));
            if beside && outline.insert(cell) {
                ahead.extend(around(cell));
            }
        }
        outline
    }

    #[test]
    fn the_tiles_on_the_edge_are_those_that_a_walk_round_the_field_passes() {
        let mut enclosed = 0;
        for board in fields().flat_map(|field| dismantled(field).step_by(2)) {
            let outline = outline(&board);
            let on_edge = board.on_edge(board.present());
            for tile in board.present() {
                let mut beside = board.placement(tile).cells().into_iter().flat_map(around);
                let passed = beside.any(|cell| outline.contains(&cell));
                assert_eq!(on_edge.contains(tile), passed);
                enclosed += usize::from(!passed);
            }
        }
        assert!(enclosed > 100, "{enclosed}");
    }
}
