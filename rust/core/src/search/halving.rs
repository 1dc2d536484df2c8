//! The root of a search with simulations: sequential halving.
//!
//! All candidates get the same samples, the worse half is dropped, and so on until one is left.
//! Each has a tree of its own, so threads share nothing and do not change the result.

use std::time::Instant;

use crate::error::{Error, Result};
use crate::game::View;
use crate::memory::check_memory;
use crate::parallel::{Poll, Workers, cores};
use crate::rng::{Rng, Stream};

use super::budget::TimeManager;
use super::context::{Candidate, SearchContext};
use super::params::looks;
use super::params::root::{CANDIDATES, MAX_CANDIDATES, NOISE, PRIOR_WEIGHT, TOLERANCE};
use super::solver::{TranspositionTable, solve_with};
use super::tree::Tree;
use super::{Analysis, Search};

/// The edges that all trees together may have: about 100 MB with their nodes.
const TREE_CAPACITY: usize = 1 << 21;
/// The most samples that an arm solves in a timed sweep. Once the time is up, the rest of them are
/// simulated, which can take far longer than the pace says.
const SOLVED_SWEEP: u64 = 8;
/// A search of a smaller size is over before another thread has woken.
const WORTH_THREADS: f32 = 20.0;

pub(super) fn search(search: &Search, view: &View) -> Result<Analysis> {
    let time = TimeManager::start(search.budget);
    let threads = match search.workers.threads {
        _ if time.size() < WORTH_THREADS => 1,
        threads => threads.unwrap_or_else(cores),
    };
    let size = time.size_on(threads);
    let mut rng = Rng::new(search.seed, Stream::Search).fork(view.key());
    let context = SearchContext::new(search, view, size, rng.fork(0));
    let candidates = pick(&context, size, search.root_noise, &mut rng);
    context.check_solver_tables(candidates.len())?;
    let mut arms: Vec<_> =
        candidates.into_iter().map(|one| Arm::new(one, context.solver_table())).collect();
    let workers = Workers { threads: Some(threads), ..search.workers };
    Halving { context, time, poll: workers.poll(), workers }.decide(&mut arms)?;
    Ok(report(view, &arms))
}

/// The candidates that a budget of this size can afford to try.
fn pick(context: &SearchContext, size: f32, noise: f32, rng: &mut Rng) -> Vec<Candidate> {
    let looks = if noise > 0.0 { usize::MAX } else { (looks::ROOT * size) as usize };
    let mut found = context.candidates(&context.root, looks, rng);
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

/// An arm of the bandit: a candidate, and what its simulations have shown.
struct Arm {
    candidate: Candidate,
    tree: Tree,
    /// For the solver, which takes the place of rollouts near the end.
    table: Option<TranspositionTable>,
    visits: u64,
    total: f64,
    /// How far it was behind the leader when they last had the same samples.
    deficit: f64,
}

impl Arm {
    fn new(candidate: Candidate, table: Option<TranspositionTable>) -> Self {
        Self { candidate, tree: Tree::new(0), table, visits: 0, total: 0.0, deficit: 0.0 }
    }

    /// Runs `count` more simulations.
    fn pull(&mut self, context: &SearchContext, time: &TimeManager, count: u64) {
        let action = self.candidate.action;
        for sample in self.visits..self.visits + count {
            let exact = self.solve(context, time, sample);
            let scores = exact.unwrap_or_else(|| context.simulate(&mut self.tree, action, sample));
            self.total += f64::from(context.rewards(scores)[context.searcher]);
        }
        self.visits += count;
    }

    /// The scores after best play in the `n`-th determinization. `None` without a table, or without time.
    fn solve(&mut self, search: &SearchContext, time: &TimeManager, n: u64) -> Option<[f32; 4]> {
        let table = self.table.as_mut().filter(|_| !time.is_late(1.0))?;
        let (mut after, mut dealer) = search.determinize(n);
        after.apply(self.candidate.action, &mut dealer);
        let mut check = || if time.is_late(1.0) { Err(Error::Timeout) } else { Ok(()) };
        Some([solve_with(table, after.position(), &mut check).ok()?.margin as f32, 0.0, 0.0, 0.0])
    }

    /// Its mean reward, less a penalty for its regret that fades as the visits grow.
    fn score(&self) -> f64 {
        (self.total - f64::from(PRIOR_WEIGHT * self.candidate.regret)) / self.visits.max(1) as f64
    }
}

/// Spends the budget on the arms.
struct Halving<'a> {
    context: SearchContext<'a>,
    time: TimeManager,
    poll: Poll<'a>,
    workers: Workers<'a>,
}

impl Halving<'_> {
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
        let rest = if self.time.is_timed() { 1 } else { self.time.left_until(1.0).max(1) };
        arms[0].pull(&self.context, &self.time, rest);
        Ok(())
    }

    /// Shares this round's part of the budget, less `spare` simulations, and puts the best first.
    fn round(&mut self, arms: &mut [Arm], spare: u64) -> Result<()> {
        let alive = arms.len();
        let until = self.time.end_of_round(arms.len());
        for arm in &mut *arms {
            arm.tree.capacity = TREE_CAPACITY / alive;
        }
        loop {
            self.poll.check()?;
            match self.time.left_until(until).saturating_sub(spare) / alive as u64 {
                0 => break,
                share => self.sweep(arms, share)?,
            }
        }
        arms.sort_by(|x, y| y.score().total_cmp(&x.score()));
        let leader = arms[0].score();
        for arm in arms {
            arm.deficit = leader - arm.score();
        }
        Ok(())
    }

    /// Gives every arm as many simulations, and at most `share`.
    fn sweep(&mut self, arms: &mut [Arm], share: u64) -> Result<()> {
        let Self { context, time, .. } = &*self;
        let most = sweep_size(time, arms.len(), share, arms[0].table.is_some());
        let count = most.min(1 + 2 * arms[0].visits);
        let start = Instant::now();
        let work = count * arms.len() as u64;
        check_memory(2 * arms.iter().map(|arm| arm.tree.bytes()).sum::<usize>())?;
        self.workers.share(arms.iter_mut(), |arm| arm.pull(context, time, count))?;
        self.time.count(work, start);
        Ok(())
    }
}

/// How much of its `share` each of the `arms` may run before the next look at the clock. The pace is
/// only a guess, so a timed search runs at most half.
fn sweep_size(time: &TimeManager, arms: usize, share: u64, solving: bool) -> u64 {
    let brief = time.sweep() / arms as u64;
    let share = match (time.is_timed(), solving) {
        (false, _) => share,
        (true, false) => share / 2,
        (true, true) => (share / 2).min(SOLVED_SWEEP),
    };
    share.min(brief).max(1)
}

/// Reports the visits so that they can serve as a policy.
///
/// Halving's own counts cannot, since all actions of a round get the same number. So a dropped action
/// is reported with fewer visits the further it was behind, and the chosen one gets the difference.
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::testing::*;

    #[test]
    fn a_timed_search_does_not_trust_the_pace_of_solved_samples() {
        let size = |budget, solving| {
            let mut time = TimeManager::start(budget);
            // That of an endgame which the solver remembers. A simulation takes 200 times as long.
            time.pace = Duration::from_nanos(100);
            sweep_size(&time, 2, 10_000, solving)
        };
        let timed = Budget::Time(Duration::from_millis(5));
        assert_eq!((size(timed, true), size(timed, false)), (8, 5000));
        assert_eq!(size(Budget::Simulations(20_000), true), 10_000);
    }
}
