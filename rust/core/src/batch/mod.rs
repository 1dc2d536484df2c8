//! Many games, stepped together.

mod queries;

use crate::error::{Error, Result, ensure};
use crate::game::{Action, Deal, Game, Phase};
use crate::parallel::{Workers, cores};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

/// The games in one piece of a thread's work, where each takes about a microsecond.
const PIECE: usize = 128;

#[derive(Clone, Debug)]
struct Table {
    game: Game,
    /// The number of deals before this one.
    deal: u64,
}

const _: () = assert!(Batch::GAME_BYTES <= 2048);

/// Games of one kind, none of them over. The deals of game `i` depend on the seed and on `i` alone.
///
/// Every slice that a method takes has one entry for each game, or it is refused.
#[derive(Debug)]
pub struct Batch {
    tables: Vec<Table>,
    dealer: BatchDealer,
    threads: usize,
}

#[derive(Clone, Copy, Debug)]
struct BatchDealer {
    players: usize,
    rules: Rules,
    seed: u64,
}

impl BatchDealer {
    fn deal(&self, row: usize, deal: u64) -> Table {
        let seed = Rng::new(self.seed, Stream::BatchDeal).fork(row as u64).fork(deal).next();
        let game = Game::new(self.players, self.rules, &Deal::seeded(seed));
        Table { game: game.expect("the batch checked its players"), deal }
    }
}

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

impl Batch {
    /// The memory that each game takes.
    pub const GAME_BYTES: usize = size_of::<Table>();

    /// Deals `size` games. Later calls use the threads of `workers` too, but cannot be stopped.
    pub fn new(
        size: usize,
        players: usize,
        rules: Rules,
        seed: u64,
        workers: Workers,
    ) -> Result<Self> {
        ensure!(size > 0, "a batch needs at least one game");
        rules.check_players(players)?;
        let (dealer, mut tables) = (BatchDealer { players, rules, seed }, Vec::new());
        let gigabytes = size as f64 * Self::GAME_BYTES as f64 / 1e9;
        let fits = tables.try_reserve_exact(size).is_ok();
        ensure!(
            fits,
            "a batch of {size} games needs {gigabytes:.0} GB, which does not fit in memory"
        );
        let mut poll = workers.poll();
        for row in 0..size {
            tables.push(dealer.deal(row, 0));
            poll.check()?;
        }
        Ok(Self { tables, dealer, threads: workers.threads.unwrap_or_else(cores) })
    }

    /// The game in one row.
    pub fn game(&self, row: usize) -> Result<&Game> {
        ensure!(row < self.tables.len(), "the batch has no row {row}");
        Ok(&self.tables[row].game)
    }

    /// For each row: the number of deals before its game, and the game's actions so far.
    pub fn progress(&self) -> impl Iterator<Item = (u64, &[Action])> {
        self.tables.iter().map(|table| (table.deal, table.game.actions()))
    }

    /// Puts a row back to what [`Batch::progress`] gave, by dealing and replaying.
    pub fn restore(&mut self, row: usize, deal: u64, actions: &[Action]) -> Result<()> {
        self.game(row)?;
        let mut table = self.dealer.deal(row, deal);
        actions.iter().try_for_each(|&action| table.game.play(action))?;
        ensure!(table.game.position().phase != Phase::Over, "the game in row {row} is over");
        self.tables[row] = table;
        Ok(())
    }

    fn check_len(&self, name: &str, len: usize) -> Result<()> {
        let size = self.tables.len();
        ensure!(len == size, "{name} needs one entry for each of the {size} games, not {len}");
        Ok(())
    }

    /// Work that is never stopped half done. `least` games are worth a thread.
    fn workers(&self, least: usize) -> Workers<'static> {
        Workers {
            threads: Some(self.threads.min(self.tables.len() / least).max(1)),
            ..Workers::default()
        }
    }

    /// Refuses the first illegal action. In a large batch, reaching the games is most of the work.
    fn check_actions(&self, actions: &[i64], picked: &[bool]) -> Result<()> {
        let mut verdicts = vec![Ok(()); self.tables.len()];
        self.fill(&mut verdicts, 2048, |row, table, verdict| {
            if picked[row] {
                *verdict = table.game.position().check(Action::from_id(actions[row]));
            }
        })?;
        verdicts.into_iter().enumerate().try_for_each(|(row, verdict)| {
            verdict.map_err(|reason| {
                match self.tables[row].game.position().refusal(actions[row], reason) {
                    Error::Illegal { what, .. } => reason.refuse(format_args!("row {row}: {what}")),
                    other => other,
                }
            })
        })
    }

    /// Plays an action in each picked game, and deals anew those that end. If any action is
    /// illegal, no game moves.
    pub fn step(&mut self, actions: &[i64], picked: &[bool], out: Stepped) -> Result<()> {
        let (Stepped { rewards, scores, done }, dealer) = (out, self.dealer);
        let players = dealer.players;
        self.check_len("actions", actions.len())?;
        self.check_len("where", picked.len())?;
        for len in [rewards.len() / players, scores.len() / players, done.len()] {
            self.check_len("out", len)?;
        }
        self.check_actions(actions, picked)?;

        let workers = self.workers(1024);
        let seats = rewards.chunks_mut(PIECE * players).zip(scores.chunks_mut(PIECE * players));
        let pieces = self.tables.chunks_mut(PIECE).zip(done.chunks_mut(PIECE)).zip(seats);
        workers.share(pieces.enumerate(), |(piece, ((tables, done), (rewards, scores)))| {
            for (index, table) in tables.iter_mut().enumerate() {
                let row = piece * PIECE + index;
                if picked[row] {
                    table.game.apply(Action::from_id(actions[row]));
                }
                let position = table.game.position();
                for (player, reward) in position.rewards().into_iter().enumerate().take(players) {
                    rewards[index * players + player] = reward as f32;
                    scores[index * players + player] = position.scores[player];
                }
                done[index] = position.phase == Phase::Over;
                if done[index] {
                    *table = dealer.deal(row, table.deal.wrapping_add(1));
                }
            }
        })
    }

    /// Deals the picked games anew.
    pub fn reset(&mut self, picked: &[bool]) -> Result<()> {
        self.check_len("where", picked.len())?;
        for (row, table) in self.tables.iter_mut().enumerate().filter(|&(row, _)| picked[row]) {
            *table = self.dealer.deal(row, table.deal.wrapping_add(1));
        }
        Ok(())
    }
}
