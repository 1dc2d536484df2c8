//! The network as a policy: it guesses the hands, and plays the action that it rates best.

use crate::context::{Belief, Context};
use crate::eval::{CardProbabilities, Evaluation};
use crate::net::{NetBelief, Network};
use crate::parallel::Cost;
use crate::position::Action;
use crate::rng::Rng;

use super::Policy;

/// How many placements it rates beyond one of each group.
const LOOKS: usize = 16;

impl Network {
    fn guess(&self, context: &Context) -> CardProbabilities {
        let own = context.beliefs::<NetBelief>().find(|belief| belief.source() == self.address());
        own.expect("the context follows the policy's belief").guess(context.position())
    }
}

impl Policy for Network {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        self.best(context, Some(&self.guess(context)), LOOKS, rng)
    }

    /// In points.
    fn score(&self, context: &Context, rng: &mut Rng, each: &mut dyn FnMut(Action, f32)) {
        for rated in self.rate(context, Some(&self.guess(context)), LOOKS, rng) {
            each(rated.action, rated.gain);
        }
    }

    fn belief(&self) -> Option<Box<dyn Belief>> {
        Some(Box::new(NetBelief::new(self)))
    }

    fn cost(&self) -> Cost {
        Cost(12_000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn it_plays_alike_whatever_is_hidden() {
        for (players, actions) in [(2, 9), (2, 50), (3, 21), (4, 44)] {
            let game = played(players, 3, &Network::SHIPPED, actions);
            let view = game.view(game.position().current_player()).unwrap();
            let initial = Network::SHIPPED.belief();
            let action = |game: &Game| {
                Network::SHIPPED.choose(&game.context(initial.as_deref()), &mut rng(1))
            };
            assert_eq!(action(&game), action(&view.sample(5)));
        }
    }

    #[test]
    fn a_game_does_not_keep_the_belief_of_every_network_that_it_has_met() {
        let game = played(2, 3, &Greedy, 22);
        let view = movers_view(&game);
        let mut context = game.context(None);
        for _ in 0..20 {
            let copy = Network::from_bytes(&Network::SHIPPED.to_bytes()).unwrap();
            game.history.ensure_belief(&mut context, &*copy.belief().unwrap());
            assert_eq!(Ok(copy.choose(&context, &mut rng(1))), copy.choose_for(&view, 1));
        }
        assert!(context.beliefs::<NetBelief>().count() <= 8);
    }

    #[test]
    fn two_networks_in_one_context_each_read_their_own_belief() {
        let game = played(2, 3, &Greedy, 22);
        let copy = Network::from_bytes(&Network::SHIPPED.to_bytes()).unwrap();
        let mut context = game.context(None);
        // The first has seen no action, and the second all.
        context.add_belief(Network::SHIPPED.belief().unwrap());
        game.history.ensure_belief(&mut context, &*copy.belief().unwrap());
        assert_eq!(context.beliefs::<NetBelief>().count(), 2);
        let view = movers_view(&game);
        assert!(
            (0..8)
                .all(|seed| Ok(copy.choose(&context, &mut rng(seed)))
                    == copy.choose_for(&view, seed))
        );
    }
}
