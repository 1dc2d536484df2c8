//! Games that begin at a position made by hand.

use crate::{Card, Cards, Deal, Game, Held, Layout, Phase, Removal, Rules};

use super::samples::{
    EXAMPLE, assert_refused, begin, building, dismantling, known, many, moments, rules, spelt,
};

fn start(mut layout: Layout, change: impl FnOnce(&mut Layout)) -> crate::Result<Game> {
    change(&mut layout);
    Game::from_layout(&layout, Rules::default(), &Deal::default())
}

#[test]
fn a_game_begins_where_its_layout_says() {
    let second_to_move = Layout { current_player: 1, actions_left: 2, ..dismantling(EXAMPLE) };
    for layout in [building(), second_to_move] {
        let game = Game::from_layout(&layout, rules(Removal::Edge), &Deal::default()).unwrap();
        assert_eq!(game.position().removal, Removal::Edge);
        assert_eq!(game.deck().len(), 20);
        assert_eq!(game.bag().len(), if layout.phase == Phase::Build { 21 } else { 0 });
        assert_eq!(game.position().bag_tiles().len(), game.bag().len());
        assert_eq!(game.layout(), Some(layout));
    }
    assert_eq!(moments(0).next().unwrap().layout(), None);
}

#[test]
fn every_moment_of_a_game_is_a_layout_with_the_same_key() {
    for game in (0..3).flat_map(moments).step_by(3) {
        let position = game.position();
        let seats = 0..position.players();
        let layout = Layout {
            board: position.board().placements().collect(),
            tiles: seats.clone().map(|seat| position.tiles(seat).to_vec()).collect(),
            cards: seats.map(|seat| Held::Known(position.cards(seat).iter().collect())).collect(),
            scores: position.scores().to_vec(),
            phase: position.phase(),
            current_player: position.current_player(),
            actions_left: position.actions_left().into(),
            played_cards: position.played_cards().iter().collect(),
        };
        let copy = Game::from_layout(&layout, *game.rules(), &Deal::default()).ok();
        let expected = (position.phase() != Phase::Over).then(|| position.key());
        assert_eq!(copy.map(|copy| copy.position().key()), expected);
    }
}

/// A layout in which player 0 holds two unknown cards, and the sorted deck that goes with it.
fn two_unknown() -> (Layout, Vec<Card>) {
    let layout = Layout { cards: vec![Held::Unknown(2), known("R>G:Y")], ..building() };
    let named: Cards = many("R>G:Y B>Y:R").into_iter().collect();
    (layout, (Cards::ALL - named).iter().collect())
}

#[test]
fn unknown_cards_come_from_the_front_of_the_deck() {
    let (layout, deck) = two_unknown();
    let deal = Deal { deck: Some(deck), ..Deal::default() };
    let game = Game::from_layout(&layout, Rules::default(), &deal).unwrap();
    assert_eq!(spelt(game.position().cards(0).iter()), "R>G:B R>B:G");
    assert_eq!(spelt(game.position().cards(1).iter()), "R>G:Y");
    assert_eq!(begin(&layout).position().cards(0).len(), 2);
}

#[test]
fn the_order_within_a_hand_makes_no_other_game() {
    let [straight, swapped] = [0, 1].map(|other| {
        let (layout, mut deck) = two_unknown();
        deck.swap(0, other);
        let deal = Deal { deck: Some(deck), ..Deal::default() };
        Game::from_layout(&layout, Rules::default(), &deal).unwrap()
    });
    assert_eq!(straight, swapped);
}

#[test]
fn an_impossible_turn_is_refused() {
    let refused = |change: fn(&mut Layout), cause| assert_refused(start(building(), change), cause);
    refused(|layout| layout.scores.push(0), "one entry a player");
    refused(|layout| layout.cards.truncate(1), "one entry a player");
    refused(|layout| layout.current_player = 2, "below 2, not 2");
    refused(|layout| layout.actions_left = 0, "1 or 2, not 0");
    refused(|layout| layout.actions_left = 3, "1 or 2, not 3");
    refused(|layout| layout.phase = Phase::Over, "cannot start");
    refused(|layout| layout.board.clear(), "at least one tile");
    refused(|layout| layout.scores[1] = -1, "0 to 1000, not -1");
    refused(|layout| layout.scores[1] = 1001, "0 to 1000, not 1001");
    assert!(start(building(), |layout| layout.scores = vec![0, 1000]).is_ok());
}

#[test]
fn impossible_tiles_are_refused() {
    let refused = |change: fn(&mut Layout), cause| assert_refused(start(building(), change), cause);
    refused(|layout| layout.actions_left = 2, "player 0 must hold 2 tiles");
    refused(|layout| layout.tiles[1].truncate(1), "player 1 must hold 2 tiles");
    refused(|layout| layout.phase = Phase::Dismantle, "player 0 must hold 0 tiles");
    refused(|layout| layout.tiles[0] = many("RRY"), "more RRY tiles than the mix");
}

#[test]
fn impossible_cards_are_refused() {
    assert_refused(start(building(), |layout| layout.cards[1] = known("B>Y:R")), "appears twice");
    // The first phase must leave a second hand for each player in the deck.
    for (layout, hands, room) in [(building(), 1..=5, 14), (dismantling(EXAMPLE), 0..=10, 24)] {
        let with = |held, played| {
            start(layout.clone(), |layout| {
                layout.cards = vec![Held::Unknown(1), Held::Unknown(held)];
                layout.played_cards = Cards::ALL.iter().take(played).collect();
            })
        };
        for held in 0..12 {
            assert_eq!(with(held, 0).is_ok(), hands.contains(&held), "{held}");
        }
        assert!(with(3, room - 4).is_ok());
        assert_refused(with(3, room - 3), &format!("at most {room} cards"));
    }
}
