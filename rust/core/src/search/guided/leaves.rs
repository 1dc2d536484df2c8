//! The positions of one step, and what a network is shown of them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use nohash_hasher::IntMap;

use crate::context::{Context, Grouping, Outcome};
use crate::encoding::{Features, HeuristicBelief, Observation, write_features, write_observation};
use crate::error::{Result, ensure};
use crate::game::View;
use crate::memory::{check_memory, reserve};
use crate::parallel::Workers;
use crate::position::Position;

/// A step takes no further leaf once it has this many outcomes: 32 MB of features.
const MAX_OUTCOMES: usize = 1 << 17;
/// The leaves in one chunk of a thread's work.
const CHUNK: usize = 16;

/// The view that a search began from.
pub(super) struct RootView {
    pub view: View,
    /// Leaves of two searches are merged only if their views have the same key.
    key: u64,
    /// The features' guess at the root serves all leaves. It is made only if features are asked for.
    belief: OnceLock<HeuristicBelief>,
}

impl RootView {
    pub fn new(view: View) -> Self {
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(&view);
        Self { view, key, belief: OnceLock::new() }
    }

    fn belief(&self) -> &HeuristicBelief {
        self.belief.get_or_init(|| HeuristicBelief::after(self.view.sorted_game()))
    }
}

/// Positions to evaluate. No two look the same to their movers in searches of the same view.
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
/// let mut search = GuidedSearch::new(guidance, vec![(view, 1)])?;
/// let leaves = search.leaves(Workers::default())?.unwrap();
/// assert_eq!(leaves.features(Workers::default())?.len(), leaves.rows(0).len());
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Leaves {
    /// What a mover cannot see is made up.
    pub contexts: Vec<Context>,
    /// The outcomes of all, end to end.
    pub outcomes: Vec<Outcome>,
    /// Where each one's outcomes end.
    pub ends: Vec<usize>,
    root_views: Vec<Arc<RootView>>,
    indices: IntMap<u64, usize>,
}

impl Leaves {
    /// With room for as much as `other` holds.
    pub(super) fn like(other: &Self) -> Result<Self> {
        let mut leaves = Self::default();
        reserve(&mut leaves.contexts, other.len())?;
        reserve(&mut leaves.outcomes, other.outcomes.len())?;
        leaves.indices.reserve(other.len());
        Ok(leaves)
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.contexts.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.contexts.is_empty()
    }

    /// One leaf's part of the outcomes.
    pub fn rows(&self, leaf: usize) -> Range<usize> {
        leaf.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[leaf]
    }

    /// Each leaf from its mover's seat.
    pub fn observations(&self) -> Result<Vec<Observation>> {
        check_memory(self.len() * size_of::<Observation>())?;
        let mut observations = vec![[[0.0; _]; _]; self.len()];
        for (Context { position, regions, .. }, out) in self.contexts.iter().zip(&mut observations)
        {
            write_observation(position, regions, position.current_player(), out);
        }
        Ok(observations)
    }

    /// A row for each outcome.
    pub fn features(&self, workers: Workers) -> Result<Vec<Features>> {
        check_memory(self.outcomes.len() * size_of::<Features>())?;
        let mut features = vec![[0.0; _]; self.outcomes.len()];
        let mut rest = &mut features[..];
        let rows = |leaf| (leaf, rest.split_off_mut(..self.rows(leaf).len()).unwrap_or_default());
        let mut each: Vec<_> = (0..self.len()).map(rows).collect();
        workers.share(each.chunks_mut(CHUNK), |chunk| {
            for &mut (leaf, ref mut rows) in chunk {
                let outcomes = &self.outcomes[self.rows(leaf)];
                let belief = self.root_views[leaf].belief();
                write_features(&self.contexts[leaf], belief, outcomes, rows);
            }
        })?;
        Ok(features)
    }

    /// The index of the leaf with this key, which is added if it is new.
    pub(super) fn add(
        &mut self,
        (key, position, root_view): (u64, &Position, &Arc<RootView>),
        grouping: Grouping,
    ) -> Result<usize> {
        reserve(&mut self.contexts, 1)?;
        Ok(*self.indices.entry(key ^ root_view.key).or_insert_with(|| {
            self.contexts.push(Context::new(position));
            let outcomes = self.contexts[self.ends.len()].list_outcomes(grouping);
            self.outcomes.extend_from_slice(&outcomes);
            self.ends.push(self.outcomes.len());
            self.root_views.push(Arc::clone(root_view));
            self.ends.len() - 1
        }))
    }

    pub(super) fn is_full(&self) -> bool {
        self.outcomes.len() >= MAX_OUTCOMES
    }

    pub(super) fn check_answer(
        &self,
        logits: &[f32],
        values: &[f32],
        players: usize,
    ) -> Result<()> {
        let rows = self.outcomes.len();
        let numbers = self.len() * players;
        let fits = logits.len() == rows && values.len() == numbers;
        ensure!(fits, "the guide must give {rows} logits and {numbers} values");
        for (leaf, values) in (0..self.len()).zip(values.chunks(players.max(1))) {
            ensure!(
                logits[self.rows(leaf)].iter().all(|&logit| logit < f32::INFINITY),
                "the guide's logits hold a NaN or a positive infinity for leaf {leaf}"
            );
            ensure!(
                values.iter().all(|value| value.is_finite()),
                "the guide's values hold a NaN or an infinity for leaf {leaf}"
            );
        }
        Ok(())
    }
}
