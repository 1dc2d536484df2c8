//! One game's search: sequential halving among the actions with the highest noisy logits.
//!
//! It goes in sweeps, each of which visits every action that is still alive equally often. Results do not
//! depend on how the leaves are batched.

use std::sync::Arc;
use std::time::Instant;

use crate::context::Outcome;
use crate::error::Result;
use crate::game::View;
use crate::memory::reserve;
use crate::position::Position;
use crate::rng::{Rng, Stream};
use crate::search::Analysis;
use crate::search::budget::TimeManager;
use crate::search::params::guided::{FIRST_SWEEP, MAX_EDGES, SWEEP_GROWTH};

use super::Guidance;
use super::arms::Arms;
use super::certain::certain_wins;
use super::leaves::RootView;
use super::tree::{ROOT, Tree};
use super::visit::{Progress, Visit, VisitSettings};

/// A sweep may have one visit for this many edges of the tree's capacity. Each holds a position.
const EDGES_PER_VISIT: usize = 4096;

/// A request to evaluate a leaf, as the index of the visit that found it.
#[derive(Clone, Copy)]
pub(super) struct Request(usize);

pub(super) struct Root {
    start: Arc<RootView>,
    settings: VisitSettings,
    time: TimeManager,
    pub tree: Tree,
    arms: Arms,
    /// The part of the budget after which the worse half is dropped.
    round_ends: f64,
    is_won: bool,
    pub answers: u64,
    /// The visits of this sweep that are on their way.
    visits: Vec<Visit>,
    /// The most leaves that each of them may find.
    allowance: u64,
    unanswered: usize,
    sweep_start: Instant,
}

impl Root {
    /// It is one of `games` that share the clock, and its tree stops growing at `capacity` edges.
    pub fn new(view: View, seed: u64, guidance: Guidance, games: u32, capacity: usize) -> Self {
        let rng = Rng::new(seed, Stream::Search).fork(view.key());
        Self {
            settings: VisitSettings::new(guidance, &view, rng),
            start: Arc::new(RootView::new(view)),
            time: TimeManager::start(guidance.budget.shared_by(games)),
            tree: Tree::new(capacity),
            arms: Arms::default(),
            round_ends: 0.0,
            is_won: false,
            answers: 0,
            visits: Vec::new(),
            allowance: 0,
            unanswered: 0,
            sweep_start: Instant::now(),
        }
    }

    fn position(&self) -> &Position {
        self.start.view.sorted_game().position()
    }

    /// Searches a little, and calls `send` for each new leaf. Returns `true` when it is waiting for
    /// answers, or has finished.
    pub fn step(&mut self, mut send: impl FnMut(Request)) -> Result<bool> {
        if self.tree.nodes.is_empty() {
            self.begin()?;
            send(Request(0));
            return Ok(true);
        }
        if self.visits.is_empty() && !self.plan_sweep()? {
            return Ok(true);
        }
        reserve(&mut self.tree.nodes, self.visits.len())?;
        let allowance = if self.time.is_late(1.0) { 1 } else { self.allowance };
        let mut kept = 0;
        self.visits.retain_mut(|visit| {
            match visit.advance(&mut self.tree, &self.settings, allowance) {
                Progress::Done => {
                    self.arms.charge(visit.first, visit.leaves.max(1));
                    return false;
                }
                Progress::Asking => {
                    self.unanswered += 1;
                    send(Request(kept));
                }
                Progress::Waiting => {}
            }
            kept += 1;
            true
        });
        if self.visits.is_empty() {
            self.time.count(self.arms.simulations() - self.time.simulations, self.sweep_start);
            self.arms.rank(&mut self.tree, &self.settings.guidance);
            self.tree.fit_capacity();
        }
        Ok(self.unanswered > 0)
    }

    /// The first request is about the root itself.
    fn begin(&mut self) -> Result<()> {
        reserve(&mut self.visits, 1)?;
        self.visits.push(Visit::new(self.position(), 0));
        self.tree.find(&self.visits[0].position);
        self.unanswered = 1;
        self.sweep_start = Instant::now();
        Ok(())
    }

    /// A request's key, its position, and the view that the search began from.
    pub fn leaf(&self, Request(visit): Request) -> (u64, &Position, &Arc<RootView>) {
        let visit = &self.visits[visit];
        (self.tree.nodes[visit.node].key, &visit.position, &self.start)
    }

