//! The positions of one step, and what a network is shown of them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::cpu::tuned;
use crate::error::{Result, ensure};
use crate::eval::{Features, Leanings};
use crate::game::{Grouping, Outcome, Outcomes, Position, Survey, View};
use crate::observation::Observation;
use crate::parallel::Workers;
use crate::search::tree::ByKey;

/// A step takes no further leaf once it has this many outcomes: 32 MB of features.
const MAX_OUTCOMES: usize = 1 << 17;
/// The leaves in one piece of a thread's work.
const PIECE: usize = 16;

/// Where a search began. Its leanings serve all leaves, and are worked out only for features.
#[derive(Debug)]
pub(crate) struct Past {
    pub view: View,
    /// It decides only which leaves are one.
    key: u64,
    leanings: OnceLock<Leanings>,
}

impl Past {
    pub fn new(view: View) -> Self {
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(&view);
        Self { view, key, leanings: OnceLock::new() }
    }

    fn leanings(&self) -> &Leanings {
        self.leanings.get_or_init(|| {
            let mut leanings = Leanings::default();
            leanings.catch_up(self.view.stand_in(), None);
            leanings
        })
    }
}

/// Positions to evaluate. No two look the same to their movers in searches of the same view.
#[derive(Clone, Debug, Default)]
pub struct Leaves {
    /// What a mover cannot see is made up.
    pub positions: Vec<Position>,
    /// The outcomes of all, end to end.
    pub outcomes: Vec<Outcome>,
    /// Where each one's outcomes end.
    pub ends: Vec<usize>,
    surveys: Vec<Survey>,
    pasts: Vec<Arc<Past>>,
    indices: ByKey<usize>,
}

impl Leaves {
    /// With room for as much as `other` holds.
    pub(super) fn like(other: &Self) -> Self {
        let mut leaves = Self::default();
        leaves.positions.reserve(other.len());
        leaves.outcomes.reserve(other.outcomes.len());
        leaves.surveys.reserve(other.len());
        leaves.indices.reserve(other.len());
        leaves
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// One leaf's part of the outcomes.
    pub fn rows(&self, leaf: usize) -> Range<usize> {
        leaf.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[leaf]
    }

    /// Each leaf from its mover's seat.
    pub fn observations(&self) -> Vec<Observation> {
        let mut observations = vec![[[0.0; _]; _]; self.len()];
        for ((position, survey), out) in
            self.positions.iter().zip(&self.surveys).zip(&mut observations)
        {
            tuned!(|cpu| position.observe_with(
                cpu,
                &survey.regions,
                position.current_player(),
                out
            ));
        }
        observations
    }

    /// A row for each outcome.
    pub fn features(&self, workers: Workers) -> Result<Vec<Features>> {
        let mut features = vec![[0.0; _]; self.outcomes.len()];
        let mut rest = &mut features[..];
        let mut each: Vec<_> = (0..self.len())
            .map(|leaf| (leaf, rest.split_off_mut(..self.rows(leaf).len()).unwrap_or_default()))
            .collect();
        workers.share(each.chunks_mut(PIECE), |piece| {
            for (leaf, rows) in piece {
                let (position, outcomes) =
                    (&self.positions[*leaf], &self.outcomes[self.rows(*leaf)]);
                let guess = self.pasts[*leaf].leanings().guess(position);
                tuned!(|cpu| position.write_features(
                    cpu,
                    &self.surveys[*leaf],
                    guess,
                    outcomes,
                    rows
                ));
            }
        })?;
        Ok(features)
    }

    /// The index of the leaf with this key, which is added if it is new.
    pub(super) fn add(
        &mut self,
        (key, position, past): (u64, &Position, &Arc<Past>),
        grouping: Grouping,
    ) -> usize {
        *self.indices.entry(key ^ past.key).or_insert_with(|| {
            let mut outcomes = Outcomes::new();
            self.surveys.push(tuned!(|cpu| {
                let survey = Survey::of(cpu, position);
                position.list_outcomes_with(cpu, &survey, grouping, &mut outcomes);
                survey
            }));
            self.outcomes.extend_from_slice(&outcomes);
            self.ends.push(self.outcomes.len());
            self.pasts.push(Arc::clone(past));
            self.positions.push(*position);
            self.positions.len() - 1
        })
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
        let wanted = (self.outcomes.len(), self.len() * players);
        ensure!(
            (logits.len(), values.len()) == wanted,
            "the guide must give {} logits and {} values",
            wanted.0,
            wanted.1
        );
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
