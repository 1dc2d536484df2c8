//! What all simulations of one search share: the worlds, how far they go, and what that is worth.

use crate::cpu::{Portable, tuned};
use crate::error::Error;
use crate::game::{Action, Phase, Position, Survey, View, reward};
use crate::net::{Beliefs, Holdings, Network};
use crate::rng::Rng;
use crate::tuning::{endgame, leaf};

use super::budget::Meter;
use super::candidates::{self, Candidate};
use super::solver::{Memory, solve_with};

pub(super) struct Stage<'a> {
    pub root: &'a Position,
    /// Of the root. It holds in every world, since the mover's own cards are known.
    pub survey: Survey,
    pub network: &'a Network,
    /// At the root. Simulated moves add nothing to them.
    pub beliefs: Beliefs,
    /// The other hands, as the searcher takes them to be.
    guess: Holdings,
    pub rng: Rng,
    pub depth: Depth,
}

/// How far a simulation goes, in turns. The searcher's present one is the first.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    pub turns: usize,
    /// So many are played by the network from the first visit on.
    pub careful: usize,
}

impl Depth {
    fn new(root: &Position, size: f32) -> Self {
        let reached = leaf::DEPTHS.iter().take_while(|&&(least, _)| size >= least);
        let depths = reached.last().unwrap_or(&leaf::DEPTHS[0]).1;
        let [turns, careful] = depths[usize::from(root.phase != Phase::Build)];
        Self { turns, careful }
    }

    /// What a forecast at the end of a turn counts for, of the weight that earlier ones have left.
    /// An early one knows less of the field, and a late one is noisier, so they are blended.
    #[inline(always)]
    pub fn part(self, turn: usize) -> f32 {
        match turn % leaf::STRIDE {
            _ if turn >= self.turns => 1.0,
            0 => leaf::PART,
            _ => 0.0,
        }
    }
}

impl<'a> Stage<'a> {
    /// For a budget of `size`.
    pub fn new(view: &'a View, network: &'a Network, size: f32, rng: Rng) -> Self {
        let (root, beliefs) =
            (view.stand_in().position(), Beliefs::of(network, view.stand_in(), |_| true));
        let survey = tuned!(|cpu| Survey::of(cpu, root));
        let guess = beliefs.guess(root, root.current_player());
        Self { root, survey, network, beliefs, guess, rng, depth: Depth::new(root, size) }
    }

    /// The root in the `sample`-th world, and the dealer of its draws.
    pub fn world(&self, sample: u64) -> (Position, Rng) {
        let (mut position, mut dealer) = (*self.root, self.rng.fork(sample));
        self.guess.redeal(&mut position, self.root.current_player(), &mut dealer);
        (position, dealer)
    }

    /// The searcher's actions, the best first. See [`candidates::best`].
    pub fn candidates(&self, looks: usize, rng: &mut Rng) -> Vec<Candidate> {
        candidates::best(self.network, (self.root, &self.survey), &self.guess, looks, rng)
    }

    /// Rewards that rise smoothly with a player's lead: a plain win or loss would be far noisier.
    pub fn rewards(&self, scores: [f32; 4]) -> [f32; 4] {
        let doubt = if self.root.phase == Phase::Build {
            leaf::DOUBT_BUILDING
        } else {
            leaf::DOUBT + leaf::DOUBT_PER_TILE * self.root.board.len() as f32
        };
        let (players, mut weights) = (self.root.players(), [0.0; 4]);
        let best = scores[..players].iter().copied().fold(f32::MIN, f32::max);
        for player in 0..players {
            weights[player] = libm::expf((scores[player] - best) / doubt);
        }
        let sum: f32 = weights.iter().sum();
        weights.map(|weight| reward(f64::from(weight / sum), players) as f32)
    }

    /// Memory for the solver, if the endgame is small enough to solve in many worlds with a budget of `size`.
    pub fn memory(&self, size: f32) -> Option<Memory> {
        let (root, tiles) = (self.root, self.root.board.len());
        let cards = (root.cards[0] | root.cards[1]).len();
        let effort = tiles as f32 + cards as f32 * endgame::EFFORT_PER_CARD;
        let reach = endgame::REACH + libm::log2f(size) * endgame::REACH_PER_DOUBLING;
        (root.players == 2
            && root.phase == Phase::Dismantle
            && effort <= reach.min(endgame::MAX_REACH))
        .then(|| Memory::new(tiles))
    }

    /// Like [`Self::simulate`], with best play after `first`. `None` if the time runs out.
    pub fn solve(
        &self,
        memory: &mut Memory,
        meter: &Meter,
        first: Action,
        sample: u64,
    ) -> Option<[f32; 4]> {
        let (mut position, mut dealer) = self.world(sample);
        position.apply(Portable, first, &mut dealer);
        let mut check = || if meter.is_late(1.0) { Err(Error::Timeout) } else { Ok(()) };
        check().ok()?;
        Some([solve_with(memory, &position, &mut check).ok()?.margin as f32, 0.0, 0.0, 0.0])
    }
}
