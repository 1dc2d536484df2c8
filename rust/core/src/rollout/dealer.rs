//! The draws of one rollout.

use tinyvec::ArrayVec;

use crate::cpu::{Cpu, Portable};
use crate::game::MAX_ACTIONS;
use crate::pieces::{Card, Cards, Tile};
use crate::position::{Action, Bag, Dealer, Position};
use crate::rng::Rng;

/// The actions of one rollout.
pub(super) type Actions = ArrayVec<[Action; MAX_ACTIONS]>;

/// A shuffled bag and a shuffled deck. Each has a generator that serves nothing else, so their orders
/// do not depend on what is played.
#[derive(Clone)]
pub(super) struct Shuffled {
    tiles: Rng,
    pub cards: Rng,
}

impl Shuffled {
    /// Those of the game whose policies choose by `rng`.
    #[inline(always)]
    pub fn of(rng: &Rng) -> Self {
        Self { tiles: rng.fork(0), cards: rng.fork(1) }
    }

    /// All that it would draw in this position, in order.
    pub fn order(mut self, position: &Position) -> (Vec<Tile>, Vec<Card>) {
        let Position { mut bag, mut deck, .. } = *position;
        let tiles = (0..bag.len()).map(|_| self.tile(&mut bag)).collect();
        let cards = (0..deck.len()).map(|_| {
            let card = self.card(Portable, deck);
            deck -= card;
            card
        });
        (tiles, cards.collect())
    }
}

impl Dealer for Shuffled {
    #[inline(always)]
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        self.tiles.tile(bag)
    }

    #[inline(always)]
    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card {
        self.cards.card(cpu, deck)
    }
}

/// The same, and it notes the actions.
#[derive(Clone)]
pub(super) struct Logged {
    pub draws: Shuffled,
    pub actions: Actions,
}

impl From<Shuffled> for Logged {
    fn from(draws: Shuffled) -> Self {
        Self { draws, actions: Actions::new() }
    }
}

impl Dealer for Logged {
    #[inline(always)]
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        self.draws.tile(bag)
    }

    #[inline(always)]
    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card {
        self.draws.card(cpu, deck)
    }

    #[inline(always)]
    fn record(&mut self, _: &Position, action: Action, _: u8) {
        self.actions.push(action);
    }
}
