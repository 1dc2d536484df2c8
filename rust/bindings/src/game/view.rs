//! What only a view can do. It never changes, so it needs no lock.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::GameOrView;
use super::class::Extended;

#[pyclass(frozen, subclass, extends = GameOrView, module = "colorcore._native")]
pub struct View(Box<colorcore::View>);

impl Extended for View {
    fn cache() -> &'static PyOnceLock<Py<PyType>> {
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        &CLASS
    }
}

impl View {
    /// A new `colorcore.View`.
    pub fn wrap(
        py: Python<'_>,
        view: impl Into<Box<colorcore::View>>,
    ) -> PyResult<Bound<'_, Self>> {
        Self(view.into()).into_instance(Self::public_class(py)?)
    }

    pub fn core(&self) -> &colorcore::View {
        &self.0
    }
}

#[pymethods]
impl View {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyClassInitializer<Self>> {
        Err(PyTypeError::new_err("a View comes from game.view(player) or View.from_json(text)"))
    }

    /// A copy of `view` in this class.
    #[classmethod]
    #[pyo3(name = "_of")]
    fn of<'py>(class: &Bound<'py, PyType>, view: &Self) -> PyResult<Bound<'py, Self>> {
        Self(view.0.clone()).into_instance(class)
    }

    /// Whose view it is.
    #[getter]
    fn player(&self) -> usize {
        self.0.player()
    }
}
