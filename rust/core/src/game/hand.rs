//! The tiles in front of a player.

use crate::pieces::Tile;

use super::draws::{Bag, Dealer};

/// A player's face-up tiles, sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hand {
    pub tiles: [Tile; 2],
    pub len: u8,
}

impl Hand {
    /// The number of different tiles: equal ones give the same moves, listed once.
    #[inline(always)]
    pub fn kinds(self) -> usize {
        usize::from(self.len) - usize::from((self.len == 2) & (self.tiles[0] == self.tiles[1]))
    }

    #[inline(always)]
    pub fn refill(&mut self, bag: &mut Bag, dealer: &mut impl Dealer) {
        let first = if self.len == 0 { dealer.tile(bag) } else { self.tiles[0] };
        let second = dealer.tile(bag);
        *self = Self { tiles: [first.min(second), first.max(second)], len: 2 };
    }
}
