//! What cards that may be held would score at some sizes.

use crate::cpu::{Cpu, Lanes};
use crate::eval::prospects::CERTAIN;
use crate::pieces::{Cards, Sizes};

use super::frame::input;

/// The range of leads over which a card's comparison counts as open.
const WIDTH: i8 = 8;
/// The unit of [`worth`].
pub(super) const POINT: i32 = 2 * WIDTH as i32 * CERTAIN as i32;

#[inline(always)]
pub(super) fn worth(cpu: impl Cpu, sizes: Sizes, chances: Lanes) -> i32 {
    let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
    cpu.dot(scored, Cards::odds(cpu, larger, smaller, WIDTH), chances)
}

/// The most of `points` among some cards. One that is not likely to be held counts for less.
#[inline(always)]
pub(super) fn best(cpu: impl Cpu, points: Lanes, chances: Lanes) -> i16 {
    input(cpu.peak(cpu.min(cpu.add(points, points), chances)), 16)
}

/// What some cards would score now and at sizes nearby, the best of them, and how many can be played.
#[inline(always)]
pub(super) fn prospects(cpu: impl Cpu, sizes: Sizes, chances: Lanes) -> [i16; 4] {
    let (points, one) = (Cards::points(cpu, sizes), cpu.splat(1));
    [
        input(cpu.dot(points, one, chances), 32 * i32::from(CERTAIN)),
        input(worth(cpu, sizes, chances), 32 * POINT),
        best(cpu, points, chances),
        input(cpu.dot(cpu.min(points, one), one, chances), 4 * i32::from(CERTAIN)),
    ]
}
