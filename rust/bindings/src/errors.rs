//! The core's errors as Python exceptions, and long work that Ctrl-C can stop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use colorcore::{Error, Workers};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyTimeoutError};
use pyo3::prelude::*;

pub use classes::ColorcoreError;

mod classes {
    pyo3::import_exception!(colorcore.base.errors, ColorcoreError);
    pyo3::import_exception!(colorcore.base.errors, IllegalMoveError);
    pyo3::import_exception!(colorcore.base.errors, NotationError);
    pyo3::import_exception!(colorcore.base.errors, SetupError);
    pyo3::import_exception!(colorcore.base.errors, BeyondMixError);
}

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Illegal { reason, .. } => {
            classes::IllegalMoveError::new_err((message, reason.name()))
        }
        Error::Notation(_) => classes::NotationError::new_err(message),
        Error::Setup(_) => classes::SetupError::new_err(message),
        Error::BeyondMix { tile, .. } => {
            classes::BeyondMixError::new_err((message, tile.to_string()))
        }
        Error::OutOfMemory => PyMemoryError::new_err(message),
        Error::Timeout => PyTimeoutError::new_err(message),
        Error::Stopped => PyKeyboardInterrupt::new_err(message),
    }
}

pub fn refuse(message: impl Into<String>) -> PyErr {
    raise(Error::Setup(message.into()))
}

/// Raises `MemoryError` unless `bytes`, and some to spare, can be allocated now.
#[pyfunction]
pub fn check_memory(bytes: usize) -> PyResult<()> {
    colorcore::check_memory(bytes).map_err(raise)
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

/// Like [`interruptible`], for work that holds an object which a signal handler may use too.
///
/// No handler runs meanwhile. Ctrl-C stops the work, and its handler runs afterwards. If that raises
/// nothing, the work starts again.
pub fn restartable<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    mut work: impl FnMut(Workers) -> colorcore::Result<T> + Send,
) -> PyResult<T> {
    loop {
        let pressed = AtomicBool::new(false);
        let keep_going = || {
            pressed.fetch_or(Python::try_attach(take_ctrl_c).unwrap_or(false), Ordering::Relaxed);
            !pressed.load(Ordering::Relaxed)
        };
        let result = py.detach(|| work(Workers { threads, keep_going: &keep_going }));
        if pressed.into_inner() {
            handle_ctrl_c(py)?;
        }
        if !matches!(result, Err(Error::Stopped)) {
            return result.map_err(raise);
        }
    }
}

/// Whether Ctrl-C was pressed. Python then forgets it, so the caller must see to its handler.
#[expect(unsafe_code, reason = "PyO3 can only look for signals by running their handlers")]
fn take_ctrl_c(_attached: Python<'_>) -> bool {
    // SAFETY: the thread is attached.
    unsafe { pyo3::ffi::PyOS_InterruptOccurred() != 0 }
}

/// Calls the handler itself. If the signal were raised again, an event loop would hear it twice.
fn handle_ctrl_c(py: Python<'_>) -> PyResult<()> {
    let signal = py.import("signal")?;
    let number = signal.getattr("SIGINT")?;
    let frame = py.import("sys")?.call_method0("_getframe").ok();
    signal.call_method1("getsignal", (&number,))?.call1((number, frame)).map(drop)
}
