//! Where tiles and cards come from. A position knows what is left to draw, but not in what order.

use tinyvec::ArrayVec;

use crate::bits::bounded;
use crate::cpu::Cpu;
use crate::pieces::{Card, Cards, MAX_TILES, Tile};
use crate::rng::Rng;

/// The tiles that have not been drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bag {
    tiles: [Tile; MAX_TILES],
    len: u8,
}

impl Bag {
    /// Sorts the tiles, so that the bag says nothing of the order of the draws.
    pub fn new(tiles: impl Iterator<Item = Tile>) -> Self {
        let mut bag = Self::default();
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

    #[inline(always)]
    pub fn draw(&mut self, dealer: &mut impl Dealer) -> Tile {
        let index = bounded::<MAX_TILES>(dealer.tile(self));
        debug_assert!(index < self.len());
        self.len -= 1;
        let last = self.tiles[bounded::<MAX_TILES>(self.len())];
        std::mem::replace(&mut self.tiles[index], last)
    }
}

/// Decides each draw.
pub(crate) trait Dealer {
    /// The index in `bag` of the next tile.
    fn tile(&mut self, bag: &Bag) -> usize;
    /// The next card, one of `deck`.
    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card;
}

impl Dealer for Rng {
    #[inline(always)]
    fn tile(&mut self, bag: &Bag) -> usize {
        self.below(bag.len.into()) as usize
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
    #[inline]
    fn tile(&mut self, bag: &Bag) -> usize {
        let next = self.bag[self.bag.len() - bag.len()];
        bag.tiles().iter().position(|&tile| tile == next).expect("the order matches the bag")
    }

    #[inline]
    fn card(&mut self, _: impl Cpu, deck: Cards) -> Card {
        self.deck[self.deck.len() - deck.len()]
    }
}
