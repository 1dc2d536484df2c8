//! What the network makes of the other hands.

use crate::game::Position;
use crate::net::Beliefs;
use crate::{Cards, Game, Lessons, Network, Phase, Policy, Rules, anatomy};

use super::samples::{moments, played, rng};

/// The mover's guesses.
fn worlds(game: &Game, count: u64) -> impl Iterator<Item = Position> {
    let guess = Network::shipped().read(game).1;
    (0..count).map(move |seed| {
        let mut world = *game.position();
        guess.redeal(&mut world, game.position().current_player(), &mut rng(seed));
        world
    })
}

/// The part of player 1's hand that the worlds get right, and the part that blind ones would.
fn right(policy: Policy, actions: usize) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for game in (0..40).map(|seed| played(2, seed, policy, actions)) {
        let hand = game.position().cards(1);
        let hits = worlds(&game, 50).map(|world| (hand & world.cards(1)).len());
        sums[0] += hits.sum::<usize>() as f64 / (50 * hand.len()) as f64;
        sums[1] += hand.len() as f64 / game.position().unseen(0).len() as f64;
    }
    sums.map(|sum| sum / 40.0)
}

#[test]
fn the_true_hand_gets_likelier_as_an_opponent_plays() {
    let [blind, early, late] = [0, 4, 20].map(|actions| right(Policy::Greedy, actions)[0]);
    assert!((blind - 5.0 / 19.0).abs() < 0.02, "{blind}");
    assert!(early > blind + 0.01 && late > early + 0.03, "{blind} {early} {late}");
}

#[test]
fn it_reads_the_network_as_well() {
    let [read, blind] = right(Policy::Net, 20);
    assert!(read > blind + 0.05, "{read} {blind}");
}

#[test]
fn the_chances_of_a_hand_add_up_to_its_size() {
    for game in (0..6).flat_map(moments) {
        let (position, beliefs) =
            (game.position(), Beliefs::of(Network::shipped(), &game, |_| true));
        for (player, chances) in beliefs.guess(position, 0).0.into_iter().enumerate() {
            let sum = chances.0.map(f32::from).iter().sum::<f32>() / f32::from(anatomy::CERTAIN);
            assert!((sum - position.cards(player).len() as f32).abs() < 0.2, "{chances:?}");
        }
    }
}

#[test]
fn a_new_hand_makes_a_guess_less_sure() {
    let game = played(2, 1, Policy::Net, 24);
    let beliefs = Beliefs::of(Network::shipped(), &game, |_| true);
    let range = |position: &Position| {
        let log_odds = beliefs.log_odds(position, 1);
        log_odds.iter().max().unwrap() - log_odds.iter().min().unwrap()
    };
    let mut dealt = *game.position();
    dealt.cards[1] = dealt.deck.iter().take(5).fold(dealt.cards[1], |hand, card| hand | card);
    assert!(0 < range(&dealt) && range(&dealt) <= range(game.position()) / 2 + 1);
}

#[test]
fn a_lesson_holds_the_hand_that_is_left_after_each_action() {
    for careless in [false, true] {
        let lessons =
            Lessons { players: 2, rules: Rules::default(), seed: 1, whims: 0.0, careless };
        let moments = lessons.play(Network::shipped()).unwrap();
        let cards = |moment: usize| moments[moment].reading.clone().unwrap().cards;
        assert_eq!(cards(0).iter().flatten().count(), 19);
        assert_eq!(cards(0).iter().flatten().filter(|&&(_, held)| held).count(), 5);
        for reading in moments.iter().filter_map(|moment| moment.reading.as_ref()) {
            let misses =
                reading.cards.iter().flatten().map(|&(chance, held)| chance - f32::from(held));
            assert!(misses.sum::<f32>().abs() < 0.2);
        }
    }
}

#[test]
fn every_world_fits_what_the_player_sees() {
    let games = (0..3).flat_map(moments).filter(|game| game.position().phase() != Phase::Over);
    for game in games.step_by(5) {
        let mover = game.position().current_player();
        for world in worlds(&game, 8) {
            assert_eq!(world.key_for(Some(mover)), game.view(mover).unwrap().key());
            let piles = [world.deck, world.played].into_iter().chain(world.cards);
            assert_eq!(piles.clone().map(Cards::len).sum::<usize>(), 24);
            assert_eq!(piles.fold(Cards::NONE, |all, pile| all | pile), Cards::ALL);
        }
    }
}
