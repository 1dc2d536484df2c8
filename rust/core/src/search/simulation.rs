//! One simulation: down the tree, on as the model plays, and a judgement of where that ends.

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, Portable};
use crate::error::Error;
use crate::eval::appraiser::Stakes;
use crate::eval::{Evaluation, soft_rewards};
use crate::game::{Action, Phase, Position, Survey};
use crate::rng::Rng;
use crate::tuning::tree::{EXPAND_AFTER, EXPLORATION, MAX_EDGES, TRUST, WIDENING};
use crate::tuning::{endgame, leaf};

use super::beliefs::World;
use super::budget::Meter;
use super::model::Model;
use super::solver::{Memory, solve_with};
use super::tree::{Edge, Trail, Tree};

/// What all simulations of one search share.
pub(super) struct Stage<'a, E, M> {
    pub root: &'a Position,
    /// Of the root. It holds in every world, since the mover's own cards are known.
    pub survey: Survey,
    pub worlds: &'a [World],
    pub evaluation: &'a E,
    pub model: &'a M,
    pub rng: Rng,
    /// The turns after which a simulation stops, if tiles are still being laid then.
    pub horizon: usize,
}

/// A few rounds and an estimate tell more than one noisy ending. A larger budget can afford more.
pub(super) fn horizon(players: usize, size: f32) -> usize {
    let turns = leaf::TURNS * (1 + leaf::LONGER_FROM.iter().filter(|&&from| size >= from).count());
    1 + players * (turns / players).max(1)
}

impl<E: Evaluation, M: Model> Stage<'_, E, M> {
    fn world(&self, sample: u64) -> World {
        self.worlds[(sample % self.worlds.len() as u64) as usize]
    }

    /// The root in the `sample`-th world.
    pub fn position(&self, sample: u64) -> Position {
        let mut position = *self.root;
        self.world(sample).deal(&mut position);
        position
    }

    fn doubt(&self) -> f32 {
        if self.root.phase == Phase::Build {
            leaf::DOUBT_BUILDING
        } else {
            leaf::DOUBT + leaf::DOUBT_PER_TILE * self.root.board.len() as f32
        }
    }

    /// Memory for the solver, if the endgame is small enough to solve in many worlds with a budget of `size`.
    pub fn memory(&self, size: f32) -> Option<Memory> {
        let (root, tiles) = (self.root, self.root.board.len());
        let cards = (root.cards[0] | root.cards[1]).len();
        let effort = tiles as f32 + cards as f32 * endgame::EFFORT_PER_CARD;
        let reach =
            (endgame::REACH + size.log2() * endgame::REACH_PER_DOUBLING).min(endgame::MAX_REACH);
        (root.players == 2 && root.phase == Phase::Dismantle && effort <= reach)
            .then(|| Memory::new(tiles))
    }

    /// Like [`Self::simulate`], with best play after `first`. `None` if the time runs out, or if
    /// the opponent is taken to be predictable: best play would overrate them.
    pub fn solve(
        &self,
        memory: &mut Memory,
        meter: &Meter,
        first: Action,
        sample: u64,
    ) -> Option<f32> {
        if self.world(sample).predictable.contains(&true) {
            return None;
        }
        let mut position = self.position(sample);
        position.apply(Portable, first, &mut self.rng.fork(sample));
        let mut check = || if meter.is_late(1.0) { Err(Error::Timeout) } else { Ok(()) };
        check().ok()?;
        let margin = solve_with(memory, &position, &mut check).ok()?.margin as f32;
        Some(soft_rewards([margin, 0.0, 0.0, 0.0], 2, self.doubt())[self.root.current_player()])
    }

    /// The searcher's reward after `first`. Every action meets the same hands and draws in the
    /// same `sample`, so luck cancels when actions are compared.
    #[inline(always)]
    pub fn simulate(&self, cpu: impl Cpu, tree: &mut Tree, first: Action, sample: u64) -> f32 {
        let (mut position, searcher) = (self.position(sample), self.root.current_player());
        let (draws, ties) = (&mut self.rng.fork(2 * sample), self.rng.fork(2 * sample + 1));
        let mut turns = self.horizon;
        let (mut trail, mut in_tree) =
            (Trail::default(), self.world(sample).predictable.map(|known| !known));
        let mut path = ArrayVec::<(usize, usize), 88>::new();
        let (mut action, mut survey) = (first, self.survey);
        for ply in 0.. {
            trail.follow(&position, action);
            survey.apply(cpu, &mut position, action, draws);
            turns = turns.saturating_sub(usize::from(position.actions_left == 2));
            if position.phase == Phase::Over || (position.phase == Phase::Build && turns == 0) {
                break;
            }
            let (mover, ties) = (position.current_player(), &mut ties.fork(ply));
            // The searcher plays on with their guess of the other hands, the others without one.
            let stakes =
                if mover == searcher { Stakes::open(&position) } else { Stakes::of(&position) };
            let edge = if in_tree[mover] {
                descend(cpu, self.evaluation, tree, trail.key(&position), &position, stakes, ties)
            } else {
                None
            };
            in_tree[mover] = edge.is_some();
            action = if let Some(edge) = edge {
                path.push((edge, mover));
                tree.edges[edge].action
            } else {
                self.model.choose(cpu, &position, &survey, stakes, ties)
            };
        }
        let scores = self.evaluation.final_scores(&position);
        let rewards = soft_rewards(scores, position.players(), self.doubt());
        for (edge, mover) in path {
            tree.edges[edge].visits += 1;
            tree.edges[edge].total += f64::from(rewards[mover]);
        }
        rewards[searcher]
    }
}

/// The edge to follow from a node, or `None` while it has been seen too seldom to be expanded.
#[inline(always)]
fn descend(
    cpu: impl Cpu,
    evaluation: &impl Evaluation,
    tree: &mut Tree,
    key: u64,
    position: &Position,
    stakes: Stakes,
    rng: &mut Rng,
) -> Option<usize> {
    let node = tree.node(key)?;
    node.visits = node.visits.saturating_add(1);
    let (visits, mut edges) = (node.visits as f32, node.edges.clone());
    if edges.is_empty() {
        if visits < EXPAND_AFTER || tree.is_full() {
            return None;
        }
        let found = evaluation.candidates(cpu, position, &[stakes], MAX_EDGES, rng);
        edges = tree.expand(key, found.into_iter().map(|one| Edge::new(one.action, -one.regret)));
    }
    edges.end = edges.end.min(edges.start + 1 + (WIDENING * visits.sqrt()) as usize);
    let (exploration, mut best) = (EXPLORATION * visits.ln().sqrt(), (f32::MIN, edges.start));
    for index in edges {
        let Edge { prior, visits, total, .. } = tree.edges[index];
        if visits == 0 {
            return Some(index);
        }
        let score =
            (total as f32 + TRUST * prior) / visits as f32 + exploration / (visits as f32).sqrt();
        best = if score > best.0 { (score, index) } else { best };
    }
    Some(best.1)
}
