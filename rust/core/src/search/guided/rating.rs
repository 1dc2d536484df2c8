//! Rating given actions by a user's network.
//!
//! A network gives rewards and no scores. So in each sample it plays the game to the end, by its highest
//! logits, which gives the margin. The win chance is its value of the position in which the searcher is
//! next to move, since a value from another seat knows nothing of the searcher's cards.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use crate::error::Result;
use crate::game::View;
use crate::memory::{check_memory, reserve};
use crate::parallel::Workers;
use crate::position::{Action, Phase, Position};
use crate::rng::{Rng, Stream};
use crate::search::Rating;
use crate::search::budget::TimeManager;
use crate::search::rating::{Ending, MIN_SAMPLES, PairedDraws, Sums};

use super::Guidance;
use super::leaves::{Leaves, RootView};
use super::tree::observation_key;
use super::visit::VisitSettings;

/// One action in one sample, on its way to the end of the game.
struct Playout {
    /// Its place among the endings of this sweep.
    place: usize,
    position: Position,
    draws: PairedDraws,
    ties: Rng,
    win: Option<f64>,
}

/// A rating that hands out leaves and is given answers, as a [`GuidedSearch`](super::GuidedSearch) is.
///
/// ```
/// use colorcore::{Action, Budget, Deal, Game, Grouping, Guidance, GuidedRating, Rules, Workers};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// let guidance = Guidance {
///     budget: Budget::Simulations(2),
///     batch_size: 64,
///     root_noise: 0.0,
///     grouping: Grouping::ByTile,
///     considered: 16,
///     value_scale: 0.1,
///     visit_offset: 50.0,
///     read_hands: false,
/// };
/// let mut rating = GuidedRating::new(guidance, view, &[Action(0)], 1)?;
/// while let Some(leaves) = rating.leaves(Workers::default())? {
///     rating.answer(&vec![0.0; leaves.outcomes.len()], &vec![0.5; 2 * leaves.len()])?;
/// }
/// assert_eq!(rating.ratings().0[0].win_chance, 0.75);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct GuidedRating {
    start: Arc<RootView>,
    settings: VisitSettings,
    time: TimeManager,
    sums: Sums,
    sweep_start: Instant,
    /// Those of this sweep, sample by sample.
    endings: Vec<Ending>,
    /// The playouts that are not among the leaves.
    queued: VecDeque<Playout>,
    /// Those that are, each with its leaf's index.
    sent: Vec<(Playout, usize)>,
    leaves: Arc<Leaves>,
}

impl GuidedRating {
    /// The budget counts playouts. It is shared as in [`Search::rate`](crate::Search::rate).
    pub fn new(guidance: Guidance, view: View, actions: &[Action], seed: u64) -> Result<Self> {
        let sums = Sums::new(&view, actions)?;
        // A search with the same seed meets other samples.
        let rng = Rng::new(seed, Stream::Search).fork(!view.key());
        Ok(Self {
            settings: VisitSettings::new(guidance, &view, rng),
            start: Arc::new(RootView::new(view)),
            time: TimeManager::start(guidance.budget),
            sums,
            sweep_start: Instant::now(),
            endings: Vec::new(),
            queued: VecDeque::new(),
            sent: Vec::new(),
            leaves: Arc::default(),
        })
    }

    /// The positions that need an answer next, or `None` once the rating is done.
    pub fn leaves(&mut self, workers: Workers) -> Result<Option<Arc<Leaves>>> {
        check_memory(0)?;
        let Guidance { batch_size, grouping, .. } = self.settings.guidance;
        let mut poll = workers.poll();
        while self.leaves.len() < batch_size && !self.leaves.is_full() {
            poll.check()?;
            if let Some(playout) = self.queued.pop_front() {
                let position = &playout.position;
                if position.phase == Phase::Over {
                    let exact = Ending::exact(position, self.settings.searcher);
                    let win = playout.win.unwrap_or(exact.win);
                    self.endings[playout.place] = Ending { win, ..exact };
                } else {
                    let found = (observation_key(position), position, &self.start);
                    let leaf = Arc::make_mut(&mut self.leaves).add(found, grouping)?;
                    self.sent.push((playout, leaf));
                }
            } else if !self.sent.is_empty() || !self.begin_sweep()? {
                break;
            }
        }
        Ok((!self.leaves.is_empty()).then(|| Arc::clone(&self.leaves)))
    }

    /// Adds up the last sweep, and begins about a batch of playouts. Returns false if the budget is spent.
    fn begin_sweep(&mut self) -> Result<bool> {
        let width = self.sums.actions.len();
        if width == 0 {
            return Ok(false);
        }
        self.sums.add(&self.endings);
        self.time.count(self.endings.len() as u64, self.sweep_start);
        self.endings.clear();
        let first = self.sums.samples;
        // A network's pace is unknown until the first sweep has shown it.
        let unknown = self.time.is_timed() && first == 0;
        let left = if unknown { 0 } else { self.time.left_until(1.0) / width as u64 };
        let batch = (self.settings.guidance.batch_size / width).max(1) as u64;
        let count = left.min(batch).max(MIN_SAMPLES.saturating_sub(first));
        reserve(&mut self.endings, count as usize * width)?;
        check_memory(2 * count as usize * width * size_of::<Playout>())?;
        self.sweep_start = Instant::now();
        for sample in first..first + count {
            let mut root = *self.start.view.sorted_game().position();
            let rng = self.settings.determinize(sample, &mut root);
            for &action in &self.sums.actions {
                let mut position = root;
                let mut draws = PairedDraws::new(&rng);
                position.play(action, &mut draws);
                let place = self.endings.len();
                self.queued.push_back(Playout {
                    place,
                    position,
                    draws,
                    ties: rng.clone(),
                    win: None,
                });
                self.endings.push(Ending::default());
            }
        }
        Ok(count > 0)
    }

    /// Takes the same answer as [`GuidedSearch::answer`](super::GuidedSearch::answer).
    pub fn answer(&mut self, logits: &[f32], values: &[f32]) -> Result<()> {
        let players = self.start.view.sorted_game().position().players();
        self.leaves.check_answer(logits, values, players)?;
        for (mut playout, leaf) in self.sent.drain(..) {
            if playout.position.current_player() == self.settings.searcher {
                let reward = f64::from(values[leaf * players]);
                let share = (reward * (players as f64 - 1.0) + 1.0) / players as f64;
                playout.win.get_or_insert(share.clamp(0.0, 1.0));
            }
            let rows = self.leaves.rows(leaf);
            let highest = logits[rows.clone()].iter().copied().fold(f32::NEG_INFINITY, f32::max);
            let best: Vec<_> = rows.filter(|&row| logits[row] >= highest).collect();
            let row = best[playout.ties.below(best.len() as u32) as usize];
            playout.position.play(self.leaves.outcomes[row].action, &mut playout.draws);
            self.queued.push_back(playout);
        }
        self.leaves = Arc::new(Leaves::like(&self.leaves)?);
        Ok(())
    }

    /// Once it is done: a rating for each action that was given, and the samples that each has met.
    pub fn ratings(&self) -> (Vec<Rating>, u64) {
        self.sums.ratings()
    }
}
