//! What the search makes of the other hands.

use crate::search::beliefs::{World, worlds};
use crate::search::budget::Meter;
use crate::search::model::Greedy;
use crate::{Budget, Cards, Game, Policy};

use super::samples::{moments, played, rng};

/// Player 0's guesses.
fn guesses(game: &Game) -> Vec<World> {
    let meter = Meter::start(Budget::Simulations(100));
    worlds(&game.view(0).unwrap(), &Greedy, &meter, &mut rng(1))
}

/// The mean of `measure` over the guesses in twelve games of two.
fn mean(policy: Policy, actions: usize, measure: impl Fn(&Game, &World) -> f64) -> f64 {
    let of_game = |seed| {
        let game = played(2, seed, policy, actions);
        let worlds = guesses(&game);
        worlds.iter().map(|world| measure(&game, world)).sum::<f64>() / worlds.len() as f64
    };
    (0..12).map(of_game).sum::<f64>() / 12.0
}

/// The part of player 1's hand that a world has right.
fn right(game: &Game, world: &World) -> f64 {
    let hand = game.position().cards(1);
    (hand & world.cards[1]).len() as f64 / hand.len() as f64
}

#[test]
fn the_true_hand_gets_likelier_as_a_greedy_opponent_plays() {
    let [blind, early, late] = [0, 8, 24].map(|actions| mean(Policy::Greedy, actions, right));
    assert!((blind - 5.0 / 19.0).abs() < 0.03, "{blind}");
    assert!(early > blind + 0.03 && late > early + 0.05, "{blind} {early} {late}");
}

#[test]
fn only_a_greedy_opponent_is_taken_for_one() {
    let taken = |_: &Game, world: &World| f64::from(u8::from(world.predictable[1]));
    let [greedy, random] = [Policy::Greedy, Policy::Random].map(|policy| mean(policy, 28, taken));
    assert!(greedy > 0.7 && random < 0.1, "{greedy} {random}");
}

#[test]
fn every_world_fits_what_the_player_sees() {
    for game in (0..3).flat_map(moments).step_by(9) {
        let seen = game.view(0).unwrap().key();
        for world in guesses(&game).into_iter().step_by(16) {
            let mut position = *game.position();
            world.deal(&mut position);
            assert_eq!(position.key_for(Some(0)), seen);
            let piles = [position.deck, position.played].into_iter().chain(position.cards);
            assert_eq!(piles.clone().map(Cards::len).sum::<usize>(), 24);
            assert_eq!(piles.fold(Cards::NONE, |all, pile| all | pile), Cards::ALL);
        }
    }
}
