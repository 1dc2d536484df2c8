//! One simulation: down the tree, on with greedy play, and a judgement of where that ends.

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, Portable};
use crate::error::Error;
use crate::eval::appraiser::Stakes;
use crate::game::{Action, Phase, Position, reward};
use crate::rng::Rng;
use crate::rollout::greedy;

use super::beliefs::World;
use super::budget::Meter;
use super::candidates::candidates;
use super::solver::{Tables, solve_with};
use super::tree::{Edge, Trail, Tree};

/// A node gets edges on this visit. Until then its mover plays greedily.
const EXPAND_AFTER: f32 = 3.0;
/// A node has one edge open, and this many more for each unit of the root of its visits.
const WIDENING: f32 = 0.6;
const EXPLORATION: f32 = 0.2;
/// What a point of first impression adds to an edge's sum of rewards.
const TRUST: f32 = 0.2;

/// What all simulations of one search share.
pub(super) struct Stage<'a> {
    pub root: &'a Position,
    pub worlds: &'a [World],
    pub rng: Rng,
    /// The turns after which a simulation stops, if tiles are still being laid then.
    pub horizon: usize,
}

/// A few rounds and an estimate tell more than one noisy ending. A larger budget can afford more.
pub(super) fn horizon(players: usize, size: f32) -> usize {
    let turns = 2 + 2 * usize::from(size >= 80.0) + 2 * usize::from(size >= 2000.0);
    1 + players * (turns / players).max(1)
}

/// Each player's score, plus what their cards can be expected to add.
///
/// The form follows a regression on the final scores of greedy games: with more tiles to come, a
/// lead decides less and every colour will be larger.
fn projected_scores(position: &Position) -> [f32; 4] {
    let mut scores = position.scores.map(|score| score as f32);
    if position.phase != Phase::Over {
        let (sizes, bag) = (
            position.board.sizes_among(position.board.present()).map(f32::from),
            position.bag.len() as f32,
        );
        let width = 16.0 + 0.7 * bag;
        for (player, score) in scores.iter_mut().enumerate() {
            for card in position.cards(player).iter() {
                let [larger, smaller, scored] = card.colors().map(|color| sizes[color as usize]);
                let odds = (0.5 + (larger - smaller - 0.5) / width).clamp(0.0, 1.0);
                *score += odds * (1.1 * scored + 0.25 * bag);
            }
        }
    }
    scores
}

/// Rewards that rise smoothly with a player's lead: a plain win or loss would be far noisier.
/// `doubt` is the lead, in points, that makes a win `e` times as likely.
fn soft_rewards(scores: [f32; 4], players: usize, doubt: f32) -> [f32; 4] {
    let best = scores[..players].iter().copied().fold(f32::MIN, f32::max);
    let mut weights = [0.0; 4];
    for player in 0..players {
        weights[player] = ((scores[player] - best) / doubt).exp();
    }
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| reward(f64::from(weight / sum), players) as f32)
}

impl Stage<'_> {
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
            10.0
        } else {
            0.5 + 0.4 * self.root.board.len() as f32
        }
    }

    /// Tables for the solver, if the endgame is small enough to solve in many worlds with a budget of `size`.
    pub fn tables(&self, size: f32) -> Option<Tables> {
        let (root, tiles) = (self.root, self.root.board.len());
        let effort = tiles as f32 + (root.cards[0] | root.cards[1]).len() as f32 / 2.0;
        let within_reach = effort <= (7.0 + size.log2() * 0.75).min(17.0);
        (root.players == 2 && root.phase == Phase::Dismantle && within_reach)
            .then(|| Tables::new(tiles))
    }

    /// Like [`Self::simulate`], with best play after `first`. `None` if the time runs out, or if
    /// the opponent is taken to be greedy: best play would overrate them.
    pub fn solve(
        &self,
        tables: &mut Tables,
        meter: &Meter,
        first: Action,
        sample: u64,
    ) -> Option<f32> {
        if self.world(sample).greedy.contains(&true) {
            return None;
        }
        let mut position = self.position(sample);
        position.apply(Portable, first, &mut self.rng.fork(sample));
        let mut check = || if meter.is_late(1.0) { Err(Error::Timeout) } else { Ok(()) };
        check().ok()?;
        let margin = solve_with(tables, &position, &mut check).ok()?.margin as f32;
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
            (Trail::default(), self.world(sample).greedy.map(|greedy| !greedy));
        let mut path = ArrayVec::<(usize, usize), 88>::new();
        let mut action = first;
        for ply in 0.. {
            trail.follow(&position, action);
            position.apply(cpu, action, draws);
            turns = turns.saturating_sub(usize::from(position.actions_left == 2));
            if position.phase == Phase::Over || (position.phase == Phase::Build && turns == 0) {
                break;
            }
            let (mover, ties) = (position.current_player(), &mut ties.fork(ply));
            // The searcher plays on with their guess of the other hands, the others without one.
            let stakes =
                if mover == searcher { Stakes::open(&position) } else { Stakes::of(&position) };
            let edge = if in_tree[mover] {
                descend(cpu, tree, trail.key(&position), &position, stakes, ties)
            } else {
                None
            };
            in_tree[mover] = edge.is_some();
            action = if let Some(edge) = edge {
                path.push((edge, mover));
                tree.edges[edge].action
            } else {
                greedy::choose_by(cpu, &position, stakes, ties)
            };
        }
        let rewards = soft_rewards(projected_scores(&position), position.players(), self.doubt());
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
        let found = candidates(cpu, position, &[stakes], 12, rng);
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
