//! The search's results as a trainer needs them: several actions, each simulated as often.

use crate::context::Context;
use crate::net::NetBelief;
use crate::position::Action;
use crate::rng::Rng;

use super::Search;
use super::context::SearchContext;
use super::params::looks;
use super::tree::Tree;

/// More edges than a few simulations can add.
const TREE_CAPACITY: usize = 1 << 12;

impl Search<'_> {
    /// The mover's best `count` candidates, each with the mean of its forecasts over the same `samples`
    /// determinizations. The context must keep the policy's belief, and the budget is not read.
    pub fn compare(
        &self,
        context: &Context,
        belief: &NetBelief,
        count: usize,
        samples: u64,
    ) -> Vec<(Action, [f32; 4])> {
        let mut rng = Rng::seeded(self.seed);
        let search = SearchContext::at(self, context.clone(), belief.clone(), 1.0, rng.fork(0));
        let simulate = |action| {
            let mut tree = Tree::new(TREE_CAPACITY);
            let mut means = [0.0; 4];
            for sample in 0..samples {
                for (mean, score) in
                    means.iter_mut().zip(search.simulate(&mut tree, action, sample))
                {
                    *mean += score / samples as f32;
                }
            }
            (action, means)
        };
        let candidates = search.candidates(context, looks::OWN, &mut rng);
        candidates.into_iter().take(count).map(|one| simulate(one.action)).collect()
    }
}
