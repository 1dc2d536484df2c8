//! Guessing the hands. After each action, the belief net revises the odds of its player's cards.

use crate::context::{Belief, Context};
use crate::cpu::{Lanes, Portable};
use crate::encoding::{CERTAIN, certain};
use crate::eval::CardProbabilities;
use crate::pieces::{Card, Cards};
use crate::position::{Action, Position};

use super::belief_inputs::{INPUTS, encode};
use super::mlp::ONE;
use super::{BeliefNet, Network};

/// No log odds are further from 0, so that later actions can still overturn them.
const MAX_LOG_ODDS: i16 = 5 * ONE as i16;
/// The rounds in which odds are scaled to a hand's size.
const SCALING_ROUNDS: usize = 4;

/// What one player's actions say of their hand.
#[derive(Clone, Copy, Debug, Default)]
struct HandOdds {
    /// For each card, in fixed point. Only their differences count.
    log_odds: [i16; Card::COUNT],
    /// The size of the hand after the player's last action.
    held: usize,
}

/// What everybody can believe of each player's hand.
#[derive(Clone)]
pub struct NetBelief {
    network: Network,
    hands: [HandOdds; 4],
}

impl Belief for NetBelief {
    fn observe(&mut self, context: &Context, action: Action) {
        self.revise(context, action);
    }

    fn source(&self) -> usize {
        self.network.address()
    }
}

impl NetBelief {
    /// Before any action.
    pub fn new(network: &Network) -> Self {
        Self { network: network.clone(), hands: Default::default() }
    }

    /// Notes an action before it is played, and returns the net's inputs.
    pub fn revise(&mut self, context: &Context, action: Action) -> [i16; INPUTS] {
        let position = context.position();
        let mover = context.position().current_player();
        let mut log_odds = self.log_odds(position, mover);
        let (order, inputs) = encode(context, action, log_odds);
        let changes = BeliefNet::run(&self.network.weights().belief, &inputs);
        for (card, change) in order.cards.0.into_iter().zip(changes) {
            let odds = &mut log_odds[card as usize];
            *odds = odds.saturating_add(change).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS);
        }
        let held = position.cards(mover).len() - usize::from(action.card().is_some());
        self.hands[mover] = HandOdds { log_odds, held };
        inputs
    }

    /// A player's log odds now. Nothing is known of newly dealt cards, so they weaken the odds.
    pub fn log_odds(&self, position: &Position, player: usize) -> [i16; Card::COUNT] {
        let HandOdds { log_odds, held } = self.hands[player];
        let now = position.cards(player).len();
        if now <= held {
            return log_odds;
        }
        log_odds.map(|odds| (i32::from(odds) * held as i32 / now as i32) as i16)
    }

    /// The hands as the mover takes them to be. It reads nothing that they cannot see.
    pub fn guess(&self, position: &Position) -> CardProbabilities {
        let mover = position.current_player();
        let mut hands = CardProbabilities::default();
        hands.0[mover] = certain(Portable, position.cards(mover));
        for player in position.opponents(mover) {
            let held = position.cards(player).len();
            let chances =
                scale_to_hand(self.log_odds(position, player), position.unseen(mover), held);
            let Lanes(lanes) = &mut hands.0[player];
            for (lane, chance) in lanes.iter_mut().zip(chances) {
                *lane = (chance * f32::from(CERTAIN) + 0.5) as i8;
            }
        }
        hands
    }
}

