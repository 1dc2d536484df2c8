//! The native half of a Python `Game` or `View`.

mod kind;
mod methods;
mod request;

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

pub use kind::Kind;
pub use request::Request;

/// Boxed, so that a game is not copied again on its way into a Python object.
#[pyclass(frozen, module = "colorcore._native")]
pub struct State(Mutex<Box<Kind>>);

impl From<Kind> for State {
    fn from(kind: Kind) -> Self {
        Self(Mutex::new(Box::new(kind)))
    }
}

impl State {
    /// `work` must not touch Python. Then the lock is only ever held briefly and with the GIL, so
    /// other threads can use the same game, and a `fork` never finds it taken.
    pub fn with<T>(&self, work: impl FnOnce(&mut Kind) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
