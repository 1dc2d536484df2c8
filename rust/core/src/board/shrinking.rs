//! The narrower questions about regions: the size of one colour, or of a field that only shrinks.

use std::hint::select_unpredictable;

use wide::u32x4;

use crate::bits::{bits, bounded};
use crate::pieces::{Card, Color, Sizes};

use super::{Board, TileSet};

/// The four sizes while tiles only leave. A size holds for as long as one region that has it is whole.
#[derive(Clone, Copy)]
pub(crate) struct Shrinking {
    sizes: Sizes,
    largest: [TileSet; 4],
}

impl Shrinking {
    #[inline(always)]
    pub fn new(board: &Board) -> Self {
        let mut known = Self { sizes: [0; 4], largest: [TileSet::NONE; 4] };
        known.measure(board, 0b1111);
        known
    }

    #[inline(always)]
    fn measure(&mut self, board: &Board, colors: u32) {
        for color in bits(colors).map(bounded::<4>) {
            (self.sizes[color], self.largest[color]) =
                board.largest_among(Color::ALL[color], board.present);
        }
    }

    #[inline(always)]
    pub fn sizes(&mut self, board: &Board) -> Sizes {
        let whole = (bytemuck::cast::<_, u32x4>(self.largest)
            & u32x4::splat(!board.present.bits()))
        .simd_eq(u32x4::ZERO);
        self.measure(board, whole.to_bitmask() ^ 0b1111);
        self.sizes
    }
}

impl Board {
    /// The most hexagons of `color` on any one of `tiles`.
    #[inline(always)]
    pub(super) fn largest_tile(&self, color: Color, tiles: TileSet) -> u8 {
        u8::from(self.once[color as usize].meets(tiles))
            + u8::from(self.twice[color as usize].meets(tiles))
    }

    /// One colour's size, counting only `tiles`, and the
    /// tiles of a region of that size.
    ///
    /// Visits each linked tile once, in a single loop, since a loop for each region would cost a
    /// mispredicted branch for each.
    #[inline(always)]
    pub(crate) fn largest_among(&self, color: Color, tiles: TileSet) -> (u8, TileSet) {
        let (once, twice) = (self.once[color as usize] & tiles, self.twice[color as usize] & tiles);
        let mut left = self.linked[color as usize] & tiles;
        let mut largest = u32::from(self.largest_tile(color, tiles));
        let mut winner = if twice.is_empty() { once } else { twice }.head();
        let (mut todo, mut size, mut region) = (TileSet::NONE, 0, TileSet::NONE);
        while !left.is_empty() {
            size = select_unpredictable(todo.is_empty(), 0, size);
            region = select_unpredictable(todo.is_empty(), TileSet::NONE, region);
            let next = select_unpredictable(todo.is_empty(), left, todo).head();
            left -= next;
            todo = (todo | self.links[next.first()][color as usize]) & left;
            size += 1 + u32::from(twice.meets(next));
            region |= next;
            winner = select_unpredictable(size > largest, region, winner);
            largest = largest.max(size);
        }
        (largest as u8, winner)
    }

    #[inline(always)]
    pub(crate) fn size_among(&self, color: Color, tiles: TileSet) -> u8 {
        self.largest_among(color, tiles).0
    }

    /// What a card would score, from floods of its three colours alone.
    #[inline(always)]
    pub(crate) fn points(&self, card: Card) -> Option<u8> {
        let mut sizes = [0; 4];
        for color in card.colors() {
            sizes[color as usize] = self.size_among(color, self.present);
        }
        card.points(sizes)
    }

    /// [`Self::sizes`] for hot loops, counting only `tiles`.
    #[inline(always)]
    pub(crate) fn sizes_among(&self, tiles: TileSet) -> Sizes {
        let mut sizes = [0; 4];
        for color in Color::ALL {
            sizes[color as usize] = self.size_among(color, tiles);
        }
        sizes
    }
}
