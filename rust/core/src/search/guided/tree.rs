//! What the network and the visits have said about each position, as its mover sees it.

use std::ops::Range;

use nohash_hasher::IntMap;

use crate::pieces::Tile;
use crate::position::{Action, Position};
use crate::rng::{Rng, mix};
use crate::search::params::guided::{LOGIT_RANGE, MIN_SPREAD};

use super::Guidance;

/// The first node.
pub(super) const ROOT: usize = 0;
/// A node takes as much memory as this many edges.
const EDGES_PER_NODE: usize = 4;

/// An action out of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub action: Action,
    /// The highest of a node is 0.
    pub logit: f32,
    /// The visits that took it, also those still on their way.
    pub visits: u32,
    /// How many of them brought back a value for the mover, and the mean of those.
    pub valued: u32,
    pub mean: f32,
}

impl Edge {
    pub fn add_value(&mut self, value: f32) {
        self.valued = self.valued.saturating_add(1);
        self.mean += (value - self.mean) / self.valued as f32;
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub key: u64,
    pub mover: usize,
    /// What the network expects, by player.
    pub values: [f32; 4],
    /// Empty until the network has answered.
    pub edges: Range<usize>,
}

/// Positions that look the same to their mover share a node, whatever the order of the moves.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    indices: IntMap<u64, usize>,
    /// The edges that it may keep, and how many nodes and edges it had when it last fitted.
    pub capacity: usize,
    fitted: (usize, usize),
}

/// A hash of all that the mover's observation holds. So it settles the legal actions and their ids.
pub(super) fn observation_key(position: &Position) -> u64 {
    // Each part has a number of its own, so the parts can be summed in any order.
    let part = |number: usize, value: u64| mix(value << 8 | number as u64);
    let pile = |number: usize, tiles: &[Tile]| {
        tiles.iter().map(|tile| part(number, tile.index() as u64)).fold(0, u64::wrapping_add)
    };
    let board = &position.board;
    let mover = position.current_player();
    let players = position.players();
    let field = board.present().iter().map(|tile| {
        let at = board.point(tile);
        let kind = board.tile(tile).index();
        let turn = board.turn(tile);
        part(tile, u32::from_le_bytes([at.a as u8, at.b as u8, kind as u8, turn as u8]).into())
    });
    let seats = (0..players).map(|seat| {
        let player = (mover + seat) % players;
        let score = position.scores[player] as u64;
        let cards = position.cards(player).len() as u64;
        part(32 + seat, score << 8 | cards) ^ pile(36 + seat, position.tiles(player))
    });
    let turn =
        [position.actions_left, position.phase as u8, position.removal as u8, position.current];
    let table = [
        part(40, u64::from(position.cards(mover).0) << 24 | u64::from(position.played.0)),
        part(41, u32::from_le_bytes(turn).into()),
        pile(42, position.bag.tiles()),
    ];
    field.chain(seats).chain(table).fold(0, u64::wrapping_add)
}

impl Tree {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    /// The node of a position, and whether it is new.
    pub fn find(&mut self, position: &Position) -> (usize, bool) {
        let key = observation_key(position);
        let next = self.nodes.len();
        let index = *self.indices.entry(key).or_insert(next);
        if index == next {
            let mover = position.current_player();
            self.nodes.push(Node { key, mover, values: [0.0; 4], edges: 0..0 });
        }
        (index, index == next)
    }

    /// Gives a node the edges of up to `most` of its actions, the highest logit first.
    pub fn expand(
        &mut self,
        node: usize,
        logits: impl Iterator<Item = (Action, f32)>,
        most: usize,
        rng: &mut Rng,
    ) {
        let start = self.edges.len();
        self.edges.extend(logits.map(|(action, logit)| Edge {
            action,
            // A node whose actions are all ruled out then has equal logits.
            logit: logit.max(f32::MIN),
            visits: 0,
            valued: 0,
            mean: 0.0,
        }));
        // Among equal logits, the few cards come before the many placements, and chance orders the rest.
        let edges = &mut self.edges[start..];
        rng.shuffle(edges);
        let is_card = |edge: &Edge| edge.action.card().is_some();
        edges.sort_by(|x, y| y.logit.total_cmp(&x.logit).then_with(|| is_card(y).cmp(&is_card(x))));
        let highest = edges[0].logit;
        for edge in &mut *edges {
            edge.logit -= highest;
        }
        let kept = edges.partition_point(|edge| edge.logit > -LOGIT_RANGE).min(most);
        self.edges.truncate(start + kept);
        self.nodes[node].edges = start..start + kept;
        if node == ROOT {
            self.fitted = (1, kept);
        }
    }

