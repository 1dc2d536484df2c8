//! Previews, against the regions after really playing the move.

use crate::board::Regions;
use crate::cpu::Portable;
use crate::{Board, Preview, Tile};

use super::samples::{dwindling, fields, positions, rng};

#[test]
fn a_preview_is_what_playing_the_action_does() {
    let mut rng = rng(1);
    for position in positions(5) {
        let previews = position.preview();
        assert!(previews.iter().map(|preview| preview.action).eq(position.legal_actions()));
        // From the back, so that every card and removal is tried. Placements are many.
        let tried = previews.iter().rev().enumerate().filter(|(n, _)| *n < 32 || n % 7 == 0);
        for (_, &preview @ Preview { action, .. }) in tried {
            let (mut after, mover) = (position, position.current_player());
            after.apply(Portable, action, &mut rng);
            let points = (after.scores()[mover] - position.scores()[mover]) as u8;
            assert_eq!(preview, Preview { action, sizes: after.board().sizes(), points });
        }
    }
}

#[test]
fn sizes_after_laying_hold_on_the_largest_fields() {
    let mut rng = rng(2);
    for field in fields() {
        // With more on the field, nobody holds a tile.
        let board = Board::new(&field.placements().take(29).collect::<Vec<_>>()).unwrap();
        let tiles = [0, 1].map(|_| Tile::nth(rng.below(20) as usize));
        board.sizes_after_laying(
            Portable,
            &Regions::of(Portable, &board),
            &tiles,
            |spot, sizes| {
                let (mut after, variant) = (board, rng.below(6) as usize);
                after.lay(Portable, tiles[variant / 3], board.shape(spot), variant % 3);
                assert_eq!(sizes[variant], after.sizes());
            },
        );
    }
}

#[test]
fn sizes_after_removing_hold_for_every_tile() {
    for board in fields().flat_map(dwindling).step_by(7) {
        let sizes =
            board.sizes_after_removing(Portable, &Regions::of(Portable, &board), board.present());
        for tile in board.present() {
            let mut after = board;
            after.remove(tile);
            assert_eq!(sizes[tile], after.sizes());
        }
    }
}
