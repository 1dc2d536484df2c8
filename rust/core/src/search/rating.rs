//! Rating given actions. Each meets the same determinizations, and none is dropped.
//!
//! Late in the game a sample is played to its end, so that a sure win counts as one. Before that, a
//! simulation forecasts the scores.

use std::time::Instant;

use crate::error::Result;
use crate::eval::WinChances;
use crate::game::View;
use crate::memory::check_memory;
use crate::net::Network;
use crate::parallel::{Workers, cores};
use crate::policy::Policy;
use crate::position::{Action, Phase, Position, win_shares};
use crate::rng::{Rng, Stream};

use super::Search;
use super::budget::TimeManager;
use super::context::SearchContext;
use super::params::rating::{DEPTH, LATE_TILES};
use super::solver::solve_with;
use super::tree::Tree;

/// One sample says nothing of its own error.
const MIN_SAMPLES: u64 = 2;
/// More edges than one simulation can add.
const TREE_CAPACITY: usize = 256;

/// What the view's player can expect from an action.
///
/// ```
/// use colorcore::{Action, Budget, Deal, Game, Network, Rules, Search};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// let budget = Budget::Simulations(4);
/// let (ratings, _) = Search::new(&Network::SHIPPED, budget).rate(&view, &[Action(0)])?;
/// assert!((0.0..=1.0).contains(&ratings[0].win_chance));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// Their part of the win.
    pub win_chance: f64,
    /// Their final score less the highest other one.
    pub margin: f64,
    /// The standard error of the margin.
    pub error: f64,
    /// The standard error of its gap to the highest margin. Luck is shared, so it is mostly smaller.
    pub gap_error: f64,
}

impl Search<'_> {
    /// Rates each action, and returns the number of samples that each has met too.
    ///
    /// The budget is shared among the distinct actions, but each gets at least two samples.
    ///
    /// ```
    /// use colorcore::{Budget, Deal, Game, Network, Rules, Search};
    ///
    /// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
    /// let network = Network::SHIPPED;
    /// let search = Search::new(&network, Budget::Simulations(30));
    /// let (ratings, samples) = search.rate(&game.view(0)?, &game.position().legal_actions()[..3])?;
    /// assert_eq!((ratings.len(), samples), (3, 10));
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    pub fn rate(&self, view: &View, actions: &[Action]) -> Result<(Vec<Rating>, u64)> {
        view.in_turn()?;
        view.check_all(actions)?;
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
        check_memory(actions.len().pow(2) * size_of::<f64>())?;
        let mut sums = Sums::new(actions.len());
        let width = actions.len() as u64;
        if actions.is_empty() {
            return Ok(sums);
        }
        let mut time = TimeManager::start(self.budget);
        let mut poll = self.workers.poll();
        // A search with the same seed meets other samples, so it can pick what is rated without bias.
        let rng = Rng::new(self.seed, Stream::Search).fork(!view.key());
        let mut context = SearchContext::new(self, view, time.size(), rng);
        context.depth = DEPTH;
        let sampler = Sampler {
            network: self.network,
            chances: WinChances::of(context.root.position()),
            context,
        };
        let threads = self.workers.threads.unwrap_or_else(cores);
        sampler.context.check_solver_tables(threads)?;
        loop {
            poll.check()?;
            // The pace is a guess, so sweeps start small and leave time to correct it.
            let left = time.left_until(1.0) / width;
            let left = if time.is_timed() { left.div_ceil(2) } else { left };
            let brief = (time.sweep() / width).max(threads as u64);
            let owed = MIN_SAMPLES.saturating_sub(sums.samples);
            let count = left.min(brief).min(2 * sums.samples).max(owed);
            if count == 0 {
                return Ok(sums);
            }
            let start = Instant::now();
            let first = sums.samples;
            let mut rows = vec![Ending::default(); (count * width) as usize];
            let workers = Workers { threads: Some(threads), ..self.workers };
            workers.share(rows.chunks_mut(actions.len()).enumerate(), |(index, row)| {
                sampler.fill(first + index as u64, actions, row);
            })?;
            rows.chunks(actions.len()).for_each(|row| sums.add(row));
            time.count(count * width, start);
        }
    }
}

/// The searcher's part of the win, and their final score less the highest other one.
#[derive(Clone, Copy, Default)]
struct Ending {
    win: f64,
    margin: f64,
}

impl Ending {
    /// That of a position whose scores are final.
    fn exact(end: &Position, player: usize) -> Self {
        Self { win: win_shares(end.scores())[player], margin: end.margin(player).into() }
    }
}

struct Sampler<'a> {
    context: SearchContext<'a>,
    network: &'a Network,
    chances: WinChances,
}

impl Sampler<'_> {
    /// The ending after each of the legal `actions`, with the same hands and draws.
    fn fill(&self, sample: u64, actions: &[Action], endings: &mut [Ending]) {
        let root = self.context.root.position();
        let searcher = self.context.searcher;
        let mut table = self.context.solver_table();
        let no_cards = root.cards.iter().all(|hand| hand.is_empty());
        let late = root.phase == Phase::Dismantle && (root.board.len() <= LATE_TILES || no_cards);
        for (&action, ending) in actions.iter().zip(endings) {
            let (mut after, mut rng) = self.context.determinize(sample);
            after.apply(action, &mut rng);
            let solved =
                table.as_mut().map(|table| solve_with(table, after.position(), &mut || Ok(())));
            *ending = if let Some(Ok(solution)) = solved {
                let scores = [solution.margin, 0, 0, 0];
                Ending::exact(&Position { scores, ..after.position }, searcher)
            } else if late {
                after.beliefs.clear();
                after.add_belief(Box::new(self.context.belief.clone()));
                after.play(&mut rng, |context, rng| Some(self.network.choose(context, rng)));
                Ending::exact(after.position(), searcher)
            } else {
                let scores = self.context.simulate(&mut Tree::new(TREE_CAPACITY), action, sample);
                Ending {
                    win: self.chances.win(after.position(), scores, searcher).into(),
                    margin: self.chances.margin(after.position(), scores, searcher).into(),
                }
            };
        }
    }
}

/// What the samples have shown. Margins are counted from those of the first sample, so that a constant
/// one has no rounding error.
struct Sums {
    samples: u64,
    firsts: Vec<f64>,
    wins: Vec<f64>,
    margins: Vec<f64>,
    /// Of the margins of each two actions.
    products: Vec<Vec<f64>>,
}

impl Sums {
    fn new(actions: usize) -> Self {
        let zeros = || vec![0.0; actions];
        let products = vec![zeros(); actions];
        Self { samples: 0, firsts: Vec::new(), wins: zeros(), margins: zeros(), products }
    }

    fn add(&mut self, row: &[Ending]) {
        if self.samples == 0 {
            self.firsts = row.iter().map(|ending| ending.margin).collect();
        }
        let margins: Vec<_> = row.iter().zip(&self.firsts).map(|(x, y)| x.margin - y).collect();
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
        let count = self.samples as f64;
        let actions = 0..self.wins.len();
        let margin = |x: usize| self.firsts[x] + self.margins[x] / count;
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
