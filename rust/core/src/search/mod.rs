//! Playing well: search from a view, and exact play with open hands.

mod analysis;
pub(crate) mod budget;
mod candidates;
mod endings;
pub(crate) mod guided;
pub(crate) mod halving;
mod odds;
mod rating;
mod simulation;
mod solver;
mod stage;
mod tree;

use crate::error::Result;
use crate::game::View;
use crate::net::Network;
use crate::parallel::Workers;

pub use analysis::Analysis;
pub use budget::Budget;
pub use guided::{Guidance, GuidedSearch, Leaves};
pub use rating::Rating;
pub use solver::{Solution, solve};

/// A request to search. It is given a view, so it cannot cheat even by mistake.
///
/// ```
/// use colorcore::{Budget, Deal, Game, Network, Rules, Search, Workers};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let (network, budget) = (Network::shipped(), Budget::Simulations(100));
/// let search = Search { network, budget, seed: 1, root_noise: 0.0, workers: Workers::default() };
/// let analysis = search.analyze(&game.view(0)?)?;
/// assert_eq!(analysis.visits.iter().sum::<u64>(), 100);
/// game.play(analysis.best())?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Picks the actions that are tried, and judges where they lead.
    pub network: &'a Network,
    /// When to stop.
    pub budget: Budget,
    /// With a budget in simulations, the result depends on this and on the view alone.
    pub seed: u64,
    /// How much chance decides which first actions are tried, 0 to 1.
    pub root_noise: f32,
    /// Threads, and a way to stop.
    pub workers: Workers<'a>,
}

impl Search<'_> {
    /// Searches with the network.
    pub fn analyze(&self, view: &View) -> Result<Analysis> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        halving::search(self, view)
    }
}
