//! Search that a network guides, for many games in step.
//!
//! It follows Danihelka and others, "Policy improvement by planning with Gumbel" (2022), over what
//! each player knows. The search never calls the network: it hands out leaves, and is given answers.
//!
//! Begin with [`GuidedSearch`] below, which collects the leaves of all games (`leaves.rs`). `root.rs` is
//! one game's search, and `visit.rs` one way down its tree. `rating.rs` rates given actions.

mod arms;
mod certain;
mod leaves;
mod rating;
mod root;
mod tree;
mod visit;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use crate::context::Grouping;
use crate::error::{Result, ensure};
use crate::game::View;
use crate::memory::{check_memory, reserve};
use crate::parallel::Workers;
use crate::search::params::guided::MAX_EDGES;

use super::{Analysis, Budget};

pub use leaves::Leaves;
pub use rating::GuidedRating;
use root::{Request, Root};

/// The edges that one game's tree may have. One takes 20 bytes.
const TREE_CAPACITY: usize = 1 << 21;
/// The same for all games together.
const TOTAL_CAPACITY: usize = 1 << 24;
/// The most games that are searched at once. The others wait.
const MAX_GAMES: usize = 1024;

/// The settings of a guided search.
///
/// ```
/// use colorcore::{Budget, Grouping, Guidance, GuidedSearch};
///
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
/// assert!(GuidedSearch::new(guidance, vec![])?.take_analyses().is_empty());
/// # Ok::<(), colorcore::Error>(())
/// ```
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
/// the answers alone, and not on the other games. After a lack of memory it cannot go on.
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
///     let logits = vec![0.0; leaves.outcomes.len()];
///     let values = vec![0.0; 2 * leaves.len()];
///     search.answer(&logits, &values)?;
/// }
/// assert_eq!(search.take_analyses()[1].visits.iter().sum::<u64>(), 32);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct GuidedSearch {
    guidance: Guidance,
    players: usize,
    /// The games that have not begun, each with its seed.
    waiting: VecDeque<(View, u64)>,
    /// The games that are being searched.
    roots: Vec<Root>,
    /// The games that are done.
    analyses: Vec<Analysis>,
    /// The roots whose requests all have their answers. The one with the fewest goes first, so
    /// that all end together and the last steps are full too.
    ready: BinaryHeap<Reverse<(u64, usize)>>,
    /// Requests that are not among the leaves yet, each after its root's index.
    queued: VecDeque<(usize, Request)>,
    /// Those that are, each followed by its leaf's index.
    sent: Vec<(usize, Request, usize)>,
    /// The caller may keep them, and ask for their features at any time.
    leaves: Arc<Leaves>,
    most_leaves: usize,
}

impl GuidedSearch {
    /// Each view comes with its seed. Their players must be to move, in games of one size.
    pub fn new(guidance: Guidance, views: Vec<(View, u64)>) -> Result<Self> {
        let count = |view: &View| view.sorted_game().position().players();
        let players = views.first().map_or(0, |(view, _)| count(view));
        for (view, _) in &views {
            view.in_turn()?;
            let other = count(view);
            let alike = other == players;
            ensure!(alike, "games of {players} and of {other} cannot share a guide's calls");
        }
        Ok(Self {
            guidance,
            players,
            most_leaves: guidance.batch_size.max(views.len().clamp(1, MAX_GAMES)),
            waiting: views.into(),
            roots: Vec::new(),
            analyses: Vec::new(),
            ready: BinaryHeap::new(),
            queued: VecDeque::new(),
            sent: Vec::new(),
            leaves: Arc::default(),
        })
    }

    /// The positions that need an answer next, or `None` once all searches are done.
    pub fn leaves(&mut self, workers: Workers) -> Result<Option<Arc<Leaves>>> {
        check_memory(0)?;
        let mut poll = workers.poll();
        while self.leaves.len() < self.most_leaves && !self.leaves.is_full() {
            if let Some((game, request)) = self.queued.pop_front() {
                let found = self.roots[game].leaf(request);
                let leaf = Arc::make_mut(&mut self.leaves).add(found, self.guidance.grouping)?;
                self.sent.push((game, request, leaf));
            } else if let Some(&Reverse((_, game))) = self.ready.peek() {
                poll.check()?;
                if self.roots[game].step(|request| self.queued.push_back((game, request)))? {
                    self.ready.pop();
                }
            } else if self.leaves.is_empty() && !(self.roots.is_empty() && self.waiting.is_empty())
            {
                self.begin_next_games()?;
            } else {
                break;
            }
        }
        Ok((!self.leaves.is_empty()).then(|| Arc::clone(&self.leaves)))
    }

