//! Random numbers. What a seed deals may never change, so no dependency gets to decide it.

use crate::cpu::Cpu;

/// What a generator is for. One seed gives each use unrelated numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stream {
    Bag = 1,
    Deck = 2,
    Rollout = 3,
    Sample = 4,
    Evaluate = 5,
    BatchDeal = 6,
    BatchPolicy = 7,
    BatchTake = 16,
    Bot = 8,
    Search = 9,
}

/// The `SplitMix64` step: a bijection in which every input bit affects every output bit.
#[inline(always)]
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// The wyrand generator.
///
/// ```
/// use colorcore::Rng;
///
/// assert_eq!(Rng::seeded(7).below(1000), Rng::seeded(7).below(1000));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The generator that a bot with this seed chooses by.
    pub fn seeded(seed: u64) -> Self {
        Self::new(seed, Stream::Bot)
    }

    pub(crate) fn new(seed: u64, stream: Stream) -> Self {
        Self(mix(mix(seed) ^ stream as u64))
    }

    /// The generator of the `index`-th chunk of work, whichever thread does it.
    #[inline(always)]
    #[must_use]
    pub fn fork(&self, index: u64) -> Self {
        Self(mix(self.0 ^ mix(index)))
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2D35_8DCC_AA6C_78A5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8BB8_4B93_962E_ACC9);
        (product >> 64) as u64 ^ product as u64
    }

    /// A number in `0..bound`, with a bias below `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.next()) * u128::from(bound)) >> 64) as u32
    }

    /// The same for several bounds from one draw, with a bias below their product over 2^64.
    #[inline(always)]
    pub(crate) fn below_each<const N: usize>(&mut self, mut bounds: [u32; N]) -> [u32; N] {
        let mut rest = self.next();
        for bound in &mut bounds {
            let product = u128::from(rest) * u128::from(*bound);
            *bound = (product >> 64) as u32;
            rest = product as u64;
        }
        bounds
    }

    /// The index of a member of `set`, which is not empty.
    #[inline(always)]
    pub(crate) fn pick(&mut self, cpu: impl Cpu, set: u64) -> usize {
        cpu.nth_bit(set, self.below(set.count_ones()))
    }

    /// A number above 0 and at most 1.
    #[inline(always)]
    pub fn unit(&mut self) -> f32 {
        ((self.next() >> 40) + 1) as f32 / (1 << 24) as f32
    }

    /// A draw from the standard Gumbel distribution.
    pub(crate) fn gumbel(&mut self) -> f32 {
        -libm::logf(1e-9 - libm::logf(self.unit()))
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
