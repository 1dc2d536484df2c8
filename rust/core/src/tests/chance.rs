//! Draws that are supplied one at a time.

use crate::{Action, Chance, Draw, Rules};

use super::samples::{assert_refused, moments, one};

#[test]
fn supplying_a_games_draws_gives_that_game() {
    for seed in 0..3 {
        let mut earlier = moments(seed).peekable();
        let first = earlier.peek().unwrap().clone();
        let mut chance = Chance::new(first.position().players(), *first.rules()).unwrap();
        let (mut tiles, mut cards) = (first.bag().iter(), first.deck().iter());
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
                assert!(chance.outcomes().contains(&draw));
                chance.supply(draw).unwrap();
            }
            assert_eq!(chance.game().position().key(), game.position().key());
            assert!(chance.outcomes().is_empty());
        }
    }
}

#[test]
fn a_draw_out_of_place_is_refused() {
    let mut chance = Chance::new(2, Rules::default()).unwrap();
    let (card, tile) = (Draw::Card(one("R>G:B")), Draw::Tile(one("RGB")));
    let supply_any = |chance: &mut Chance, count| {
        (0..count).for_each(|_| chance.supply(chance.outcomes()[0]).unwrap());
    };
    assert_refused(chance.play(Action(0)), "a draw is due");
    assert_refused(chance.supply(tile), "a card is due");
    chance.supply(card).unwrap();
    assert_refused(chance.supply(card), "not in the deck");
    assert_eq!(chance.outcomes().len(), 23);
    supply_any(&mut chance, 9);
    assert_refused(chance.supply(card), "a tile is due");
    chance.supply(tile).unwrap();
    assert_refused(chance.supply(tile), "not in the bag");
    assert_eq!(chance.outcomes().len(), 31);
    supply_any(&mut chance, 4);
    assert_refused(chance.supply(tile), "no draw is due");
}

#[test]
fn each_draw_has_an_id() {
    assert!((0..44).all(|id| Draw::from_id(id).unwrap().id() == id));
    assert_eq!(Draw::from_id(20), Ok(Draw::Card(one("R>G:B"))));
    assert_refused(Draw::from_id(44), "no draw");
}
