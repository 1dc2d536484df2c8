//! Fields made by hand.

use crate::{Board, Cell, Placement, Removal};

use super::samples::{EXAMPLE, assert_refused, board, dwindling, fields, many, one, rng, spelt};

#[test]
fn a_field_gives_back_its_placements() {
    let example = board(EXAMPLE);
    assert_eq!(spelt(example.placements()), EXAMPLE);
    assert_eq!((example.len(), example.is_empty()), (8, false));
    assert_eq!(example.tile_at(Cell { q: 2, r: 1 }), Some(1));
    assert_eq!(example.tile_at(Cell { q: -1, r: 0 }), None);
}

#[test]
fn an_empty_field_has_nothing() {
    let empty = board("");
    assert_eq!((empty.len(), empty.is_empty(), empty.spots().len()), (0, true, 0));
    assert_eq!(empty.removable(Removal::Slide).chain(empty.removable(Removal::Edge)).count(), 0);
}

#[test]
fn the_laying_order_changes_no_answer() {
    let answers = |board: &Board| {
        let removals = [Removal::Slide, Removal::Edge]
            .map(|removal| board.removable(removal).collect::<std::collections::BTreeSet<_>>());
        (board.sizes(), board.spot_count(), removals)
    };
    let mut rng = rng(1);
    for field in fields() {
        let mut placements: Vec<_> = field.placements().collect();
        rng.shuffle(&mut placements);
        let shuffled = Board::new(&placements).unwrap();
        assert!(shuffled.placements().eq(placements));
        assert_eq!(answers(&shuffled), answers(&field));
    }
}

#[test]
fn renumbering_frees_the_spots_of_removed_tiles() {
    for board in dwindling(board(EXAMPLE)) {
        let fresh = Board::new(&board.placements().collect::<Vec<_>>()).unwrap();
        assert_eq!(board.renumbered(), fresh);
        assert_eq!(board.spots(), fresh.spots());
    }
}

#[test]
fn what_is_no_field_is_refused() {
    let new = |text| Board::new(&many(text));
    assert_refused(new("RGB@0,0/0 RRG@1,0/0"), "RRG@1,0/0 overlaps RGB@0,0/0");
    assert_refused(new("RGB@0,0/0 RRG@3,0/0"), "RRG@3,0/0 is not connected");
    assert_refused(new("RGB@0,0/0 RRG@4,0/0 RRG@6,0/0"), "RRG@4,0/0 is not connected");
    for outside in ["RGB@1001,0/0", "RGB@0,-1001/0"] {
        assert_refused(new(outside), "lies outside -1000 to 1000");
    }
    assert!(new("RGB@1000,-1000/0").is_ok());
    assert_refused(Board::new(&[Placement { turn: 6, ..one("RGB@0,0/0") }]), "turn outside");
    let row: Vec<Placement> = (0..33).map(|n| one(&format!("RGB@{},0/0", 2 * n))).collect();
    assert_refused(Board::new(&row), "at most 32 tiles, not 33");
    assert!(Board::new(&row[..32]).is_ok());
}
