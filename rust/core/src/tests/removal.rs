//! The narrower questions about removals, against the full ones.

use crate::board::{Sieve, TileSet};
use crate::cpu::Portable;
use crate::geometry::SIDES;
use crate::{Board, Move, Reason, Removal};

use super::samples::{
    BENT, EXAMPLE, HOLED, INLET, JAMS, REMOVALS, TRAPPED, WEDGED, WINDING, board, dwindling,
    fields, one, pick, rng,
};

fn removable(board: &Board, removal: Removal) -> TileSet {
    board.removable_among(Portable, board.present(), removal)
}

fn check(field: &str, play: &str, removal: Removal) -> Result<(), Reason> {
    let (board, Move::Remove(cell)) = (board(field), one(play)) else { panic!("{play}") };
    board.check_removal(Portable, board.tile_at(cell).unwrap(), removal)
}

#[test]
fn a_refusal_names_its_rule() {
    for removal in REMOVALS {
        assert_eq!(check(EXAMPLE, "x2,0", removal), Err(Reason::Splits));
        assert_eq!(check(BENT, "x0,0", removal), Ok(()));
        assert_eq!(check(BENT, "x1,1", removal), Ok(()));
    }
    for field in [WEDGED, TRAPPED] {
        assert_eq!(check(field, "x0,0", Removal::Slide), Err(Reason::Blocked));
        assert_eq!(check(field, "x0,0", Removal::Edge), Ok(()));
    }
    assert_eq!(check(HOLED, "x2,-2", Removal::Edge), Err(Reason::Enclosed));
}

#[test]
fn a_way_out_counts_however_long_or_narrow() {
    assert_eq!(check(WINDING, "x-7,2", Removal::Slide), Ok(()));
    assert_eq!(check(INLET, "x-5,1", Removal::Edge), Ok(()));
}

/// The bound on the search for a bent path holds only if no straight way is overlooked.
#[test]
fn a_tile_sees_out_if_one_of_six_lanes_is_empty() {
    for board in fields().flat_map(dwindling).step_by(3) {
        for tile in board.present() {
            let (from, others) = (board.point(tile), board.present().without(tile));
            let empty = SIDES.iter().any(|side| {
                others.iter().all(|other| {
                    let offset = board.point(other).minus(from);
                    let [a, b, c, d] = [side.a, side.b, offset.a, offset.b].map(i32::from);
                    let (aside, ahead) = (a * d - b * c, 2 * (a * c + b * d) + a * d + b * c);
                    aside.abs() >= 4 || ahead < 0
                })
            });
            assert_eq!(board.sees_out(Portable, from, others), empty);
        }
    }
}

#[test]
fn splits_agrees_with_cuts() {
    for board in fields().flat_map(dwindling) {
        let splitting = board.present().iter().filter(|&tile| board.splits(tile));
        assert_eq!(splitting.collect::<TileSet>(), board.cuts(board.present()));
    }
}

#[test]
fn the_plain_cuts_are_cuts_and_most_of_them() {
    let (mut plain, mut all) = (0, 0);
    for board in fields().flat_map(dwindling) {
        let cuts = board.cuts(board.present());
        assert!((board.plain_cuts() - cuts).is_empty());
        (plain, all) = (plain + board.plain_cuts().len(), all + cuts.len());
    }
    assert!(2 * plain > all, "{plain} of {all}");
}

#[test]
fn checking_one_tile_agrees_with_the_list() {
    for board in fields() {
        for removal in REMOVALS {
            let passes = |&tile: &usize| board.check_removal(Portable, tile, removal).is_ok();
            let passed = board.present().iter().filter(passes);
            assert_eq!(passed.collect::<TileSet>(), removable(&board, removal));
        }
    }
}

#[test]
fn removed_tiles_are_as_if_never_laid() {
    for field in fields() {
        for board in dwindling(field).skip(3).step_by(9) {
            for removal in REMOVALS {
                assert!(board.removable(removal).eq(board.renumbered().removable(removal)));
                let among = field.removable_among(Portable, board.present(), removal);
                assert_eq!(among, removable(&board, removal));
            }
        }
    }
}

/// The candidates that pass.
fn sift(sieve: &mut Sieve, board: &Board, removal: Removal) -> TileSet {
    let candidates = sieve.candidates(board).iter();
    candidates.filter(|&tile| sieve.passes(Portable, board, tile, removal)).collect()
}

#[test]
fn the_sieve_agrees_with_the_list_until_the_last_tile() {
    let (mut rng, mut jams) = (rng(1), 0);
    for removal in REMOVALS {
        for mut board in fields() {
            let mut sieve = Sieve::new(&board);
            while !board.is_empty() {
                let (passed, legal) =
                    (sift(&mut sieve, &board, removal), removable(&board, removal));
                if passed.is_empty() {
                    jams += 1;
                    assert_eq!(legal, board.present() - board.cuts(board.present()));
                } else {
                    assert_eq!(passed, legal);
                }
                let tile = pick(&mut rng, legal);
                sieve.removed(&board, tile);
                board.remove(tile);
            }
        }
    }
    assert_eq!(jams, JAMS.len());
}

#[test]
fn the_sieve_remembers_cuts_and_wedged_tiles() {
    for field in [EXAMPLE, WEDGED].map(board) {
        let mut sieve = Sieve::default();
        assert_eq!(sieve.candidates(&field), field.present());
        let passed = sift(&mut sieve, &field, Removal::Slide);
        assert_eq!(sieve.candidates(&field), passed);
    }
    let example = board(EXAMPLE);
    assert_eq!(Sieve::new(&example).candidates(&example), removable(&example, Removal::Slide));
}

#[test]
fn in_a_jam_every_tile_that_is_no_cut_may_go() {
    for jam in JAMS.map(board) {
        assert_eq!(sift(&mut Sieve::default(), &jam, Removal::Slide), TileSet::NONE);
        assert_eq!(jam.removable(Removal::Slide).count(), 2);
    }
}
