//! Where rollouts begin. Game `i` depends on the seed and on `i` alone, not on threads.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, Portable, tuned};
use crate::error::Result;
use crate::game::{Action, Game, Phase, Position, View};
use crate::net::{Beliefs, Network};
use crate::rng::Rng;
use crate::rules::Rules;

use super::playout::Playout;
use super::{Policy, greedy, net, random};

/// Where rollouts begin, and what each of them draws anew besides the bag and the deck.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    position: Position,
    /// This player keeps their cards; the others get new ones.
    viewer: Option<usize>,
    action: Option<Action>,
}

impl From<&Game> for Origin {
    fn from(game: &Game) -> Self {
        Self { position: *game.position(), viewer: None, action: None }
    }
}

impl From<&View> for Origin {
    fn from(view: &View) -> Self {
        Self { viewer: Some(view.player()), ..view.stand_in().into() }
    }
}

impl Origin {
    /// A fresh deal for every game.
    pub fn deals(players: usize, rules: &Rules) -> Result<Self> {
        rules.check_players(players)?;
        Ok(Self { position: Position::boxed(players, rules), viewer: None, action: None })
    }

    /// The view's position, with all that it hides drawn anew, and then `action` played.
    pub(super) fn after(view: &View, action: Action) -> Result<Self> {
        view.check(action)
            .map_err(|reason| view.stand_in().position().refusal(action.0.into(), reason))?;
        Ok(Self { action: Some(action), ..view.into() })
    }

    /// The number of players.
    pub fn players(&self) -> usize {
        self.position.players()
    }

    /// Plays the games with these numbers, and hands each one's final scores and length to `each`.
    pub(super) fn play(
        &self,
        policy: Policy,
        rng: &Rng,
        games: Range<u64>,
        each: impl FnMut([i32; 4], u32),
    ) {
        match policy {
            Policy::Random => tuned!(|cpu| self.play_with(cpu, Policy::Random, rng, games, each)),
            Policy::Greedy => tuned!(|cpu| self.play_with(cpu, Policy::Greedy, rng, games, each)),
            Policy::Net => self.play_with(Portable, Policy::Net, rng, games, each),
        }
    }

    #[inline(always)]
    pub(crate) fn play_with(
        &self,
        cpu: impl Cpu,
        policy: Policy,
        rng: &Rng,
        games: Range<u64>,
        mut each: impl FnMut([i32; 4], u32),
    ) {
        for first in games.clone().step_by(Playout::ABREAST) {
            let mut abreast = ArrayVec::<Playout, { Playout::ABREAST }>::new();
            for game in (first..games.end).take(Playout::ABREAST) {
                abreast.push(Playout { position: self.position, rng: rng.fork(game), actions: 0 });
            }
            for Playout { position, rng, .. } in &mut abreast {
                self.begin(cpu, position, rng);
            }
            match policy {
                Policy::Random => random::play_out(cpu, &mut abreast),
                Policy::Greedy => {
                    for Playout { position, rng, actions } in &mut abreast {
                        *actions = greedy::play_out(cpu, position, rng);
                    }
                }
                Policy::Net => {
                    for Playout { position, rng, actions } in &mut abreast {
                        *actions =
                            net::play_out(Network::shipped(), Beliefs::default(), position, rng);
                    }
                }
            }
            for game in &abreast {
                each(game.position.scores, game.actions);
            }
        }
    }

    #[inline(always)]
    fn begin(&self, cpu: impl Cpu, position: &mut Position, rng: &mut Rng) {
        if position.phase == Phase::Build && position.board.is_empty() {
            position.set_up(cpu, rng);
        }
        if let Some(viewer) = self.viewer {
            position.redeal(cpu, viewer, rng);
        }
        if let Some(action) = self.action {
            position.apply(cpu, action, rng);
        }
    }
}
