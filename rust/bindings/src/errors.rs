//! The core's errors as Python exceptions, and long work that Ctrl-C can stop.

use std::sync::OnceLock;

use colorcore::{Error, Workers};
use pyo3::exceptions::{PyKeyboardInterrupt, PyTimeoutError};
use pyo3::prelude::*;

mod classes {
    pyo3::import_exception!(colorcore.base.errors, IllegalMoveError);
    pyo3::import_exception!(colorcore.base.errors, NotationError);
    pyo3::import_exception!(colorcore.base.errors, SetupError);
}

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Illegal { reason, .. } => {
            classes::IllegalMoveError::new_err((message, reason.name()))
        }
        Error::Notation(_) => classes::NotationError::new_err(message),
        Error::Setup(_) => classes::SetupError::new_err(message),
        Error::Timeout => PyTimeoutError::new_err(message),
        Error::Stopped => PyKeyboardInterrupt::new_err(message),
    }
}

pub fn refuse(message: impl Into<String>) -> PyErr {
    raise(Error::Setup(message.into()))
}

/// Runs `work` without the GIL. It stops if a signal handler raises, and that exception is returned.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(Workers) -> colorcore::Result<T> + Send,
) -> PyResult<T> {
    let raised = OnceLock::new();
    #[expect(clippy::redundant_closure_for_method_calls, reason = "the lifetime needs a closure")]
    let keep_going = || match Python::try_attach(|py| py.check_signals()) {
        Some(Err(error)) => {
            raised.get_or_init(|| error);
            false
        }
        signals => signals.is_some(),
    };
    let result = py.detach(|| work(Workers { threads, keep_going: &keep_going }));
    raised.into_inner().map_or(result.map_err(raise), Err)
}
