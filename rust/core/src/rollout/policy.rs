//! The ways in which the players of a rollout can choose.

use crate::cpu::{Cpu, tuned};
use crate::error::Result;
use crate::eval::appraiser::Stakes;
use crate::game::{Action, Game, Survey, View};
use crate::net::Network;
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
    /// By the shipped network, with no search.
    Net,
}

impl Policy {
    /// The games in one piece of a thread's work.
    pub(crate) fn piece(self) -> usize {
        match self {
            Self::Random => 128,
            Self::Greedy => 4,
            Self::Net => 1,
        }
    }

    /// The game must not be over.
    pub(crate) fn action(self, game: &Game, rng: &mut Rng) -> Action {
        let position = game.position();
        tuned!(|cpu| match self {
            Self::Random => random::choose(cpu, position, position.legal_others(cpu), rng),
            _ => self.action_with(cpu, game, &Survey::of(cpu, position), rng),
        })
    }

    #[inline(always)]
    pub(crate) fn action_with(
        self,
        cpu: impl Cpu,
        game: &Game,
        survey: &Survey,
        rng: &mut Rng,
    ) -> Action {
        let position = game.position();
        match self {
            Self::Random => random::choose(cpu, position, survey.legal, rng),
            Self::Greedy => greedy::choose(cpu, position, survey, Stakes::of(position), rng),
            Self::Net => Network::shipped().action(game, rng),
        }
    }

    /// The action that this policy plays for the view's player.
    pub fn choose(self, view: &View, seed: u64) -> Result<Action> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        Ok(self.action(view.stand_in(), &mut Rng::new(seed, Stream::Bot)))
    }
}
