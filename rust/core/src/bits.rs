//! What the sets of tiles, spots and cards share: each is a bit mask.

/// An index that is known to be below `N`, a power of two. Debug builds check that; others mask it,
/// which spares the test and the branch of a bounds check.
#[inline(always)]
#[track_caller]
pub(crate) const fn bounded<const N: usize>(index: usize) -> usize {
    const { assert!(N.is_power_of_two()) };
    debug_assert!(index < N, "an index is out of bounds");
    index % N
}

/// The members of `set`, ascending.
#[inline(always)]
pub(crate) fn bits(set: u32) -> Bits {
    Bits(set)
}

#[derive(Clone)]
pub(crate) struct Bits(u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let set = self.0;
        self.0 &= set.wrapping_sub(1);
        (set != 0).then(|| set.trailing_zeros() as usize)
    }
}
