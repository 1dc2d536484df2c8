//! The root of a search with rollouts: sequential halving.
//!
//! All candidates get the same samples, the worse half is dropped, and so on until one is left.
//! Each has a tree of its own, so threads share nothing and do not change the result.

use std::time::{Duration, Instant};

use crate::cpu::tuned;
use crate::error::Result;
use crate::game::View;
use crate::parallel::{Poll, Workers, cores};
use crate::rng::{Rng, Stream};
use crate::tuning::looks;
use crate::tuning::root::{CANDIDATES, MAX_CANDIDATES, NOISE, TOLERANCE, TRUST};

use super::budget::Meter;
use super::candidates::Candidate;
use super::solver::Memory;
use super::stage::Stage;
use super::tree::Tree;
use super::{Analysis, Search};

/// The edges that all trees together may have: about 100 MB with their nodes.
const TREE_ROOM: usize = 1 << 21;
/// The longest that a search goes without looking at the clock and for Ctrl-C.
const SWEEP: Duration = Duration::from_millis(20);
/// The most samples that an arm solves in a timed sweep. Once the time is up, the rest of them are
/// simulated, which can take far longer than the pace says.
const SOLVED_SWEEP: u64 = 8;
/// A search of a smaller size is over before another thread has woken.
const WORTH_THREADS: f32 = 20.0;

pub(super) fn search(search: &Search, view: &View) -> Result<Analysis> {
    let meter = Meter::start(search.budget);
    let threads = match search.workers.threads {
        _ if meter.size() < WORTH_THREADS => 1,
        threads => threads.unwrap_or_else(cores),
    };
    let (size, mut rng) =
        (meter.size_on(threads), Rng::new(search.seed, Stream::Search).fork(view.key()));
    let stage = Stage::new(view, search.network, size, rng.fork(0));
    let candidates = first_candidates(&stage, size, search.root_noise, &mut rng);
    let mut arms: Vec<_> =
        candidates.into_iter().map(|one| Arm::new(one, stage.memory(size))).collect();
    Contest { stage, meter, poll: search.workers.poll(), threads }.decide(&mut arms)?;
    Ok(report(view, &arms))
}

fn first_candidates(stage: &Stage, size: f32, noise: f32, rng: &mut Rng) -> Vec<Candidate> {
    let looks = if noise > 0.0 { usize::MAX } else { (looks::ROOT * size) as usize };
    let mut found = stage.candidates(looks, rng);
    if noise > 0.0 {
        // Gumbel noise draws the candidates as a softmax would, so any action may get its turn.
        // At 1 they are drawn uniformly.
        for one in &mut found {
            one.regret += noise * (-NOISE * rng.gumbel() - one.regret);
        }
        found.sort_by(|x, y| x.regret.total_cmp(&y.regret));
    }
    found.truncate(((CANDIDATES * size.sqrt()) as usize).clamp(1, MAX_CANDIDATES));
    found
}

/// A candidate, and what its simulations have shown.
struct Arm {
    candidate: Candidate,
    tree: Tree,
    /// For the solver, which takes the place of rollouts near the end.
    memory: Option<Memory>,
    visits: u64,
    total: f64,
    /// How far it was behind the leader when they last had the same samples.
    deficit: f64,
}

impl Arm {
    fn new(candidate: Candidate, memory: Option<Memory>) -> Self {
        Self { candidate, tree: Tree::new(0), memory, visits: 0, total: 0.0, deficit: 0.0 }
    }

    /// Runs `count` more simulations.
    fn pull(&mut self, stage: &Stage, meter: &Meter, count: u64) {
        let action = self.candidate.action;
        for sample in self.visits..self.visits + count {
            let exact =
                self.memory.as_mut().and_then(|memory| stage.solve(memory, meter, action, sample));
            let simulate = || tuned!(|cpu| stage.simulate(cpu, &mut self.tree, action, sample));
            self.total += f64::from(
                stage.rewards(exact.unwrap_or_else(simulate))[stage.root.current_player()],
            );
        }
        self.visits += count;
    }

