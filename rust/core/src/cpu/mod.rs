//! Processor features, picked at run time.
//!
//! Hot code is written once, generic over [`Cpu`] and `#[inline(always)]`. [`tuned!`] compiles it
//! twice, for any processor and for AVX2 with BMI2, and both give the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use lanes::Lanes;

/// Proof that the processor has a set of features, and the few operations that need them by name.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Runs `work`, compiled for these features.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// The index of the `n`-th lowest member of `set`, which has more than `n` members.
    fn nth_bit(self, set: u64, n: u32) -> usize;

    /// The set of the lanes that are negative.
    fn signs(self, lanes: Lanes) -> u32;
}

/// Any processor.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn nth_bit(self, set: u64, n: u32) -> usize {
        (0..n).fold(set, |set, _| set & set.wrapping_sub(1)).trailing_zeros() as usize
    }

    #[inline(always)]
    fn signs(self, lanes: Lanes) -> u32 {
        let mut set = 0;
        for (group, bytes) in lanes.0.as_chunks::<8>().0.iter().enumerate() {
            // The product gathers the eight sign bits in its top byte.
            let signs = u64::from_le_bytes(bytes.map(i8::cast_unsigned)) & 0x8080_8080_8080_8080;
            set |= ((signs.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32) << (8 * group);
        }
        set
    }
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
