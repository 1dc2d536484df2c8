//! The deal, turns, and the ends of the phases.

use crate::{Cards, Deal, Game, Layout, Phase, Position, Removal, Rules, Tile};

use super::samples::{
    EXAMPLE, assert_refused, begin, building, dismantling, known, many, moments, one, spelt,
};

/// A game with the first `tiles` kinds of tile and the cards, both in sorted order.
fn sorted_deal(players: usize, tiles: usize) -> crate::Result<Game> {
    let bag: Vec<_> = Tile::all().take(tiles).collect();
    let rules = Rules::new(Removal::Slide, Some(&bag))?;
    Game::new(
        players,
        rules,
        &Deal { seed: 0, bag: Some(bag), deck: Some(Cards::ALL.iter().collect()) },
    )
}

fn lay(game: &mut Game, tiles: usize) {
    for _ in 0..tiles {
        game.play(game.position().legal_actions()[0]).unwrap();
    }
}

fn turn(game: &Game) -> (Phase, usize, u8) {
    let position = game.position();
    (position.phase(), position.current_player(), position.actions_left())
}

fn card_counts(position: &Position) -> Vec<usize> {
    (0..position.players()).map(|player| position.cards(player).len()).collect()
}

#[test]
fn the_deal_goes_round_in_whole_hands() {
    for (players, hand) in [(2, 5), (3, 4), (4, 3)] {
        let game = sorted_deal(players, 20).unwrap();
        let (position, bag) = (game.position(), game.bag());
        for player in 0..players {
            let cards = position.cards(player);
            assert_eq!(spelt(cards.iter()), spelt(&game.deck()[player * hand..][..hand]));
            assert_eq!(position.unseen(player), Cards::ALL - cards);
            assert_eq!(position.tiles(player), &bag[2 * player..][..2]);
        }
        assert_eq!(spelt(position.board().placements()), format!("{}@0,0/0", bag[2 * players]));
        assert_eq!(position.bag_tiles(), &bag[2 * players + 1..]);
        assert_eq!((turn(&game), position.scores()), ((Phase::Build, 0, 2), &[0; 4][..players]));
    }
}

#[test]
fn a_game_that_cannot_be_dealt_is_refused() {
    assert_refused(sorted_deal(1, 20), "2 to 4 players, not 1");
    assert_refused(sorted_deal(5, 20), "2 to 4 players, not 5");
    assert_refused(sorted_deal(3, 6), "3 players need 7 tiles");
    assert!(sorted_deal(3, 7).is_ok());
    let short = Deal { deck: Some(many("R>G:B")), ..Deal::default() };
    assert_refused(Game::new(2, Rules::default(), &short), "24 cards, not 1");
    let alike = Deal { bag: Some(vec![one("RGB"); 32]), ..Deal::default() };
    assert_refused(Game::new(2, Rules::default(), &alike), "1 of RGB, not 32");
}

#[test]
fn a_turn_is_two_actions_and_then_a_refill() {
    let mut game = sorted_deal(3, 20).unwrap();
    for (round, player) in [0, 1, 2, 0].into_iter().enumerate() {
        let held = game.position().tiles(player).to_vec();
        lay(&mut game, 1);
        assert_eq!(turn(&game), (Phase::Build, player, 1));
        assert_eq!(game.position().tiles(player), &held[1..]);
        lay(&mut game, 1);
        assert_eq!(turn(&game), (Phase::Build, (player + 1) % 3, 2));
        assert_eq!(game.position().tiles(player), &game.bag()[7 + 2 * round..][..2]);
    }
}

#[test]
fn a_card_scores_at_once_and_one_tile_is_drawn() {
    let mut game = begin(&building());
    game.play_move(one("R>B:G")).unwrap();
    let position = game.position();
    assert_eq!((position.scores(), turn(&game)), (&[8, 4][..], (Phase::Build, 1, 2)));
    assert_eq!(spelt(position.cards(0).iter()), "Y>R:B");
    assert_eq!(spelt(position.played_cards().iter()), "R>B:G B>Y:R");
    let mut hand = [one("RGB"), game.bag()[0]];
    hand.sort_unstable();
    assert_eq!(position.tiles(0), hand);
}

#[test]
fn building_ends_when_the_bag_cannot_refill_a_hand() {
    // A bag that a whole refill empties lets the next player build.
    for (tiles, laid, beginner) in [(5, 2, 1), (6, 2, 1), (7, 4, 0), (8, 4, 0), (9, 6, 1)] {
        let mut game = sorted_deal(2, tiles).unwrap();
        lay(&mut game, laid - 1);
        assert_eq!(game.position().phase(), Phase::Build);
        lay(&mut game, 1);
        let position = game.position();
        assert_eq!(turn(&game), (Phase::Dismantle, beginner, 2));
        assert!(position.tiles(0).is_empty() && position.tiles(1).is_empty());
        let hand = game.deck()[..5].iter().chain(&game.deck()[10..15]);
        assert_eq!(spelt(position.cards(0).iter()), spelt(hand));
        assert_eq!(card_counts(position), [10, 10]);
    }
}

#[test]
fn one_tile_in_the_bag_is_enough_after_a_card() {
    for (left, phase) in [("", Phase::Dismantle), ("RRG", Phase::Build)] {
        let layout = building();
        let laid = layout.board.iter().map(|placement| placement.tile);
        let mix: Vec<_> = laid.chain(layout.tiles.concat()).chain(many(left)).collect();
        let rules = Rules::new(Removal::Slide, Some(&mix)).unwrap();
        let mut game = Game::from_layout(&layout, rules, &Deal::default()).unwrap();
        game.play_move(one("R>B:G")).unwrap();
        assert_eq!(turn(&game), (phase, 1, 2));
    }
}

#[test]
fn building_ends_with_a_players_last_card() {
    let mut game = begin(&Layout { cards: vec![known("R>B:G"), known("G>B:Y")], ..building() });
    game.play_move(one("R>B:G")).unwrap();
    assert_eq!(turn(&game), (Phase::Dismantle, 1, 2));
    assert_eq!(card_counts(game.position()), [5, 6]);
}

#[test]
fn a_last_card_of_the_second_phase_brings_no_more() {
    let mut game =
        begin(&Layout { cards: vec![known("R>B:G"), known("")], ..dismantling(EXAMPLE) });
    game.play_move(one("R>B:G")).unwrap();
    assert_eq!(turn(&game), (Phase::Dismantle, 1, 2));
    assert_eq!(card_counts(game.position()), [0, 0]);
}

#[test]
fn the_game_ends_with_the_last_tile_even_in_the_middle_of_a_turn() {
    for actions_left in [1, 2] {
        let mut game =
            begin(&Layout { actions_left, current_player: 1, ..dismantling("RGB@0,0/0") });
        game.play_move(one("x1,0")).unwrap();
        assert_eq!(turn(&game), (Phase::Over, 1, 0));
        assert!(game.position().legal_actions().is_empty() && game.position().preview().is_empty());
    }
}

#[test]
fn undo_brings_back_every_earlier_moment() {
    let mut earlier: Vec<_> = moments(1).collect();
    let mut game = earlier.pop().unwrap();
    let mut history = game.history();
    while let Some(before) = earlier.pop() {
        assert_eq!(game.undo(), history.pop());
        assert_eq!((&game, game.position()), (&before, before.position()));
    }
    assert_eq!(game.undo(), None);
}
