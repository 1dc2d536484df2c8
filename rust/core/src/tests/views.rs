//! What a player can know, and what not.

use crate::{Deal, Game, Held, Layout, Phase, Reason, Rules};

use super::samples::{assert_refused, begin, building, moments};

#[test]
fn games_that_differ_only_in_secrets_give_equal_views() {
    let game = Game::new(2, Rules::default(), &Deal::seeded(1)).unwrap();
    let (mut bag, mut deck) = (game.bag().to_vec(), game.deck().to_vec());
    bag[5..].reverse();
    deck[5..].reverse();
    let deal = Deal { seed: 0, bag: Some(bag), deck: Some(deck) };
    let other = Game::new(2, Rules::default(), &deal).unwrap();
    let views = |player| [&game, &other].map(|game| game.view(player).unwrap());
    let ([same, alike], [one, unlike]) = (views(0), views(1));
    assert_eq!((same.key(), &same), (alike.key(), &alike));
    assert!(one != unlike && one.key() != unlike.key());
}

#[test]
fn a_view_lists_the_tiles_drawn_together_in_sorted_order() {
    let game = Game::new(2, Rules::default(), &Deal::seeded(1)).unwrap();
    let mut bag = game.bag().to_vec();
    bag[..4].sort_unstable_by(|one, other| other.cmp(one));
    let expected = [1, 0, 3, 2, 4].map(|draw| bag[draw]);
    assert!(bag[0] > bag[1] && bag[2] > bag[3]);
    let deal = Deal { bag: Some(bag), ..Deal::default() };
    let view = Game::new(2, Rules::default(), &deal).unwrap().view(0).unwrap();
    assert_eq!(view.drawn_tiles(), expected);
}

#[test]
fn a_sample_fits_its_view_and_keeps_all_that_is_known() {
    for (seed, game) in (0..).zip((0..3).flat_map(moments).step_by(7)) {
        let (truth, player) = (game.position(), seed as usize % game.position().players());
        let view = game.view(player).unwrap();
        let sample = view.sample(seed);
        assert_eq!(sample.view(player).unwrap(), view);
        assert_eq!(sample.history(), game.history());
        for made_up in [&sample, view.stand_in()] {
            let mut replayed = made_up.clone();
            if replayed.undo().is_some() {
                replayed.play(*made_up.actions().last().unwrap()).unwrap();
            }
            assert_eq!(replayed.position(), made_up.position());
        }
        let position = sample.position();
        assert_eq!((position.board(), position.scores()), (truth.board(), truth.scores()));
        assert_eq!(position.cards(player), truth.cards(player));
        for seat in 0..truth.players() {
            assert_eq!(position.tiles(seat), truth.tiles(seat));
            assert_eq!(position.cards(seat).len(), truth.cards(seat).len());
        }
    }
}

#[test]
fn each_unseen_card_is_as_likely_in_a_sample() {
    let layout = Layout { cards: vec![Held::Unknown(3), Held::Unknown(5)], ..building() };
    let view = begin(&layout).view(0).unwrap();
    let mut counts = [0; 24];
    for seed in 0..800 {
        view.sample(seed).position().cards(1).iter().for_each(|card| counts[card.index()] += 1);
    }
    // 5 of 20 cards: a mean of 200, and a standard deviation of 12.
    let unseen = view.stand_in().position().unseen(0);
    assert_eq!(unseen.len(), 20);
    assert!(unseen.iter().all(|card| (150..250).contains(&counts[card.index()])), "{counts:?}");
}

#[test]
fn a_view_shows_own_and_played_cards_only() {
    let game = moments(1).last().unwrap();
    let shown: crate::Cards = game.view(2).unwrap().dealt_cards().into_iter().flatten().collect();
    assert_eq!(shown, game.position().cards(2) | game.position().played_cards());
}

#[test]
fn only_the_mover_has_moves() {
    let game = begin(&building());
    let action = game.position().legal_actions()[0];
    assert_eq!(game.view(0).unwrap().check(action), Ok(()));
    assert_eq!(game.view(1).unwrap().check(action), Err(Reason::NotYourTurn));
    assert_refused(game.view(2), "no player 2");
    let over = moments(0).find(|game| game.position().phase() == Phase::Over).unwrap();
    assert_eq!(over.view(0).unwrap().check_turn(), Err(Reason::GameOver));
}