/// Probabilities for the `unseen` cards that add up to about `held`. All odds get the same factor.
pub fn scale_to_hand(
    log_odds: [i16; Card::COUNT],
    unseen: Cards,
    held: usize,
) -> [f32; Card::COUNT] {
    let mut odds = [0.0; Card::COUNT];
    for card in unseen.iter() {
        odds[card.index()] = libm::expf(f32::from(log_odds[card.index()]) / ONE as f32);
    }
    let chances = |odds: [f32; Card::COUNT]| odds.map(|odds| odds / (1.0 + odds));
    let mean_odds = |sum: f32| (sum + 1e-4) / (unseen.len() as f32 - sum + 1e-4);
    for _ in 0..SCALING_ROUNDS {
        let factor = mean_odds(held as f32) / mean_odds(chances(odds).iter().sum());
        odds = odds.map(|odds| odds * factor);
    }
    chances(odds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn belief_of(game: &Game) -> NetBelief {
        let mut belief = NetBelief::new(&Network::SHIPPED);
        game.catch_up(&mut belief);
        belief
    }

    /// The mover's guesses.
    fn determinizations(game: &Game, count: u64) -> impl Iterator<Item = Position> {
        let guess = belief_of(game).guess(game.position());
        (0..count).map(move |seed| {
            let mut drawn = *game.position();
            guess.redeal(&mut drawn, game.position().current_player(), &mut rng(seed));
            drawn
        })
    }

    /// The part of player 1's hand that the determinizations get right, and the part that blind ones would.
    fn right(policy: &dyn Policy, actions: usize) -> [f64; 2] {
        let mut sums = [0.0; 2];
        for game in (0..40).map(|seed| played(2, seed, policy, actions)) {
            let hand = game.position().cards(1);
            let hits = determinizations(&game, 50).map(|drawn| (hand & drawn.cards(1)).len());
            sums[0] += hits.sum::<usize>() as f64 / (50 * hand.len()) as f64;
            sums[1] += hand.len() as f64 / game.position().unseen(0).len() as f64;
        }
        sums.map(|sum| sum / 40.0)
    }

    #[test]
    fn the_true_hand_gets_likelier_as_an_opponent_plays() {
        let [blind, early, late] = [0, 4, 20].map(|actions| right(&Greedy, actions)[0]);
        assert!((blind - 5.0 / 19.0).abs() < 0.02, "{blind}");
        assert!(early > blind + 0.01 && late > early + 0.03, "{blind} {early} {late}");
    }

    #[test]
    fn it_reads_the_network_as_well() {
        let [read, blind] = right(&Network::SHIPPED, 20);
        assert!(read > blind + 0.05, "{read} {blind}");
    }

    #[test]
    fn the_chances_of_a_hand_add_up_to_its_size() {
        for game in (0..6).flat_map(whole_game) {
            let position = game.position();
            let beliefs = belief_of(&game);
            for (player, chances) in beliefs.guess(position).0.into_iter().enumerate() {
                let sum = chances.0.map(f32::from).iter().sum::<f32>() / f32::from(CERTAIN);
                assert!((sum - position.cards(player).len() as f32).abs() < 0.2, "{chances:?}");
            }
        }
    }

    #[test]
    fn a_new_hand_makes_a_guess_less_sure() {
        let game = played(2, 1, &Network::SHIPPED, 24);
        let beliefs = belief_of(&game);
        let range = |position: &Position| {
            let log_odds = beliefs.log_odds(position, 1);
            log_odds.iter().max().unwrap() - log_odds.iter().min().unwrap()
        };
        let mut dealt = *game.position();
        dealt.cards[1] = dealt.deck.iter().take(5).fold(dealt.cards[1], |hand, card| hand | card);
        assert!(0 < range(&dealt) && range(&dealt) <= range(game.position()) / 2 + 1);
    }

    #[test]
    fn every_determinization_fits_what_the_player_sees() {
        let games =
            (0..3).flat_map(whole_game).filter(|game| game.position().phase() != Phase::Over);
        for game in games.step_by(5) {
            let mover = game.position().current_player();
            for drawn in determinizations(&game, 8) {
                assert_eq!(
                    crate::position::key(&drawn, Some(mover)),
                    game.view(mover).unwrap().key()
                );
                let piles = [drawn.deck, drawn.played].into_iter().chain(drawn.cards);
                assert_eq!(piles.clone().map(Cards::len).sum::<usize>(), 24);
                assert_eq!(piles.fold(Cards::NONE, |all, pile| all | pile), Cards::ALL);
            }
        }
    }
}
