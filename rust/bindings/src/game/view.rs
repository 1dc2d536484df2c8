//! What only a view can do. It never changes, so it needs no lock.

use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::GameOrView;
use super::class::{Public, blank_error};

static PUBLIC: Public = Public::new();

/// Filled as soon as it is made.
#[pyclass(frozen, subclass, extends = GameOrView, module = "colorcore._native")]
pub struct View(OnceLock<Box<colorcore::View>>);

impl View {
    /// A new `colorcore.View`.
    pub fn wrap(
        py: Python<'_>,
        view: impl Into<Box<colorcore::View>>,
    ) -> PyResult<Bound<'_, Self>> {
        Self::wrap_as(PUBLIC.class::<Self>(py)?, view.into())
    }

    fn wrap_as<'py>(
        class: &Bound<'py, PyType>,
        view: Box<colorcore::View>,
    ) -> PyResult<Bound<'py, Self>> {
        let new = PUBLIC.blank::<Self>(class)?;
        new.get().0.get_or_init(|| view);
        Ok(new)
    }

    pub fn core(&self) -> PyResult<&colorcore::View> {
        self.0.get().map(Box::as_ref).ok_or_else(|| blank_error("View"))
    }
}

#[pymethods]
impl View {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        PyClassInitializer::from(GameOrView).add_subclass(Self(OnceLock::new()))
    }

    /// A copy of `view` in this class.
    #[classmethod]
    #[pyo3(name = "_of")]
    fn of<'py>(class: &Bound<'py, PyType>, view: &Self) -> PyResult<Bound<'py, Self>> {
        Self::wrap_as(class, Box::new(view.core()?.clone()))
    }

    /// Whose view it is.
    #[getter]
    fn player(&self) -> PyResult<usize> {
        Ok(self.core()?.player())
    }
}
