//! Draws that are supplied one at a time.

use crate::{Action, Chance, Draw, Event, Position, Rules};

use super::samples::{assert_refused, moments, one};

/// The first of the likeliest draws.
fn likeliest(chance: &Chance) -> (Draw, f64) {
    chance.odds().reduce(|best, next| if next.1 > best.1 { next } else { best }).unwrap()
}

#[test]
fn supplying_a_games_draws_gives_that_game() {
    for seed in 0..3 {
        let mut earlier = moments(seed).peekable();
        let first = earlier.peek().unwrap().clone();
        let mut chance = Chance::new(first.position().players(), *first.rules()).unwrap();
        let (mut tiles, mut cards) = (first.bag().iter(), first.deck().iter());
        let mut last_key = None;
        for game in earlier {
            if let Some(&action) = game.actions().last() {
                chance.play(action).unwrap();
            }
            while chance.is_due() {
                let draw = if let Some(player) = chance.receiver() {
                    let card = *cards.next().unwrap();
                    assert!(game.position().cards(player).contains(card));
                    Draw::Card(card)
                } else {
                    Draw::Tile(*tiles.next().unwrap())
                };
                assert!(chance.odds().any(|(possible, _)| possible == draw));
                assert_eq!(chance.settled().map(Position::key), last_key);
                chance.supply(draw).unwrap();
                assert!(
                    matches!(chance.events().pop(), Some(Event::Draw { draw: last, .. }) if last == draw)
                );
            }
            assert_eq!(chance.game().position().key(), game.position().key());
            last_key = Some(game.position().key());
            assert_eq!(chance.odds().count(), 0);
        }
    }
}

#[test]
fn a_draw_out_of_place_is_refused() {
    let mut chance = Chance::new(2, Rules::default()).unwrap();
    let (card, tile) = (Draw::Card(one("R>G:B")), Draw::Tile(one("RGB")));
    let supply_any = |chance: &mut Chance, count| {
        (0..count).for_each(|_| chance.supply(likeliest(chance).0).unwrap());
    };
    assert_refused(chance.play(Action(0)), "a draw is due");
    assert_refused(chance.supply(tile), "a card is due");
    chance.supply(card).unwrap();
    assert_refused(chance.supply(card), "not in the deck");
    assert!(chance.odds().map(|(_, odds)| odds).eq([1.0 / 23.0; 23]));
    supply_any(&mut chance, 9);
    assert_refused(chance.supply(card), "a tile is due");
    chance.supply(tile).unwrap();
    assert_refused(chance.supply(tile), "not in the bag");
    assert_eq!(likeliest(&chance), (Draw::Tile(one("RRG")), 2.0 / 31.0));
    supply_any(&mut chance, 4);
    assert_refused(chance.supply(tile), "no draw is due");
}

#[test]
fn each_draw_has_an_id() {
    assert!((0..44).all(|id| Draw::from_id(id).unwrap().id() as i64 == id));
    assert_eq!(Draw::from_id(20), Ok(Draw::Card(one("R>G:B"))));
    assert_refused(Draw::from_id(44), "no draw");
    assert_refused(Draw::from_id(-1), "no draw");
}

#[test]
fn in_the_middle_of_a_deal_any_unseen_card_is_as_likely_in_another_hand() {
    let mut chance = Chance::new(3, Rules::default()).unwrap();
    (0..6).for_each(|_| chance.supply(likeliest(&chance).0).unwrap());
    // Player 1 has two cards of four. The two that stand in for the rest must not count as seen.
    let (truth, mut counts) = (chance.events(), [0; 44]);
    for seed in 0..2200 {
        let events = chance.resampled_events(1, seed).unwrap();
        assert_eq!(events[4..], truth[4..]);
        let Event::Draw { draw, .. } = events[seed as usize % 4] else { panic!("no draw") };
        counts[draw.id()] += 1;
    }
    // 100 are expected of each, with a standard deviation of 10.
    assert_eq!(counts.iter().filter(|count| (60..140).contains(*count)).count(), 22);
}
