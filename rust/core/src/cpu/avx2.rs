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
    quick_pdep: bool,
}

/// AMD's processors before Zen 3, family 19h, run `pdep` in microcode: some 18 cycles for each bit.
fn has_quick_pdep(vendor: &str, family: u8) -> bool {
    !matches!(vendor, "AuthenticAMD" | "HygonGenuine") || family >= 0x19
}

impl Avx2 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        static FOUND: AtomicU8 = AtomicU8::new(UNKNOWN);
        const UNKNOWN: u8 = u8::MAX;
        #[cfg(test)]
        if let Some(forced) = tests::FORCED.get() {
            return forced;
        }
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
        let vendor = cpuid.get_vendor_info()?;
        let model = cpuid.get_feature_info()?;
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
        // Never inlined, so a kernel that calls another does not get a copy of it.
        #[inline(never)]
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
        fn or(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_or_si256(vector(x), vector(y))) }
        fn and_not(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_andnot_si256(vector(y), vector(x))) }
        fn meets(x: Lanes, y: Lanes) -> bool { _mm256_testz_si256(vector(x), vector(y)) == 0 }
        fn abs(x: Lanes) -> Lanes { lanes(_mm256_abs_epi8(vector(x))) }
        fn min(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_min_epu8(vector(x), vector(y))) }
        fn max(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_max_epu8(vector(x), vector(y))) }
        fn above(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_cmpgt_epi8(vector(x), vector(y))) }
        fn equal(x: Lanes, y: Lanes) -> Lanes { lanes(_mm256_cmpeq_epi8(vector(x), vector(y))) }
        fn signs(x: Lanes) -> u32 { _mm256_movemask_epi8(vector(x)) as u32 }

        fn times(x: Lanes, factor: i8) -> Lanes {
            // There is no product of bytes, so each half of a word is multiplied by itself.
            let x = vector(x);
            let factor = _mm256_set1_epi16(factor.into());
            let high = _mm256_set1_epi16(-256);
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
            let x = vector(x);
            let indices = vector(indices);
            let low = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b01_00_01_00>(x), indices);
            let high = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b11_10_11_10>(x), indices);
            lanes(_mm256_blendv_epi8(low, high, _mm256_slli_epi16::<3>(indices)))
        }

        fn members(set: Lanes, numbers: Lanes) -> Lanes {
            let numbers = vector(numbers);
            let places = _mm256_and_si256(_mm256_srli_epi16::<3>(numbers), _mm256_set1_epi8(15));
            let [low, high]: [__m128i; 2] = bytemuck::cast(set);
            let low = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(low), places);
            let high = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(high), places);
            let powers = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
            let bits = _mm256_shuffle_epi8(powers, _mm256_and_si256(numbers, _mm256_set1_epi8(7)));
            lanes(_mm256_cmpeq_epi8(_mm256_and_si256(_mm256_blendv_epi8(low, high, numbers), bits), bits))
        }

        fn select(mask: Lanes, x: Lanes, y: Lanes) -> Lanes {
            lanes(_mm256_blendv_epi8(vector(y), vector(x), vector(mask)))
        }

        fn matches(words: [u32; 8], word: u32) -> u8 {
            let equal = _mm256_cmpeq_epi32(bytemuck::cast(words), _mm256_set1_epi32(word as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u8
        }

        fn dot(x: Lanes, y: Lanes, weights: Lanes) -> i32 {
            let [x, y, weights] = [x, y, weights].map(vector);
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

#[cfg(test)]
mod tests {
    //! Against `Portable`. On a processor without AVX2, `build.rs` has these tests listed as ignored.

    use std::array::from_fn;
    use std::cell::Cell;

    use super::{Avx2, Cpu, Lanes, has_quick_pdep};
    use crate::testing::*;

    thread_local! {
        /// What `detect` gives on this thread, in place of what the processor has.
        #[expect(clippy::option_option, reason = "the inner one is the result")]
        pub static FORCED: Cell<Option<Option<Avx2>>> = const { Cell::new(None) };
    }

    #[test]
    fn pdep_is_avoided_on_amd_before_zen_3() {
        let [zen_2, dhyana, zen_3, zen_5, intel] = [
            ("AuthenticAMD", 0x17),
            ("HygonGenuine", 0x18),
            ("AuthenticAMD", 0x19),
            ("AuthenticAMD", 0x1A),
            ("GenuineIntel", 6),
        ]
        .map(|(vendor, family)| has_quick_pdep(vendor, family));
        assert!(!zen_2 && !dhyana && zen_3 && zen_5 && intel);
    }

    /// An empty, a sparse, a dense or a full set.
    fn set(rng: &mut Rng) -> u64 {
        let one = rng.next();
        let other = rng.next();
        [0, one & other, one | other, u64::MAX][rng.below(4) as usize]
    }

    #[test]
    fn the_portable_nth_bit_counts_the_members() {
        let mut rng = rng(1);
        for set in (0..300).map(|_| set(&mut rng)) {
            let members = (0..64).filter(|bit| set >> bit & 1 != 0);
            assert!(members.eq((0..set.count_ones()).map(|n| Portable.nth_bit(set, n))));
        }
    }

    /// Evaluates a call on both, as `dispatch!` would, and compares.
    macro_rules! same {
    ($fast:ident.$method:ident($($argument:expr),*)) => {
        assert_eq!(
            $fast.run(|| $fast.$method($($argument),*)),
            Portable.$method($($argument),*),
            "{}{:?}",
            stringify!($method),
            ($($argument,)*)
        )
    };
}

    /// Numbers from 0 to `most`, with both ends and the middle more often than the rest.
    fn number(rng: &mut Rng, most: u32) -> u32 {
        let notable = [0, most / 2, most.div_ceil(2), most];
        notable.get(rng.below(12) as usize).copied().unwrap_or_else(|| rng.below(most + 1))
    }

    fn lanes(rng: &mut Rng, most: u32) -> Lanes {
        Lanes(from_fn(|_| number(rng, most) as i8))
    }

    fn with_and_without_pdep() -> [Avx2; 2] {
        [true, false].map(|quick_pdep| {
            let mut cpu = Avx2::detect().expect("the processor that built the tests had AVX2");
            cpu.quick_pdep = quick_pdep;
            cpu
        })
    }

    fn each_seed(check: impl Fn(Avx2, &mut Rng)) {
        for fast in with_and_without_pdep() {
            (0..300).for_each(|seed| check(fast, &mut rng(seed)));
        }
    }

    #[test]
    #[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
    fn arithmetic_agrees() {
        each_seed(|fast, rng| {
            let x = lanes(rng, 255);
            let y = lanes(rng, 255);
            same!(fast.splat(x.0[0]));
            same!(fast.add(x, y));
            same!(fast.sub(x, y));
            same!(fast.and(x, y));
            same!(fast.or(x, y));
            same!(fast.and_not(x, y));
            same!(fast.abs(x));
            same!(fast.times(x, y.0[0]));
            same!(fast.min(x, y));
            same!(fast.max(x, y));
            same!(fast.above(x, y));
            same!(fast.equal(x, y));
            same!(fast.select(Portable.above(x, y), x, y));
            same!(fast.signs(x));
            assert_eq!(fast.lanes_of(fast.signs(x)), Portable.above(Lanes::default(), x));
        });
    }

    #[test]
    #[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
    fn summing_agrees() {
        each_seed(|fast, rng| {
            let high = lanes(rng, 127);
            let small = lanes(rng, 32);
            let weights = lanes(rng, 255);
            same!(fast.dot(high, small, weights));
            same!(fast.dot(small, high, weights));
            // The peak must be found in whichever lane it is.
            let mut peaked = lanes(rng, 100);
            peaked.0[rng.below(32) as usize] = rng.next() as i8;
            same!(fast.peak(peaked));
        });
    }

    #[test]
    #[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
    fn looking_up_agrees() {
        each_seed(|fast, rng| {
            let table = (rng.next() as u32).to_le_bytes();
            let of_four = lanes(rng, 3);
            same!(fast.look_up(table, of_four));
            let x = lanes(rng, 255);
            let of_all = lanes(rng, 31);
            same!(fast.permute(x, of_all));
        });
    }

    #[test]
    #[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
    fn counting_agrees() {
        each_seed(|fast, rng| {
            let [x, y] = from_fn(|_| lanes(rng, 255));
            same!(fast.members(x, y));
            same!(fast.meets(x, Lanes::unit(y.0[0] as usize % 32)));
            // A user's weights may be anything, so even sums that overflow must agree.
            let sums = from_fn(|_| rng.next() as i32);
            let weights = from_fn(|_| rng.next() as i16);
            same!(fast.add_products(sums, [weights[0], i16::MIN], weights));
            same!(fast.add_products(sums, [i16::MIN; 2], [i16::MIN; 16]));
            let members = set(rng);
            let words = from_fn(|_| number(rng, 0x7FFF));
            same!(fast.matches(words, words[3]));
            for n in 0..members.count_ones() {
                same!(fast.nth_bit(members, n));
            }
            let mut sums = from_fn(|_| number(rng, 0x7FFF) as u16);
            sums.sort_unstable();
            let n = sums[rng.below(16) as usize].saturating_sub(rng.below(2) as u16);
            for len in 0..=16 {
                same!(fast.rank(&sums, len, n));
            }
        });
    }

    /// Does some work with each form of the kernels, and compares.
    fn assert_all_agree<T: PartialEq + std::fmt::Debug>(work: impl Fn() -> T) {
        let [quick, slow] = with_and_without_pdep();
        let [plain, quick, slow] = [None, Some(quick), Some(slow)].map(|cpu| {
            FORCED.set(Some(cpu));
            assert_eq!(Avx2::detect().is_some(), cpu.is_some());
            work()
        });
        FORCED.set(None);
        assert_eq!((&quick, &slow), (&plain, &plain));
    }

    #[test]
    #[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
    fn whole_rollouts_agree() {
        let deals =
            (2..=4).flat_map(|n| REMOVALS.map(|removal| RolloutStart::deals(n, &rules(removal))));
        let jam = RolloutStart::from(&begin(&dismantling(JAMS[0])).view(0).unwrap());
        for start in deals.map(Result::unwrap).chain([jam]) {
            for (&(_, policy), games) in POLICIES.iter().zip([100, 5].into_iter().chain([1; 9])) {
                assert_all_agree(|| {
                    let rollouts =
                        Rollouts { policies: &[policy], workers: on(1), ..Rollouts::default() };
                    let record =
                        rollouts.record(std::slice::from_ref(&start), games, false).unwrap();
                    (record.scores, record.lengths)
                });
            }
        }
    }

    #[test]
    #[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
    fn features_and_forecasts_agree() {
        for game in (0..3).flat_map(whole_game).step_by(7) {
            assert_all_agree(|| {
                let context = game.context(None);
                let found = GroupFeatures::of(&game, Grouping::ByTile);
                let forecast =
                    |one: &Outcome| Network::SHIPPED.forecast_after(&context, None, one.action);
                (found.outcomes.iter().map(forecast).collect::<Vec<_>>(), found)
            });
        }
    }
}
