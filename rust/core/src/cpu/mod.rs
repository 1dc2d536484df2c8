//! Processor features, picked at run time.
//!
//! Hot code is written once, generic over [`Cpu`] and `#[inline(always)]`. [`tuned!`] compiles it
//! twice, for any processor and for AVX2 with BMI2, and both give the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use portable::Portable;

/// One small number for each of the 32 tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lanes(pub [i8; 32]);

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
    /// The magnitude, to be read as unsigned.
    fn abs(self, x: Lanes) -> Lanes;
    /// The smaller, as unsigned numbers.
    fn min(self, x: Lanes, y: Lanes) -> Lanes;
    /// The larger, as unsigned numbers.
    fn max(self, x: Lanes, y: Lanes) -> Lanes;
    /// -1 where `x` is greater, as signed numbers, and 0 elsewhere.
    fn above(self, x: Lanes, y: Lanes) -> Lanes;
    /// The set of the lanes that are negative.
    fn signs(self, x: Lanes) -> u32;
    /// `high * factor + low` in 16 bits. All three are at least 0.
    fn combine(self, high: Lanes, factor: i8, low: Lanes) -> [u16; 32];
    /// The byte of `table` that each lane names, 0 to 3.
    fn look_up(self, table: [u8; 4], indices: Lanes) -> Lanes;
    /// The lane of `x` that each lane names, 0 to 31.
    fn permute(self, x: Lanes, indices: Lanes) -> Lanes;
    /// Lanes `8 * n` to `8 * n + 7` count the members of these, for the `n`-th sets: `x`, `y`, `z`,
    /// `x | y`, `y | z`, `z | x`, nothing, and nothing.
    fn count_unions(self, x: &[u64; 4], y: &[u64; 4], z: &[u64; 4]) -> Lanes;
    /// The sum of `x * y * weights`. `x` and `y` are at least 0, and a product is at most 4,096.
    fn dot(self, x: Lanes, y: Lanes, weights: Lanes) -> i32;
    /// The largest lane, as an unsigned number.
    fn peak(self, x: Lanes) -> u8;
    /// How many of the first `len` sums are at most `n`. All are below 2^15.
    fn rank(self, sums: &[u16; 16], len: usize, n: u16) -> usize;
}

/// Evaluates an expression with the best [`Cpu`] that this processor has.
macro_rules! tuned {
    (|$cpu:ident| $work:expr) => {
        'tuned: {
            #[cfg(target_arch = "x86_64")]
            if let Some($cpu) = $crate::cpu::Avx2::detect() {
                break 'tuned $crate::cpu::Cpu::run(
                    $cpu,
                    #[inline(always)]
                    || $work,
                );
            }
            let $cpu = $crate::cpu::Portable;
            break 'tuned $crate::cpu::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            );
        }
    };
}
pub(crate) use tuned;
