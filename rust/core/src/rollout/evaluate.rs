//! Comparing actions by rollouts in which each meets the same hands and draws.

use std::sync::Mutex;

use crate::error::{Result, ensure};
use crate::memory::check_growth;
use crate::parallel::lock;
use crate::position::Action;
use crate::rng::Stream;

use super::play::{Root, Task};
use super::{RolloutStart, Rollouts, Statistics};

/// About so many games are played before their margins are added up. That bounds the memory.
const SWEEP_GAMES: usize = 1 << 16;

/// What the rollouts after one action have shown.
///
/// ```
/// use colorcore::{Action, Deal, Game, Rollouts, Rules};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// let found = Rollouts::default().evaluate(&(&view).into(), &[Action(0), Action(1)], 10)?;
/// assert!(found.iter().any(|one| one.gap_error == 0.0));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evaluated {
    /// The sums over its games.
    pub statistics: Statistics,
    /// The mean of the mover's final score less the highest other one.
    pub margin: f64,
    /// The standard error of its gap to the highest margin, or NaN after a single game.
    pub gap_error: f64,
}

impl Rollouts<'_> {
    /// Plays `games` after each of the mover's `actions`, which do not count towards `max_actions`.
    ///
    /// The games with the same number have the same hands, and the same order of the bag and the deck.
    pub fn evaluate(
        &self,
        start: &RolloutStart,
        actions: &[Action],
        games: u64,
    ) -> Result<Vec<Evaluated>> {
        ensure!(games > 0, "there must be at least one game");
        start.check_all(actions)?;
        let plan = self.plan(start.players(), Stream::Evaluate)?;
        let mut distinct = actions.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let width = distinct.len();
        if width == 0 {
            return Ok(Vec::new());
        }
        check_growth(size_of::<f64>() * (width * width + SWEEP_GAMES))?;

        let root = &Root::from(start);
        let mover = start.position().current_player();
        let chunk = plan.chunk_len();
        let totals = Mutex::new(vec![Statistics::default(); width]);
        let mut sums: Vec<_> = (1..=width).map(MarginSums::new).collect();
        let mut poll = self.workers.poll();
        let sweep = SWEEP_GAMES / width / chunk * chunk + chunk;
        for first in (0..games).step_by(sweep) {
            // A row for each action.
            let length = (games - first).min(sweep as u64) as usize;
            let mut margins = vec![0.0; width * length];
            let rows = margins.chunks_mut(length).enumerate();
            let chunks = rows.flat_map(|(action, row)| {
                let numbers = (first..).step_by(chunk);
                numbers.zip(row.chunks_mut(chunk)).map(move |(number, part)| (action, number, part))
            });
            let chunks: Vec<_> = chunks.collect();
            self.workers.share(chunks.into_iter(), |(action, number, margins)| {
                let task = |number| Task { root, number, first: Some(distinct[action]) };
                let tasks = (number..).take(margins.len()).map(task);
                let mut statistics = Statistics::default();
                let mut row = 0;
                plan.play(tasks, |ending, _| {
                    statistics.count(ending);
                    margins[row] = ending.margins[mover].into();
                    row += 1;
                });
                lock(&totals)[action].add(&statistics);
            })?;
            self.workers.share(sums.iter_mut(), |sums| sums.add(&margins, length))?;
            poll.check()?;
        }

        let totals = lock(&totals);
        let best =
            (0..width).rev().max_by(|&x, &y| sums[x].sum.total_cmp(&sums[y].sum)).unwrap_or(0);
        let product = |x: usize, y: usize| sums[x.max(y)].products[x.min(y)];
        let count = games as f64;
        let evaluated = |action: &Action| {
            let own = distinct.partition_point(|other| other < action);
            let gaps = sums[best].sum - sums[own].sum;
            let squares = product(own, own) + product(best, best) - 2.0 * product(own, best);
            let variance = (squares - gaps * gaps / count).max(0.0) / (count - 1.0);
            let gap_error = if games > 1 { (variance / count).sqrt() } else { f64::NAN };
            Evaluated { statistics: totals[own], margin: sums[own].sum / count, gap_error }
        };
        Ok(actions.iter().map(evaluated).collect())
    }
}

/// Sums over the margins of one action. They are added in the games' order, whatever the threads.
struct MarginSums {
    sum: f64,
    /// With the margins of each action up to this one. Which is the best is known only at the end.
    products: Vec<f64>,
}

impl MarginSums {
    fn new(actions: usize) -> Self {
        Self { sum: 0.0, products: vec![0.0; actions] }
    }

    /// `margins` has a row of `length` for each action.
    fn add(&mut self, margins: &[f64], length: usize) {
        let own = &margins[(self.products.len() - 1) * length..][..length];
        self.sum += own.iter().sum::<f64>();
        for (product, other) in self.products.iter_mut().zip(margins.chunks(length)) {
            *product += dot(own, other);
        }
    }
}

/// In several sums, since one would wait for each addition.
fn dot(ours: &[f64], theirs: &[f64]) -> f64 {
    let (ours, our_rest) = ours.as_chunks::<8>();
    let (theirs, their_rest) = theirs.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (ours, theirs) in ours.iter().zip(theirs) {
        sums = std::array::from_fn(|lane| sums[lane] + ours[lane] * theirs[lane]);
    }
    sums.into_iter().chain(our_rest.iter().zip(their_rest).map(|(x, y)| x * y)).sum()
}
