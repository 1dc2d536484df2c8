//! Rating actions: each meets the same samples, and none is dropped.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::game::{Action, View};
use crate::parallel::Workers;

use super::Search;
use super::budget::Meter;
use super::endings::{Ending, Endings};

/// One sample says nothing of its own error.
const MIN_SAMPLES: u64 = 2;
/// The longest that a rating goes without looking at the clock.
const SWEEP: Duration = Duration::from_millis(20);

/// What the view's player can expect from an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// Their part of the win.
    pub win_chance: f64,
    /// Their final score less the highest other one.
    pub margin: f64,
    /// The standard error of the margin.
    pub error: f64,
    /// That of its gap to the highest margin. Luck is shared, so it is mostly the smaller one.
    pub gap_error: f64,
}

impl Search<'_> {
    /// Rates each action, and returns the number of samples that each has met too.
    ///
    /// The budget is shared among the distinct actions, but each gets at least two samples.
    ///
    /// ```
    /// use colorcore::{Budget, Deal, Game, Network, Rules, Search, Workers};
    ///
    /// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
    /// let (network, budget) = (Network::shipped(), Budget::Simulations(30));
    /// let search = Search { network, budget, seed: 1, root_noise: 0.0, workers: Workers::default() };
    /// let (ratings, samples) = search.rate(&game.view(0)?, &game.position().legal_actions()[..3])?;
    /// assert_eq!((ratings.len(), samples), (3, 10));
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    pub fn rate(&self, view: &View, actions: &[Action]) -> Result<(Vec<Rating>, u64)> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        let position = view.stand_in().position();
        for &action in actions {
            view.check(action).map_err(|reason| position.refusal(action.0.into(), reason))?;
        }
        let mut distinct = actions.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let sums = self.sample(view, &distinct)?;
        let ratings = sums.ratings();
        let of = |action| ratings[distinct.partition_point(|other| other < action)];
        Ok((actions.iter().map(of).collect(), sums.samples))
    }

    /// Samples are added up in their order, so threads do not change the result.
    fn sample(&self, view: &View, actions: &[Action]) -> Result<Sums> {
        let (mut sums, width) = (Sums::new(actions.len()), actions.len() as u64);
        if actions.is_empty() {
            return Ok(sums);
        }
        let (mut meter, mut poll) = (Meter::start(self.budget), self.workers.poll());
        let endings = Endings::new(self, view, meter.size());
        let crew = self.workers.threads.unwrap_or_else(crate::cores) as u64;
        loop {
            poll.check()?;
            // The pace is a guess, so sweeps start small and leave time to correct it.
            let left = meter.left_until(1.0) / width;
            let left = if meter.is_timed() { left.div_ceil(2) } else { left };
            let brief = (SWEEP.div_duration_f64(meter.pace) as u64 / width).max(crew);
            let owed = MIN_SAMPLES.saturating_sub(sums.samples);
            let count = left.min(brief).min(2 * sums.samples).max(owed);
            if count == 0 {
                return Ok(sums);
            }
            let (start, first) = (Instant::now(), sums.samples);
            let mut rows = vec![Ending::default(); (count * width) as usize];
            let workers = Workers { threads: Some(crew as usize), ..self.workers };
            workers.share(rows.chunks_mut(actions.len()).enumerate(), |(index, row)| {
                endings.fill(first + index as u64, actions, row);
            })?;
            rows.chunks(actions.len()).for_each(|row| sums.add(row));
            meter.count(count * width, start);
        }
    }
}

/// What the samples have shown. Margins count from those of the first, so that a constant one has
/// no error at all.
struct Sums {
    samples: u64,
    origins: Vec<f64>,
    wins: Vec<f64>,
    margins: Vec<f64>,
    /// Of the margins of each two actions.
    products: Vec<Vec<f64>>,
}

impl Sums {
    fn new(actions: usize) -> Self {
        let zeros = || vec![0.0; actions];
        let products = vec![zeros(); actions];
        Self { samples: 0, origins: Vec::new(), wins: zeros(), margins: zeros(), products }
    }

    fn add(&mut self, row: &[Ending]) {
        if self.samples == 0 {
            self.origins = row.iter().map(|ending| ending.margin).collect();
        }
        let margins: Vec<_> = row.iter().zip(&self.origins).map(|(x, y)| x.margin - y).collect();
        for (action, ending) in row.iter().enumerate() {
            self.wins[action] += ending.win;
            self.margins[action] += margins[action];
            for (product, other) in self.products[action].iter_mut().zip(&margins) {
                *product += margins[action] * other;
            }
        }
        self.samples += 1;
    }

    fn ratings(&self) -> Vec<Rating> {
        let (count, actions) = (self.samples as f64, 0..self.wins.len());
        let margin = |x: usize| self.origins[x] + self.margins[x] / count;
        let covariance = |x: usize, y: usize| {
            (self.products[x][y] - self.margins[x] * self.margins[y] / count) / (count - 1.0)
        };
        let error = |variance: f64| (variance.max(0.0) / count).sqrt();
        let best = actions.clone().max_by(|&x, &y| margin(x).total_cmp(&margin(y))).unwrap_or(0);
        let rating = |x| Rating {
            win_chance: self.wins[x] / count,
            margin: margin(x),
            error: error(covariance(x, x)),
            gap_error: error(covariance(x, x) + covariance(best, best) - 2.0 * covariance(x, best)),
        };
        actions.map(rating).collect()
    }
}
