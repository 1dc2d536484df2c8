//! `Avx2` against `Portable`. On a processor without AVX2, `build.rs` has them listed as ignored.

use std::array::from_fn;

use crate::cpu::{Avx2, Cpu, Lanes, Portable, has_quick_pdep};
use crate::rng::Rng;
use crate::{Origin, Policy};

use super::samples::{JAMS, REMOVALS, begin, dismantling, rng, rules};

/// Evaluates a call on both, as `tuned!` would, and compares.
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

/// An empty, a sparse, a dense or a full set.
fn set(rng: &mut Rng) -> u64 {
    let (one, other) = (rng.next(), rng.next());
    [0, one & other, one | other, u64::MAX][rng.below(4) as usize]
}

fn with_and_without_pdep() -> [Avx2; 2] {
    [true, false].map(|quick_pdep| {
        let mut cpu = Avx2::detect().expect("the processor that built the tests had AVX2");
        cpu.quick_pdep = quick_pdep;
        cpu
    })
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

#[test]
fn the_portable_nth_bit_counts_the_members() {
    let mut rng = rng(1);
    for set in (0..300).map(|_| set(&mut rng)) {
        let members = (0..64).filter(|bit| set >> bit & 1 != 0);
        assert!(members.eq((0..set.count_ones()).map(|n| Portable.nth_bit(set, n))));
    }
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
        let (x, y) = (lanes(rng, 255), lanes(rng, 255));
        same!(fast.splat(x.0[0]));
        same!(fast.add(x, y));
        same!(fast.sub(x, y));
        same!(fast.and(x, y));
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
        let (small, weights) = (lanes(rng, 32), lanes(rng, 255));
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
        let (table, of_four) = ((rng.next() as u32).to_le_bytes(), lanes(rng, 3));
        same!(fast.look_up(table, of_four));
        let (x, of_all) = (lanes(rng, 255), lanes(rng, 31));
        same!(fast.permute(x, of_all));
    });
}

#[test]
#[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
fn counting_agrees() {
    each_seed(|fast, rng| {
        let [x, y, z] = from_fn(|_| lanes(rng, 15));
        same!(fast.sum_unions(x, y, z));
        // A user's weights may be anything, so even sums that overflow must agree.
        let (sums, weights) = (from_fn(|_| rng.next() as i32), from_fn(|_| rng.next() as i16));
        same!(fast.add_products(sums, [weights[0], i16::MIN], weights));
        same!(fast.add_products(sums, [i16::MIN; 2], [i16::MIN; 16]));
        let (members, words) = (set(rng), from_fn(|_| number(rng, 0x7FFF)));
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

fn ends(cpu: impl Cpu, origin: &Origin, policy: Policy, games: u64) -> Vec<([i32; 4], u32)> {
    let mut ends = Vec::new();
    origin.play_with(cpu, policy, &rng(1), 0..games, |scores, length| ends.push((scores, length)));
    ends
}

#[test]
#[cfg_attr(not(avx2_runs_here), ignore = "needs a processor with AVX2")]
fn whole_rollouts_agree() {
    let deals = (2..=4).flat_map(|n| REMOVALS.map(|removal| Origin::deals(n, &rules(removal))));
    let jam = Origin::from(&begin(&dismantling(JAMS[0])).view(0).unwrap());
    for origin in deals.map(Result::unwrap).chain([jam]) {
        for (policy, games) in [(Policy::Random, 100), (Policy::Greedy, 5)] {
            let plain = ends(Portable, &origin, policy, games);
            for fast in with_and_without_pdep() {
                assert_eq!(ends(fast, &origin, policy, games), plain);
            }
        }
    }
}
