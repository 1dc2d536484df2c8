//! One simulation: down the tree, then on by the policy, for a few turns.
//!
//! It does not reach the end of the game. Its result is a blend of the evaluation's forecasts on the
//! way, since an early forecast knows less of the field, and a late one is noisier.

use arrayvec::ArrayVec;

use crate::context::Context;
use crate::game::MAX_ACTIONS;
use crate::position::{Action, Phase, Position};
use crate::rng::Rng;

use super::context::SearchContext;
use super::params::tree::{EXPAND_AFTER, EXPLORATION, MAX_EDGES, PRIOR_WEIGHT, WIDENING};
use super::params::{leaf, looks};
use super::tree::{Edge, InformationSetKey, Tree};

struct Simulation<'a> {
    search: &'a SearchContext<'a>,
    tree: &'a mut Tree,
    key: InformationSetKey,
    /// Once a player has left the tree, they stay out of it.
    in_tree: [bool; 4],
    /// Each edge taken, and who took it.
    path: ArrayVec<(usize, usize), MAX_ACTIONS>,
    /// The turns that have ended.
    turns: usize,
}

impl SearchContext<'_> {
    /// The final scores to expect after `first`. Only their differences count.
    ///
    /// Every action meets the same hands and draws in the same `sample`, so luck cancels when actions
    /// are compared.
    pub fn simulate(&self, tree: &mut Tree, first: Action, sample: u64) -> [f32; 4] {
        let (mut context, mut dealer) = self.determinize(sample);
        let mut simulation = Simulation {
            search: self,
            tree,
            key: InformationSetKey::default(),
            in_tree: [true; 4],
            path: ArrayVec::new(),
            turns: 0,
        };
        // Ties have a generator for each action, so that one choice does not shift all later ones.
        let ties = dealer.fork(0);
        let mut ply = 0;
        let mut scores = [0.0; 4];
        let mut weight_left = 1.0;
        context.play(&mut dealer, |context, _| {
            let action =
                if ply == 0 { first } else { simulation.choose(context, &mut ties.fork(ply - 1)) };
            ply += 1;
            let weight = simulation.note(context.position(), action);
            if weight > 0.0 {
                let forecast = self.evaluation.forecast_after(context, None, action);
                for (score, forecast) in scores.iter_mut().zip(forecast) {
                    *score += weight_left * weight * forecast;
                }
                weight_left *= 1.0 - weight;
            }
            (weight < 1.0).then_some(action)
        });
        let rewards = self.rewards(scores);
        for &(edge, mover) in &simulation.path {
            simulation.tree.edges[edge].visits += 1;
            simulation.tree.edges[edge].total += f64::from(rewards[mover]);
        }
        scores
    }
}

impl Simulation<'_> {
    /// Notes an action before it is played. Returns the part of the remaining weight that the forecast
    /// after it gets. At 1 the simulation ends.
    fn note(&mut self, position: &Position, action: Action) -> f32 {
        self.key.follow(position, action);
        self.turns += usize::from(position.actions_left == 1);
        let last_tile = position.phase == Phase::Dismantle && position.board.len() == 1;
        match position.actions_left {
            _ if last_tile => 1.0,
            1 if self.turns >= self.search.depth.turns => 1.0,
            1 if self.turns.is_multiple_of(leaf::STRIDE) => leaf::WEIGHT,
            _ => 0.0,
        }
    }

    fn choose(&mut self, context: &Context, rng: &mut Rng) -> Action {
        let mover = context.position.current_player();
        if self.in_tree[mover]
            && let Some(edge) = self.descend(context, rng)
        {
            self.path.push((edge, mover));
            return self.tree.edges[edge].action;
        }
        self.in_tree[mover] = false;
        // The searcher plays on with their guess of the other hands, and the others without one.
        if mover == self.search.searcher {
            self.search.policy.choose_with_open_hands(context, rng)
        } else {
            self.search.policy.choose(context, rng)
        }
    }

    /// The edge to follow by UCB, or `None` while the node has had too few visits to get edges.
    fn descend(&mut self, context: &Context, rng: &mut Rng) -> Option<usize> {
        let search = self.search;
        let position = context.position();
        let key = self.key.of_mover(position);
        let node = self.tree.node(key)?;
        node.visits = node.visits.saturating_add(1);
        let visits = node.visits as f32;
        let mut edges = node.edges.clone();
        if edges.is_empty() {
            let needed = if self.turns < search.depth.expanded { 1.0 } else { EXPAND_AFTER };
            if visits < needed || self.tree.is_full() {
                return None;
            }
            let looks = if position.current_player() == search.searcher {
                looks::OWN
            } else {
                looks::OTHERS
            };
            let found = search.candidates(context, looks, rng);
            let found = found.into_iter().take(MAX_EDGES);
            edges = self.tree.expand(key, found.map(|one| Edge::new(one.action, -one.regret)));
        }
        edges.end = edges.end.min(edges.start + 1 + (WIDENING * visits.sqrt()) as usize);
        let exploration = EXPLORATION * libm::logf(visits).sqrt();
        let mut best = (f32::MIN, edges.start);
        for index in edges {
            let Edge { prior, visits, total, .. } = self.tree.edges[index];
            if visits == 0 {
                return Some(index);
            }
            let mean = (total as f32 + PRIOR_WEIGHT * prior) / visits as f32;
            let score = mean + exploration / (visits as f32).sqrt();
            best = if score > best.0 { (score, index) } else { best };
        }
        Some(best.1)
    }
}