    /// The first impression counts like a few samples.
    fn merit(&self) -> f64 {
        (self.total - f64::from(TRUST * self.candidate.regret)) / self.visits.max(1) as f64
    }
}

/// Spends the budget on the arms.
struct Contest<'a> {
    stage: Stage<'a>,
    meter: Meter,
    poll: Poll<'a>,
    threads: usize,
}

impl Contest<'_> {
    /// Leaves the choice in the first place.
    fn decide(mut self, mut arms: &mut [Arm]) -> Result<()> {
        while arms.len() > 2 {
            self.round(arms, 0)?;
            let dropped;
            // An even number leaves neither of two threads waiting for the other.
            (arms, dropped) = arms.split_at_mut(arms.len().div_ceil(2).next_multiple_of(2));
            for arm in dropped {
                arm.tree = Tree::new(0);
            }
        }
        // One simulation is kept back, so that the choice ends as the most visited.
        self.round(arms, 1)?;
        let rest = if self.meter.is_timed() { 1 } else { self.meter.left_until(1.0).max(1) };
        arms[0].pull(&self.stage, &self.meter, rest);
        Ok(())
    }

    /// Shares this round's part of the budget, less `spare` simulations, and puts the best first.
    fn round(&mut self, arms: &mut [Arm], spare: u64) -> Result<()> {
        let (alive, until) = (arms.len(), self.meter.end_of_round(arms.len()));
        for arm in &mut *arms {
            arm.tree.room = TREE_ROOM / alive;
        }
        loop {
            self.poll.check()?;
            match self.meter.left_until(until).saturating_sub(spare) / alive as u64 {
                0 => break,
                share => self.sweep(arms, share)?,
            }
        }
        arms.sort_by(|x, y| y.merit().total_cmp(&x.merit()));
        let leader = arms[0].merit();
        for arm in arms {
            arm.deficit = leader - arm.merit();
        }
        Ok(())
    }

    /// Gives every arm as many simulations, and at most `share`.
    fn sweep(&mut self, arms: &mut [Arm], share: u64) -> Result<()> {
        let Self { stage, meter, .. } = &*self;
        let most = sweep_size(meter, arms.len(), share, arms[0].memory.is_some());
        let count = most.min(1 + 2 * arms[0].visits);
        let (start, work) = (Instant::now(), count * arms.len() as u64);
        Workers { threads: Some(self.threads), ..Workers::default() }
            .share(arms.iter_mut(), |arm| arm.pull(stage, meter, count))?;
        self.meter.count(work, start);
        Ok(())
    }
}

/// The most of its `share` that each of the `arms` may run without a look at the clock. The pace is
/// a guess, so time is left to correct it.
pub(crate) fn sweep_size(meter: &Meter, arms: usize, share: u64, solving: bool) -> u64 {
    let brief = SWEEP.div_duration_f64(meter.pace) as u64 / arms as u64;
    let share = match (meter.is_timed(), solving) {
        (false, _) => share,
        (true, false) => share / 2,
        (true, true) => (share / 2).min(SOLVED_SWEEP),
    };
    share.min(brief).max(1)
}

/// Halving spends as much on a bad action as on a good one of its round, so its counts are no
/// policy. A dropped action keeps fewer the further it was behind, and the choice gets the rest.
fn report(view: &View, arms: &[Arm]) -> Analysis {
    let deserved =
        |arm: &Arm| (arm.visits as f64 * libm::exp(-arm.deficit / TOLERANCE)).ceil() as u64;
    let mut credits: Vec<u64> = arms.iter().map(|arm| deserved(arm).min(arm.visits)).collect();
    credits[0] += arms.iter().map(|arm| arm.visits).sum::<u64>() - credits.iter().sum::<u64>();
    let entry = |(arm, credit): (&Arm, u64)| {
        (arm.candidate.action, credit, (arm.total / arm.visits as f64) as f32)
    };
    Analysis::new(view, &arms.iter().zip(credits).map(entry).collect::<Vec<_>>())
}
