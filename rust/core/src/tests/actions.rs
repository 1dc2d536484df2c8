//! Action ids, the ways to list them, and the reasons for refusing one.

use crate::{Action, Cards, Game, Layout, Move, NUM_ACTIONS, Reason};

use super::samples::{EXAMPLE, WEDGED, begin, building, dismantling, one, positions};

#[test]
fn ids_follow_the_documented_formula() {
    assert_eq!(NUM_ACTIONS, 4664);
    let id = |layout: &Layout, text| begin(layout).position().action_of(one(text)).unwrap().0;
    let second = dismantling(EXAMPLE);
    assert_eq!([id(&second, "x0,0"), id(&second, "x2,1")], [4608, 4609]);
    assert_eq!([id(&second, "R>G:B"), id(&second, "Y>B:G")], [4640, 4663]);
    let game = begin(&Layout { current_player: 1, actions_left: 2, ..two_tiles_each() });
    let first_spot = (0..6).map(|id| game.position().move_of(Action(id)).unwrap().to_string());
    let names: Vec<_> =
        first_spot.map(|name| format!("{}{}", &name[..3], &name[name.len() - 2..])).collect();
    assert_eq!(names, ["RBB/0", "RBB/2", "RBB/4", "GGB/0", "GGB/2", "GGB/4"]);
}

fn two_tiles_each() -> Layout {
    Layout {
        tiles: vec![vec![one("RRB"); 2], building().tiles.remove(1)],
        actions_left: 2,
        ..building()
    }
}

#[test]
fn the_list_the_mask_the_count_and_the_check_agree_on_every_id() {
    for position in positions(7) {
        let (listed, mut mask) = (position.legal_actions(), [7; NUM_ACTIONS]);
        position.write_mask(&mut mask);
        let ids = || (0..NUM_ACTIONS as u16).map(Action);
        assert!(ids().filter(|&action| position.check(action).is_ok()).eq(listed.clone()));
        assert!(ids().filter(|action| mask[usize::from(action.0)] == 1).eq(listed.clone()));
        assert_eq!(mask.iter().map(|&flag| usize::from(flag)).sum::<usize>(), listed.len());
        assert_eq!(position.count_actions(), listed.len());
    }
}

#[test]
fn an_id_and_its_move_lead_to_each_other() {
    for position in positions(7) {
        for action in position.legal_actions().into_iter().rev().step_by(5).take(30) {
            assert_eq!(position.action_of(position.move_of(action).unwrap()), Ok(action));
        }
    }
}

#[test]
fn each_cards_id_names_that_very_card() {
    let game = begin(&building());
    for (id, card) in (4640..).zip(Cards::ALL.iter()) {
        assert_eq!(game.position().move_of(Action(id)), Ok(Move::Score(card)));
    }
}

#[test]
fn equal_tiles_give_their_moves_once() {
    let game = begin(&two_tiles_each());
    assert_eq!(game.position().legal_actions().len(), 3 * 66);
    assert_eq!(game.position().check(Action(3)), Err(Reason::NoSuchAction));
}

#[track_caller]
fn assert_illegal(game: &Game, text: &str, reason: Reason) {
    let (mut tried, play) = (game.clone(), one::<Move>(text));
    assert_eq!(tried.play_move(play), Err(reason.refuse(play)));
    assert_eq!((&tried, tried.position()), (game, game.position()));
}

#[test]
fn an_illegal_move_is_told_why_and_changes_nothing() {
    let first = begin(&building());
    assert_illegal(&first, "RRG@-2,0/0", Reason::TileNotHeld);
    assert_illegal(&first, "RGB@0,0/0", Reason::Overlaps);
    assert_illegal(&first, "RGB@20,0/0", Reason::NotTouching);
    assert_illegal(&first, "x0,0", Reason::WrongPhase);
    assert_illegal(&first, "G>B:Y", Reason::CardNotHeld);
    assert_illegal(&first, "Y>R:B", Reason::NotLarger);
    assert_illegal(&begin(&two_tiles_each()), "R>B:G", Reason::TileActionFirst);
    let second = begin(&dismantling(EXAMPLE));
    assert_illegal(&second, "RGB@-2,0/0", Reason::WrongPhase);
    assert_illegal(&second, "x9,9", Reason::NoTile);
    assert_illegal(&second, "x2,0", Reason::Splits);
    assert_illegal(&begin(&dismantling(WEDGED)), "x0,0", Reason::Blocked);
    let mut over = begin(&dismantling("RGB@0,0/0"));
    over.play_move(one("x0,0")).unwrap();
    for play in ["R>B:G", "x0,0", "RGB@0,0/0"] {
        assert_illegal(&over, play, Reason::GameOver);
    }
    assert_eq!(over.position().check(Action(4640)), Err(Reason::GameOver));
}

#[test]
fn an_illegal_id_is_spelt_out_if_it_names_a_move() {
    let mut game = begin(&dismantling(EXAMPLE));
    assert_eq!(game.play(Action(4609)), Err(Reason::Splits.refuse("x2,0")));
    assert_eq!(game.play(Action(4616)), Err(Reason::NoSuchAction.refuse("action 4616")));
    assert_eq!(game.play(Action(0)), Err(Reason::WrongPhase.refuse("action 0")));
    assert_eq!(Action::from_id(4608), Action(4608));
    for id in [-1, 4664, 65536 + 4608, i64::MIN] {
        assert_eq!(game.position().check(Action::from_id(id)), Err(Reason::NoSuchAction));
    }
}
