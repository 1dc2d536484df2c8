//! Rating given actions. Each meets the same determinizations, and none is dropped.
//!
//! Late in the game a sample is played to its end, so that a sure win counts as one. Before that, a
//! simulation forecasts the scores, if the mix is the one that the win chances were fitted to.

use std::time::Instant;

use crate::context::Context;
use crate::cpu::{Cpu, Portable};
use crate::encoding::HeuristicBelief;
use crate::error::Result;
use crate::eval::{CardProbabilities, WinChances};
use crate::game::View;
use crate::memory::check_memory;
use crate::net::Network;
use crate::parallel::{Workers, cores};
use crate::pieces::{Card, Cards, Tile};
use crate::policy::Policy;
use crate::position::{Action, Bag, Dealer, Phase, Position, win_shares};
use crate::rng::{Rng, Stream};

use super::Search;
use super::budget::TimeManager;
use super::context::SearchContext;
use super::params::rating::{DEPTH, LATE_TILES, UNIFORM_EVERY};
use super::solver::{TranspositionTable, solve_with};
use super::tree::Tree;

/// One sample says nothing of its own error.
pub(super) const MIN_SAMPLES: u64 = 2;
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
        let fitted = WinChances::applies(view.sorted_game().rules());
        self.sample(view, actions, if fitted { Method::Forecast } else { Method::SolveOrPlay })
    }

    /// The same, but the network plays every sample to the end. That is slower and far noisier, and
    /// free of what the network misjudges, in its forecasts and in its reading of the other hands.
    pub fn play_out(&self, view: &View, actions: &[Action]) -> Result<(Vec<Rating>, u64)> {
        self.sample(view, actions, Method::Play)
    }

    /// Samples are added up in their order, so threads do not change the result.
    fn sample(&self, view: &View, given: &[Action], method: Method) -> Result<(Vec<Rating>, u64)> {
        let mut sums = Sums::new(view, given)?;
        let actions = &sums.actions.clone();
        let width = actions.len() as u64;
        if actions.is_empty() {
            return Ok(sums.ratings());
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
            cautious_hands: (method != Method::Forecast).then(|| cautious_hands(view)),
            context,
            method,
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
                return Ok(sums.ratings());
            }
            let start = Instant::now();
            let first = sums.samples;
            let mut rows = vec![Ending::default(); (count * width) as usize];
            let workers = Workers { threads: Some(threads), ..self.workers };
            workers.share(rows.chunks_mut(actions.len()).enumerate(), |(index, row)| {
                sampler.fill(first + index as u64, actions, row);
            })?;
            sums.add(&rows);
            time.count(count * width, start);
        }
    }
}

/// How a sample ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Small endgames are solved, late games are played out, and others end in a forecast.
    Forecast,
    /// The same without forecasts. Nobody knows how well the players play, so the network and the
    /// search's policy take turns to play a sample.
    SolveOrPlay,
    /// The network plays every sample.
    Play,
}

/// The searcher's part of the win, and their final score less the highest other one.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    pub win: f64,
    pub margin: f64,
}

impl Ending {
    /// That of a position whose scores are final.
    pub fn exact(end: &Position, player: usize) -> Self {
        Self { win: win_shares(end.scores())[player], margin: end.margin(player).into() }
    }
}

/// Draws that come in the same order whatever is played, so that luck cancels between actions.
pub(super) struct PairedDraws {
    tiles: Rng,
    cards: Rng,
}

impl PairedDraws {
    pub fn new(rng: &Rng) -> Self {
        Self { tiles: rng.fork(1), cards: rng.fork(2) }
    }
}

impl Dealer for PairedDraws {
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        self.tiles.tile(bag)
    }

    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card {
        self.cards.card(cpu, deck)
    }
}

/// The other hands by a formula. The network is too sure of them under a mix that it does not know.
fn cautious_hands(view: &View) -> CardProbabilities {
    let game = view.sorted_game();
    CardProbabilities([HeuristicBelief::after(game).cautious().guess(game.position()); 4])
}

struct Sampler<'a> {
    context: SearchContext<'a>,
    network: &'a Network,
    chances: WinChances,
    /// The guess of the other hands, where it is not the network's.
    cautious_hands: Option<CardProbabilities>,
    method: Method,
}

