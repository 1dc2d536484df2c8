//! x86-64 with AVX2 and BMI2.

#![expect(unsafe_code, reason = "intrinsics; the rollout benchmark shows the gain over `Portable`")]

#[allow(clippy::wildcard_imports, reason = "the intrinsics have their own prefix")]
use std::arch::x86_64::*;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::{Cpu, Lanes};

/// Exists only on a processor that has the features.
#[derive(Clone, Copy)]
pub(crate) struct Avx2 {
    pub quick_pdep: bool,
}

/// AMD's processors before Zen 3, family 19h, run `pdep` in microcode: some 18 cycles for each bit.
pub(crate) fn has_quick_pdep(vendor: &str, family: u8) -> bool {
    !matches!(vendor, "AuthenticAMD" | "HygonGenuine") || family >= 0x19
}

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        static FOUND: AtomicU8 = AtomicU8::new(UNKNOWN);
        const UNKNOWN: u8 = u8::MAX;
        // Not a lock, which a `fork` could find taken.
        let mut found = FOUND.load(Relaxed);
        if found == UNKNOWN {
            found = Self::probe().map_or(0, |cpu| 1 + u8::from(cpu.quick_pdep));
            FOUND.store(found, Relaxed);
        }
        (found > 0).then_some(Self { quick_pdep: found > 1 })
    }

    #[cold]
    fn probe() -> Option<Self> {
        let present = !cfg!(feature = "portable")
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        let cpuid = raw_cpuid::CpuId::new();
        let (vendor, model) = (cpuid.get_vendor_info()?, cpuid.get_feature_info()?);
        present.then(|| Self { quick_pdep: has_quick_pdep(vendor.as_str(), model.family_id()) })
    }
}

/// Defines methods whose bodies use intrinsics.
macro_rules! intrinsic {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` proves that the processor has the features. No intrinsic here takes a
            // pointer, and any bits are valid both as a vector and as an array of integers.
            unsafe { $body }
        }
    )*};
}

#[inline(always)]
fn vector(x: Lanes) -> __m256i {
    bytemuck::cast(x.0)
}

#[inline(always)]
fn lanes(x: __m256i) -> Lanes {
    Lanes(bytemuck::cast(x))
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
        if self.quick_pdep {
            // SAFETY: `self` proves that the processor has BMI2.
            unsafe { _pdep_u64(1 << n, set).trailing_zeros() as usize }
        } else {
            super::portable::nth_bit(set, n)
        }
    }

    intrinsic! {
        fn splat(value: i8) -> Lanes { lanes(_mm256_set1_epi8(value)) }
        fn add(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_add_epi8(vector(x), vector(y))) }
        fn sub(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_sub_epi8(vector(x), vector(y))) }
        fn and(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_and_si256(vector(x), vector(y))) }
        fn abs(x: Lanes) -> Lanes { lanes(_mm256_abs_epi8(vector(x))) }
        fn min(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_min_epu8(vector(x), vector(y))) }
        fn max(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_max_epu8(vector(x), vector(y))) }
        fn above(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_cmpgt_epi8(vector(x), vector(y))) }
        fn equal(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_cmpeq_epi8(vector(x), vector(y))) }
        fn signs(x: Lanes) -> u32 { _mm256_movemask_epi8(vector(x)) as u32 }

        fn times(x: Lanes, factor: i8) -> Lanes {
            // There is no product of bytes, so each half of a word is multiplied by itself.
            let (x, factor, high) = (vector(x), _mm256_set1_epi16(factor.into()), _mm256_set1_epi16(-256));
            let low = _mm256_andnot_si256(high, _mm256_mullo_epi16(x, factor));
            lanes(_mm256_or_si256(low, _mm256_mullo_epi16(_mm256_and_si256(x, high), factor)))
        }

        fn add_products(sums: [i32; 8], pair: [i16; 2], weights: [i16; 16]) -> [i32; 8] {
            let pairs = _mm256_set1_epi32(bytemuck::cast(pair));
            let products = _mm256_madd_epi16(pairs, bytemuck::cast(weights));
            bytemuck::cast(_mm256_add_epi32(bytemuck::cast(sums), products))
        }

        fn look_up(table: [u8; 4], indices: Lanes) -> Lanes {
            lanes(_mm256_shuffle_epi8(_mm256_set1_epi32(i32::from_le_bytes(table)), vector(indices)))
        }

        fn permute(x: Lanes, indices: Lanes) -> Lanes {
            // A shuffle works within each half, so each half of `x` gets its own.
            let (x, indices) = (vector(x), vector(indices));
            let low = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b01_00_01_00>(x), indices);
            let high = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b11_10_11_10>(x), indices);
            lanes(_mm256_blendv_epi8(low, high, _mm256_slli_epi16::<3>(indices)))
        }

        fn sum_unions(x: Lanes, y: Lanes, z: Lanes) -> Lanes {
            let (x, y, z, zero) = (vector(x), vector(y), vector(z), _mm256_setzero_si256());
            let mut sums = zero;
            for union in [_mm256_or_si256(z, x), _mm256_or_si256(y, z), _mm256_or_si256(x, y), z, y, x] {
                sums = _mm256_or_si256(_mm256_slli_epi64::<8>(sums), _mm256_sad_epu8(union, zero));
            }
            lanes(sums)
        }

        fn select(mask: Lanes, x: Lanes, y: Lanes) -> Lanes {
            lanes(_mm256_blendv_epi8(vector(y), vector(x), vector(mask)))
        }

        fn matches(words: [u32; 8], word: u32) -> u8 {
            let equal = _mm256_cmpeq_epi32(bytemuck::cast(words), _mm256_set1_epi32(word as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u8
        }

        fn dot(x: Lanes, y: Lanes, weights: Lanes) -> i32 {
            let (x, y, weights) = (vector(x), vector(y), vector(weights));
            let even = _mm256_maddubs_epi16(_mm256_and_si256(x, _mm256_set1_epi16(0xFF)), y);
            let odd = _mm256_sub_epi16(_mm256_maddubs_epi16(x, y), even);
            let sums = _mm256_add_epi32(
                _mm256_madd_epi16(even, _mm256_srai_epi16::<8>(_mm256_slli_epi16::<8>(weights))),
                _mm256_madd_epi16(odd, _mm256_srai_epi16::<8>(weights)),
            );
            let sums = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            let sums = _mm_add_epi32(sums, _mm_shuffle_epi32::<0b01_00_11_10>(sums));
            _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_shuffle_epi32::<0b10_11_00_01>(sums)))
        }

        fn peak(x: Lanes) -> u8 {
            // There is an instruction for the least of eight words, so this inverts twice.
            let x = _mm256_xor_si256(vector(x), _mm256_set1_epi8(-1));
            let x = _mm_min_epu8(_mm256_castsi256_si128(x), _mm256_extracti128_si256::<1>(x));
            !_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu8(x, _mm_srli_epi16::<8>(x)))) as u8
        }

        fn rank(sums: &[u16; 16], len: usize, n: u16) -> usize {
            let above = _mm256_cmpgt_epi16(bytemuck::cast(*sums), _mm256_set1_epi16(n as i16));
            _bzhi_u32(!_mm256_movemask_epi8(above) as u32, 2 * len as u32).count_ones() as usize / 2
        }
    }
}
