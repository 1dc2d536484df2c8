//! The bag, the hands of tiles, and who decides the draws. A position knows what is left to draw,
//! but not in what order.

use crate::bits::bounded;
use crate::cpu::Cpu;
use crate::pieces::{Card, Cards, MAX_TILES, Tile};
use crate::rng::Rng;

use super::{Action, Position};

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

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.len()]
    }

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
    pub fn remove(&mut self, tile: Tile) {
        debug_assert!(self.tiles().is_sorted() && self.tiles().contains(&tile));
        // All places at once, with no search: from the tile on, each gets the tile of the next.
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

    /// Takes the next two tiles, which a player draws together.
    fn pair(&mut self, bag: &mut Bag) -> [Tile; 2] {
        [self.tile(bag), self.tile(bag)]
    }

    /// Is told of each action, and of its points, before the action is played.
    #[inline(always)]
    fn record(&mut self, _position: &Position, _action: Action, _points: u8) {}
}

impl Dealer for Rng {
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        bag.swap_remove(self.below(bag.len.into()) as usize)
    }

    #[inline(always)]
    fn card(&mut self, cpu: impl Cpu, deck: Cards) -> Card {
        Card::nth(self.pick(cpu, deck.0.into()))
    }
}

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

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.len()]
    }

    pub fn len(self) -> usize {
        self.len.into()
    }

    /// The different tiles: equal ones give the same moves, listed once.
    pub fn kinds(&self) -> &[Tile] {
        &self.tiles[..self.kinds.into()]
    }

    pub fn variants(self) -> usize {
        3 * usize::from(self.kinds)
    }

    #[inline(always)]
    pub fn take(&mut self, slot: usize) -> Tile {
        debug_assert!(slot < self.kinds().len());
        let tile = self.tiles[bounded::<2>(slot)];
        let kept = self.tiles[1 - bounded::<2>(slot)];
        *self = Self { tiles: [kept; 2], len: self.len - 1, kinds: self.len - 1 };
        tile
    }

    #[inline(always)]
    pub fn refill(&mut self, bag: &mut Bag, dealer: &mut impl Dealer) {
        let tiles =
            if self.len == 0 { dealer.pair(bag) } else { [self.tiles[0], dealer.tile(bag)] };
        *self = Self::new(&tiles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_rollout_from_a_view_redeals_only_the_other_hands() {
        let before = *begin(&building()).position();
        let mut dealt = Cards::NONE;
        for seed in 0..300 {
            let mut after = before;
            after.redeal(Portable, 0, &mut rng(seed));
            assert_eq!((after.cards(0), after.cards(1).len()), (before.cards(0), 1));
            assert_eq!(after.deck, before.unseen(0) - after.cards(1));
            dealt |= after.cards(1);
        }
        assert_eq!(dealt, before.unseen(0));
    }

    #[test]
    fn a_rollout_draws_each_tile_of_the_bag_as_often() {
        let before = *begin(&building()).position();
        let mut rng = rng(1);
        let mut counts = [0; 20];
        let action = before.legal_actions()[0];
        let bag = before.bag_tiles();
        for _ in 0..100 * bag.len() {
            let mut after = before;
            after.play(action, &mut rng);
            after.tiles(0).iter().for_each(|tile| counts[tile.index()] += 1);
        }
        // Two tiles a time: for each copy, a mean of 200 and a standard deviation of at most 14.
        for tile in &bag {
            let copies = bag.iter().filter(|&other| other == tile).count();
            assert!((150..250).contains(&(counts[tile.index()] / copies)), "{counts:?}");
        }
    }
}
