//! Many games, stepped together.

mod queries;
mod row;
mod stepping;

use crate::error::{Result, ensure};
use crate::game::{Action, Game, Phase};
use crate::parallel::{MAX_THREADS, Workers, cores};
use crate::rules::Rules;

use row::{BatchDealer, Row};
pub use stepping::{Opponents, Stepped};

const _: () = assert!(Batch::GAME_BYTES <= 2048);

/// Games of one kind. The deals of game `i` depend on the seed and on `i` alone.
///
/// Every slice that a method takes has one entry for each game, or it is refused.
///
/// ```
/// use colorcore::{Batch, Policy, Rules, Stepped, Workers};
///
/// let mut batch = Batch::new(8, 2, Rules::default(), 7, Workers::default())?;
/// let mut actions = [0; 8];
/// batch.choose(Policy::Greedy, 0, &mut actions)?;
/// let out = Stepped { rewards: &mut [0.0; 16], scores: &mut [0; 16], done: &mut [false; 8] };
/// batch.step(&actions, &[true; 8], out)?;
/// assert_eq!(batch.game(3)?.actions().len(), 1);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Debug)]
pub struct Batch {
    rows: Vec<Row>,
    dealer: BatchDealer,
    threads: usize,
}

/// About how long some work takes for one game, in nanoseconds. It decides how work is shared.
#[derive(Clone, Copy)]
struct Effort(usize);

impl Effort {
    const GLANCE: Self = Self(30);
    const MOVE: Self = Self(200);
    const OUTLOOK: Self = Self(1500);

    /// The games in one piece of a thread's work: 8 microseconds, beside which taking it is little.
    fn piece(self) -> usize {
        8000 / self.0
    }
}

impl Batch {
    /// The memory that each game takes.
    pub const GAME_BYTES: usize = size_of::<Row>();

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
        let (dealer, mut rows) = (BatchDealer { players, rules, seed }, Vec::new());
        let gigabytes = size as f64 * Self::GAME_BYTES as f64 / 1e9;
        let fits = rows.try_reserve_exact(size).is_ok();
        ensure!(
            fits,
            "a batch of {size} games needs {gigabytes:.0} GB, which does not fit in memory"
        );
        let mut poll = workers.poll();
        for index in 0..size {
            rows.push(dealer.deal(index, 0));
            poll.check()?;
        }
        Ok(Self { rows, dealer, threads: workers.threads.unwrap_or_else(cores) })
    }

    /// Puts a game in the place of a row's first deal. If it is over, the row is dealt anew.
    pub fn start_from(&mut self, index: usize, game: Game) -> Result<()> {
        self.game(index)?;
        let (players, expected) = (game.position().players(), self.dealer.players);
        ensure!(
            players == expected,
            "game {index} has {players} players, but the batch {expected}"
        );
        ensure!(*game.rules() == self.dealer.rules, "game {index} has other rules than the batch");
        let over = game.position().phase() == Phase::Over;
        self.rows[index] = if over { self.dealer.deal(index, 1) } else { Row::new(game, 0) };
        Ok(())
    }

    /// The game in one row.
    pub fn game(&self, index: usize) -> Result<&Game> {
        ensure!(index < self.rows.len(), "the batch has no row {index}");
        Ok(&self.rows[index].game)
    }

    /// For each row: the number of deals before its game, and the game's actions so far.
    pub fn progress(&self) -> impl Iterator<Item = (u64, &[Action])> {
        self.rows.iter().map(|row| (row.deal, row.game.actions()))
    }

    /// Puts a row back to what [`Batch::progress`] gave, by dealing and replaying.
    pub fn restore(&mut self, index: usize, deal: u64, actions: &[Action]) -> Result<()> {
        self.game(index)?;
        let mut game = self.dealer.deal(index, deal).game;
        actions.iter().try_for_each(|&action| game.play(action))?;
        self.rows[index] = Row::new(game, deal);
        Ok(())
    }

    /// Deals the picked games anew.
    pub fn reset(&mut self, picked: &[bool]) -> Result<()> {
        self.check_len("where", picked.len())?;
        for (index, row) in self.rows.iter_mut().enumerate().filter(|&(index, _)| picked[index]) {
            self.dealer.deal_anew(index, row);
        }
        Ok(())
    }

    fn check_len(&self, name: &str, len: usize) -> Result<()> {
        let size = self.rows.len();
        ensure!(len == size, "{name} needs one entry for each of the {size} games, not {len}");
        Ok(())
    }

    fn check_seats(&self, seats: &[i64]) -> Result<()> {
        self.check_len("seats", seats.len())?;
        seats.iter().try_for_each(|&seat| self.rows[0].position().check_player(seat as usize))
    }

    /// A thread is worth it if it gets a whole piece.
    fn threads(&self, effort: Effort) -> usize {
        self.threads.min(self.rows.len() / effort.piece()).min(MAX_THREADS)
    }
}
