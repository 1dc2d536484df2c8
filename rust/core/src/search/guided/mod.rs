//! Search that a network guides, for many games in step.
//!
//! It follows Danihelka and others, "Policy improvement by planning with Gumbel" (2022), over what
//! each player knows. The search never calls the network: it hands out leaves, and is given answers.

mod arms;
pub(crate) mod certain;
mod leaves;
pub(crate) mod root;
mod tree;
mod visit;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use crate::error::{Result, ensure};
use crate::game::{Grouping, View};
use crate::parallel::Workers;
use crate::tuning::guided::MAX_EDGES;

use super::{Analysis, Budget};

pub use leaves::Leaves;
use root::{Question, Root};

/// The edges that one game's tree may have, and those of all games together. One takes 20 bytes.
const TREE_ROOM: usize = 1 << 21;
const TOTAL_ROOM: usize = 1 << 24;
/// The most games that are searched at once. The others wait.
const MAX_GAMES: usize = 1024;

/// The settings of a guided search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guidance {
    /// For each game. A simulation asks about one leaf, or reaches the end without one.
    pub budget: Budget,
    /// The most leaves in one step, or one for each game if that is more. It changes no result.
    pub batch_size: usize,
    /// The scale of the Gumbel noise on the root's logits. At 1 the choice is drawn from the policy.
    pub root_noise: f32,
    /// Which actions count as one.
    pub grouping: Grouping,
    /// The most actions that are tried at the root.
    pub considered: usize,
    /// The best value is worth `value_scale * (visit_offset + most visits)` more than the worst,
    /// in logits.
    pub value_scale: f32,
    /// See `value_scale`.
    pub visit_offset: f32,
    /// Whether the other hands are guessed from their owners' moves, or else drawn uniformly.
    pub read_hands: bool,
}

/// Searches in step. With a budget in simulations, each result depends on its view, its seed and
/// the answers alone, and not on the other games.
///
/// ```
/// use colorcore::{Budget, Deal, Game, Grouping, Guidance, GuidedSearch, Rules, Workers};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// let guidance = Guidance {
///     budget: Budget::Simulations(32),
///     batch_size: 64,
///     root_noise: 1.0,
///     grouping: Grouping::ByTile,
///     considered: 16,
///     value_scale: 0.1,
///     visit_offset: 50.0,
///     read_hands: false,
/// };
/// let mut search = GuidedSearch::new(guidance, vec![(view.clone(), 1), (view, 2)])?;
/// while let Some(leaves) = search.leaves(Workers::default())? {
///     let (logits, values) = (vec![0.0; leaves.outcomes.len()], vec![0.0; 2 * leaves.len()]);
///     search.answer(&logits, &values)?;
/// }
/// assert_eq!(search.take_analyses()[1].visits.iter().sum::<u64>(), 32);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct GuidedSearch {
    guidance: Guidance,
    players: usize,
    /// The games that have not begun, each with its seed; those that have; and those that are done.
    waiting: VecDeque<(View, u64)>,
    roots: Vec<Root>,
    analyses: Vec<Analysis>,
    /// The roots whose questions all have their answers. The one with the fewest goes first, so
    /// that all end together and the last steps are full too.
    ready: BinaryHeap<Reverse<(u64, usize)>>,
    /// Each root's questions that are not among the leaves yet, and those that are, with their leaf.
    unasked: VecDeque<(usize, Question)>,
    asked: Vec<(usize, Question, usize)>,
    /// The caller may keep them, and ask for their features at any time.
    leaves: Arc<Leaves>,
    most_leaves: usize,
}

impl GuidedSearch {
    /// Each view comes with its seed. Their players must be to move, in games of one size.
    pub fn new(guidance: Guidance, views: Vec<(View, u64)>) -> Result<Self> {
        let count = |view: &View| view.stand_in().position().players();
        let players = views.first().map_or(0, |(view, _)| count(view));
        for (view, _) in &views {
            view.check_turn().map_err(|reason| reason.refuse("a move"))?;
            let other = count(view);
            ensure!(
                other == players,
                "games of {players} and of {other} cannot share a guide's calls"
            );
        }
        Ok(Self {
            guidance,
            players,
            most_leaves: guidance.batch_size.max(views.len().clamp(1, MAX_GAMES)),
            waiting: views.into(),
            roots: Vec::new(),
            analyses: Vec::new(),
            ready: BinaryHeap::new(),
            unasked: VecDeque::new(),
            asked: Vec::new(),
            leaves: Arc::default(),
        })
    }

    /// The positions that need an answer next, or `None` once all searches are done.
    pub fn leaves(&mut self, workers: Workers) -> Result<Option<Arc<Leaves>>> {
        let mut poll = workers.poll();
        while self.leaves.len() < self.most_leaves && !self.leaves.is_full() {
            if let Some((game, question)) = self.unasked.pop_front() {
                let found = self.roots[game].leaf(question);
                let leaf = Arc::make_mut(&mut self.leaves).add(found, self.guidance.grouping);
                self.asked.push((game, question, leaf));
            } else if let Some(&Reverse((_, game))) = self.ready.peek() {
                poll.check()?;
                if self.roots[game].step(|question| self.unasked.push_back((game, question))) {
                    self.ready.pop();
                }
            } else if self.leaves.is_empty() && !(self.roots.is_empty() && self.waiting.is_empty())
            {
                self.begin_next_games();
            } else {
                break;
            }
        }
        Ok((!self.leaves.is_empty()).then(|| Arc::clone(&self.leaves)))
    }

    /// Reports on the games that are done, and begins as many as are sure to fit in memory.
    fn begin_next_games(&mut self) {
        self.analyses.extend(self.roots.drain(..).map(|root| root.analysis()));
        let count = self.waiting.len().min(MAX_GAMES);
        // A budget in simulations must repeat, so its room cannot depend on the other games.
        let (count, room) = if let Budget::Simulations(simulations) = self.guidance.budget {
            let need = (simulations as usize).saturating_mul(MAX_EDGES).clamp(1, TREE_ROOM);
            (count.min(TOTAL_ROOM / need), TREE_ROOM)
        } else {
            (count, TREE_ROOM.min(TOTAL_ROOM / count.max(1)))
        };
        let begin = |(view, seed)| Root::new(view, seed, self.guidance, count as u32, room);
        self.roots.extend(self.waiting.drain(..count).map(begin));
        self.ready.extend((0..count).map(|game| Reverse((0, game))));
    }

    /// Takes a logit for each of the leaves' outcomes, and for each leaf every player's expected
    /// reward, the mover's first. A logit of minus infinity rules its action out.
    pub fn answer(&mut self, logits: &[f32], values: &[f32]) -> Result<()> {
        self.leaves.check_answer(logits, values, self.players)?;
        for (game, question, leaf) in self.asked.drain(..) {
            let (rows, values) = (self.leaves.rows(leaf), &values[leaf * self.players..]);
            let (outcomes, logits) = (&self.leaves.outcomes[rows.clone()], &logits[rows]);
            if self.roots[game].answer(question, outcomes, logits, values) {
                self.ready.push(Reverse((self.roots[game].answers, game)));
            }
        }
        self.leaves = Arc::new(Leaves::like(&self.leaves));
        Ok(())
    }

    /// What the searches that are done have found, in the order of the views.
    pub fn take_analyses(&mut self) -> Vec<Analysis> {
        std::mem::take(&mut self.analyses)
    }
}
