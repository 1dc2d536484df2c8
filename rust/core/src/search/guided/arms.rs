//! The actions that are tried at the root, and their ranking.

use crate::rng::Rng;

use super::Guidance;
use super::tree::{ROOT, Tree};

struct Arm {
    edge: usize,
    noise: f32,
    /// Its mean value at the last ranking.
    ranked_at: Option<f32>,
}

/// The first `alive` are still visited, and the best is first.
#[derive(Default)]
pub(super) struct Arms {
    ranked: Vec<Arm>,
    alive: usize,
    /// The simulations that each edge of the root has had. Its edges are the tree's first.
    spent: Vec<u64>,
}

impl Arms {
    /// The `count` highest logits after Gumbel noise: at a `scale` of 1, draws from the prior.
    pub fn draw(tree: &Tree, count: usize, scale: f32, rng: &mut Rng) -> Self {
        let edges = tree.edges_of(ROOT);
        let arm = |edge| Arm { edge, noise: scale * rng.gumbel(), ranked_at: None };
        let mut arms: Vec<Arm> = (0..edges.len()).map(arm).collect();
        let score = |arm: &Arm| arm.noise + edges[arm.edge].logit;
        arms.sort_by(|x, y| score(y).total_cmp(&score(x)));
        arms.truncate(count);
        Self { alive: arms.len(), ranked: arms, spent: vec![0; edges.len()] }
    }

    pub fn alive(&self) -> usize {
        self.alive
    }

    /// The edges of those that are alive.
    pub fn edges(&self) -> impl Iterator<Item = usize> {
        self.ranked[..self.alive].iter().map(|arm| arm.edge)
    }

    pub fn best(&self) -> usize {
        self.ranked[0].edge
    }

    pub fn keep(&mut self, most: usize) {
        self.alive = self.alive.min(most);
    }

    pub fn charge(&mut self, edge: usize, simulations: u64) {
        self.spent[edge] += simulations;
    }

    pub fn simulations(&self) -> u64 {
        self.ranked.iter().map(|arm| self.spent[arm.edge]).sum()
    }

    /// Puts the best first, after a sweep.
    ///
    /// The dropped arms have missed its luck, so their values move as those of the others did on
    /// average. Otherwise one bad determinization would make them look the best.
    pub fn rank(&mut self, tree: &mut Tree, guidance: &Guidance) {
        let (alive, dropped) = self.ranked.split_at_mut(self.alive);
        let mut luck = 0.0;
        for arm in &mut *alive {
            let mean = tree.edges[arm.edge].mean;
            luck += mean - arm.ranked_at.replace(mean).unwrap_or(mean);
        }
        for arm in dropped {
            tree.edges[arm.edge].mean += luck / alive.len() as f32;
        }
        let improved = tree.improved(ROOT, guidance);
        let score = |arm: &Arm| arm.noise + improved.logit(&tree.edges[arm.edge]);
        alive.sort_by(|x, y| score(y).total_cmp(&score(x)));
    }

    /// The visits to report for each edge.
    ///
    /// Halving gives all arms of a round the same number, so its counts would make a poor policy. An arm
    /// is reported with at most its share of `policy`. The chosen one gets the rest, and has the most.
    pub fn credits(&self, policy: &[f32]) -> Vec<(usize, u64)> {
        let total = self.simulations();
        let credit = |&Arm { edge, .. }: &Arm| {
            let share = (f64::from(policy[edge]) * total as f64).round() as u64;
            (edge, share.max(1).min(self.spent[edge]))
        };
        let mut credits: Vec<_> = self.ranked[1..].iter().map(credit).collect();
        let mut best = total - credits.iter().map(|(_, credit)| credit).sum::<u64>();
        for (_, credit) in &mut credits {
            let excess = (*credit + 1).saturating_sub(best).div_ceil(2);
            *credit -= excess;
            best += excess;
        }
        credits.push((self.best(), best));
        credits
    }
}
