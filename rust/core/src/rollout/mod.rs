//! Playing many games on by policies, on many threads.
//!
//! Begin with [`Rollouts`] below. It cuts the games into chunks, and `play.rs` plays a chunk. Each game
//! has generators of its own, made from the seed and its number, so threads change no result. Uniform
//! play has a kernel of its own in `uniform.rs`. `evaluate.rs` compares actions by rollouts, and
//! `forecast.rs` asks the network about a game that is not over.

mod dealer;
mod evaluate;
mod forecast;
mod play;
mod start;
mod statistics;
#[cfg(test)]
mod tests;
mod uniform;

use std::ops::Range;
use std::sync::Mutex;

use crate::batch::Batch;
use crate::error::{Result, ensure};
use crate::memory::check_growth;
use crate::parallel::{Workers, lock};
use crate::policy::{Policy, Random, Seats};
use crate::rng::{Rng, Stream};

use dealer::Actions;
pub use evaluate::Evaluated;
use play::{Plan, Root, Task};
pub use start::RolloutStart;
pub use statistics::Statistics;

/// A request for rollouts. The default plays uniformly to the end, on all cores.
///
/// ```
/// use colorcore::{Deal, Game, Greedy, Random, Rollouts, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let rollouts = Rollouts { policies: &[&Greedy, &Random], ..Rollouts::default() };
/// assert!(rollouts.statistics(&game.into(), 0..10)?.win_rates()[0] > 0.5);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rollouts<'a> {
    /// The same seed gives the same games, within a release.
    pub seed: u64,
    /// How the players choose: one policy for all, or one for each.
    pub policies: &'a [&'a dyn Policy],
    /// Each game is stopped after so many actions, and the shipped network forecasts its end.
    pub max_actions: Option<u32>,
    /// Threads, and a way to stop.
    pub workers: Workers<'a>,
}

impl Default for Rollouts<'_> {
    fn default() -> Self {
        Self { seed: 0, policies: &[&Random], max_actions: None, workers: Workers::default() }
    }
}

/// Every game of a call, start by start. Scores and margins have an entry for each player.
///
/// ```
/// use colorcore::{RolloutStart, Rollouts, Rules};
///
/// let starts = [RolloutStart::deals(2, &Rules::default())?];
/// let record = Rollouts { max_actions: Some(4), ..Rollouts::default() }.record(&starts, 3, true)?;
/// assert_eq!((record.lengths, record.done), (vec![4; 3], vec![false; 3]));
/// assert_eq!(record.games.unwrap().game(2)?.actions().len(), 4);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct Record {
    /// The scores where each game ended or was stopped.
    pub scores: Vec<i32>,
    /// Each final score less the highest other one, or the forecast of that.
    pub margins: Vec<f32>,
    /// The number of actions played.
    pub lengths: Vec<i32>,
    /// Whether each game ended.
    pub done: Vec<bool>,
    /// For each start, each player's part of the wins.
    pub win_rates: Vec<f64>,
    /// The games themselves, if they were kept.
    pub games: Option<Batch>,
}

impl Rollouts<'_> {
    /// Plays `games` from each start. With `keep` the record holds the games too.
    pub fn record(&self, starts: &[RolloutStart], games: usize, keep: bool) -> Result<Record> {
        ensure!(!starts.is_empty() && games > 0, "there must be at least one game");
        let players = starts[0].players();
        for (index, start) in starts.iter().enumerate() {
            let own = start.players();
            ensure!(own == players, "position {index} has {own} players, but the first {players}");
            let alike = !keep || start.game.rules() == starts[0].game.rules();
            ensure!(
                alike,
                "position {index} has other rules than the first, so no batch can keep both"
            );
        }
        let plan = Plan { logged: keep, ..self.plan(players, Stream::Rollout)? };
        let count = starts.len().saturating_mul(games);
        let game_bytes = 8 * players + 5 + usize::from(keep) * size_of::<Actions>();
        let start_bytes = size_of::<(Root, Mutex<Statistics>, [f64; 4])>();
        check_growth(count.saturating_mul(game_bytes).saturating_add(starts.len() * start_bytes))?;
        let roots: Vec<(_, Mutex<Statistics>)> =
            starts.iter().map(|start| (Root::from(start), Mutex::default())).collect();
        let mut scores = vec![0; count * players];
        let mut margins = vec![0.0; count * players];
        let mut lengths = vec![0; count];
        let mut done = vec![false; count];
        let mut logs = vec![Actions::new(); if keep { count } else { 0 }];

        let chunk = plan.chunk_len();
        let mut log_chunks = logs.chunks_mut(chunk);
        let by_player = scores.chunks_mut(chunk * players).zip(margins.chunks_mut(chunk * players));
        let by_game = lengths.chunks_mut(chunk).zip(done.chunks_mut(chunk));
        let chunks = by_player.zip(by_game).map(|rows| (rows, log_chunks.next())).enumerate();
        self.workers.share(
            chunks,
            |(index, (((scores, margins), (lengths, done)), mut logs))| {
                let first = index * chunk;
                let task = |game: usize| Task {
                    root: &roots[game / games].0,
                    number: game as u64,
                    first: None,
                };
                let mut sums = Statistics::default();
                let mut row = 0;
                plan.play((first..first + lengths.len()).map(task), |ending, actions| {
                    for player in 0..players {
                        scores[row * players + player] = ending.scores[player];
                        margins[row * players + player] = ending.margins[player];
                    }
                    lengths[row] = ending.length as i32;
                    done[row] = ending.done;
                    if let Some(logs) = &mut logs {
                        logs[row].extend_from_slice(actions);
                    }
                    sums.count(ending);
                    let start = (first + row) / games;
                    row += 1;
                    if row == lengths.len() || first + row == (start + 1) * games {
                        lock(&roots[start].1).add(&std::mem::take(&mut sums));
                    }
                });
            },
        )?;

        let mut win_rates = Vec::with_capacity(starts.len() * players);
        for (_, sums) in &roots {
            win_rates.extend_from_slice(&lock(sums).win_rates()[..players]);
        }
        let replay = |index: usize| {
            let mut game = starts[index / games].game_of(&plan.rng.fork(index as u64));
            logs[index].iter().try_for_each(|&action| game.play(action)).map(|()| game)
        };
        Ok(Record {
            scores,
            margins,
            lengths,
            done,
            win_rates,
            games: keep.then(|| Batch::new(count, replay, self.workers)).transpose()?,
        })
    }

    /// Plays the games with these numbers and keeps only their sums, in constant memory.
    pub fn statistics(&self, start: &RolloutStart, games: Range<u64>) -> Result<Statistics> {
        ensure!(!games.is_empty(), "there must be at least one game");
        let plan = self.plan(start.players(), Stream::Rollout)?;
        let root = &Root::from(start);
        let chunk = plan.chunk_len();
        let total = Mutex::new(Statistics::default());
        let chunks = (games.end - games.start).div_ceil(chunk as u64) as usize;
        self.workers.share(0..chunks, |index| {
            let numbers = (games.start + (index * chunk) as u64..games.end).take(chunk);
            let mut sums = Statistics::default();
            let tasks = numbers.map(|number| Task { root, number, first: None });
            plan.play(tasks, |ending, _| sums.count(ending));
            lock(&total).add(&sums);
        })?;
        Ok(*lock(&total))
    }

    fn plan(&self, players: usize, stream: Stream) -> Result<Plan<'_>> {
        Ok(Plan {
            seats: Seats::new(self.policies, players)?,
            rng: Rng::new(self.seed, stream),
            max_actions: self.max_actions,
            logged: false,
        })
    }
}
