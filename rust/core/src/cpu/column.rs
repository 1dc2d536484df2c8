//! One number for each of eight rows, with arithmetic that works row by row.
//!
//! Each operation rounds as it would on one number, and none is fused with another. So every processor
//! gets the same results.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

/// The rows of a [`Column`].
pub(crate) const ROWS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Column<T = f32>(pub [T; ROWS]);

impl<T: Copy + PartialOrd> Column<T> {
    #[inline(always)]
    pub fn map<U: Copy + Default>(self, change: impl Fn(T) -> U) -> Column<U> {
        let mut changed = [U::default(); ROWS];
        for (row, changed) in changed.iter_mut().enumerate() {
            *changed = change(self.0[row]);
        }
        Column(changed)
    }

    #[inline(always)]
    fn combine(mut self, other: impl Into<Self>, combine: impl Fn(T, T) -> T) -> Self {
        let other = other.into();
        for row in 0..ROWS {
            self.0[row] = combine(self.0[row], other.0[row]);
        }
        self
    }

    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.combine(other, |x, y| if x < y { x } else { y })
    }

    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        self.combine(other, |x, y| if x > y { x } else { y })
    }
}

impl Column<i32> {
    #[inline(always)]
    pub fn float(self) -> Column {
        self.map(|number| number as f32)
    }
}

impl<T: Copy> From<T> for Column<T> {
    #[inline(always)]
    fn from(number: T) -> Self {
        Self([number; ROWS])
    }
}

/// Defines operators whose right side is a column, or one number for all rows.
macro_rules! operators {
    ($($op:ident::$method:ident),*) => {$(
        impl<T: Copy + PartialOrd + $op<Output = T>, R: Into<Self>> $op<R> for Column<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                self.combine(other, T::$method)
            }
        }
    )*};
}

operators!(Add::add, Sub::sub, Mul::mul, Div::div);
