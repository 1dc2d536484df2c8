//! The root of a search with rollouts: sequential halving.
//!
//! All candidates get the same samples, the worse half is dropped, and so on until one is left.
//! Each has a tree of its own, so threads share nothing and do not change the result.

use std::time::{Duration, Instant};

use crate::cpu::tuned;
use crate::error::Result;
use crate::eval::appraiser::Stakes;
use crate::game::View;
use crate::parallel::Workers;
use crate::rng::{Rng, Stream};

use super::beliefs::worlds;
use super::budget::Meter;
use super::candidates::{Candidate, candidates};
use super::simulation::{Stage, horizon};
use super::solver::Tables;
use super::tree::Tree;
use super::{Analysis, Search};

/// The edges that all trees together may have: about 100 MB with their nodes.
const TREE_ROOM: usize = 1 << 21;
/// The longest that a search goes without looking at the clock and for Ctrl-C.
const SWEEP: Duration = Duration::from_millis(20);

const MAX_CANDIDATES: usize = 48;
/// What a point of first impression adds to a candidate's sum of rewards.
const TRUST: f32 = 0.35;

/// A deficit in reward that costs a dropped action all but `1 / e` of its visits.
const TOLERANCE: f64 = 0.01;

struct Arm {
    candidate: Candidate,
    tree: Tree,
    /// For the solver, which takes the place of rollouts near the end.
    tables: Option<Tables>,
    visits: u64,
    total: f64,
    /// How far it was behind the leader when they last had the same samples.
    deficit: f64,
}

impl Arm {
    fn pull(&mut self, stage: &Stage, meter: &Meter, count: u64) {
        let action = self.candidate.action;
        for sample in self.visits..self.visits + count {
            let exact =
                self.tables.as_mut().and_then(|tables| stage.solve(tables, meter, action, sample));
            let simulate = || tuned!(|cpu| stage.simulate(cpu, &mut self.tree, action, sample));
            self.total += f64::from(exact.unwrap_or_else(simulate));
        }
        self.visits += count;
    }

    /// The first impression counts like a few samples.
    fn merit(&self) -> f64 {
        (self.total - f64::from(TRUST * self.candidate.regret)) / self.visits.max(1) as f64
    }
}

fn first_candidates(search: &Search, stage: &Stage, size: f32, rng: &mut Rng) -> Vec<Candidate> {
    let stakes: Vec<_> = (0..16).map(|sample| Stakes::open(&stage.position(sample))).collect();
    let most = (size.sqrt() as usize).clamp(1, MAX_CANDIDATES);
    let noisy = search.root_noise > 0.0;
    let mut found = tuned!(|cpu| candidates(
        cpu,
        stage.root,
        &stakes,
        if noisy { usize::MAX } else { most },
        rng
    ));
    if noisy {
        // Gumbel noise draws the candidates as a softmax would, so any action may get its turn.
        // At 1 they are drawn uniformly.
        for one in &mut found {
            let noise = 4.0 * (1e-9 - rng.unit().ln()).ln();
            one.regret += search.root_noise * (noise - one.regret);
        }
        found.sort_by(|x, y| x.regret.total_cmp(&y.regret));
        found.truncate(most);
    }
    found
}

pub(super) fn search(search: &Search, view: &View) -> Result<Analysis> {
    let (mut meter, mut poll) = (Meter::start(search.budget), search.workers.poll());
    let mut rng = Rng::new(search.seed, Stream::Search).fork(view.key());
    let worlds = worlds(view, &meter, &mut rng);
    let stage = Stage {
        root: view.stand_in().position(),
        worlds: &worlds,
        rng: rng.fork(0),
        horizon: horizon(view.stand_in().position().players(), meter.size()),
    };
    let arm = |candidate| Arm {
        candidate,
        tree: Tree::new(0),
        tables: stage.tables(meter.size()),
        visits: 0,
        total: 0.0,
        deficit: 0.0,
    };
    let mut arms: Vec<Arm> =
        first_candidates(search, &stage, meter.size(), &mut rng).into_iter().map(arm).collect();

    let (mut alive, mut pace) = (arms.len(), Duration::from_micros(50));
    loop {
        arms[..alive].iter_mut().for_each(|arm| arm.tree.room = TREE_ROOM / alive);
        let rounds = alive.next_power_of_two().ilog2().max(1);
        let until = meter.spent() + (1.0 - meter.spent()) / f64::from(rounds);
        loop {
            poll.check()?;
            // One simulation is kept back, so that the choice ends as the most visited.
            let left = meter.left_until(until, pace).saturating_sub(u64::from(rounds == 1));
            let whole = left / alive as u64;
            if whole == 0 {
                break;
            }
            let most =
                (SWEEP.div_duration_f64(pace) as u64 / alive as u64).min(1 + 2 * arms[0].visits);
            let count = if meter.is_timed() { whole / 2 } else { whole }.min(most).max(1);
            let (start, work) = (Instant::now(), count * alive as u64);
            let threads = if pace * work as u32 > Duration::from_micros(200) {
                search.workers.threads
            } else {
                Some(1)
            };
            Workers { threads, ..Workers::default() }
                .share(arms[..alive].iter_mut(), |arm| arm.pull(&stage, &meter, count))?;
            pace = (start.elapsed() / work as u32).max(Duration::from_nanos(50));
            meter.simulations += work;
        }
        arms[..alive].sort_by(|x, y| y.merit().total_cmp(&x.merit()));
        let leader = arms[0].merit();
        arms[..alive].iter_mut().for_each(|arm| arm.deficit = leader - arm.merit());
        if rounds == 1 {
            break;
        }
        alive = alive.div_ceil(2);
        arms[alive..].iter_mut().for_each(|arm| arm.tree = Tree::new(0));
    }
    arms[0].pull(
        &stage,
        &meter,
        if meter.is_timed() { 1 } else { meter.left_until(1.0, pace).max(1) },
    );
    Ok(report(view, &arms))
}

/// Halving spends as much on a bad action as on a good one of its round, so its counts are no
/// policy. A dropped action keeps fewer the further it was behind, and the choice gets the rest.
fn report(view: &View, arms: &[Arm]) -> Analysis {
    let deserved = |arm: &Arm| (arm.visits as f64 * (-arm.deficit / TOLERANCE).exp()).ceil() as u64;
    let mut credits: Vec<u64> = arms.iter().map(|arm| deserved(arm).min(arm.visits)).collect();
    credits[0] += arms.iter().map(|arm| arm.visits).sum::<u64>() - credits.iter().sum::<u64>();
    let entry = |(arm, credit): (&Arm, u64)| {
        (arm.candidate.action, credit, (arm.total / arm.visits as f64) as f32)
    };
    Analysis::new(view, arms.iter().zip(credits).map(entry))
}
