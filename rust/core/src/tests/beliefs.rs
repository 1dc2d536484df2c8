//! What the network makes of the other hands.

use crate::game::Position;
use crate::{Cards, Game, Network, Phase, Policy};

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

#[test]
fn the_true_hand_gets_likelier_as_an_opponent_plays() {
    let right = |actions| {
        let of_game = |seed| {
            let game = played(2, seed, Policy::Greedy, actions);
            let hand = game.position().cards(1);
            let hits = worlds(&game, 50).map(|world| (hand & world.cards(1)).len());
            hits.sum::<usize>() as f64 / (50 * hand.len()) as f64
        };
        (0..40).map(of_game).sum::<f64>() / 40.0
    };
    let [blind, early, late] = [0, 4, 20].map(right);
    assert!((blind - 5.0 / 19.0).abs() < 0.02, "{blind}");
    assert!(early > blind + 0.01 && late > early + 0.03, "{blind} {early} {late}");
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