    /// Reports on the games that are done, and begins as many as are sure to fit in memory.
    fn begin_next_games(&mut self) -> Result<()> {
        for root in self.roots.drain(..) {
            check_memory(0)?;
            self.analyses.push(root.analysis());
        }
        let mut count = self.waiting.len().min(MAX_GAMES);
        // A budget in simulations must repeat, so its capacity cannot depend on the other games.
        let capacity = if let Budget::Simulations(simulations) = self.guidance.budget {
            let need = (simulations as usize).saturating_mul(MAX_EDGES).clamp(1, TREE_CAPACITY);
            count = count.min(TOTAL_CAPACITY / need);
            TREE_CAPACITY
        } else {
            TREE_CAPACITY.min(TOTAL_CAPACITY / count.max(1))
        };
        check_memory(count * size_of::<View>())?;
        reserve(&mut self.roots, count)?;
        let begin = |(view, seed)| Root::new(view, seed, self.guidance, count as u32, capacity);
        self.roots.extend(self.waiting.drain(..count).map(begin));
        self.ready.extend((0..count).map(|game| Reverse((0, game))));
        Ok(())
    }

    /// Takes a logit for each of the leaves' outcomes, and for each leaf every player's expected
    /// reward, the mover's first. A logit of minus infinity rules its action out.
    pub fn answer(&mut self, logits: &[f32], values: &[f32]) -> Result<()> {
        check_memory(0)?;
        self.leaves.check_answer(logits, values, self.players)?;
        for (game, request, leaf) in self.sent.drain(..) {
            let rows = self.leaves.rows(leaf);
            let values = &values[leaf * self.players..];
            let outcomes = &self.leaves.outcomes[rows.clone()];
            let logits = &logits[rows];
            if self.roots[game].answer(request, outcomes, logits, values)? {
                self.ready.push(Reverse((self.roots[game].answers, game)));
            }
        }
        self.leaves = Arc::new(Leaves::like(&self.leaves)?);
        Ok(())
    }

