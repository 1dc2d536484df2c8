//! Where rollouts begin, and how a chunk of them is played.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::context::Context;
use crate::cpu::dispatch;
use crate::error::Result;
use crate::game::{Game, View};
use crate::policy::Policy;
use crate::position::{Action, Phase, Position};
use crate::rng::Rng;
use crate::rules::Rules;

use super::uniform::{self, Playout};

/// A position, and what each rollout from it draws anew. The bag and the deck always are.
/// A policy's belief begins here, and is not shown the earlier actions.
///
/// ```
/// use colorcore::{Deal, Game, RolloutStart, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let with_hidden_hands = RolloutStart::from(&game.view(0)?);
/// assert_eq!(with_hidden_hands.players(), 2);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RolloutStart {
    position: Position,
    /// This player keeps their cards, and the others get new ones.
    viewer: Option<usize>,
    /// Every game begins with this action.
    first: Option<Action>,
}

impl From<&Game> for RolloutStart {
    fn from(game: &Game) -> Self {
        Self { position: *game.position(), viewer: None, first: None }
    }
}

impl From<&View> for RolloutStart {
    fn from(view: &View) -> Self {
        Self { viewer: Some(view.player()), ..view.sorted_game().into() }
    }
}

impl RolloutStart {
    /// A fresh deal for every game.
    pub fn deals(players: usize, rules: &Rules) -> Result<Self> {
        rules.check_players(players)?;
        Ok(Self { position: Position::undealt(players, rules), viewer: None, first: None })
    }

    /// The number of players.
    pub fn players(&self) -> usize {
        self.position.players()
    }

    pub(super) fn after(&self, first: Option<Action>) -> Self {
        Self { first, ..*self }
    }

    /// Plays the games with these numbers, and hands each one's final scores and length to `each`.
    pub(crate) fn play(
        &self,
        policy: &dyn Policy,
        rng: &Rng,
        games: Range<u64>,
        each: &mut dyn FnMut(&[i32], u32),
    ) {
        for first in games.clone().step_by(uniform::GAMES) {
            let mut playouts = ArrayVec::<Playout, { uniform::GAMES }>::new();
            for game in (first..games.end).take(uniform::GAMES) {
                playouts.push(Playout { position: self.position, rng: rng.fork(game), actions: 0 });
            }
            self.begin(&mut playouts);
            if policy.is_uniform() {
                uniform::play_out(&mut playouts);
                playouts.iter().for_each(|game| each(game.position.scores(), game.actions));
                continue;
            }
            for Playout { position, rng, .. } in &mut playouts {
                let mut context = Context::new(position);
                policy.belief().into_iter().for_each(|belief| context.add_belief(belief));
                let actions = context.play(rng, |context, rng| Some(policy.choose(context, rng)));
                each(context.position.scores(), actions);
            }
        }
    }

    fn begin(&self, playouts: &mut [Playout]) {
        dispatch!(|cpu| for Playout { position, rng, .. } in playouts {
            if position.phase == Phase::Build && position.board.is_empty() {
                position.set_up(cpu, rng);
            }
            if let Some(viewer) = self.viewer {
                position.redeal(cpu, viewer, rng);
            }
            if let Some(action) = self.first {
                position.play(action, rng);
            }
        });
    }
}
