//! Many games, stepped together.
//!
//! A [`Batch`] only holds games. `queries.rs` asks all of them a question at once, and `step.rs` moves
//! them. The [`VectorEnv`] in `environment.rs` stands above it, and deals a new game when one ends.
//! Begin with the types below.

mod environment;
mod queries;
mod step;
#[cfg(test)]
mod tests;

use crate::context::{Belief, Context};
use crate::error::{Result, ensure};
use crate::game::{Game, History};
use crate::memory::check_growth;
use crate::parallel::{Cost, Workers};
use crate::policy::Seat;
use crate::position::{Phase, Position};

pub use environment::VectorEnv;
pub use step::{Opponents, Stepped};

const _: () = assert!(Batch::GAME_BYTES <= 2048);
/// An upper bound on the bytes of a game's beliefs and groups.
const BELIEF_BYTES: usize = 1024;

/// One game of a batch. It keeps a belief from when that is first needed until the game is replaced.
#[derive(Clone)]
struct BatchGame {
    context: Context,
    history: History,
}

impl From<Game> for BatchGame {
    fn from(game: Game) -> Self {
        Self { context: Context::new(&game.position), history: game.history }
    }
}

impl BatchGame {
    fn is_over(&self) -> bool {
        self.context.position.phase == Phase::Over
    }

    /// The context, with a belief like `initial` that serves the mover.
    fn context_with(&mut self, initial: &dyn Belief) -> &Context {
        self.history.ensure_belief(&mut self.context, initial);
        &self.context
    }
}

/// Games with the same number of players. One that has ended stays as it is.
///
/// Every slice that a method takes has one entry for each game, or it is refused.
///
/// ```
/// use colorcore::{Batch, Deal, Game, Greedy, Rng, Rules, Workers};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let mut batch = Batch::new(8, |_| Ok(game.clone()), Workers::default())?;
/// let mut actions = [0; 8];
/// batch.choose(&[&Greedy], &Rng::seeded(1), &[true; 8], &mut actions, Workers::default())?;
/// assert!(actions.iter().all(|&id| id < 144));
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct Batch {
    games: Vec<BatchGame>,
    players: usize,
}

impl Batch {
    /// The memory that each game takes.
    pub const GAME_BYTES: usize = size_of::<BatchGame>();

    /// Holds the games that `game` makes from the indices below `size`.
    pub fn new(
        size: usize,
        game: impl Fn(usize) -> Result<Game>,
        workers: Workers,
    ) -> Result<Self> {
        Self::check_size(size, Self::GAME_BYTES)?;
        let mut batch =
            Self { games: Vec::with_capacity(size), players: game(0)?.position.players() };
        let mut poll = workers.poll();
        for index in 0..size {
            let game = game(index)?;
            batch.check_players(index, &game)?;
            batch.games.push(game.into());
            poll.check()?;
        }
        Ok(batch)
    }

    /// The number of games, which is never 0.
    pub fn size(&self) -> usize {
        self.games.len()
    }

    /// The number of players in each game.
    pub fn players(&self) -> usize {
        self.players
    }

