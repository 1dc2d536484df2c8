//! The flood of bit rows, against one that walks from cell to cell.

use std::collections::BTreeSet;

use crate::{Board, Cell, Placement};

use super::samples::{dwindling, fields};

fn around(cell: Cell) -> impl Iterator<Item = Cell> {
    (0..6).map(move |turn| cell.step(turn))
}

/// Walks the shore: the empty cells beside the field that the rightmost of them leads to.
fn shore(board: &Board) -> BTreeSet<Cell> {
    let field: BTreeSet<Cell> = board.placements().flat_map(Placement::cells).collect();
    let (mut shore, mut ahead) = (BTreeSet::new(), vec![field.last().unwrap().step(0)]);
    while let Some(cell) = ahead.pop() {
        let ashore = !field.contains(&cell) && around(cell).any(|next| field.contains(&next));
        if ashore && shore.insert(cell) {
            ahead.extend(around(cell));
        }
    }
    shore
}

#[test]
fn the_tiles_on_the_edge_are_those_that_a_walk_round_the_field_passes() {
    let mut enclosed = 0;
    for board in fields().flat_map(|field| dwindling(field).step_by(2)) {
        let (shore, on_edge) = (shore(&board), board.on_edge(board.present()));
        for tile in board.present() {
            let mut beside = board.placement(tile).cells().into_iter().flat_map(around);
            let passed = beside.any(|cell| shore.contains(&cell));
            assert_eq!(on_edge.contains(tile), passed);
            enclosed += usize::from(!passed);
        }
    }
    assert!(enclosed > 100, "{enclosed}");
}
