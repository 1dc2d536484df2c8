//! Where tiles and cards come from. A position knows what is left to draw, but not in what order.

use tinyvec::ArrayVec;

use crate::bits::bounded;
use crate::cpu::Cpu;
use crate::pieces::{Card, Cards, MAX_TILES, Tile};
use crate::rng::Rng;

/// The tiles that have not been drawn. In a game they are sorted, and so give nothing away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bag {
    tiles: [Tile; MAX_TILES],
    len: u8,
}

impl Bag {
    /// Sorts the tiles.
    pub fn new(tiles: impl Iterator<Item = Tile>) -> Self {
        let mut bag = Self { tiles: [Tile::LAST; MAX_TILES], len: 0 };
        for (place, tile) in bag.tiles.iter_mut().zip(tiles) {
            *place = tile;
            bag.len += 1;
        }
        bag.tiles[..bag.len.into()].sort_unstable();
        bag
    }

    #[inline(always)]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.len()]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    /// Takes out any one tile, and leaves the others in no order.
    #[inline(always)]
    fn swap_remove(&mut self, index: usize) -> Tile {
        debug_assert!(index < self.len());
        self.len -= 1;
        let last = self.tiles[bounded::<MAX_TILES>(self.len())];
        std::mem::replace(&mut self.tiles[bounded::<MAX_TILES>(index)], last)
    }

    /// Takes a tile out of a sorted bag, which stays sorted.
    #[inline(always)]
    fn remove(&mut self, tile: Tile) {
        debug_assert!(self.tiles().is_sorted() && self.tiles().contains(&tile));
        // Every place at once, without a search: the later ones get their successor's tile.
        let mut next = [Tile::LAST; MAX_TILES];
        next[..MAX_TILES - 1].copy_from_slice(&self.tiles[1..]);
        for (place, next) in self.tiles.iter_mut().zip(next) {
            *place = if *place < tile { *place } else { next };
        }
        self.len -= 1;
    }
}

/// Decides each draw.
pub(crate) trait Dealer {
    /// Takes the next tile out of `bag`.
    fn tile(&mut self, bag: &mut Bag) -> Tile;
    /// The next card, one of `deck`.
    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card;
}

impl Dealer for Rng {
    #[inline(always)]
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        bag.swap_remove(self.below(bag.len.into()) as usize)
    }

    #[inline(always)]
    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card {
        Card::nth(self.pick(cpu, deck.0.into()))
    }
}

/// A bag and a deck in a fixed order, front first. How many are left says which is next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Order {
    pub bag: ArrayVec<[Tile; MAX_TILES]>,
    pub deck: ArrayVec<[Card; Card::COUNT]>,
}

impl Dealer for &Order {
    #[inline(always)]
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        let next = self.bag[self.bag.len() - bag.len()];
        bag.remove(next);
        next
    }

    #[inline(always)]
    fn card(&mut self, _: impl Cpu, deck: Cards) -> Card {
        self.deck[self.deck.len() - deck.len()]
    }
}
