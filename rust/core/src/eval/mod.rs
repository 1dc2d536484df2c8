//! What a position is worth.

pub(crate) mod appraiser;
mod candidates;
mod features;
pub(crate) mod groups;
mod projection;
mod prospects;
pub(crate) mod shape;
pub(crate) mod slots;

use crate::cpu::Cpu;
use crate::game::Position;
use crate::rng::Rng;

use appraiser::Stakes;
pub(crate) use candidates::Candidate;
pub(crate) use features::hexagons;
pub use features::{FEATURE_LIMIT, Features, NUM_FEATURES};
pub(crate) use projection::soft_rewards;

/// What a search needs to be told about positions.
pub(crate) trait Evaluation: Sync {
    /// Up to `most` of the mover's actions, the best first, on average over `stakes`.
    fn candidates(
        &self,
        cpu: impl Cpu,
        position: &Position,
        stakes: &[Stakes],
        most: usize,
        rng: &mut Rng,
    ) -> Vec<Candidate>;

    /// Each player's expected final score, with open hands. Exact once the game is over.
    fn final_scores(&self, position: &Position) -> [f32; 4];
}

/// Evaluation by the sizes and the cards alone.
pub(crate) struct Formula;

impl Evaluation for Formula {
    #[inline(always)]
    fn candidates(
        &self,
        cpu: impl Cpu,
        position: &Position,
        stakes: &[Stakes],
        most: usize,
        rng: &mut Rng,
    ) -> Vec<Candidate> {
        candidates::best(cpu, position, stakes, most, rng)
    }

    fn final_scores(&self, position: &Position) -> [f32; 4] {
        projection::final_scores(position)
    }
}
