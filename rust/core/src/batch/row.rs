//! One game of a batch, and where its next comes from.

use crate::cpu::{Cpu, Lanes, tuned};
use crate::eval::Leanings;
use crate::game::{Action, Deal, Game, Position, Survey};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Masks, observations and policies all read it, and a move changes little of it.
    pub survey: Survey,
    pub game: Game,
    /// The number of deals before this one.
    pub deal: u64,
    /// Only a batch that is asked for features has any use for them.
    leanings: Option<Box<Leanings>>,
}

impl Row {
    pub fn new(game: Game, deal: u64) -> Self {
        Self { survey: tuned!(|cpu| Survey::of(cpu, game.position())), game, deal, leanings: None }
    }

    /// The mover's guess of an opponent's cards.
    pub fn guess(&mut self) -> Lanes {
        self.leanings.get_or_insert_default().follow(&self.game)
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Plays an action that is known to be legal.
    #[inline(always)]
    pub fn apply(&mut self, cpu: impl Cpu, action: Action) {
        self.game.apply_surveyed(cpu, &mut self.survey, action);
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BatchDealer {
    pub players: usize,
    pub rules: Rules,
    pub seed: u64,
}

impl BatchDealer {
    /// The game that row `index` gets after `deal` others.
    pub fn deal(&self, index: usize, deal: u64) -> Row {
        let seed = Rng::new(self.seed, Stream::BatchDeal).fork(index as u64).fork(deal).next();
        let game = Game::new(self.players, self.rules, &Deal::seeded(seed));
        Row::new(game.expect("the batch checked its players"), deal)
    }

    pub fn deal_anew(&self, index: usize, row: &mut Row) {
        *row = self.deal(index, row.deal.wrapping_add(1));
    }

    /// For a policy's choices. `call` numbers the request, so that asking again draws again.
    pub fn choices(&self, call: u64) -> Rng {
        Rng::new(self.seed, Stream::BatchPolicy).fork(call)
    }
}
