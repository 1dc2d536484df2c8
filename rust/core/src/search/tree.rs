//! Statistics by information set: a node stands for all that its mover knows, and nothing more.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use crate::game::{Action, Position};
use crate::rng::mix;

/// An action out of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub action: Action,
    /// What speaks for the action before it is tried, in points.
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

/// A map whose keys are hashes already.
pub(super) type ByKey<T> = HashMap<u64, T, BuildHasherDefault<Verbatim>>;

#[derive(Default)]
pub(super) struct Verbatim(u64);

impl Hasher for Verbatim {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// It stops growing at a fixed size, so a search of any length has bounded memory.
pub(super) struct Tree {
    nodes: ByKey<Node>,
    pub edges: Vec<Edge>,
    pub room: usize,
}

impl Tree {
    /// A tree of at most `room` edges, and a quarter as many nodes.
    pub fn new(room: usize) -> Self {
        Self { nodes: HashMap::default(), edges: Vec::new(), room }
    }

    /// The node with this key, made if it is new and there is room.
    pub fn node(&mut self, key: u64) -> Option<&mut Node> {
        if self.nodes.len() < self.room / 4 {
            Some(self.nodes.entry(key).or_default())
        } else {
            self.nodes.get_mut(&key)
        }
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= self.room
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
pub(super) struct Trail(u64);

impl Trail {
    fn with_tiles(self, position: &Position) -> u64 {
        let tiles = position.tiles(position.current_player()).iter();
        mix(tiles.fold(self.0, |hash, tile| hash.wrapping_mul(33) ^ tile.index() as u64))
    }

    /// The key of the mover's node. It settles which actions are legal, so a stored action is
    /// legal in every world that comes here.
    pub fn key(self, position: &Position) -> u64 {
        mix(self.with_tiles(position) ^ u64::from(position.cards(position.current_player()).0))
    }

    /// Call before the action is played.
    pub fn follow(&mut self, position: &Position, action: Action) {
        self.0 = mix(self.with_tiles(position).wrapping_add(action.0.into()));
    }
}
