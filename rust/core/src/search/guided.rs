//! Search that the caller's network guides: PUCT over information sets, with leaves in batches.

use std::time::Instant;

use crate::cpu::tuned;
use crate::error::{Result, ensure};
use crate::game::{Decoded, NUM_ACTIONS, Phase, Position, View};
use crate::observation::{OBSERVATION_COLUMNS, OBSERVATION_ROWS, Observation};
use crate::rng::{Rng, Stream};

use super::beliefs::{World, worlds};
use super::budget::Meter;
use super::model::Greedy;
use super::tree::{Edge, Node, Trail, Tree};
use super::{Analysis, Search};

/// About 100 MB with the nodes.
const TREE_ROOM: usize = 1 << 22;
/// A node below the root keeps the actions with the highest priors.
const MAX_EDGES: usize = 64;
const EXPLORATION: f32 = 1.5;
/// How much worse than its node an untried action is taken to be, once most of the prior is tried.
const CAUTION: f32 = 0.2;

/// Positions to evaluate, each from the seat of its mover.
#[derive(Debug)]
pub struct Leaves {
    /// One for each leaf.
    pub observations: Vec<Observation>,
    /// 1 for each legal action.
    pub masks: Vec<[u8; NUM_ACTIONS]>,
}

/// Returns priors, [`NUM_ACTIONS`] a leaf, and expected rewards, one a player with the mover first.
pub type Evaluator<'a> = &'a mut dyn FnMut(Leaves) -> Result<(Vec<f32>, Vec<f32>)>;

/// The network, and how to call it.
pub struct Guidance<'a> {
    /// Priors need not sum to 1, and those of illegal actions are ignored.
    pub evaluator: Evaluator<'a>,
    /// The most leaves in one call.
    pub batch_size: usize,
}

/// A simulation that has reached its leaf. Until it is backed up it counts as a loss, which sends
/// the others of its batch elsewhere.
struct Pending {
    position: Position,
    key: u64,
    path: Vec<(usize, usize)>,
}

fn select(tree: &Tree, Node { edges, value, .. }: Node) -> usize {
    let all = &tree.edges[edges.clone()];
    let tried = all.iter().filter(|edge| edge.visits > 0);
    let (visits, prior) =
        tried.fold((0.0, 0.0), |(n, p), edge| (n + edge.visits as f32, p + edge.prior));
    let (untried, reach) =
        (value - CAUTION * f32::sqrt(prior), EXPLORATION * (visits + 1.0).sqrt());
    let score = |edge: &Edge| {
        let mean = if edge.visits == 0 { untried } else { edge.mean() };
        mean + reach * edge.prior / (1.0 + edge.visits as f32)
    };
    let best =
        all.iter().map(score).enumerate().max_by(|x, y| x.1.total_cmp(&y.1).then(y.0.cmp(&x.0)));
    edges.start + best.map_or(0, |(index, _)| index)
}

fn descend(tree: &mut Tree, root: &Position, world: World, draws: &mut Rng) -> Pending {
    let (mut position, mut trail, mut path) = (*root, Trail::default(), Vec::new());
    world.deal(&mut position);
    loop {
        let key = trail.key(&position);
        let node = tree.node(key).map_or_else(Node::default, |node| node.clone());
        if node.edges.is_empty() {
            return Pending { position, key, path };
        }
        let index = select(tree, node);
        path.push((index, position.current_player()));
        let edge = &mut tree.edges[index];
        (edge.visits, edge.total) = (edge.visits.saturating_add(1), edge.total - 1.0);
        trail.follow(&position, edge.action);
        tuned!(|cpu| position.apply(cpu, edge.action, draws));
    }
}

/// The legal actions with their priors, which then sum to 1. All zero counts as all equal.
fn edges(position: &Position, priors: &[f32], most: usize, rng: &mut Rng) -> Vec<Edge> {
    let legal = position.legal_actions().into_iter();
    let mut edges: Vec<_> =
        legal.map(|action| Edge::new(action, priors[usize::from(action.0)])).collect();
    // Among equal priors, the few cards come before the many placements, and chance orders the rest.
    rng.shuffle(&mut edges);
    let is_card = |edge: &Edge| matches!(edge.action.decode(), Decoded::Score(_));
    edges.sort_by(|x, y| y.prior.total_cmp(&x.prior).then_with(|| is_card(y).cmp(&is_card(x))));
    edges.truncate(most);
    let (sum, count) =
        (edges.iter().map(|edge| f64::from(edge.prior)).sum::<f64>(), edges.len() as f32);
    for edge in &mut edges {
        edge.prior = if sum > 0.0 { (f64::from(edge.prior) / sum) as f32 } else { 1.0 / count };
    }
    edges
}

