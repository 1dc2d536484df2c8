//! One way down the tree, which pauses at each new leaf until the network has answered.
//!
//! A value from another player's seat knows nothing of the searcher's cards, and so cannot tell a
//! move that helps them from one that ruins them. So a visit goes on through the other players'
//! turns until the searcher is to move again, and each player learns from their own seat alone.

use crate::cpu::Portable;
use crate::eval::CardProbabilities;
use crate::game::View;
use crate::net::{NetBelief, Network};
use crate::position::{Phase, Position};
use crate::rng::Rng;
use crate::search::params::guided::DETERMINIZATIONS;

use super::Guidance;
use super::tree::{ROOT, Tree};

/// What all visits of one search share.
pub(super) struct VisitSettings {
    pub guidance: Guidance,
    pub searcher: usize,
    /// `None` if the other hands are drawn uniformly.
    pub guess: Option<CardProbabilities>,
    pub rng: Rng,
}

impl VisitSettings {
    pub fn new(guidance: Guidance, view: &View, rng: Rng) -> Self {
        let guess = guidance.read_hands.then(|| {
            let mut belief = NetBelief::new(&Network::SHIPPED);
            let game = view.sorted_game();
            game.history.catch_up(&mut belief, Some(view.player()), game.position.phase);
            belief.guess(game.position())
        });
        Self { guidance, searcher: view.player(), guess, rng }
    }

    /// Deals the other hands of the `sample`-th determinization, and returns the dealer of its draws.
    pub fn determinize(&self, sample: u64, position: &mut Position) -> Rng {
        let mut dealer = self.rng.fork(sample);
        match &self.guess {
            None => position.redeal(Portable, self.searcher, &mut dealer),
            Some(guess) => guess.redeal(position, self.searcher, &mut dealer),
        }
        dealer
    }
}

/// How far a visit has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// It has found a new node.
    Asking,
    /// It is at a node that another visit has asked about.
    Waiting,
    Done,
}

pub(super) struct Visit {
    pub position: Position,
    pub node: usize,
    /// The new nodes that it has found.
    pub leaves: u64,
    /// Each node that it has left, and by which edge.
    path: Vec<(usize, usize)>,
    /// The edge of the root that it is to take.
    pub first: usize,
    /// `None` during the searcher's own turn, in which nothing hidden matters.
    dealer: Option<Rng>,
}

impl Visit {
    pub fn new(root: &Position, first: usize) -> Self {
        Self { position: *root, node: ROOT, leaves: 0, path: Vec::new(), first, dealer: None }
    }

    /// Goes on as far as the answers so far allow. After `allowance` leaves it ends wherever it is.
    pub fn advance(
        &mut self,
        tree: &mut Tree,
        settings: &VisitSettings,
        allowance: u64,
    ) -> Progress {
        loop {
            let node = &tree.nodes[self.node];
            if node.edges.is_empty() {
                return Progress::Waiting;
            }
            if self.leaves > 0 && (node.mover == settings.searcher || self.leaves >= allowance) {
                let mut known = [None; 4];
                known[node.mover] = Some(node.values[node.mover]);
                if tree.edges[self.first].valued == 0 {
                    // A value from another seat is better than none.
                    known[settings.searcher] = Some(node.values[settings.searcher]);
                }
                return self.back_up(tree, known);
            }
            self.follow(tree, settings);
            if self.position.phase == Phase::Over {
                let rewards = self.position.rewards().map(|reward| Some(reward as f32));
                return self.back_up(tree, rewards);
            }
            let is_new;
            (self.node, is_new) = tree.find(&self.position);
            if is_new {
                self.leaves += 1;
                return Progress::Asking;
            }
        }
    }

    fn follow(&mut self, tree: &mut Tree, settings: &VisitSettings) {
        let index = if self.path.is_empty() {
            self.first
        } else {
            tree.select(self.node, &settings.guidance)
        };
        self.path.push((self.node, index));
        let edge = &mut tree.edges[index];
        if self.dealer.is_none() && self.position.actions_left == 1 {
            // Every action meets the same determinizations in the same order, so luck cancels. One comes
            // back now and then, or no node below the searcher's turn would be met twice.
            let sample = edge.visits % (DETERMINIZATIONS + edge.visits.isqrt());
            self.dealer = Some(settings.determinize(sample.into(), &mut self.position));
        }
        edge.visits = edge.visits.saturating_add(1);
        // A turn's first action draws nothing.
        let unused = &mut settings.rng.clone();
        self.position.play(edge.action, self.dealer.as_mut().unwrap_or(unused));
    }

    /// Gives each edge the value of its mover's last node after it. `known` has those at the end.
    fn back_up(&self, tree: &mut Tree, mut known: [Option<f32>; 4]) -> Progress {
        for &(node, edge) in self.path.iter().rev() {
            let node = &tree.nodes[node];
            match known[node.mover] {
                Some(value) => tree.edges[edge].add_value(value),
                None => known[node.mover] = Some(node.values[node.mover]),
            }
        }
        Progress::Done
    }
}
