//! Moving the games of a batch. A step is whole or not at all: if it fails, no game has moved.

use crate::error::{Error, Result, ensure};
use crate::game::Game;
use crate::parallel::{Cost, Workers};
use crate::policy::{Policy, Seat};
use crate::position::{Action, Phase, Position};
use crate::rng::Rng;

use super::{Batch, BatchGame};

/// Where a step writes what it did.
///
/// ```
/// use colorcore::{Batch, Deal, Game, Rules, Stepped, Workers};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let mut batch = Batch::new(1, |_| Ok(game.clone()), Workers::default())?;
/// let mut done = [true];
/// let out = Stepped { rewards: &mut [0.0; 2], scores: &mut [0; 2], done: &mut done };
/// batch.step(&[0], &[true], None, out, Workers::default())?;
/// assert_eq!(done, [false]);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Debug)]
pub struct Stepped<'a> {
    /// A row for each game, by seat; 0 until the end.
    pub rewards: &'a mut [f32],
    /// A row for each game, by seat.
    pub scores: &'a mut [i32],
    /// Whether each game is over. A finished game reports its rewards again at every step.
    pub done: &'a mut [bool],
}

impl<'a> Stepped<'a> {
    fn chunks(self, games: usize, players: usize) -> impl Iterator<Item = Self> + 'a {
        let rewards = self.rewards.chunks_mut(games * players);
        let scores = self.scores.chunks_mut(games * players);
        let all = rewards.zip(scores).zip(self.done.chunks_mut(games));
        all.map(|((rewards, scores), done)| Self { rewards, scores, done })
    }

    #[inline(always)]
    fn write(&mut self, index: usize, position: &Position) {
        let players = position.players();
        let rewards = position.rewards();
        for (player, reward) in rewards.into_iter().enumerate().take(players) {
            self.rewards[index * players + player] = reward as f32;
            self.scores[index * players + player] = position.scores[player];
        }
        self.done[index] = position.phase == Phase::Over;
    }
}

/// Who plays against an agent that has one seat in each game.
///
/// ```
/// use colorcore::{Batch, Deal, Game, Greedy, Opponents, Rng, Rules, Stepped, Workers};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let mut batch = Batch::new(1, |_| Ok(game.clone()), Workers::default())?;
/// let opponents = Opponents { seats: &[1], policies: &[Some(&Greedy)], rng: &Rng::seeded(1) };
/// let out = Stepped { rewards: &mut [0.0; 2], scores: &mut [0; 2], done: &mut [false] };
/// batch.step(&[0], &[false], Some(opponents), out, Workers::default())?;
/// assert_eq!(batch.game(0)?.position().current_player(), 1);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Opponents<'a> {
    /// The agent's seat in each game.
    pub seats: &'a [i64],
    /// For each seat after the agent's: its policy, or `None` if the caller moves for it.
    pub policies: &'a [Option<&'a dyn Policy>],
    /// Each game chooses by its own fork of this.
    pub rng: &'a Rng,
}

impl Opponents<'_> {
    /// Moves in one game until it is the caller's turn. Returns the number of actions.
    fn reply(&self, choosers: &[Option<Seat>], index: usize, game: &mut BatchGame) -> u32 {
        let rng = &mut self.rng.fork(index as u64);
        game.context.play(&mut game.history, |context, history| {
            let players = context.position.players();
            let offset = (context.position.current_player() + players - self.seats[index] as usize)
                % players;
            Some(choosers[offset.checked_sub(1)?].as_ref()?.choose(context, history, rng))
        })
    }
}

impl Batch {
    /// Plays an action in each picked game that is not over. Then the `opponents`, if there are any, move
    /// in every game until it is the caller's turn again.
    pub fn step(
        &mut self,
        actions: &[i64],
        picked: &[bool],
        opponents: Option<Opponents>,
        out: Stepped,
        workers: Workers,
    ) -> Result<()> {
        let players = self.players;
        self.check_len("done", out.done.len())?;
        let rows_fit = [out.rewards.len(), out.scores.len()] == [players * self.games.len(); 2];
        ensure!(rows_fit, "rewards and scores need {players} entries for each game");
        let choosers = opponents.map_or(Ok(Vec::new()), |them| self.choosers(them))?;
        let costs = choosers.iter().flatten().map(|chooser| chooser.policy.cost());
        let cost = costs.fold(Cost::ACTION, Cost::max);
        self.check_actions(actions, picked, workers)?;

        let chunk = cost.chunk_len();
        let threads = self.threads(cost, workers);
        let mut played = vec![0u8; self.games.len()];
        let games = self.games.chunks_mut(chunk).zip(played.chunks_mut(chunk));
        let chunks = (0..).step_by(chunk).zip(games.zip(out.chunks(chunk, players)));
        let stepped =
            workers.share_in_parts(threads, chunks, |(first, ((games, played), mut out))| {
                for (place, (game, played)) in games.iter_mut().zip(played).enumerate() {
                    let index = first + place;
                    let moves = picked[index] && !game.is_over();
                    if moves {
                        game.context.apply(Action::from_id(actions[index]), &mut game.history);
                    }
                    let replies = opponents.map_or(0, |them| them.reply(&choosers, index, game));
                    *played = u8::from(moves) + replies as u8;
                    out.write(place, &game.context.position);
                }
            });
        stepped.inspect_err(|_| self.take_back(&played))
    }

    /// Checks the opponents, and readies their policies.
    fn choosers<'a>(&self, opponents: Opponents<'a>) -> Result<Vec<Option<Seat<'a>>>> {
        self.check_seats(opponents.seats)?;
        let others = self.players - 1;
        let given = opponents.policies.len();
        ensure!(given == others, "there are {others} other seats, not {given}");
        let seats: Vec<_> = opponents.policies.iter().map(|policy| policy.map(Seat::new)).collect();
        seats.iter().flatten().try_for_each(|seat| self.check_seat_fits(seat, None))?;
        Ok(seats)
    }

    /// Refuses the first illegal action.
    fn check_actions(&self, actions: &[i64], picked: &[bool], workers: Workers) -> Result<()> {
        let mut legal = vec![false; self.games.len()];
        self.allows(actions, &mut legal, workers)?;
        self.check_len("picked", picked.len())?;
        let refused =
            |&index: &usize| picked[index] && !legal[index] && !self.games[index].is_over();
        let Some(index) = (0..legal.len()).find(refused) else { return Ok(()) };
        let position = &self.games[index].context.position;
        let checked = position.check(Action::from_id(actions[index]));
        checked.map_err(|reason| match position.refusal(actions[index], reason) {
            Error::Illegal { what, .. } => reason.refuse(format_args!("row {index}: {what}")),
            other => other,
        })
    }

    /// Takes back this many actions in each game.
    fn take_back(&mut self, played: &[u8]) {
        for (game, &count) in self.games.iter_mut().zip(played).filter(|(_, count)| **count > 0) {
            *game =
                Game::of(game.history.at(game.history.actions.len() - usize::from(count))).into();
        }
    }
}
