//! Any processor, in safe code. `wide` uses SSE2 or NEON where the target always has them.

use wide::{i8x32, i16x16, i32x8, u8x32, u32x8};

use super::{Cpu, Lanes};
use crate::bits::{bounded, each};

/// 1 in each byte. A product with it has the running sums of the bytes.
const EACH: u64 = u64::MAX / 255;

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[inline(always)]
fn signed(x: Lanes) -> i8x32 {
    i8x32::from_array(x.0)
}

#[inline(always)]
fn unsigned(x: Lanes) -> u8x32 {
    bytemuck::cast(x.0)
}

#[inline(always)]
fn lanes(vector: impl bytemuck::NoUninit) -> Lanes {
    Lanes(bytemuck::cast(vector))
}

/// [`Cpu::nth_bit`] without a branch: it finds the byte by running counts, and the bit in a table.
#[inline(always)]
pub(super) fn nth_bit(set: u64, n: u32) -> usize {
    static IN_BYTE: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        each!(byte in table.len() => {
            each!(bit in 8 => {
                if byte >> bit & 1 != 0 {
                    table[byte][(byte as u32 % (1 << bit)).count_ones() as usize] = bit;
                }
            });
        });
        table
    };
    let pairs = set - (set >> 1 & (0x55 * EACH));
    let nibbles = (pairs & (0x33 * EACH)) + (pairs >> 2 & (0x33 * EACH));
    let running = ((nibbles + (nibbles >> 4)) & (0x0F * EACH)).wrapping_mul(EACH);
    let passed = (u64::from(n + 0x80) * EACH - running) & (0x80 * EACH);
    let shift = (!passed & (0x80 * EACH)).trailing_zeros() - 7;
    let rank = n as u8 - (running << 8 >> shift) as u8;
    shift as usize
        + usize::from(IN_BYTE[usize::from((set >> shift) as u8)][bounded::<8>(rank.into())])
}

/// Defines methods that are always inlined.
macro_rules! operations {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result $body
    )*};
}

impl Cpu for Portable {
    /// Out of line, or a kernel would set up this copy's stack frame even when it runs the other.
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    operations! {
        fn nth_bit(set: u64, n: u32) -> usize { nth_bit(set, n) }
        fn splat(value: i8) -> Lanes { Lanes([value; 32]) }
        fn add(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x) + signed(y)) }
        fn sub(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x) - signed(y)) }
        fn and(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x) & signed(y)) }
        fn or(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x) | signed(y)) }
        fn and_not(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x) & !signed(y)) }
        fn meets(x: Lanes, y: Lanes) -> bool { signed(x) & signed(y) != i8x32::ZERO }
        fn abs(x: Lanes) -> Lanes { lanes(unsigned(x).min(unsigned(lanes(i8x32::ZERO - signed(x))))) }
        fn min(x: Lanes, y: Lanes) -> Lanes { lanes(unsigned(x).min(unsigned(y))) }
        fn max(x: Lanes, y: Lanes) -> Lanes { lanes(unsigned(x).max(unsigned(y))) }
        fn above(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x).simd_gt(signed(y))) }
        fn equal(x: Lanes, y: Lanes) -> Lanes { lanes(signed(x).simd_eq(signed(y))) }
        fn times(x: Lanes, factor: i8) -> Lanes { Lanes(x.0.map(|lane| lane.wrapping_mul(factor))) }
        fn peak(x: Lanes) -> u8 { x.0.into_iter().fold(0, |peak, lane| peak.max(lane as u8)) }
        // `wide` specifies the bits only for lanes that are all ones or all zeros.
        fn signs(x: Lanes) -> u32 { signed(x).simd_lt(i8x32::ZERO).to_bitmask() }

        fn look_up(table: [u8; 4], indices: Lanes) -> Lanes {
            let at = |n: usize| signed(indices).simd_eq(i8x32::splat(n as i8));
            let part = |n: usize| at(n) & i8x32::splat(table[n] as i8);
            lanes(part(0) | part(1) | part(2) | part(3))
        }

        fn permute(x: Lanes, indices: Lanes) -> Lanes { lanes(unsigned(x).shuffle(unsigned(indices))) }

        fn members(set: Lanes, numbers: Lanes) -> Lanes {
            let bytes = unsigned(set).shuffle(numbers.0.map(|number| number as u8 / 8).into());
            let bits = u8x32::from(numbers.0.map(|number| 1u8 << (number & 7)));
            lanes((bytes & bits).simd_eq(bits))
        }

        fn select(mask: Lanes, x: Lanes, y: Lanes) -> Lanes {
            lanes(signed(mask) & signed(x) | !signed(mask) & signed(y))
        }

        fn matches(words: [u32; 8], word: u32) -> u8 {
            u32x8::from_array(words).simd_eq(u32x8::splat(word)).to_bitmask() as u8
        }

        fn dot(x: Lanes, y: Lanes, weights: Lanes) -> i32 {
            let product = |n: usize| i32::from(i16::from(x.0[n]) * i16::from(y.0[n]));
            (0..32).map(|n| product(n) * i32::from(weights.0[n])).sum()
        }

        fn add_products(sums: [i32; 8], pair: [i16; 2], weights: [i16; 16]) -> [i32; 8] {
            let pairs: i16x16 = bytemuck::cast([pair; 8]);
            (i32x8::from_array(sums) + pairs.dot(weights.into())).to_array()
        }

        fn rank(sums: &[u16; 16], len: usize, n: u16) -> usize {
            sums[..len].iter().filter(|&&sum| sum <= n).count()
        }
    }
}
