//! A batch as a vector environment: it deals, and can replace a game that ends by a new deal.

use crate::error::{Result, ensure};
use crate::game::{Deal, Game};
use crate::memory::check_growth;
use crate::parallel::{Cost, Workers};
use crate::position::Action;
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

use super::{Batch, Stepped};

/// What decides every deal of an environment.
#[derive(Clone, Copy)]
struct DealSource {
    players: usize,
    rules: Rules,
    seed: u64,
}

impl DealSource {
    /// The game that row `index` gets after `deal` others.
    fn game(&self, index: usize, deal: u64) -> Result<Game> {
        let seed = Rng::new(self.seed, Stream::BatchDeal).fork(index as u64).fork(deal).next();
        Game::new(self.players, self.rules, &Deal::seeded(seed))
    }
}

/// Where the game in a row came from.
#[derive(Clone, Copy)]
struct Origin {
    /// The number of deals before it.
    deal: u64,
    /// Whether it took the place of that deal.
    given: bool,
}

/// An endless supply of games. The deals of row `i` depend on the seed and on `i` alone.
///
/// ```
/// use colorcore::{Greedy, Rules, Stepped, VectorEnv, Workers};
///
/// let workers = Workers::default();
/// let mut env = VectorEnv::new(8, 2, Rules::default(), 7, workers)?;
/// let mut actions = [0; 8];
/// env.batch.choose(&[&Greedy], &env.policy_rng(0), &[true; 8], &mut actions, workers)?;
/// let out = Stepped { rewards: &mut [0.0; 16], scores: &mut [0; 16], done: &mut [false; 8] };
/// env.step(&actions, &[true; 8], out, workers)?;
/// assert_eq!(env.batch.game(3)?.actions().len(), 1);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct VectorEnv {
    /// The games now. A step taken on it directly leaves finished games as they are.
    pub batch: Batch,
    /// Whether a game that ends is dealt anew at once.
    pub autoreset: bool,
    source: DealSource,
    origins: Vec<Origin>,
}

impl VectorEnv {
    /// Deals `size` games, with `autoreset`.
    pub fn new(
        size: usize,
        players: usize,
        rules: Rules,
        seed: u64,
        workers: Workers,
    ) -> Result<Self> {
        let source = DealSource { players, rules, seed };
        let batch = Batch::new(size, |index| source.game(index, 0), workers)?;
        let mut env = Self::of(batch, seed)?;
        env.origins.fill(Origin { deal: 0, given: false });
        Ok(Self { autoreset: true, ..env })
    }

    /// Starts from these games, which must have the same rules, and without `autoreset`.
    pub fn of(batch: Batch, seed: u64) -> Result<Self> {
        let rules = *batch.games[0].history.rules();
        let other = batch.games.iter().position(|game| *game.history.rules() != rules);
        ensure!(other.is_none(), "game {} has other rules than the batch", other.unwrap_or(0));
        check_growth(batch.size() * size_of::<Origin>())?;
        let origins = vec![Origin { deal: 0, given: true }; batch.size()];
        let source = DealSource { players: batch.players, rules, seed };
        Ok(Self { batch, autoreset: false, source, origins })
    }

    /// The settings of every game.
    pub fn rules(&self) -> &Rules {
        &self.source.rules
    }

    /// What decides the deals and the policies' choices.
    pub fn seed(&self) -> u64 {
        self.source.seed
    }

    /// Like [`Batch::take`]. Each `call` gives the copies another seed, so that two sets of copies do not
    /// make the same random choices.
    pub fn take(&self, rows: &[usize], call: u64, workers: Workers) -> Result<Self> {
        let seed = Rng::new(self.source.seed, Stream::BatchTake).fork(call).next();
        Ok(Self { autoreset: self.autoreset, ..Self::of(self.batch.take(rows, workers)?, seed)? })
    }

    /// Like [`Batch::put`]. A row's later deals stay what they were.
    pub fn put(&mut self, rows: &[usize], other: &Self) -> Result<()> {
        ensure!(other.rules() == self.rules(), "the other batch has other rules than this one");
        self.batch.put(rows, &other.batch)?;
        rows.iter().try_for_each(|&row| self.note_given(row))
    }

    /// The generator for the policies' choices in the `call`-th request.
    pub fn policy_rng(&self, call: u64) -> Rng {
        Rng::new(self.source.seed, Stream::BatchPolicy).fork(call)
    }

    /// Puts a game in the place of a row's deal.
    pub fn start_from(&mut self, index: usize, game: Game) -> Result<()> {
        self.batch.check_players(index, &game)?;
        ensure!(game.rules() == self.rules(), "game {index} has other rules than the batch");
        self.batch.set(index, game)?;
        self.note_given(index)
    }

    /// With `autoreset`, a given game that is over is dealt anew.
    fn note_given(&mut self, index: usize) -> Result<()> {
        self.origins[index].given = true;
        if self.autoreset && self.batch.games[index].is_over() {
            self.restore(index, self.origins[index].deal.wrapping_add(1), &[])?;
        }
        Ok(())
    }

    /// For each row: the number of deals before its game, and the actions so far unless the game was given.
    pub fn progress(&self) -> impl ExactSizeIterator<Item = (u64, Option<&[Action]>)> {
        let rows = self.origins.iter().zip(&self.batch.games);
        rows.map(|(origin, game)| (origin.deal, (!origin.given).then(|| &game.history.actions[..])))
    }

    /// Puts a row back to what [`VectorEnv::progress`] gave, by dealing and replaying. For a game that
    /// was given, call [`VectorEnv::start_from`] afterwards.
    pub fn restore(&mut self, index: usize, deal: u64, actions: &[Action]) -> Result<()> {
        let mut game = self.source.game(index, deal)?;
        actions.iter().try_for_each(|&action| game.play(action))?;
        self.batch.set(index, game)?;
        self.origins[index] = Origin { deal, given: false };
        Ok(())
    }

    /// Like [`Batch::step`]. With `autoreset`, a game that ends is written to `out`, and then dealt anew.
    pub fn step(
        &mut self,
        actions: &[i64],
        picked: &[bool],
        out: Stepped,
        workers: Workers,
    ) -> Result<()> {
        self.batch.step(actions, picked, None, Stepped { done: &mut *out.done, ..out }, workers)?;
        if self.autoreset { self.reset(out.done, workers) } else { Ok(()) }
    }

    /// Deals the picked games anew. It cannot be stopped, since a game that is replaced is gone.
    #[expect(clippy::missing_panics_doc, reason = "no argument can make it panic")]
    pub fn reset(&mut self, picked: &[bool], workers: Workers) -> Result<()> {
        self.batch.check_len("picked", picked.len())?;
        let source = self.source;
        let workers = Workers { keep_going: &|| true, ..workers };
        self.batch.update(&mut self.origins, Cost::LOOKUP, workers, |index, game, origin| {
            if picked[index] {
                *origin = Origin { deal: origin.deal.wrapping_add(1), given: false };
                *game = source.game(index, origin.deal).expect("the rules suit the players").into();
            }
        })
    }
}