/// Asks the network about the leaves that are not over, expands them, and backs up their values.
fn settle(tree: &mut Tree, batch: &[Pending], evaluator: Evaluator, rng: &mut Rng) -> Result<()> {
    let open: Vec<_> = batch
        .iter()
        .map(|leaf| &leaf.position)
        .filter(|position| position.phase != Phase::Over)
        .collect();
    let mut leaves = Leaves {
        observations: vec![[[0.0; OBSERVATION_COLUMNS]; OBSERVATION_ROWS]; open.len()],
        masks: vec![[0; NUM_ACTIONS]; open.len()],
    };
    for (row, position) in open.iter().enumerate() {
        position.observe(position.current_player(), &mut leaves.observations[row]);
        position.write_mask(&mut leaves.masks[row]);
    }
    let (priors, mut values): (Vec<f32>, Vec<f32>) =
        if open.is_empty() { Default::default() } else { evaluator(leaves)? };
    let players = batch[0].position.players();
    ensure!(
        priors.len() == open.len() * NUM_ACTIONS && values.len() == open.len() * players,
        "the evaluator must return {NUM_ACTIONS} priors and {players} values for each leaf"
    );

    for value in &mut values {
        *value = value.clamp(-1.0, 1.0);
    }

    let mut row = 0;
    for Pending { position, key, path } in batch {
        let mut rewards = position.rewards().map(|reward| reward as f32);
        if position.phase != Phase::Over {
            for seat in 0..players {
                rewards[(position.current_player() + seat) % players] =
                    values[row * players + seat];
            }
            if !tree.is_full()
                && let Some(node) = tree.node(*key)
                && node.edges.is_empty()
            {
                node.value = values[row * players];
                let most = if path.is_empty() { NUM_ACTIONS } else { MAX_EDGES };
                tree.expand(
                    *key,
                    edges(position, &priors[row * NUM_ACTIONS..], most, rng).into_iter(),
                );
            }
            row += 1;
        }
        for &(edge, mover) in path {
            tree.edges[edge].total += 1.0 + f64::from(rewards[mover]);
        }
    }
    Ok(())
}

/// Mixes in noise that, like a Dirichlet draw, puts its weight on about ten actions.
fn add_noise(edges: &mut [Edge], part: f32, rng: &mut Rng) {
    let power = (edges.len() as f64 / 10.0).max(1.0);
    let noise: Vec<f64> = edges.iter().map(|_| f64::from(rng.unit()).powf(power) + 1e-30).collect();
    let sum: f64 = noise.iter().sum();
    for (edge, noise) in edges.iter_mut().zip(noise) {
        edge.prior += part * ((noise / sum) as f32 - edge.prior);
    }
}

pub(super) fn search(search: &Search, view: &View, guidance: Guidance) -> Result<Analysis> {
    let Guidance { evaluator, batch_size } = guidance;
    let (mut meter, mut poll) = (Meter::start(search.budget), search.workers.poll());
    let mut rng = Rng::new(search.seed, Stream::Search).fork(view.key());
    let (root, worlds) = (view.stand_in().position(), worlds(view, &Greedy, &meter, &mut rng));
    let (mut tree, start) = (Tree::new(TREE_ROOM), Instant::now());
    let first = descend(&mut tree, root, worlds[0], &mut rng);
    settle(&mut tree, &[first], evaluator, &mut rng)?;
    let root_edges = 0..tree.edges.len();
    meter.count(0, start);
    add_noise(&mut tree.edges, search.root_noise, &mut rng);

    while meter.simulations == 0 || meter.left_until(1.0) > 0 {
        poll.check()?;
        // A batch stays small beside the tree, or it would be chosen blindly.
        let most = (batch_size as u64).min(4 + meter.simulations);
        let left = meter.left_until(1.0);
        let count = most.min(if meter.is_timed() { left / 2 } else { left }).max(1);
        let start = Instant::now();
        let simulate = |sample: u64| {
            // Few worlds at first, so that the other players' nodes are met again too.
            let pool = (4 + sample.isqrt()).min(worlds.len() as u64);
            descend(&mut tree, root, worlds[(sample % pool) as usize], &mut rng.fork(sample))
        };
        let batch: Vec<_> = (meter.simulations..meter.simulations + count).map(simulate).collect();
        settle(&mut tree, &batch, evaluator, &mut rng)?;
        meter.count(count, start);
    }
    let tried = tree.edges[root_edges].iter();
    Ok(Analysis::new(view, tried.map(|edge| (edge.action, edge.visits.into(), edge.mean()))))
}
