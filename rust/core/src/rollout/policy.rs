//! The ways in which the players of a rollout can choose.

use crate::cpu::tuned;
use crate::error::Result;
use crate::game::{Action, Position, View};
use crate::rng::{Rng, Stream};

use super::{greedy, random};

/// How the players of a rollout choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// Uniformly among the legal moves.
    #[default]
    Random,
    /// For points, looking one action ahead.
    Greedy,
}

impl Policy {
    /// The games in one piece of a thread's work.
    pub(crate) fn piece(self) -> usize {
        match self {
            Self::Random => 128,
            Self::Greedy => 4,
        }
    }

    /// The game must not be over.
    pub(crate) fn action(self, position: &Position, rng: &mut Rng) -> Action {
        match self {
            Self::Random => tuned!(|cpu| random::choose(cpu, position, rng)),
            Self::Greedy => tuned!(|cpu| greedy::choose(cpu, position, rng)),
        }
    }

    /// The action that this policy plays for the view's player.
    pub fn choose(self, view: &View, seed: u64) -> Result<Action> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        Ok(self.action(view.stand_in().position(), &mut Rng::new(seed, Stream::Bot)))
    }
}
