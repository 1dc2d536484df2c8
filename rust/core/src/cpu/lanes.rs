//! One small number for each of the 32 tiles, in a form that the compiler vectorises.

use std::ops::{Add, Sub};

/// Arithmetic wraps, lane by lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [i8; 32]);

impl Lanes {
    #[inline(always)]
    pub fn splat(value: i8) -> Self {
        Self([value; 32])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(i8, i8) -> i8) -> Self {
        for lane in 0..32 {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    /// The magnitude, to be read as unsigned.
    #[inline(always)]
    pub fn abs(self) -> Self {
        self.zip(self, |value, _| value.wrapping_abs())
    }

    /// The larger, as unsigned numbers.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |x, y| (x as u8).max(y as u8) as i8)
    }

    /// The smaller, as unsigned numbers.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, |x, y| (x as u8).min(y as u8) as i8)
    }

    /// -1 where `self` is greater, as signed numbers, and 0 elsewhere.
    #[inline(always)]
    pub fn above(self, other: Self) -> Self {
        self.zip(other, |x, y| -i8::from(x > y))
    }

    /// A copy with one lane replaced. Unlike a one-byte store, it does not stall the next load.
    #[inline(always)]
    pub fn with(mut self, index: usize, value: i8) -> Self {
        for lane in 0..32 {
            self.0[lane] = if lane as u8 == index as u8 { value } else { self.0[lane] };
        }
        self
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, i8::wrapping_add)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i8::wrapping_sub)
    }
}