impl Sampler<'_> {
    /// The ending after each of the legal `actions`, with the same hands and draws.
    fn fill(&self, sample: u64, actions: &[Action], endings: &mut [Ending]) {
        let root = self.context.root.position();
        let mut table =
            (self.method != Method::Play).then(|| self.context.solver_table()).flatten();
        let no_cards = root.cards.iter().all(|hand| hand.is_empty());
        let late = root.phase == Phase::Dismantle && (root.board.len() <= LATE_TILES || no_cards);
        for (&action, ending) in actions.iter().zip(endings) {
            let solved = table.as_mut().and_then(|table| self.solved(table, action, sample));
            *ending = solved.unwrap_or_else(|| match self.method {
                Method::Forecast if !late => self.forecast(action, sample),
                _ => self.played_out(action, sample),
            });
        }
    }

    fn determinize(&self, sample: u64) -> (Context, Rng) {
        let (mut game, rng) = self.context.determinize(sample);
        let searcher = self.context.searcher;
        if self.method == Method::Play && sample.is_multiple_of(UNIFORM_EVERY) {
            game.position.redeal(Portable, searcher, &mut rng.fork(3));
        } else if let Some(hands) = &self.cautious_hands {
            hands.redeal(&mut game.position, searcher, &mut rng.fork(3));
        }
        (game, rng)
    }

    fn after(&self, action: Action, sample: u64) -> Position {
        let (mut after, mut rng) = self.determinize(sample);
        after.apply(action, &mut rng);
        after.position
    }

    fn solved(
        &self,
        table: &mut TranspositionTable,
        action: Action,
        sample: u64,
    ) -> Option<Ending> {
        let after = self.after(action, sample);
        let scores = [solve_with(table, &after, &mut || Ok(())).ok()?.margin, 0, 0, 0];
        Some(Ending::exact(&Position { scores, ..after }, self.context.searcher))
    }

    fn forecast(&self, action: Action, sample: u64) -> Ending {
        let after = self.after(action, sample);
        let searcher = self.context.searcher;
        let scores = self.context.simulate(&mut Tree::new(TREE_CAPACITY), action, sample);
        Ending {
            win: self.chances.win(&after, scores, searcher).into(),
            margin: self.chances.margin(&after, scores, searcher).into(),
        }
    }

    fn played_out(&self, action: Action, sample: u64) -> Ending {
        let (mut game, rng) = self.determinize(sample);
        let policy: &dyn Policy = if self.method == Method::SolveOrPlay && sample % 2 == 1 {
            self.context.policy
        } else {
            game.beliefs.clear();
            game.add_belief(Box::new(self.context.belief.clone()));
            self.network
        };
        let mut draws = PairedDraws::new(&rng);
        game.apply(action, &mut draws);
        // Ties have a generator for each action, so that one choice does not shift all later ones.
        let mut ties = (0..).map(|ply| rng.fork(0).fork(ply));
        game.play(&mut draws, |game, _| Some(policy.choose(game, &mut ties.next()?)));
        Ending::exact(game.position(), self.context.searcher)
    }
}

/// What the samples have shown. Margins are counted from those of the first sample, so that a constant
/// one has no rounding error.
pub(super) struct Sums {
    /// As they were given.
    given: Vec<Action>,
    /// The distinct ones, sorted. A sample has an ending for each.
    pub actions: Vec<Action>,
    pub samples: u64,
    firsts: Vec<f64>,
    wins: Vec<f64>,
    margins: Vec<f64>,
    /// Of the margins of each two actions.
    products: Vec<Vec<f64>>,
}

impl Sums {
    /// Fails unless the view's player may play all of the actions.
    pub fn new(view: &View, given: &[Action]) -> Result<Self> {
        view.in_turn()?;
        view.check_all(given)?;
        let mut actions = given.to_vec();
        actions.sort_unstable();
        actions.dedup();
        check_memory(actions.len().pow(2) * size_of::<f64>())?;
        let zeros = vec![0.0; actions.len()];
        Ok(Self {
            given: given.to_vec(),
            samples: 0,
            firsts: Vec::new(),
            wins: zeros.clone(),
            margins: zeros.clone(),
            products: vec![zeros; actions.len()],
            actions,
        })
    }

    /// Takes whole samples, end to end.
    pub fn add(&mut self, endings: &[Ending]) {
        endings.chunks(self.actions.len()).for_each(|row| self.add_sample(row));
    }

    fn add_sample(&mut self, row: &[Ending]) {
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

    /// One for each action that was given, and the number of samples.
    pub fn ratings(&self) -> (Vec<Rating>, u64) {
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
        let of = |action| rating(self.actions.partition_point(|other| other < action));
        (self.given.iter().map(of).collect(), self.samples)
    }
}
