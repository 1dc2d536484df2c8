//! Any processor, in safe code. `wide` uses SSE2 or NEON where the target always has them.

use wide::{i8x32, i16x16, i32x8, u8x32, u32x8};

use super::{Cpu, Lanes};
use crate::bits::bounded;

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
        let mut n: usize = 0;
        while n < 256 * 8 {
            let (byte, bit) = (n / 8, n % 8);
            if byte >> bit & 1 != 0 {
                table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u8;
            }
            n += 1;
        }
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

impl Cpu for Portable {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn nth_bit(self, set: u64, n: u32) -> usize {
        nth_bit(set, n)
    }

    #[inline(always)]
    fn splat(self, value: i8) -> Lanes {
        Lanes([value; 32])
    }

    #[inline(always)]
    fn add(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(signed(x) + signed(y))
    }

    #[inline(always)]
    fn sub(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(signed(x) - signed(y))
    }

    #[inline(always)]
    fn and(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(signed(x) & signed(y))
    }

    #[inline(always)]
    fn abs(self, x: Lanes) -> Lanes {
        self.min(x, self.sub(self.splat(0), x))
    }

    #[inline(always)]
    fn min(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(unsigned(x).min(unsigned(y)))
    }

    #[inline(always)]
    fn max(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(unsigned(x).max(unsigned(y)))
    }

    #[inline(always)]
    fn above(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(signed(x).simd_gt(signed(y)))
    }

    #[inline(always)]
    fn equal(self, x: Lanes, y: Lanes) -> Lanes {
        lanes(signed(x).simd_eq(signed(y)))
    }

    #[inline(always)]
    fn signs(self, x: Lanes) -> u32 {
        // `wide` specifies the bits only for lanes that are all ones or all zeros.
        signed(x).simd_lt(i8x32::ZERO).to_bitmask()
    }

    #[inline(always)]
    fn times(self, x: Lanes, factor: i8) -> Lanes {
        Lanes(x.0.map(|lane| lane.wrapping_mul(factor)))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 4], indices: Lanes) -> Lanes {
        let part = |n: usize| {
            signed(indices).simd_eq(i8x32::splat(n as i8)) & i8x32::splat(table[n] as i8)
        };
        lanes(part(0) | part(1) | part(2) | part(3))
    }

    #[inline(always)]
    fn permute(self, x: Lanes, indices: Lanes) -> Lanes {
        Lanes(indices.0.map(|index| x.0[bounded::<32>(index as usize)]))
    }

    #[inline(always)]
    fn sum_unions(self, x: Lanes, y: Lanes, z: Lanes) -> Lanes {
        let [x, y, z]: [[u64; 4]; 3] = bytemuck::cast([x.0, y.0, z.0]);
        let unions = |n: usize| [x[n], y[n], z[n], x[n] | y[n], y[n] | z[n], z[n] | x[n], 0, 0];
        lanes([0, 1, 2, 3].map(|n| unions(n).map(|bytes| (bytes.wrapping_mul(EACH) >> 56) as u8)))
    }

    #[inline(always)]
    fn select(self, mask: Lanes, x: Lanes, y: Lanes) -> Lanes {
        lanes(signed(mask) & signed(x) | !signed(mask) & signed(y))
    }

    #[inline(always)]
    fn matches(self, words: [u32; 8], word: u32) -> u8 {
        u32x8::from_array(words).simd_eq(u32x8::splat(word)).to_bitmask() as u8
    }

    #[inline(always)]
    fn dot(self, x: Lanes, y: Lanes, weights: Lanes) -> i32 {
        let term =
            |n: usize| i32::from(i16::from(x.0[n]) * i16::from(y.0[n])) * i32::from(weights.0[n]);
        (0..32).map(term).sum()
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 8], pair: [i16; 2], weights: [i16; 16]) -> [i32; 8] {
        let pairs: i16x16 = bytemuck::cast([pair; 8]);
        (i32x8::from_array(sums) + pairs.dot(weights.into())).to_array()
    }

    #[inline(always)]
    fn peak(self, x: Lanes) -> u8 {
        x.0.into_iter().fold(0, |peak, lane| peak.max(lane as u8))
    }

    #[inline(always)]
    fn rank(self, sums: &[u16; 16], len: usize, n: u16) -> usize {
        sums[..len].iter().filter(|&&sum| sum <= n).count()
    }
}
