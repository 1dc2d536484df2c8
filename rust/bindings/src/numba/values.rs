//! What the table's functions take and give. `table.py` in the adapter knows these layouts.

use std::any::Any;

use colorcore::LegalSet;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::refuse;
use crate::game::{Game, Source, View};
use crate::rollout::fresh_seed;

/// A reference to Python's own game or view, so a move is played on the caller's game.
///
/// It keeps no pointer into a game, whose contents `__init__` can replace. Reading through it takes the
/// game's lock and needs no interpreter.
pub enum Handle {
    Game(Py<Game>),
    View(Py<View>),
}

impl Handle {
    pub fn of(object: &Bound<'_, PyAny>) -> PyResult<Box<Self>> {
        Ok(Box::new(match object.cast::<Game>() {
            Ok(game) => Self::Game(game.clone().unbind()),
            Err(_) => Self::View(object.cast::<View>()?.clone().unbind()),
        }))
    }

    #[inline(always)]
    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Game(game) => Source::Game(game.get()),
            Self::View(view) => Source::View(view.get().core()),
        }
    }

    #[inline(always)]
    pub fn game(&self) -> PyResult<&Py<Game>> {
        let Self::Game(game) = self else { return Err(PyTypeError::new_err("this needs a Game")) };
        Ok(game)
    }

    pub fn view(&self) -> PyResult<&colorcore::View> {
        let Self::View(view) = self else { return Err(PyTypeError::new_err("this needs a View")) };
        Ok(view.get().core())
    }
}

/// An argument of any integer type, signed or not, or `None`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Integer(pub i128);

impl Integer {
    const NONE: i128 = i128::MIN;

    pub fn within(self, name: &str, least: u64, most: u64) -> PyResult<u64> {
        let number = u64::try_from(self.0).ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| refuse(format!("{name} must be {least} to {most}, not {}", self.0)))
    }

    pub fn or_none(self, name: &str, least: u64, most: u64) -> PyResult<Option<u64>> {
        (self.0 != Self::NONE).then(|| self.within(name, least, most)).transpose()
    }

    /// For `None` it is a fresh one.
    pub fn seed(self) -> PyResult<u64> {
        Ok(self.or_none("seed", 0, u64::MAX)?.unwrap_or_else(fresh_seed))
    }
}

/// The bytes of a string.
#[repr(C)]
pub struct Text {
    start: *const u8,
    len: usize,
}

impl Text {
    #[expect(unsafe_code, reason = "Numba's strings are a pointer and a length")]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: only the adapter makes a `Text`, from a string that lives throughout the call.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

/// `game.actions`. Compiled code holds it by value, and reads only the length.
#[repr(C)]
pub struct Actions {
    pub len: usize,
    pub legal: LegalSet,
}

const _: () = assert!(align_of::<Actions>() == align_of::<u64>());

/// What the arrays of one result point into. It is dropped with the last of them.
pub struct Owner(#[expect(dead_code, reason = "it is only dropped")] Box<dyn Any>);

/// An array in C order. One with a single axis has no use for `columns`.
#[repr(C)]
pub struct Array {
    start: *mut u8,
    rows: usize,
    columns: usize,
}

impl Array {
    pub fn of<T>(entries: &mut [T]) -> Self {
        let rows = entries.len();
        Self::shaped(entries, rows, 1)
    }

    pub fn shaped<T>(entries: &mut [T], rows: usize, columns: usize) -> Self {
        assert_eq!(entries.len(), rows * columns);
        Self { start: entries.as_mut_ptr().cast(), rows, columns }
    }
}

/// The arrays of one result.
#[repr(C)]
pub struct Arrays<const N: usize> {
    owner: Box<Owner>,
    arrays: [Array; N],
}

impl<const N: usize> Arrays<N> {
    /// `arrays` must point into vectors of `owner`, whose entries stay in place when it moves.
    pub fn new<T: Any>(mut owner: T, arrays: impl FnOnce(&mut T) -> [Array; N]) -> Self {
        let arrays = arrays(&mut owner);
        Self { owner: Box::new(Owner(Box::new(owner))), arrays }
    }
}
