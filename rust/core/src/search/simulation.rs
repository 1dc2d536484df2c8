//! One simulation: down the tree, on as the greedy policy plays, and the network's forecasts on the way.

use arrayvec::ArrayVec;

use crate::cpu::Cpu;
use crate::eval::appraiser::Stakes;
use crate::game::{Action, Phase, Position, Survey};
use crate::rng::Rng;
use crate::rollout::greedy;
use crate::tuning::looks;
use crate::tuning::tree::{EXPAND_AFTER, EXPLORATION, MAX_EDGES, TRUST, WIDENING};

use super::candidates;
use super::stage::Stage;
use super::tree::{Edge, Trail, Tree};

impl Stage<'_> {
    /// The final scores to expect after `first`; only their differences count. Every action meets
    /// the same hands and draws in the same `sample`, so luck cancels when actions are compared.
    #[inline(always)]
    pub fn simulate(&self, cpu: impl Cpu, tree: &mut Tree, first: Action, sample: u64) -> [f32; 4] {
        let ((mut position, mut dealer), searcher) =
            (self.world(sample), self.root.current_player());
        let (mut trail, mut in_tree, ties) = (Trail::default(), [true; 4], dealer.fork(0));
        let mut path = ArrayVec::<(usize, usize), 88>::new();
        let (mut action, mut survey, mut turns) = (first, self.survey, 0);
        let (mut scores, mut rest) = ([0.0; 4], 1.0);
        for ply in 0.. {
            let part = if position.phase == Phase::Dismantle && position.board.len() == 1 {
                1.0
            } else if position.actions_left == 1 {
                turns += 1;
                self.depth.part(turns)
            } else {
                0.0
            };
            if part > 0.0 {
                let forecast = self.network.forecast(&position, &survey, action);
                for (score, forecast) in scores.iter_mut().zip(forecast) {
                    *score += rest * part * forecast;
                }
                rest *= 1.0 - part;
                if part >= 1.0 {
                    break;
                }
            }
            trail.follow(&position, action);
            survey.apply(cpu, &mut position, action, &mut dealer);
            let (mover, ties) = (position.current_player(), &mut ties.fork(ply));
            let patience = if turns < self.depth.careful { 1.0 } else { EXPAND_AFTER };
            let edge = if in_tree[mover] {
                self.descend(tree, trail.key(&position), (&position, &survey), patience, ties)
            } else {
                None
            };
            in_tree[mover] = edge.is_some();
            action = if let Some(edge) = edge {
                path.push((edge, mover));
                tree.edges[edge].action
            } else {
                // The searcher plays on with their guess of the other hands, the others without one.
                let stakes =
                    if mover == searcher { Stakes::open(&position) } else { Stakes::of(&position) };
                greedy::choose(cpu, &position, &survey, stakes, ties)
            };
        }
        let rewards = self.rewards(scores);
        for (edge, mover) in path {
            tree.edges[edge].visits += 1;
            tree.edges[edge].total += f64::from(rewards[mover]);
        }
        scores
    }

    /// The edge to follow from a node, or `None` while it has had fewer visits than `patience`.
    fn descend(
        &self,
        tree: &mut Tree,
        key: u64,
        (position, survey): (&Position, &Survey),
        patience: f32,
        rng: &mut Rng,
    ) -> Option<usize> {
        let node = tree.node(key)?;
        node.visits = node.visits.saturating_add(1);
        let (visits, mut edges) = (node.visits as f32, node.edges.clone());
        if edges.is_empty() {
            if visits < patience || tree.is_full() {
                return None;
            }
            let mover = position.current_player();
            let guess = self.beliefs.guess(position, mover);
            let looks =
                if mover == self.root.current_player() { looks::OWN } else { looks::OTHERS };
            let found = candidates::best(self.network, (position, survey), &guess, looks, rng);
            let found = found.into_iter().take(MAX_EDGES);
            edges = tree.expand(key, found.map(|one| Edge::new(one.action, -one.regret)));
        }
        edges.end = edges.end.min(edges.start + 1 + (WIDENING * visits.sqrt()) as usize);
        let (exploration, mut best) =
            (EXPLORATION * libm::logf(visits).sqrt(), (f32::MIN, edges.start));
        for index in edges {
            let Edge { prior, visits, total, .. } = tree.edges[index];
            if visits == 0 {
                return Some(index);
            }
            let score = (total as f32 + TRUST * prior) / visits as f32
                + exploration / (visits as f32).sqrt();
            best = if score > best.0 { (score, index) } else { best };
        }
        Some(best.1)
    }
}
