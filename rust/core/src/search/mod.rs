//! Playing well: search from a view, and exact play with open hands.

pub(crate) mod beliefs;
pub(crate) mod budget;
mod guided;
mod halving;
pub(crate) mod model;
mod simulation;
mod solver;
mod tree;

use crate::error::Result;
use crate::eval::Formula;
use crate::game::{Action, View};
use crate::parallel::Workers;

pub use budget::Budget;
pub use guided::{Evaluator, Guidance, Leaves};
pub use solver::{Solution, solve};

/// A request to search. It is given a view, so it cannot cheat even by mistake.
///
/// ```
/// use colorcore::{Budget, Deal, Game, Rules, Search, Workers};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let budget = Budget::Simulations(100);
/// let search = Search { budget, seed: 1, root_noise: 0.0, workers: Workers::default() };
/// let analysis = search.analyze(&game.view(0)?)?;
/// assert_eq!(analysis.visits.iter().sum::<u64>(), 100);
/// game.play(analysis.best())?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// When to stop.
    pub budget: Budget,
    /// With a budget in simulations, the result depends on this and on the view alone.
    pub seed: u64,
    /// How much chance decides which first actions are tried, 0 to 1.
    pub root_noise: f32,
    /// Threads, and a way to stop.
    pub workers: Workers<'a>,
}

/// What a search found, with an entry for every legal action.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// Ascending.
    pub actions: Vec<Action>,
    /// The simulations credited to each. The first of the most visited is the choice.
    pub visits: Vec<u64>,
    /// Each one's mean reward for the view's player, and -1 where there was none.
    pub values: Vec<f32>,
}

impl Analysis {
    /// From each tried action with its visits and its mean reward.
    fn new(view: &View, tried: impl Iterator<Item = (Action, u64, f32)>) -> Self {
        let actions = view.stand_in().position().legal_actions();
        let (mut visits, mut values) = (vec![0; actions.len()], vec![-1.0; actions.len()]);
        for (action, count, mean) in tried.filter(|&(_, count, _)| count > 0) {
            let index = actions.partition_point(|&other| other < action);
            (visits[index], values[index]) = (count, mean);
        }
        Self { actions, visits, values }
    }

    /// The action to play.
    pub fn best(&self) -> Action {
        let most = (0..self.visits.len()).rev().max_by_key(|&index| self.visits[index]);
        self.actions[most.unwrap_or(0)]
    }
}

impl Search<'_> {
    /// Searches with greedy rollouts.
    pub fn analyze(&self, view: &View) -> Result<Analysis> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        halving::search(self, view, &Formula, &model::Greedy)
    }

    /// Searches with the caller's priors and values in place of rollouts.
    pub fn analyze_guided(&self, view: &View, guidance: Guidance) -> Result<Analysis> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        guided::search(self, view, guidance)
    }
}
