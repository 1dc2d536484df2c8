//! Playing well: search from a view, and exact play with open hands.
//!
//! The search does not know the other hands, so each simulation plays in a *determinization*: a copy of
//! the game in which they are drawn by the network's belief. Begin with `halving.rs`, which shares the
//! budget among a few candidates, and then `simulation.rs`. `context.rs` holds what the simulations
//! share, and `params.rs` the tuned numbers.
//!
//! `rating.rs` uses the same simulations to rate given actions. `solver/` plays endgames exactly, and
//! `guided/` is a second search, for a user's network.

mod analysis;
mod budget;
#[cfg(feature = "datagen")]
mod comparison;
mod context;
mod guided;
mod halving;
mod params;
mod rating;
mod simulation;
mod solver;
mod tree;

use crate::error::Result;
use crate::eval::Evaluation;
use crate::game::View;
use crate::net::Network;
use crate::parallel::Workers;
use crate::policy::{Greedy, Policy};

pub use analysis::Analysis;
pub use budget::Budget;
pub use guided::{Guidance, GuidedRating, GuidedSearch, Leaves};
pub use rating::Rating;
pub use solver::{Solution, solve};

/// A request to search. It is given a view, so it cannot cheat even by mistake.
///
/// ```
/// use colorcore::{Budget, Deal, Game, Network, Rules, Search};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let analysis = Search::new(&Network::SHIPPED, Budget::Simulations(100)).analyze(&game.view(0)?)?;
/// assert_eq!(analysis.visits.iter().sum::<u64>(), 100);
/// game.play(analysis.best())?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Guesses the other hands. In a rating it also plays late games to their end.
    pub network: &'a Network,
    /// Picks the actions that are tried, and forecasts where they lead.
    pub evaluation: &'a dyn Evaluation,
    /// Plays on below the tree.
    pub policy: &'a dyn Policy,
    /// When to stop.
    pub budget: Budget,
    /// With a budget in simulations, the result depends on this and on the view alone.
    pub seed: u64,
    /// How much chance decides which first actions are tried, 0 to 1.
    pub root_noise: f32,
    /// Threads, and a way to stop.
    pub workers: Workers<'a>,
}

impl<'a> Search<'a> {
    /// The search as it was tuned: the network evaluates, and the greedy policy plays on.
    pub fn new(network: &'a Network, budget: Budget) -> Self {
        let workers = Workers::default();
        Self {
            network,
            evaluation: network,
            policy: &Greedy,
            budget,
            seed: 0,
            root_noise: 0.0,
            workers,
        }
    }

    /// Searches for the view's player, who must be to move.
    pub fn analyze(&self, view: &View) -> Result<Analysis> {
        view.in_turn()?;
        halving::search(self, view)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::testing::*;

    fn search(simulations: u64) -> Search<'static> {
        Search {
            seed: 1,
            workers: on(1),
            ..Search::new(&Network::SHIPPED, Budget::Simulations(simulations))
        }
    }

    fn tried(analysis: &Analysis) -> usize {
        analysis.visits.iter().filter(|&&visits| visits > 0).count()
    }

    #[test]
    fn it_spends_its_budget_on_legal_actions_and_one_leads() {
        let games =
            (0..3).flat_map(whole_game).filter(|game| game.position().phase() != Phase::Over);
        for (game, simulations) in games.step_by(4).zip([1, 2, 17, 50].into_iter().cycle()) {
            let analysis = search(simulations).analyze(&movers_view(&game)).unwrap();
            assert_eq!(analysis.actions, game.position().legal_actions());
            assert_eq!(analysis.visits.iter().sum::<u64>(), simulations);
            assert!(analysis.values.iter().all(|value| value.abs() <= 1.0001));
            assert!(tried(&analysis) as u64 <= (2 * simulations).isqrt());
            let most = analysis.visits.iter().max();
            assert_eq!(analysis.visits.iter().filter(|&visits| Some(visits) == most).count(), 1);
        }
    }

    #[test]
    fn the_seed_and_the_noise_change_it_and_threads_do_not() {
        let view = movers_view(&played(2, 1, &Greedy, 11));
        let plain = search(200);
        let workers = Workers { threads: Some(3), ..plain.workers };
        assert_eq!(Search { workers, ..plain }.analyze(&view), plain.analyze(&view));
        assert_ne!(Search { seed: 2, ..plain }.analyze(&view), plain.analyze(&view));
        assert_ne!(Search { root_noise: 0.5, ..plain }.analyze(&view), plain.analyze(&view));
    }

    #[test]
    fn it_beats_the_greedy_policy() {
        let lead = |seed: u64| {
            let mut game = played(2, seed, &Greedy, 0);
            let seat = seed as usize % 2;
            while game.position().phase() != Phase::Over {
                let view = movers_view(&game);
                let searched = || search(40).analyze(&view).map(|analysis| analysis.best());
                let action =
                    if view.player() == seat { searched() } else { Greedy.choose_for(&view, seed) };
                game.play(action.unwrap()).unwrap();
            }
            game.position().scores()[seat] - game.position().scores()[1 - seat]
        };
        let leads: Vec<i32> = (0..12).map(lead).collect();
        assert!(leads.iter().sum::<i32>() > 12 * 4, "{leads:?}");
    }

    #[test]
    fn it_ends_a_game_as_the_solver_would() {
        let margin = |game: &Game| solve(game.position(), None, Workers::default()).unwrap().margin;
        let last_turn = |game: &Game| {
            let position = game.position();
            (position.phase(), position.board().len(), position.actions_left())
                == (Phase::Dismantle, 2, 2)
        };
        let games: Vec<_> =
            (0..20).flat_map(|seed| whole_game(3 * seed)).filter(last_turn).collect();
        assert!(games.len() > 5);
        for mut game in games {
            // A lead of any size is worth the same, so only the winner is compared.
            let best = margin(&game).signum();
            game.play(search(100).analyze(&movers_view(&game)).unwrap().best()).unwrap();
            assert_eq!(margin(&game).signum(), best);
        }
    }

    #[test]
    fn it_stops_when_told_and_moves_only_in_turn() {
        let game = played(2, 1, &Greedy, 0);
        let workers = Workers { threads: Some(1), keep_going: &|| false };
        let endless =
            Search { budget: Budget::Time(Duration::from_secs(3600)), workers, ..search(1) };
        assert_eq!(endless.analyze(&game.view(0).unwrap()), Err(Error::Stopped));
        assert_refused(search(1).analyze(&game.view(1).unwrap()), "another player");
    }
}
