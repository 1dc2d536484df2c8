//! x86-64 with AVX2 and BMI2.

#![expect(unsafe_code, reason = "intrinsics; the rollout benchmark shows the gain over `Portable`")]

use std::arch::x86_64::{__m256i, _mm256_movemask_epi8, _pdep_u64};
use std::sync::LazyLock;

use super::{Cpu, Lanes};

/// Exists only on a processor that has the features.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        static PRESENT: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        PRESENT.then_some(Self(()))
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn nth_bit(self, set: u64, n: u32) -> usize {
        // SAFETY: `self` proves BMI2.
        unsafe { _pdep_u64(1 << n, set) }.trailing_zeros() as usize
    }

    #[inline(always)]
    fn signs(self, lanes: Lanes) -> u32 {
        // SAFETY: `self` proves AVX2, and any 32 bytes are a valid vector.
        unsafe { _mm256_movemask_epi8(std::mem::transmute::<Lanes, __m256i>(lanes)) as u32 }
    }
}
