//! What a search reports.

use crate::game::View;
use crate::position::Action;

/// What a search found, with an entry for every legal action.
///
/// ```
/// use colorcore::{Budget, Deal, Game, Network, Rules, Search};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// let analysis = Search::new(&Network::SHIPPED, Budget::Simulations(20)).analyze(&view)?;
/// assert!(analysis.actions.contains(&analysis.best()));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// Ascending.
    pub actions: Vec<Action>,
    /// The simulations credited to each. The first of the most visited is the choice.
    pub visits: Vec<u64>,
    /// Each one's mean reward for the view's player, and -1 where there was none.
    pub values: Vec<f32>,
    /// A policy to train on, which sums to 1.
    pub policy: Vec<f32>,
    /// The reward that the view's player can expect by that policy.
    pub value: f32,
}

impl Analysis {
    /// From each tried action with its visits and its mean reward. The visits are the policy.
    pub(super) fn new(view: &View, tried: &[(Action, u64, f32)]) -> Self {
        let total = tried.iter().map(|&(_, visits, _)| visits).sum::<u64>() as f32;
        let shares =
            tried.iter().map(|&(action, visits, mean)| (action, visits as f32 / total, mean));
        Self::with_policy(view, tried, shares.filter(|&(_, share, _)| share > 0.0))
    }

    /// The same with a policy of its own: actions, each with its share and its value.
    pub(super) fn with_policy(
        view: &View,
        tried: &[(Action, u64, f32)],
        shares: impl Iterator<Item = (Action, f32, f32)>,
    ) -> Self {
        let actions = view.sorted_game().position().legal_actions();
        let index = |action| actions.partition_point(|&other| other < action);
        let mut visits = vec![0; actions.len()];
        let mut values = vec![-1.0; actions.len()];
        for &(action, count, mean) in tried.iter().filter(|&&(_, count, _)| count > 0) {
            let index = index(action);
            visits[index] = count;
            values[index] = mean;
        }
        let mut policy = vec![0.0; actions.len()];
        let mut value = 0.0f32;
        for (action, share, mean) in shares {
            policy[index(action)] = share;
            value += share * mean;
        }
        Self { actions, visits, values, policy, value: value.clamp(-1.0, 1.0) }
    }

    /// The action to play.
    pub fn best(&self) -> Action {
        let most = (0..self.visits.len()).rev().max_by_key(|&index| self.visits[index]);
        self.actions[most.unwrap_or(0)]
    }
}
