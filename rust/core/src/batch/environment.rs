//! A batch as a vector environment: a game that ends is replaced by a new deal.

use crate::error::{Result, ensure};
use crate::game::{Deal, Game};
use crate::memory::check_memory;
use crate::parallel::{Cost, Workers};
use crate::position::{Action, Phase};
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

/// An endless supply of games. The deals of row `i` depend on the seed and on `i` alone.
///
/// ```
/// use colorcore::{Greedy, Rules, Stepped, VectorEnv, Workers};
///
/// let workers = Workers::default();
/// let mut env = VectorEnv::new(8, 2, Rules::default(), 7, workers)?;
/// let mut actions = [0; 8];
/// env.batch.choose(&Greedy, &env.policy_rng(0), &mut actions, workers)?;
/// let out = Stepped { rewards: &mut [0.0; 16], scores: &mut [0; 16], done: &mut [false; 8] };
/// env.step(&actions, &[true; 8], out, workers)?;
/// assert_eq!(env.batch.game(3)?.actions().len(), 1);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub struct VectorEnv {
    /// The games now. A step taken on it directly leaves finished games as they are.
    pub batch: Batch,
    source: DealSource,
    /// For each row, the number of deals before its game.
    deals: Vec<u64>,
}

impl VectorEnv {
    /// Deals `size` games.
    pub fn new(
        size: usize,
        players: usize,
        rules: Rules,
        seed: u64,
        workers: Workers,
    ) -> Result<Self> {
        let source = DealSource { players, rules, seed };
        let batch = Batch::new(size, |index| source.game(index, 0), workers)?;
        check_memory(size * size_of::<u64>())?;
        Ok(Self { batch, source, deals: vec![0; size] })
    }

    /// The generator for the policies' choices in the `call`-th request.
    pub fn policy_rng(&self, call: u64) -> Rng {
        Rng::new(self.source.seed, Stream::BatchPolicy).fork(call)
    }

    /// Puts a game in the place of a row's first deal. If it is over, the row is dealt anew.
    pub fn start_from(&mut self, index: usize, game: Game) -> Result<()> {
        self.batch.check_players(index, &game)?;
        let over = game.position.phase == Phase::Over;
        ensure!(*game.rules() == self.source.rules, "game {index} has other rules than the batch");
        self.batch.set(index, if over { self.source.game(index, 1)? } else { game })?;
        self.deals[index] = over.into();
        Ok(())
    }

    /// For each row: the number of deals before its game, and the game's actions so far.
    pub fn progress(&self) -> impl ExactSizeIterator<Item = (u64, &[Action])> {
        let actions = self.batch.games.iter().map(|game| &game.history.actions[..]);
        self.deals.iter().copied().zip(actions)
    }

    /// Puts a row back to what [`VectorEnv::progress`] gave, by dealing and replaying. For a game that
    /// came from [`VectorEnv::start_from`], call that again instead.
    pub fn restore(&mut self, index: usize, deal: u64, actions: &[Action]) -> Result<()> {
        let mut game = self.source.game(index, deal)?;
        actions.iter().try_for_each(|&action| game.play(action))?;
        self.batch.set(index, game)?;
        self.deals[index] = deal;
        Ok(())
    }

    /// Like [`Batch::step`]. A game that ends is written to `out`, and then dealt anew.
    pub fn step(
        &mut self,
        actions: &[i64],
        picked: &[bool],
        out: Stepped,
        workers: Workers,
    ) -> Result<()> {
        self.batch.step(actions, picked, None, Stepped { done: &mut *out.done, ..out }, workers)?;
        self.reset(out.done, workers)
    }

    /// Deals the picked games anew. It cannot be stopped, since a game that is replaced is gone.
    #[expect(clippy::missing_panics_doc, reason = "no argument can make it panic")]
    pub fn reset(&mut self, picked: &[bool], workers: Workers) -> Result<()> {
        self.batch.check_len("picked", picked.len())?;
        let source = self.source;
        let workers = Workers { keep_going: &|| true, ..workers };
        self.batch.update(&mut self.deals, Cost::LOOKUP, workers, |index, game, deal| {
            if picked[index] {
                *deal = deal.wrapping_add(1);
                *game = source.game(index, *deal).expect("the first deal succeeded").into();
            }
        })
    }
}