    /// Forgets the nodes since the last call if they do not fit. No visit may be on its way.
    pub fn fit_capacity(&mut self) {
        if self.edges.len() + EDGES_PER_NODE * self.nodes.len() > self.capacity {
            for node in self.nodes.drain(self.fitted.0..) {
                self.indices.remove(&node.key);
            }
            self.edges.truncate(self.fitted.1);
        }
        self.fitted = (self.nodes.len(), self.edges.len());
    }

    pub fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].edges.clone()]
    }

    /// The edge that is furthest behind its share of the improved policy. A visit that is still on
    /// its way counts as a visit and not as a loss, so it cannot turn others away from a good edge.
    pub fn select(&self, node: usize, guidance: &Guidance) -> usize {
        let edges = self.edges_of(node);
        let first = self.nodes[node].edges.start;
        let visits: f32 = edges.iter().map(|edge| edge.visits as f32).sum();
        if visits == 0.0 {
            return first;
        }
        let improved = self.improved(node, guidance);
        let behind = |(p, edge): (f32, &Edge)| p - edge.visits as f32 / (1.0 + visits);
        let each = improved.policy(edges).zip(edges).map(behind).enumerate();
        let best = each.reduce(|best, next| if next.1 > best.1 { next } else { best });
        first + best.map_or(0, |(index, _)| index)
    }

    pub fn improved(&self, node: usize, guidance: &Guidance) -> Improved {
        let edges = self.edges_of(node);
        let Node { mover, values, .. } = &self.nodes[node];
        let mut count = 0.0;
        let mut most = 0;
        let mut priors = 0.0;
        let mut weighted = 0.0;
        for edge in edges.iter().filter(|edge| edge.valued > 0) {
            let prior = edge.logit.exp();
            count += edge.valued as f32;
            most = most.max(edge.valued);
            priors += prior;
            weighted += prior * edge.mean;
        }
        let found = if count > 0.0 { weighted / priors } else { 0.0 };
        let mut improved = Improved {
            untried: (values[*mover] + count * found) / (1.0 + count),
            best: 0.0,
            scale: 0.0,
        };
        let completed = edges.iter().map(|edge| improved.value(edge));
        let low = completed.clone().fold(f32::MAX, f32::min);
        let high = completed.fold(f32::MIN, f32::max);
        let logits = guidance.value_scale * (guidance.visit_offset + most as f32);
        improved.best = high;
        improved.scale = logits / (high - low).max(MIN_SPREAD);
        improved
    }
}

/// Turns a node's logits and values into a better policy.
#[derive(Clone, Copy)]
pub(super) struct Improved {
    /// The value of an edge without one: the node's own, mixed with those that were found.
    untried: f32,
    best: f32,
    /// Logits for each unit of value.
    scale: f32,
}

impl Improved {
    /// The completed value.
    pub fn value(self, edge: &Edge) -> f32 {
        if edge.valued > 0 { edge.mean } else { self.untried }
    }

    pub fn logit(self, edge: &Edge) -> f32 {
        edge.logit + self.scale * (self.value(edge) - self.best)
    }

    /// It sums to 1.
    pub fn policy(self, edges: &[Edge]) -> impl Iterator<Item = f32> {
        // The best value's logit is above `-LOGIT_RANGE`, so the sum is neither 0 nor infinite.
        let weights = edges.iter().map(move |edge| self.logit(edge).exp());
        let sum = weights.clone().map(f64::from).sum::<f64>() as f32;
        weights.map(move |weight| weight / sum)
    }
}
