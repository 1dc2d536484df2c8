//! Making an instance of a Python class that extends a native one.

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use pyo3::{PyClass, intern};

/// The public class that extends the native class of the same name.
pub struct Public {
    class: PyOnceLock<Py<PyType>>,
    new: PyOnceLock<Py<PyAny>>,
}

impl Public {
    pub const fn new() -> Self {
        Self { class: PyOnceLock::new(), new: PyOnceLock::new() }
    }

    pub fn class<'py, T: PyClass>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyType>> {
        self.class.import(py, "colorcore.engine.game", <T as PyClass>::NAME)
    }

    /// An instance of `class` that holds nothing yet. No `__init__` is run.
    pub fn blank<'py, T: PyClass>(&self, class: &Bound<'py, PyType>) -> PyResult<Bound<'py, T>> {
        let py = class.py();
        let find = || py.get_type::<T>().getattr(intern!(py, "__new__")).map(Bound::unbind);
        Ok(self.new.get_or_try_init(py, find)?.bind(py).call1((class,))?.cast_into()?)
    }
}

#[cold]
pub fn blank_error(name: &str) -> PyErr {
    PyAttributeError::new_err(format!("this {name} holds nothing: {name}.__init__ has not run"))
}
