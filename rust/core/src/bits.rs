//! Sets of tiles, spots and cards are bit masks.

/// The members of `set`, ascending.
#[inline(always)]
pub(crate) fn bits(set: u32) -> Bits {
    Bits(set)
}

/// The lowest member of `set`, as a set.
#[inline(always)]
pub(crate) fn lowest(set: u32) -> u32 {
    set & set.wrapping_neg()
}

/// The index of the lowest member of `set`; 0 if there is none.
#[inline(always)]
pub(crate) fn first(set: u32) -> usize {
    set.trailing_zeros() as usize & 31
}

#[derive(Clone)]
pub(crate) struct Bits(u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let set = self.0;
        self.0 &= set.wrapping_sub(1);
        (set != 0).then(|| first(set))
    }
}