    /// What the searches that are done have found, in the order of the views.
    pub fn take_analyses(&mut self) -> Vec<Analysis> {
        std::mem::take(&mut self.analyses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// With equal logits, and `value` for each leaf's mover.
    fn analyze(
        guidance: Guidance,
        games: &[Game],
        mut value: impl FnMut(&Position) -> f32,
    ) -> Vec<Analysis> {
        let views = games.iter().map(|game| (movers_view(game), 1)).collect();
        let mut search = GuidedSearch::new(guidance, views).unwrap();
        while let Some(leaves) = search.leaves(Workers::default()).unwrap() {
            let mut values = Vec::new();
            for position in leaves.contexts.iter().map(Context::position) {
                values.extend(&[value(position), 0.0, 0.0, 0.0][..position.players()]);
            }
            search.answer(&vec![0.0; leaves.outcomes.len()], &values).unwrap();
        }
        search.take_analyses()
    }

    #[test]
    fn the_policy_is_the_prior_moved_by_the_completed_values() {
        // Two outcomes get one visit, which ends at the mover's second action.
        let game = played(2, 1, &Greedy, 8);
        let value =
            |position: &Position| f32::from(position.board().sizes().iter().sum::<u8>()) / 64.0;
        let outcomes = Context::new(game.position()).outcomes(Grouping::ByTile).0;
        let guidance = Guidance { considered: 2, ..guidance(2) };
        let found = &analyze(guidance, std::slice::from_ref(&game), value)[0];

        let index = |action| found.actions.binary_search(&action).unwrap();
        let (policy, tried): (Vec<_>, Vec<_>) = outcomes
            .iter()
            .map(|one| {
                (found.policy[index(one.action)], value(&after(game.position(), one.action)))
            })
            .unzip();
        let untried = policy
            .iter()
            .find(|&p| policy.iter().filter(|q| q.to_bits() == p.to_bits()).count() > 2)
            .unwrap();
        let tried: Vec<_> = policy
            .iter()
            .zip(tried)
            .filter(|(share, _)| share.to_bits() != untried.to_bits())
            .collect();
        assert_eq!(tried.len(), 2);
        let mixed = (value(game.position()) + tried[0].1 + tried[1].1) / 3.0;
        let spread = tried[0].1.max(tried[1].1) - tried[0].1.min(tried[1].1).min(mixed);
        for (share, value) in tried {
            let expected = 0.1 * 51.0 * (value - mixed) / spread.max(0.02);
            assert!(((share / untried).ln() - expected).abs() < 1e-3);
        }
    }

    fn lead(position: &Position) -> f32 {
        let mover = position.current_player();
        (position.scores[mover] - position.scores[1 - mover]) as f32 / 100.0
    }

    #[test]
    fn a_result_is_the_same_alone_and_in_company() {
        let games: Vec<_> = whole_game(0)
            .step_by(6)
            .filter(|game| game.position().phase() != Phase::Over)
            .collect();
        let noisy = Guidance { root_noise: 1.0, ..guidance(70) };
        for (game, together) in games.iter().zip(analyze(noisy, &games, lead)) {
            let alone =
                analyze(Guidance { batch_size: 1, ..noisy }, std::slice::from_ref(game), lead);
            assert_eq!(alone[0], together);
            assert_eq!(together.visits.iter().sum::<u64>(), 70);
        }
    }

    fn guidance(simulations: u64) -> Guidance {
        Guidance {
            budget: Budget::Simulations(simulations),
            batch_size: 64,
            root_noise: 0.0,
            grouping: Grouping::ByTile,
            considered: 16,
            value_scale: 0.1,
            visit_offset: 50.0,
            read_hands: false,
        }
    }

    #[test]
    fn leaves_are_in_determinizations_that_fit_the_view_and_vary() {
        let game = played(2, 1, &Greedy, 5);
        let mut hands = Vec::new();
        let own = game.position().cards(0);
        analyze(guidance(300), std::slice::from_ref(&game), |position| {
            assert_eq!(position.cards(0) - own, Cards::NONE);
            assert_eq!(position.cards(1) & (own | position.played), Cards::NONE);
            let is_new = position.cards(1).len() == 5 && !hands.contains(&position.cards(1));
            hands.extend((position.current_player() == 1 && is_new).then_some(position.cards(1)));
            0.0
        });
        assert!(hands.len() > 3 && !hands.contains(&game.position().cards(1)));
    }

    #[test]
    fn a_wrong_answer_changes_nothing() {
        let game = played(2, 1, &Greedy, 5);
        let mut search = GuidedSearch::new(guidance(20), vec![(movers_view(&game), 1)]).unwrap();
        while let Some(leaves) = search.leaves(Workers::default()).unwrap() {
            let logits = vec![0.0; leaves.outcomes.len()];
            let mut values = vec![0.0; 2 * leaves.len()];
            assert_refused(search.answer(&logits[1..], &values), "must give");
            values[2 * leaves.len() - 1] = f32::NAN;
            assert_refused(search.answer(&logits, &values), "NaN");
            search.answer(&logits, &vec![0.0; values.len()]).unwrap();
        }
        assert_eq!(search.take_analyses(), analyze(guidance(20), &[game], |_| 0.0));
    }

    #[test]
    fn a_full_tree_stops_growing_and_the_search_goes_on() {
        let view = movers_view(&played(2, 1, &Greedy, 5));
        let mut root = Root::new(view, 1, guidance(600), 1, 500);
        let mut requests = Vec::new();
        let mut largest = 0;
        while !root.step(|request| requests.push(request)).unwrap() || !requests.is_empty() {
            for request in requests.drain(..) {
                let outcomes = Context::new(root.leaf(request).1).outcomes(Grouping::ByTile).0;
                root.answer(request, &outcomes, &vec![0.0; outcomes.len()], &[0.0; 2]).unwrap();
            }
            largest = largest.max(root.tree.edges.len());
        }
        assert!(root.tree.edges.len() <= 500 && (300..1000).contains(&largest), "{largest}");
        assert_eq!(root.analysis().visits.iter().sum::<u64>(), 600);
    }
}
