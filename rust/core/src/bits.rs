//! Small tools for bit masks and for the indices of fixed tables.

/// `for` in constant code, where tables are filled.
macro_rules! each {
    ($index:ident in $count:expr => $body:block) => {{
        let mut $index = 0;
        while $index < $count {
            $body
            $index += 1;
        }
    }};
}
pub(crate) use each;

/// Defines `|`, `&` and `-` for a set that is a bit mask, with their assigning forms.
macro_rules! set_operators {
    ($set:ident) => {
        set_operators!($set, BitOr::bitor, BitOrAssign::bitor_assign, |x: u32, y: u32| x | y);
        set_operators!($set, BitAnd::bitand, BitAndAssign::bitand_assign, |x: u32, y: u32| x & y);
        set_operators!($set, Sub::sub, SubAssign::sub_assign, |x: u32, y: u32| x & !y);
    };
    ($set:ident, $op:ident::$method:ident, $assign:ident::$assigning:ident, $bits:expr) => {
        impl<T: Into<Self>> std::ops::$op<T> for $set {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                Self($bits(self.0, other.into().0))
            }
        }

        impl<T: Into<Self>> std::ops::$assign<T> for $set {
            fn $assigning(&mut self, other: T) {
                *self = std::ops::$op::$method(*self, other);
            }
        }
    };
}
pub(crate) use set_operators;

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