    /// `values` begin with the leaf's mover. Returns whether every request has its answer now.
    pub fn answer(
        &mut self,
        request: Request,
        outcomes: &[Outcome],
        logits: &[f32],
        values: &[f32],
    ) -> Result<bool> {
        reserve(&mut self.tree.edges, outcomes.len())?;
        let index = self.visits[request.0].node;
        let players = self.position().players();
        let node = &mut self.tree.nodes[index];
        for (seat, value) in values[..players].iter().enumerate() {
            node.values[(node.mover + seat) % players] = value.clamp(-1.0, 1.0);
        }
        let rng = &mut self.settings.rng.fork(node.key);
        let logits = outcomes.iter().map(|outcome| outcome.action).zip(logits.iter().copied());
        if index == ROOT {
            let wins = certain_wins(self.position());
            self.is_won = !wins.is_empty();
            let logits = logits.filter(|(action, _)| wins.is_empty() || wins.contains(action));
            self.tree.expand(ROOT, logits, usize::MAX, rng);
            self.pick_arms(rng);
        } else {
            self.tree.expand(index, logits, MAX_EDGES, rng);
        }
        self.answers += 1;
        self.unanswered -= 1;
        Ok(self.unanswered == 0)
    }

    fn pick_arms(&mut self, rng: &mut Rng) {
        self.visits.clear();
        self.time.count(0, self.sweep_start);
        let affordable = (self.time.left_until(FIRST_SWEEP) / self.leaves_per_visit()).max(2);
        let count = affordable.min(self.time.left_until(1.0)) as usize;
        let Guidance { considered, root_noise, .. } = self.settings.guidance;
        self.arms = Arms::draw(&self.tree, count.min(considered).max(1), root_noise, rng);
        self.round_ends = self.time.end_of_round(self.arms.alive());
    }

    /// The most leaves that a visit of the next sweep needs before the searcher moves again.
    fn leaves_per_visit(&self) -> u64 {
        let stays = self.time.simulations == 0 && self.position().actions_left == 2;
        if stays { 1 } else { 2 * self.position().players() as u64 - 1 }
    }

    /// Drops the arms that the budget can no longer pay for, and sends visits to the others.
    /// Returns false if the budget is spent.
    fn plan_sweep(&mut self) -> Result<bool> {
        let cost = self.leaves_per_visit();
        let left = self.time.left_until(1.0);
        if self.time.simulations > 0 {
            if left == 0 {
                return Ok(false);
            }
            let alive = self.arms.alive();
            if alive > 2 && self.time.left_until(self.round_ends) < cost * alive as u64 {
                self.arms.keep(alive.div_ceil(2));
                self.round_ends = self.time.end_of_round(self.arms.alive());
            }
            self.arms.keep((left / cost).max(1) as usize);
        }
        let alive = self.arms.alive() as u64;
        // The pace is a guess, so a sweep leaves time to correct it.
        let caution = 1 + u64::from(self.time.is_timed());
        let affordable = self.time.left_until(self.round_ends) / (cost * alive * caution);
        let useful =
            1 + (SWEEP_GROWTH * f64::from(self.tree.edges[self.arms.best()].visits)) as u64;
        let fitting = (self.tree.capacity / EDGES_PER_VISIT) as u64 / alive;
        let position = self.start.view.sorted_game().position();
        let visits_per_arm = affordable.min(useful).min(fitting).max(1);
        reserve(&mut self.visits, (visits_per_arm * alive) as usize)?;
        for _ in 0..visits_per_arm {
            self.visits.extend(self.arms.edges().map(|edge| Visit::new(position, edge)));
        }
        self.allowance = (left / alive).clamp(1, cost);
        self.sweep_start = Instant::now();
        Ok(true)
    }

    pub fn analysis(&self) -> Analysis {
        let edges = self.tree.edges_of(ROOT);
        let improved = self.tree.improved(ROOT, &self.settings.guidance);
        let policy: Vec<f32> = improved.policy(edges).collect();
        let value = |edge| if self.is_won { 1.0 } else { improved.value(edge).clamp(-1.0, 1.0) };
        let entry =
            |(edge, credit): (usize, u64)| (edges[edge].action, credit, value(&edges[edge]));
        let tried: Vec<_> = self.arms.credits(&policy).into_iter().map(entry).collect();
        let shares =
            edges.iter().zip(&policy).map(|(edge, &share)| (edge.action, share, value(edge)));
        Analysis::with_policy(&self.start.view, &tried, shares)
    }
}