    /// Each game's position.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.games.iter().map(|game| &game.context.position)
    }

    /// A batch of copies of these rows, which may repeat. They keep their beliefs.
    pub fn take(&self, rows: &[usize], workers: Workers) -> Result<Self> {
        rows.iter().try_for_each(|&row| self.check_index(row))?;
        Self::check_size(rows.len(), Self::GAME_BYTES + self.belief_bytes(rows.iter().copied()))?;
        let mut games = Vec::with_capacity(rows.len());
        let mut poll = workers.poll();
        for some in rows.chunks(Cost::LOOKUP.chunk_len()) {
            games.extend(some.iter().map(|&row| self.games[row].clone()));
            poll.check()?;
        }
        Ok(Self { games, players: self.players })
    }

    /// Overwrites these rows with copies of the other's games. A row that repeats gets the last.
    pub fn put(&mut self, rows: &[usize], other: &Self) -> Result<()> {
        other.check_len("rows", rows.len())?;
        rows.iter().try_for_each(|&row| self.check_index(row))?;
        let given = other.players;
        let own = self.players;
        ensure!(given == own, "the other batch has {given} players, but this one {own}");
        check_growth(rows.len() * other.belief_bytes(0..rows.len()))?;
        for (&row, game) in rows.iter().zip(&other.games) {
            self.games[row] = game.clone();
        }
        Ok(())
    }

    /// An upper bound on what the beliefs of any one of these rows take.
    fn belief_bytes(&self, rows: impl Iterator<Item = usize>) -> usize {
        BELIEF_BYTES * rows.map(|row| self.games[row].context.beliefs.len()).max().unwrap_or(0)
    }

    /// A copy of one game.
    pub fn game(&self, index: usize) -> Result<Game> {
        self.check_index(index)?;
        let BatchGame { context, history } = &self.games[index];
        Ok(Game::of((context.position, history.clone())))
    }

    /// Replaces one game.
    pub fn set(&mut self, index: usize, game: Game) -> Result<()> {
        self.check_index(index)?;
        self.check_players(index, &game)?;
        self.games[index] = game.into();
        Ok(())
    }

    fn check_size(size: usize, game_bytes: usize) -> Result<()> {
        ensure!(size > 0, "a batch needs at least one game");
        // The size is a setting, so one that is too large is refused like any other.
        let fits = check_growth(size.saturating_mul(game_bytes)).is_ok();
        ensure!(fits, "a batch of {size} games does not fit in memory");
        Ok(())
    }

    fn check_players(&self, index: usize, game: &Game) -> Result<()> {
        let players = game.position.players();
        let own = self.players;
        ensure!(players == own, "game {index} has {players} players, but the batch {own}");
        Ok(())
    }

    fn check_index(&self, index: usize) -> Result<()> {
        ensure!(index < self.games.len(), "the batch has no row {index}");
        Ok(())
    }

    fn check_len(&self, name: &str, len: usize) -> Result<()> {
        let size = self.games.len();
        ensure!(len == size, "{name} needs one entry for each of the {size} games, not {len}");
        Ok(())
    }

    fn check_seats(&self, seats: &[i64]) -> Result<()> {
        self.check_len("seats", seats.len())?;
        let position = &self.games[0].context.position;
        seats.iter().try_for_each(|&seat| position.check_player(seat as usize))
    }

    /// Fails unless the games that have no belief like `initial` yet can get one.
    fn check_belief_fits(&self, initial: &dyn Belief, picked: Option<&[bool]>) -> Result<()> {
        let lacking = |(index, game): &(usize, &BatchGame)| {
            picked.is_none_or(|picked| picked[*index])
                && game.context.find_belief(initial).is_none()
        };
        check_growth(BELIEF_BYTES * self.games.iter().enumerate().filter(lacking).count())
    }

    /// Fails unless the games can get the belief of a seat's policy.
    fn check_seat_fits(&self, seat: &Seat, picked: Option<&[bool]>) -> Result<()> {
        seat.initial.iter().try_for_each(|initial| self.check_belief_fits(&**initial, picked))
    }

    /// A thread is worth it if it gets a whole chunk.
    fn threads(&self, cost: Cost, workers: Workers) -> usize {
        workers.threads_for(self.games.len() / cost.chunk_len())
    }

    /// Calls `write` with each game's index, its context and its entry of `out`.
    fn fill<T: Send>(
        &self,
        out: &mut [T],
        cost: Cost,
        workers: Workers,
        write: impl Fn(usize, &Context, &mut T) + Sync,
    ) -> Result<()> {
        self.check_len("out", out.len())?;
        let chunk = cost.chunk_len();
        let chunks = (0..).step_by(chunk).zip(self.games.chunks(chunk).zip(out.chunks_mut(chunk)));
        workers.share_in_parts(self.threads(cost, workers), chunks, |(first, (games, out))| {
            for (index, (game, out)) in (first..).zip(games.iter().zip(out)) {
                write(index, &game.context, out);
            }
        })
    }

    /// The same for work that changes the games.
    fn update<T: Send>(
        &mut self,
        out: &mut [T],
        cost: Cost,
        workers: Workers,
        work: impl Fn(usize, &mut BatchGame, &mut T) + Sync,
    ) -> Result<()> {
        self.check_len("out", out.len())?;
        let chunk = cost.chunk_len();
        let threads = self.threads(cost, workers);
        let chunks =
            (0..).step_by(chunk).zip(self.games.chunks_mut(chunk).zip(out.chunks_mut(chunk)));
        workers.share_in_parts(threads, chunks, |(first, (games, out))| {
            for (index, (game, out)) in (first..).zip(games.iter_mut().zip(out)) {
                work(index, game, out);
            }
        })
    }
}
