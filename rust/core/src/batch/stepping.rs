//! Moving the games of a batch.

use crate::cpu::tuned;
use crate::error::{Error, Result, ensure};
use crate::game::{Action, Phase, Position};
use crate::parallel::share_in_parts;
use crate::rollout::Policy;

use super::{Batch, Effort};

/// Where a step writes what it did, from before a finished game is dealt anew.
#[derive(Debug)]
pub struct Stepped<'a> {
    /// A row for each game, by seat; 0 until the end.
    pub rewards: &'a mut [f32],
    /// A row for each game, by seat.
    pub scores: &'a mut [i32],
    /// Whether each game ended.
    pub done: &'a mut [bool],
}

impl<'a> Stepped<'a> {
    fn pieces(self, games: usize, players: usize) -> impl ExactSizeIterator<Item = Self> + 'a {
        let seats =
            self.rewards.chunks_mut(games * players).zip(self.scores.chunks_mut(games * players));
        seats.zip(self.done.chunks_mut(games)).map(|((rewards, scores), done)| Self {
            rewards,
            scores,
            done,
        })
    }

    #[inline(always)]
    fn write(&mut self, index: usize, position: &Position) {
        let (players, rewards) = (position.players(), position.rewards());
        for (player, reward) in rewards.into_iter().enumerate().take(players) {
            self.rewards[index * players + player] = reward as f32;
            self.scores[index * players + player] = position.scores[player];
        }
        self.done[index] = position.phase == Phase::Over;
    }
}

/// Who plays against an agent that has one seat in each game.
#[derive(Clone, Copy, Debug)]
pub struct Opponents<'a> {
    /// The agent's seat in each game.
    pub seats: &'a [i64],
    /// For each seat after the agent's: its policy, or `None` if the caller moves for it.
    pub policies: &'a [Option<Policy>],
    /// Numbers the request, as in [`Batch::choose`].
    pub call: u64,
}

impl Opponents<'_> {
    /// The policy of whoever is to move in one game.
    #[inline(always)]
    fn policy(&self, index: usize, position: &Position) -> Option<Policy> {
        let players = position.players();
        let turn = (position.current_player() + players - self.seats[index] as usize) % players;
        self.policies[turn.checked_sub(1)?].filter(|_| position.phase != Phase::Over)
    }
}

impl Batch {
    /// Plays an action in each picked game, and deals anew those that end. If any action is
    /// illegal, no game moves.
    pub fn step(&mut self, actions: &[i64], picked: &[bool], out: Stepped) -> Result<()> {
        self.advance(actions, picked, None, out)
    }

    /// Like [`Batch::step`], after which the opponents move in every game until it is the caller's
    /// turn again. A game that ends stays as it is until it is reset, so it can still be observed.
    pub fn step_against(
        &mut self,
        actions: &[i64],
        picked: &[bool],
        opponents: Opponents,
        out: Stepped,
    ) -> Result<()> {
        self.check_seats(opponents.seats)?;
        let (others, given) = (self.dealer.players - 1, opponents.policies.len());
        ensure!(given == others, "there are {others} other seats, not {given}");
        self.advance(actions, picked, Some(opponents), out)
    }

    /// Refuses the first illegal action.
    fn check_actions(&self, actions: &[i64], picked: &[bool]) -> Result<()> {
        let mut legal = vec![false; self.rows.len()];
        self.allows(actions, &mut legal)?;
        self.check_len("where", picked.len())?;
        for index in (0..legal.len()).filter(|&index| picked[index] & !legal[index]) {
            let position = self.rows[index].position();
            position.check(Action::from_id(actions[index])).map_err(|reason| {
                match position.refusal(actions[index], reason) {
                    Error::Illegal { what, .. } => {
                        reason.refuse(format_args!("row {index}: {what}"))
                    }
                    other => other,
                }
            })?;
        }
        Ok(())
    }

    fn advance(
        &mut self,
        actions: &[i64],
        picked: &[bool],
        opponents: Option<Opponents>,
        out: Stepped,
    ) -> Result<()> {
        let (dealer, players) = (self.dealer, self.dealer.players);
        for len in [out.rewards.len() / players, out.scores.len() / players, out.done.len()] {
            self.check_len("out", len)?;
        }
        self.check_actions(actions, picked)?;

        let mut policies = opponents.iter().flat_map(|them| them.policies).flatten();
        let thinking = policies.any(|&policy| policy != Policy::Random);
        let effort = if thinking { Effort::OUTLOOK } else { Effort::MOVE };
        let (threads, piece) = (self.threads(effort), effort.piece());
        let choices = dealer.choices(opponents.map_or(0, |them| them.call));
        let pieces = self.rows.chunks_mut(piece).zip(out.pieces(piece, players)).enumerate();
        share_in_parts(threads, pieces, |(number, (rows, mut out))| {
            tuned!(|cpu| for (place, row) in rows.iter_mut().enumerate() {
                let index = number * piece + place;
                let mut given = picked[index].then(|| Action::from_id(actions[index]));
                let rng = &mut choices.fork(index as u64);
                loop {
                    let action = if let Some(action) = given.take() {
                        action
                    } else if let Some(policy) =
                        opponents.and_then(|them| them.policy(index, row.position()))
                    {
                        policy.action_with(cpu, &row.game, &row.survey, rng)
                    } else {
                        break;
                    };
                    row.apply(cpu, action);
                }
                out.write(place, row.position());
                if out.done[place] && opponents.is_none() {
                    dealer.deal_anew(index, row);
                }
            });
        });
        Ok(())
    }
}
