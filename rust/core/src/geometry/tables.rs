//! How two tiles relate, for every offset at which they matter to each other.
//!
//! A tile's *flip* is its turn modulo 2: which way it points. Hexagons are numbered as for turn 0
//! or 1, so by place and not by colour. The compiler fills the tables.

use super::{Point, SIDES};

/// The number of places where a second tile can touch a first.
pub(crate) const SPOTS_PER_TILE: usize = 24;
/// Tiles that touch are at most this far apart.
pub(crate) const TOUCH: i8 = 4;
/// Tiles this far apart share no spot.
pub(crate) const REACH: i8 = 2 * TOUCH + 1;

/// A tile without its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub(crate) struct Shape {
    pub at: Point,
    pub flip: u8,
}

/// What a new tile does to the spots of an old one, and the old one to its own, by the [`slot`] of
/// the old tile's offset from it.
#[derive(Clone, Copy)]
pub(crate) struct Claims {
    /// The old tile's spots that the new one covers.
    pub covered: [u32; 256],
    /// The same in the upper half of a word, which saves a shift.
    pub covered_high: [u64; 256],
    /// The new tile's spots that the old one covers, or touches and so owns.
    pub owned: [u32; 256],
}

/// `for` in constant code.
macro_rules! each {
    ($index:ident in $count:expr => $body:block) => {
        let mut $index = 0;
        while $index < $count {
            $body
            $index += 1;
        }
    };
}

/// With this factor, no two offsets that one table holds have the same slot. The compiler checks it.
pub(crate) const ROW: i8 = 39;

/// Where the tables keep an offset that is shorter than [`REACH`].
#[inline(always)]
pub(crate) const fn slot(offset: Point) -> usize {
    offset.a.wrapping_add(offset.b.wrapping_mul(ROW)) as u8 as usize
}

/// The offset that a slot stands for, among those up to `length`. With a flip, only those count at
/// which another tile can lie from one with that flip.
const fn offset_of(wanted: usize, length: i8, flip: Option<usize>) -> Option<Point> {
    let mut found = None;
    each!(row in 2 * length + 1 => {
        let b = row - length;
        let offset = Point::new((wanted as i8).wrapping_sub(b.wrapping_mul(ROW)), b);
        if offset.a.unsigned_abs() <= length as u8
            && offset.length() <= length
            && !matches!(flip, Some(flip) if shape_at(flip, offset).is_none())
        {
            assert!(found.is_none() && slot(offset) == wanted);
            found = Some(offset);
        }
    });
    found
}

/// The old tile that a slot stands for. Slot 0 is the new tile's own place, and so stands for none.
const fn old_tile(flip: usize, slot: usize) -> Option<Shape> {
    match offset_of(slot, REACH - 1, Some(flip)) {
        Some(offset) if slot > 0 => shape_at(flip, offset),
        _ => None,
    }
}

/// The tile at `offset` from one with this flip, unless that point is a hexagon's centre.
const fn shape_at(flip: usize, offset: Point) -> Option<Shape> {
    match (offset.thirds().0 + 1 + flip as i32).rem_euclid(3) {
        0 => None,
        corner => Some(Shape { at: offset, flip: corner as u8 - 1 }),
    }
}

/// Bit `3 * i + j` is set if hexagon `i` of `one` is `gap` or less from hexagon `j` of `other`.
/// Hexagons overlap at a gap below 2, and share a side at 2.
const fn within(one: Shape, other: Shape, gap: i8) -> u32 {
    if one.at.minus(other.at).length() > gap + 2 {
        return 0;
    }
    let mut pairs = 0;
    each!(pair in 9 => {
        let mine = one.at.hexagon(one.flip as usize, pair / 3);
        if mine.minus(other.at.hexagon(other.flip as usize, pair % 3)).length() <= gap {
            pairs |= 1 << pair;
        }
    });
    pairs
}

const fn home(flip: usize) -> Shape {
    Shape { at: Point::ZERO, flip: flip as u8 }
}

/// By flip: the spots around a tile, in reading order of their middles. Padded to 32.
pub(crate) static SPOTS: [[Shape; 32]; 2] = {
    let mut spots = [[home(0); 32]; 2];
    each!(flip in 2 => {
        let mut found = 0;
        each!(place in 25 * 25 => {
            let (x, y) = (place % 25 - 12, place / 25 - 12);
            if (y - x) % 3 == 0
                && let Some(spot) = shape_at(flip, Point::new(((2 * x + y) / 3) as i8, ((y - x) / 3) as i8))
                && within(home(flip), spot, 1) == 0
                && within(home(flip), spot, 2) != 0
            {
                assert!(spot.at.length() <= TOUCH);
                spots[flip][found] = spot;
                found += 1;
            }
        });
        assert!(found == SPOTS_PER_TILE);
    });
    spots
};

/// The spots of `tile` that are `gap` or less from `other`.
const fn spots_within(tile: Shape, other: Shape, gap: i8) -> u32 {
    let mut found = 0;
    each!(index in SPOTS_PER_TILE => {
        let spot = SPOTS[tile.flip as usize][index];
        if within(Shape { at: tile.at.plus(spot.at), flip: spot.flip }, other, gap) != 0 {
            found |= 1 << index;
        }
    });
    found
}

/// By the new tile's flip.
pub(crate) static CLAIMS: [Claims; 2] = {
    let mut claims = [Claims { covered: [0; 256], covered_high: [0; 256], owned: [0; 256] }; 2];
    each!(flip in 2 => {
        each!(slot in 256 => {
            if let Some(old) = old_tile(flip, slot) {
                let claims = &mut claims[flip];
                claims.covered[slot] = spots_within(old, home(flip), 1);
                claims.covered_high[slot] = (claims.covered[slot] as u64) << 32;
                claims.owned[slot] = spots_within(home(flip), old, 2);
            }
        });
    });
    claims
};

/// By the new tile's flip and the old one's slot: bit `3 * i + j` is set if the new tile's hexagon `i` shares a side
/// with the old tile's hexagon `j`.
pub(crate) static CONTACTS: [[u32; 256]; 2] = {
    let mut contacts = [[0; 256]; 2];
    each!(flip in 2 => {
        each!(slot in 256 => {
            if let Some(old) = old_tile(flip, slot) {
                contacts[flip][slot] = within(home(flip), old, 2);
            }
        });
    });
    contacts
};

/// By a sliding tile's flip, another tile's flip and the [`slot`] of the other's offset, at most
/// [`TOUCH`]: the steps
/// of [`SIDES`] after which the two would overlap.
pub(crate) static BLOCKS: [[[u8; 256]; 2]; 2] = {
    let mut blocks = [[[0; 256]; 2]; 2];
    each!(flips in 4 => {
        each!(slot in 256 => {
            if let Some(at) = offset_of(slot, TOUCH, None) {
                let other = Shape { at, flip: flips as u8 % 2 };
                each!(side in 6 => {
                    if within(Shape { at: SIDES[side], flip: flips as u8 / 2 }, other, 1) != 0 {
                        blocks[flips / 2][flips % 2][slot] |= 1 << side;
                    }
                });
            }
        });
    });
    blocks
};
