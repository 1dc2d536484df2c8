//! One game's search: sequential halving among the actions with the highest noisy logits.
//!
//! It goes in sweeps, each of which visits every action that is still alive equally often. How the
//! leaves of a sweep are cut into calls changes nothing.

use std::sync::Arc;
use std::time::Instant;

use crate::game::{Outcome, Position, View};
use crate::net::Network;
use crate::rng::{Rng, Stream};
use crate::search::Analysis;
use crate::search::budget::Meter;
use crate::tuning::guided::{FIRST_SWEEP, MAX_EDGES, SWEEP_GROWTH};

use super::Guidance;
use super::arms::Arms;
use super::certain::certain_wins;
use super::leaves::Past;
use super::tree::{ROOT, Tree};
use super::visit::{Course, Progress, Visit};

/// A sweep may have one visit for this many edges of the tree's room. Each holds a position.
const ROOM_PER_VISIT: usize = 4096;

/// A visit of the sweep that has found a leaf.
#[derive(Clone, Copy)]
pub(crate) struct Question(usize);

pub(crate) struct Root {
    past: Arc<Past>,
    course: Course,
    meter: Meter,
    pub tree: Tree,
    arms: Arms,
    /// The part of the budget after which the worse half is dropped.
    round_ends: f64,
    is_won: bool,
    pub answers: u64,
    /// The visits of this sweep that are on their way, and the most leaves that each may find.
    visits: Vec<Visit>,
    allowance: u64,
    unanswered: usize,
    sweep_start: Instant,
}

impl Root {
    /// It is one of `games` that share the clock, and its tree stops growing at `room` edges.
    pub fn new(view: View, seed: u64, guidance: Guidance, games: u32, room: usize) -> Self {
        let rng = Rng::new(seed, Stream::Search).fork(view.key());
        let guess = guidance.read_hands.then(|| Network::shipped().read(view.stand_in()).1);
        Self {
            course: Course { guidance, searcher: view.player(), guess, rng },
            past: Arc::new(Past::new(view)),
            meter: Meter::start(guidance.budget.shared_by(games)),
            tree: Tree::new(room),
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
        self.past.view.stand_in().position()
    }

    /// Does a short piece of work, and calls `ask` for each new leaf. Returns whether the search
    /// now rests: until its questions are answered, or for good if there were none.
    pub fn step(&mut self, mut ask: impl FnMut(Question)) -> bool {
        if self.tree.nodes.is_empty() {
            self.begin();
            ask(Question(0));
            return true;
        }
        if self.visits.is_empty() && !self.plan_sweep() {
            return true;
        }
        let (allowance, mut kept) = (if self.meter.is_late(1.0) { 1 } else { self.allowance }, 0);
        self.visits.retain_mut(|visit| {
            match visit.advance(&mut self.tree, &self.course, allowance) {
                Progress::Done => {
                    self.arms.charge(visit.first, visit.leaves.max(1));
                    return false;
                }
                Progress::Asking => {
                    self.unanswered += 1;
                    ask(Question(kept));
                }
                Progress::Waiting => {}
            }
            kept += 1;
            true
        });
        if self.visits.is_empty() {
            self.meter.count(self.arms.simulations() - self.meter.simulations, self.sweep_start);
            self.arms.rank(&mut self.tree, &self.course.guidance);
            self.tree.fit_room();
        }
        self.unanswered > 0
    }

    /// The first question is about the root itself.
    fn begin(&mut self) {
        let visit = Visit::new(self.position(), 0);
        self.tree.find(&visit.position);
        (self.visits, self.unanswered, self.sweep_start) = (vec![visit], 1, Instant::now());
    }

    /// A question's key, its position, and what came before the search.
    pub fn leaf(&self, Question(visit): Question) -> (u64, &Position, &Arc<Past>) {
        let visit = &self.visits[visit];
        (self.tree.nodes[visit.node].key, &visit.position, &self.past)
    }

    /// `values` begin with the leaf's mover. Returns whether every question has its answer now.
    pub fn answer(
        &mut self,
        question: Question,
        outcomes: &[Outcome],
        logits: &[f32],
        values: &[f32],
    ) -> bool {
        let (index, players) = (self.visits[question.0].node, self.position().players());
        let node = &mut self.tree.nodes[index];
        for (seat, value) in values[..players].iter().enumerate() {
            node.values[(node.mover + seat) % players] = value.clamp(-1.0, 1.0);
        }
        let rng = &mut self.course.rng.fork(node.key);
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
        (self.answers, self.unanswered) = (self.answers + 1, self.unanswered - 1);
        self.unanswered == 0
    }

    fn pick_arms(&mut self, rng: &mut Rng) {
        self.visits.clear();
        self.meter.count(0, self.sweep_start);
        let affordable = (self.meter.left_until(FIRST_SWEEP) / self.cost()).max(2);
        let count = affordable.min(self.meter.left_until(1.0)) as usize;
        let Guidance { considered, root_noise, .. } = self.course.guidance;
        self.arms = Arms::draw(&self.tree, count.min(considered).max(1), root_noise, rng);
        self.round_ends = self.meter.end_of_round(self.arms.alive());
    }

    /// The most leaves that a visit of the next sweep needs, to come back to the searcher.
    fn cost(&self) -> u64 {
        let stays = self.meter.simulations == 0 && self.position().actions_left == 2;
        if stays { 1 } else { 2 * self.position().players() as u64 - 1 }
    }

    /// Drops the arms that the budget has no more room for, and sends visits to the others.
    /// Returns false if the budget is spent.
    fn plan_sweep(&mut self) -> bool {
        let (cost, left) = (self.cost(), self.meter.left_until(1.0));
        if self.meter.simulations > 0 {
            if left == 0 {
                return false;
            }
            let alive = self.arms.alive();
            if alive > 2 && self.meter.left_until(self.round_ends) < cost * alive as u64 {
                self.arms.keep(alive.div_ceil(2));
                self.round_ends = self.meter.end_of_round(self.arms.alive());
            }
            self.arms.keep((left / cost).max(1) as usize);
        }
        let alive = self.arms.alive() as u64;
        // The pace is a guess, so a sweep leaves time to correct it.
        let caution = 1 + u64::from(self.meter.is_timed());
        let affordable = self.meter.left_until(self.round_ends) / (cost * alive * caution);
        let useful =
            1 + (SWEEP_GROWTH * f64::from(self.tree.edges[self.arms.best()].visits)) as u64;
        let fitting = (self.tree.room / ROOM_PER_VISIT) as u64 / alive;
        let position = self.past.view.stand_in().position();
        for _ in 0..affordable.min(useful).min(fitting).max(1) {
            self.visits.extend(self.arms.edges().map(|edge| Visit::new(position, edge)));
        }
        (self.allowance, self.sweep_start) = ((left / alive).clamp(1, cost), Instant::now());
        true
    }

    pub fn analysis(&self) -> Analysis {
        let (edges, improved) =
            (self.tree.edges_of(ROOT), self.tree.improved(ROOT, &self.course.guidance));
        let policy: Vec<f32> = improved.policy(edges).collect();
        let value = |edge| if self.is_won { 1.0 } else { improved.value(edge).clamp(-1.0, 1.0) };
        let entry =
            |(edge, credit): (usize, u64)| (edges[edge].action, credit, value(&edges[edge]));
        let tried: Vec<_> = self.arms.credits(&policy).into_iter().map(entry).collect();
        let shares =
            edges.iter().zip(&policy).map(|(edge, &share)| (edge.action, share, value(edge)));
        Analysis::with_policy(&self.past.view, &tried, shares)
    }
}
