//! Region sizes by flooding, for the questions that a union-find cannot answer cheaply.
//!
//! Those are the sizes of a part of the field, as after a removal, and the few sizes that a uniform
//! rollout needs. Tests compare each answer with that of [`Regions`](super::Regions).

use std::hint::select_unpredictable;

use wide::u32x4;

use crate::bits::{bits, bounded};
use crate::pieces::{Card, Color, Sizes};

use super::{Board, TileSet};

/// A bit for each colour.
const ALL_COLORS: u32 = 0b1111;

/// The four sizes while tiles only leave. A colour is measured again only when the region that gave
/// its size loses a tile.
#[derive(Clone, Copy)]
pub(crate) struct SizeCache {
    sizes: Sizes,
    largest: [TileSet; 4],
}

impl SizeCache {
    #[inline(always)]
    pub fn new(board: &Board) -> Self {
        let mut known = Self { sizes: [0; 4], largest: [TileSet::NONE; 4] };
        known.measure(board, ALL_COLORS);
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
        let lost = bytemuck::cast::<_, u32x4>(self.largest) & u32x4::splat(!board.present.bits());
        self.measure(board, lost.simd_eq(u32x4::ZERO).to_bitmask() ^ ALL_COLORS);
        self.sizes
    }
}

impl Board {
    /// The most hexagons of `color` on any one of `tiles`.
    #[inline(always)]
    fn largest_tile(&self, color: Color, tiles: TileSet) -> u8 {
        u8::from(self.once[color as usize].meets(tiles))
            + u8::from(self.twice[color as usize].meets(tiles))
    }

    /// One colour's size, counting only `tiles`, and the tiles of a region of that size.
    ///
    /// Visits each linked tile once, in a single loop, since the end of a loop for each region
    /// would be mispredicted.
    #[inline(always)]
    pub(crate) fn largest_among(&self, color: Color, tiles: TileSet) -> (u8, TileSet) {
        let once = self.once[color as usize] & tiles;
        let twice = self.twice[color as usize] & tiles;
        let mut left = self.linked[color as usize] & tiles;
        let mut largest = u32::from(self.largest_tile(color, tiles));
        let mut winner = if twice.is_empty() { once } else { twice }.head();
        let mut todo = TileSet::NONE;
        let mut size = 0;
        let mut region = TileSet::NONE;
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

    /// The four sizes, counting only `tiles`.
    #[inline(always)]
    pub(crate) fn sizes_among(&self, tiles: TileSet) -> Sizes {
        let mut sizes = [0; 4];
        for color in Color::ALL {
            sizes[color as usize] = self.size_among(color, tiles);
        }
        sizes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn largest_among_finds_a_largest_region_of_any_set_of_tiles() {
        let mut rng = rng(1);
        for field in fields() {
            for thinning in 0..12 {
                let tiles = (0..thinning % 4).fold(field.present(), |tiles, _| {
                    tiles & TileSet::from_bits((rng.next() | rng.next()) as u32)
                });
                let mut thinned = field;
                thinned.restore(tiles);
                assert_eq!(field.sizes_among(tiles), thinned.sizes());
                for color in Color::ALL {
                    let (size, region) = field.largest_among(color, tiles);
                    let full = Regions::of(Portable, &thinned);
                    assert_eq!(
                        [size, field.hexagons(color, region)],
                        [full.sizes[color as usize]; 2]
                    );
                    assert!(
                        region.is_empty()
                            || region == full.members(Portable, region.first(), color)
                    );
                }
            }
        }
    }

    #[test]
    fn the_size_cache_keeps_up_however_seldom_it_is_asked() {
        for (index, field) in fields().enumerate() {
            let mut known = SizeCache::new(&field);
            for board in dismantled(field).step_by(1 + index % 3) {
                assert_eq!(known.sizes(&board), board.sizes());
            }
        }
    }

    #[test]
    fn a_card_scores_by_floods_what_it_scores_by_the_union_find() {
        for board in fields().flat_map(dismantled).step_by(5) {
            assert!(Cards::ALL.iter().all(|card| board.points(card) == card.points(board.sizes())));
        }
    }
}
