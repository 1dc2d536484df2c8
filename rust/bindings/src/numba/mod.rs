//! The table of C functions through which Numba's compiled code reaches the core.
//!
//! It is private: `colorcore.adapters.numba` is its only caller. Begin with `functions.rs`, the table's
//! entries. `values.rs` has what they take and give.
//!
//! A function takes each argument by pointer, and then a pointer for its result. If it fails, it
//! returns false, and keeps the exception for [`numba_error`].

mod functions;
mod values;

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::{PyBaseException, PySystemError};
use pyo3::prelude::*;

/// It is a part of the name of each type and function, so Numba's cache drops code that was compiled
/// for another. Raise it with any change here or in the adapter.
const VERSION: u32 = 1;

thread_local! {
    static ERROR: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// The version, the words of an `Actions`, and each function's name and address.
#[pyfunction]
pub fn numba_table() -> (u32, usize, Vec<(&'static str, usize)>) {
    macro_rules! table {
        ($($name:ident),*) => {
            vec![$((stringify!($name), functions::$name as *const () as usize)),*]
        };
    }
    let table = table![
        hold,
        object,
        release_handle,
        release_arrays,
        players,
        player,
        current_player,
        is_over,
        key,
        scores,
        actions,
        action_at,
        list_actions,
        copy,
        play,
        view,
        sample,
        preview,
        outcomes,
        rollout
    ];
    (VERSION, size_of::<values::Actions>() / size_of::<u64>(), table)
}

/// The exception of this thread's last call that failed.
#[pyfunction]
pub fn numba_error(py: Python<'_>) -> Py<PyBaseException> {
    ERROR.take().unwrap_or_else(|| PySystemError::new_err("no call has failed")).into_value(py)
}

/// Writes what `work` gives, or keeps its error. A panic must not unwind into compiled code.
#[inline(always)]
fn answer<T>(out: &mut MaybeUninit<T>, work: impl FnOnce() -> PyResult<T>) -> bool {
    let written = catch_unwind(AssertUnwindSafe(|| work().map(|value| _ = out.write(value))));
    let written = written.unwrap_or_else(|_| Err(PySystemError::new_err("colorcore panicked")));
    written.map_err(|error| ERROR.set(Some(error))).is_ok()
}
