//! Where tiles fit.

use std::collections::BTreeSet;

use crate::cpu::{Portable, tuned};
use crate::{Board, Cell, Placement, Reason, Tile};

use super::samples::{board, fields, one, spots};

/// Each field as it was after 1, 8, 9, ... tiles: both sides of the groups that laying works in.
fn growing() -> impl Iterator<Item = Board> {
    fields().enumerate().map(|(index, field)| {
        let count = [32, 1, 8, 9, 16, 17, 24, 25, 31][index % 9];
        Board::new(&field.placements().take(count).collect::<Vec<_>>()).unwrap()
    })
}

/// A spot that two distant tiles share may be open for only a moment.
fn every_stage() -> impl Iterator<Item = Board> {
    fields().filter(|field| field.len() == 32).flat_map(|field| {
        let placements: Vec<_> = field.placements().collect();
        (2..32).map(move |count| Board::new(&placements[..count]).unwrap())
    })
}

fn sorted(mut cells: [Cell; 3]) -> [Cell; 3] {
    cells.sort_unstable();
    cells
}

#[test]
fn each_empty_triple_beside_the_field_is_a_spot_once() {
    for board in growing().chain(every_stage()) {
        let taken: BTreeSet<Cell> = board.placements().flat_map(Placement::cells).collect();
        let beside: BTreeSet<Cell> =
            taken.iter().flat_map(|cell| (0..6).map(|turn| cell.step(turn))).collect();
        let expected: BTreeSet<_> = beside
            .difference(&taken)
            .flat_map(|cell| (0..6).map(|turn| sorted(cell.triangle(turn))))
            .filter(|cells| !cells.iter().any(|cell| taken.contains(cell)))
            .collect();
        assert_eq!(board.spot_count() as usize, expected.len());
        assert_eq!(board.spots().len(), expected.len());
        assert_eq!(board.spots().into_iter().map(sorted).collect::<BTreeSet<_>>(), expected);
    }
}

#[test]
fn nth_spot_agrees_with_each_spot() {
    for board in growing().chain(fields()) {
        for (n, spot) in (0..).zip(spots(&board)) {
            assert_eq!(board.nth_spot(Portable, n), spot);
            assert_eq!(tuned!(|cpu| board.nth_spot(cpu, n)), spot);
        }
    }
}

#[test]
fn a_placement_leads_back_to_its_spot() {
    for board in growing() {
        for (n, spot) in spots(&board).into_iter().enumerate().step_by(5) {
            let placement = board.placement_on(spot, Tile::default(), n % 3);
            assert_eq!(board.spot_of(placement), Ok(spot));
        }
    }
}

#[test]
fn a_placement_without_a_spot_is_told_why() {
    let field = board("RGB@0,0/0");
    assert_eq!(field.spot_of(one("RGB@1,0/0")), Err(Reason::Overlaps));
    for far in ["RGB@3,0/0", "RGB@258,0/0", "RGB@-1000000,1000000/0"] {
        assert_eq!(field.spot_of(one(far)), Err(Reason::NotTouching));
    }
}

#[test]
fn a_turn_counts_round_the_circle() {
    let cell = Cell { q: 2, r: -1 };
    assert!((0..=u8::MAX).all(|turn| cell.triangle(turn) == cell.triangle(turn % 6)));
}
