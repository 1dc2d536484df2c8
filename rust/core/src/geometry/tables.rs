//! How two tiles relate, for every offset at which they matter to each other.
//!
//! A tile's *orientation* is its turn modulo 2: which way it points. Hexagons are numbered as for turn 0
//! or 1, so by place and not by colour. The compiler fills the tables.

use super::{Point, SIDES};
use crate::bits::each;

/// The number of places where a second tile can touch a first.
pub(crate) const SPOTS_PER_TILE: usize = 24;
/// Tiles that touch are at most this far apart.
pub(crate) const TOUCH: i8 = 4;
/// Tiles this far apart share no spot.
pub(crate) const REACH: i8 = 2 * TOUCH + 1;

/// Where a tile lies and which way it points, without its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub(crate) struct Footprint {
    pub at: Point,
    pub orientation: u8,
}

/// How a new tile and an old one close each other's spots, by the index of the old one's offset.
#[derive(Clone, Copy)]
pub(crate) struct SpotChanges {
    /// The old tile's spots that the new one covers.
    pub covered: [u32; 256],
    /// The same in the upper half of a word, which saves a shift.
    pub covered_high: [u64; 256],
    /// The new tile's spots that the old one covers, or touches and so owns.
    pub owned: [u32; 256],
}

/// With this factor, no two offsets that one table holds have the same index.
pub(crate) const INDEX_FACTOR: i8 = 39;

/// Where the tables keep an offset that is shorter than [`REACH`].
pub(crate) const fn index_of(offset: Point) -> usize {
    offset.a.wrapping_add(offset.b.wrapping_mul(INDEX_FACTOR)) as u8 as usize
}

/// The `n`-th of the offsets whose coordinates are at most [`TOUCH`].
const fn near(n: i8) -> Point {
    Point::new(n % NEAR_SIDE - TOUCH, n / NEAR_SIDE - TOUCH)
}
const NEAR_SIDE: i8 = 2 * TOUCH + 1;

/// The tile at `offset` from one with this orientation, unless that point is a hexagon's centre.
const fn footprint_at(orientation: usize, offset: Point) -> Option<Footprint> {
    match (offset.thirds().0 + 1 + orientation as i32).rem_euclid(3) {
        0 => None,
        corner => Some(Footprint { at: offset, orientation: corner as u8 - 1 }),
    }
}

/// Bit `3 * i + j` is set if hexagon `i` of `one` is `gap` or less from hexagon `j` of `other`.
/// Hexagons overlap at a gap below 2, and share a side at 2.
const fn within(one: Footprint, other: Footprint, gap: i8) -> u32 {
    if one.at.minus(other.at).length() > gap + 2 {
        return 0;
    }
    let mut pairs = 0;
    each!(pair in 9 => {
        let mine = one.at.hexagon(one.orientation as usize, pair / 3);
        if mine.minus(other.at.hexagon(other.orientation as usize, pair % 3)).length() <= gap {
            pairs |= 1 << pair;
        }
    });
    pairs
}

const fn home(orientation: usize) -> Footprint {
    Footprint { at: Point::ZERO, orientation: orientation as u8 }
}

/// By orientation: the spots around a tile, in reading order of their middles. Padded to 32.
pub(crate) static SPOTS: [[Footprint; 32]; 2] = {
    let mut spots = [[home(0); 32]; 2];
    each!(orientation in 2 => {
        let mut found = 0;
        // Every point within 12 thirds of the tile, row by row.
        each!(place in 25 * 25 => {
            let x = place % 25 - 12;
            let y = place / 25 - 12;
            if (y - x) % 3 == 0
                && let Some(spot) = footprint_at(orientation, Point::new(((2 * x + y) / 3) as i8, ((y - x) / 3) as i8))
                && within(home(orientation), spot, 1) == 0
                && within(home(orientation), spot, 2) != 0
            {
                assert!(spot.at.length() <= TOUCH);
                spots[orientation][found] = spot;
                found += 1;
            }
        });
        assert!(found == SPOTS_PER_TILE);
    });
    spots
};

/// By the new tile's orientation.
pub(crate) static SPOT_CHANGES: [SpotChanges; 2] = {
    let mut changes =
        [SpotChanges { covered: [0; 256], covered_high: [0; 256], owned: [0; 256] }; 2];
    // Take each tile that touches or overlaps a spot, and then each anchor of such a spot.
    each!(orientation in 2 => {
        each!(n in NEAR_SIDE * NEAR_SIDE => {
            if let Some(other) = footprint_at(orientation, near(n)) && within(home(orientation), other, 2) != 0 {
                let overlaps = within(home(orientation), other, 1) != 0;
                each!(place in 2 * SPOTS_PER_TILE => {
                    let spot = SPOTS[place % 2][place / 2];
                    let from_anchor = spot.at.plus(other.at);
                    // Index 0 is a tile's own place, and so stands for no tile.
                    if spot.orientation as usize == orientation && index_of(from_anchor) != 0 {
                        changes[place % 2].owned[index_of(from_anchor)] |= 1 << (place / 2);
                        let as_new = &mut changes[other.orientation as usize];
                        let index = index_of(Point::ZERO.minus(from_anchor));
                        as_new.covered[index] |= (overlaps as u32) << (place / 2);
                        as_new.covered_high[index] = (as_new.covered[index] as u64) << 32;
                    }
                });
            }
        });
    });
    changes
};

/// By the new tile's orientation and the index of the old one's offset: bit `3 * i + j` is set if the new
/// tile's hexagon `i` shares a side with the old tile's hexagon `j`.
pub(crate) static CONTACTS: [[u32; 256]; 2] = {
    let mut contacts = [[0; 256]; 2];
    each!(orientation in 2 => {
        each!(spot in SPOTS_PER_TILE => {
            let old = SPOTS[orientation][spot];
            contacts[orientation][index_of(old.at)] = within(home(orientation), old, 2);
        });
    });
    contacts
};

/// The steps of [`SIDES`] after which a sliding tile would overlap another one. By the sliding tile's
/// orientation, the other's orientation, and the index of the other's offset, which is at most [`TOUCH`].
pub(crate) static BLOCKS: [[[u8; 256]; 2]; 2] = {
    let mut blocks = [[[0; 256]; 2]; 2];
    each!(orientations in 4 => {
        each!(n in NEAR_SIDE * NEAR_SIDE => {
            let other = Footprint { at: near(n), orientation: orientations as u8 % 2 };
            each!(side in 6 => {
                if within(Footprint { at: SIDES[side], orientation: orientations as u8 / 2 }, other, 1) != 0 {
                    blocks[orientations / 2][orientations % 2][index_of(other.at)] |= 1 << side;
                }
            });
        });
    });
    blocks
};

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_offsets_of_a_table_have_the_same_index() {
        let all = || (-REACH..REACH).flat_map(|a| (-REACH..REACH).map(move |b| Point::new(a, b)));
        let distinct = |offsets: Vec<Point>| {
            offsets.iter().copied().map(index_of).collect::<HashSet<_>>().len() == offsets.len()
        };
        assert!(distinct(all().filter(|offset| offset.length() <= TOUCH).collect()));
        for orientation in 0..2 {
            let tiles = all().filter(|&offset| footprint_at(orientation, offset).is_some());
            assert!(distinct(tiles.filter(|offset| offset.length() < REACH).collect()));
        }
    }
}
