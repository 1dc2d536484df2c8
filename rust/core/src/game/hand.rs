//! The tiles in front of a player.

use crate::bits::bounded;
use crate::pieces::Tile;

use super::draws::{Bag, Dealer};

/// A player's face-up tiles, sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub(crate) struct Hand {
    tiles: [Tile; 2],
    len: u8,
    kinds: u8,
}

impl Hand {
    /// At most two tiles, in any order.
    #[inline(always)]
    pub fn new(tiles: &[Tile]) -> Self {
        match *tiles {
            [] => Self::default(),
            [tile] => Self { tiles: [tile; 2], len: 1, kinds: 1 },
            [one, other] => Self {
                tiles: [one.min(other), one.max(other)],
                len: 2,
                kinds: 1 + u8::from(one != other),
            },
            _ => unreachable!("a hand holds two tiles"),
        }
    }

    #[inline(always)]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.len()]
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len.into()
    }

    /// The number of different tiles: equal ones give the same moves, listed once.
    #[inline(always)]
    pub fn kinds(self) -> usize {
        self.kinds.into()
    }

    #[inline(always)]
    pub fn take(&mut self, slot: usize) -> Tile {
        debug_assert!(slot < self.kinds());
        let (tile, kept) = (self.tiles[bounded::<2>(slot)], self.tiles[1 - bounded::<2>(slot)]);
        *self = Self { tiles: [kept; 2], len: self.len - 1, kinds: self.len - 1 };
        tile
    }

    #[inline(always)]
    pub fn refill(&mut self, bag: &mut Bag, dealer: &mut impl Dealer) {
        let first = if self.len == 0 { dealer.tile(bag) } else { self.tiles[0] };
        *self = Self::new(&[first, dealer.tile(bag)]);
    }
}
