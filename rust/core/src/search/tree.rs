//! The tree below a candidate. A node is an information set: it stands for all that its mover knows,
//! so determinizations that the mover cannot tell apart share it.

use std::ops::Range;

use nohash_hasher::IntMap;

use crate::position::{Action, Position};
use crate::rng::mix;

/// An action out of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub action: Action,
    /// What the evaluation thought of the action before it was tried, in points.
    pub prior: f32,
    pub visits: u32,
    /// The sum of the mover's rewards.
    pub total: f64,
}

impl Edge {
    pub fn new(action: Action, prior: f32) -> Self {
        Self { action, prior, visits: 0, total: 0.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub visits: u32,
    /// Empty until the node is expanded.
    pub edges: Range<usize>,
}

/// A node's share of a tree's capacity, in edges.
const EDGES_PER_NODE: usize = 4;

/// It stops growing at a fixed size, so a search of any length has bounded memory.
pub(super) struct Tree {
    nodes: IntMap<u64, Node>,
    pub edges: Vec<Edge>,
    pub capacity: usize,
}

impl Tree {
    /// A tree of at most `capacity` edges, and a quarter as many nodes.
    pub fn new(capacity: usize) -> Self {
        Self { nodes: IntMap::default(), edges: Vec::new(), capacity }
    }

    /// The node with this key, made if it is new and there is room.
    pub fn node(&mut self, key: u64) -> Option<&mut Node> {
        if self.nodes.len() < self.capacity / EDGES_PER_NODE {
            Some(self.nodes.entry(key).or_default())
        } else {
            self.nodes.get_mut(&key)
        }
    }

    /// About what it takes in memory.
    pub fn bytes(&self) -> usize {
        self.edges.capacity() * size_of::<Edge>() + self.nodes.capacity() * size_of::<(u64, Node)>()
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= self.capacity
    }

    pub fn expand(&mut self, key: u64, edges: impl Iterator<Item = Edge>) -> Range<usize> {
        let start = self.edges.len();
        if let Some(node) = self.nodes.get_mut(&key) {
            self.edges.extend(edges);
            node.edges = start..self.edges.len();
        }
        start..self.edges.len()
    }
}

/// A hash of the actions since the root and of the tiles that they were chosen with.
#[derive(Clone, Copy, Default)]
pub(super) struct InformationSetKey(u64);

impl InformationSetKey {
    fn with_tiles(self, position: &Position) -> u64 {
        let tiles = position.tiles(position.current_player()).iter();
        mix(tiles.fold(self.0, |hash, tile| hash.wrapping_mul(33) ^ tile.index() as u64))
    }

    /// The key of the mover's node. It settles which actions are legal, so a stored action is
    /// legal in every determinization that comes here.
    pub fn of_mover(self, position: &Position) -> u64 {
        mix(self.with_tiles(position) ^ u64::from(position.cards(position.current_player()).0))
    }

    /// Call before the action is played.
    pub fn follow(&mut self, position: &Position, action: Action) {
        self.0 = mix(self.with_tiles(position).wrapping_add(action.0.into()));
    }
}
