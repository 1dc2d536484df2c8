//! Vector operations, and the choice between their two forms at run time.
//!
//! A *kernel* is a function whose body is a [`dispatch!`]. It is compiled twice, for any processor
//! and for AVX2 with BMI2, and both copies give the same results. What a kernel calls with its `cpu`
//! is `#[inline(always)]`, or it would be compiled without the features. All other code calls
//! kernels, takes no `cpu`, and is compiled once.
//!
//! Begin with the trait [`Cpu`]. `portable.rs` is the safe form of each operation.
//! `column.rs` is arithmetic on eight rows at once, which the compiler vectorises by itself.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod column;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use column::{Column, ROWS};
pub(crate) use portable::Portable;

use bytemuck::{Pod, Zeroable};

use crate::bits::{bounded, each};

/// 32 signed bytes: one for each tile, card or spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Lanes(pub [i8; 32]);

impl Lanes {
    /// Each lane's own number.
    pub const NUMBERS: Self = {
        let mut numbers = Self([0; 32]);
        each!(lane in 32 => { numbers.0[lane] = lane as i8 });
        numbers
    };

    /// 1 in one lane, and 0 in the others.
    #[inline(always)]
    pub fn unit(lane: usize) -> Self {
        static WINDOW: [i8; 63] = {
            let mut window = [0; 63];
            window[31] = 1;
            window
        };
        let mut unit = Self::default();
        unit.0.copy_from_slice(&WINDOW[31 - bounded::<32>(lane)..][..32]);
        unit
    }
}

/// Keeps vectors within cache lines. A load of one that was just stored across two is slow.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Aligned<T: ?Sized>(pub T);

/// Proof that the processor has a set of features, and the operations that use them.
///
/// Arithmetic works lane by lane, and wraps.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Runs `work`, compiled for these features.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// The index of the `n`-th lowest member of `set`, which has more than `n` members.
    fn nth_bit(self, set: u64, n: u32) -> usize;

    fn splat(self, value: i8) -> Lanes;
    fn add(self, x: Lanes, y: Lanes) -> Lanes;
    fn sub(self, x: Lanes, y: Lanes) -> Lanes;
    fn and(self, x: Lanes, y: Lanes) -> Lanes;
    fn or(self, x: Lanes, y: Lanes) -> Lanes;
    /// The bits of `x` that `y` lacks.
    fn and_not(self, x: Lanes, y: Lanes) -> Lanes;
    /// The magnitude, to be read as unsigned.
    fn abs(self, x: Lanes) -> Lanes;
    /// The smaller, as unsigned numbers.
    fn min(self, x: Lanes, y: Lanes) -> Lanes;
    /// The larger, as unsigned numbers.
    fn max(self, x: Lanes, y: Lanes) -> Lanes;
    /// -1 where `x` is greater, as signed numbers, and 0 elsewhere.
    fn above(self, x: Lanes, y: Lanes) -> Lanes;
    /// -1 where the two are equal, and 0 elsewhere.
    fn equal(self, x: Lanes, y: Lanes) -> Lanes;
    /// `x` where `mask` is -1, and `y` where it is 0.
    fn select(self, mask: Lanes, x: Lanes, y: Lanes) -> Lanes;
    /// The set of the places of `words` that hold `word`.
    fn matches(self, words: [u32; 8], word: u32) -> u8;
    /// The set of the lanes that are negative.
    fn signs(self, x: Lanes) -> u32;
    fn times(self, x: Lanes, factor: i8) -> Lanes;
    /// The byte of `table` that each lane names, 0 to 3.
    fn look_up(self, table: [u8; 4], indices: Lanes) -> Lanes;
    /// The lane of `x` that each lane names, 0 to 31.
    fn permute(self, x: Lanes, indices: Lanes) -> Lanes;
    /// -1 in the lanes whose number, 0 to 255, is in `set`, which has a bit for each. 0 elsewhere.
    fn members(self, set: Lanes, numbers: Lanes) -> Lanes;
    /// Whether the two have a bit in common.
    fn meets(self, x: Lanes, y: Lanes) -> bool;
    /// The sum of `x * y * weights`. `x` and `y` are at least 0, and a product is at most 4,096.
    fn dot(self, x: Lanes, y: Lanes, weights: Lanes) -> i32;
    /// Adds `pair[0] * weights[2 * n] + pair[1] * weights[2 * n + 1]` to each `sums[n]`.
    fn add_products(self, sums: [i32; 8], pair: [i16; 2], weights: [i16; 16]) -> [i32; 8];
    /// The largest lane, as an unsigned number.
    fn peak(self, x: Lanes) -> u8;
    /// How many of the first `len` sums are at most `n`. All are below 2^15.
    fn rank(self, sums: &[u16; 16], len: usize, n: u16) -> usize;

    /// The inverse of [`Cpu::signs`]: -1 in the lane of each member of `set`, and 0 elsewhere.
    #[inline(always)]
    fn lanes_of(self, set: u32) -> Lanes {
        let bytes = self.look_up(set.to_le_bytes(), Lanes(std::array::from_fn(|n| n as i8 / 8)));
        let bits = self.and(bytes, Lanes(std::array::from_fn(|n| 1 << (n % 8))));
        self.sub(self.splat(0), self.min(bits, self.splat(1)))
    }
}

/// Evaluates an expression with the best [`Cpu`] that this processor has.
macro_rules! dispatch {
    (|$cpu:ident| $work:expr) => {
        'dispatch: {
            #[cfg(target_arch = "x86_64")]
            if let Some($cpu) = $crate::cpu::Avx2::detect() {
                break 'dispatch $crate::cpu::Cpu::run(
                    $cpu,
                    #[inline(always)]
                    || $work,
                );
            }
            let $cpu = $crate::cpu::Portable;
            break 'dispatch $crate::cpu::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            );
        }
    };
}
pub(crate) use dispatch;
