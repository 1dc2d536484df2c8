//! The legal ids, as a sequence that builds none.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use colorcore::{Action, LegalSet};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyInt, PyIterator, PyList, PyTuple, PyType};

use super::Source;
use super::ids::{id, id_list};
use crate::errors::refuse;

/// The legal ids of one position, ascending, from `game.actions`. A later move does not change it.
///
/// It equals a list or a tuple of the same ids, and a slice of it is a list.
// Without the GIL, all threads would wait for the free list's lock, and a fork could find it taken.
#[cfg_attr(Py_GIL_DISABLED, pyclass(frozen, sequence, weakref, module = "colorcore"))]
#[cfg_attr(
    not(Py_GIL_DISABLED),
    pyclass(frozen, sequence, weakref, freelist = 4, module = "colorcore")
)]
pub struct LegalActions(LegalSet);

impl LegalActions {
    /// What is seldom asked is left to a list, which defines the answer.
    fn list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        id_list(py, &self.0)
    }
}

/// A plain integer that fits. Anything else takes the slow way.
#[inline]
fn small(value: &Bound<'_, PyAny>) -> Option<i64> {
    value.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// A negative index counts from the end.
#[inline]
pub fn action_at_index(legal: &LegalSet, index: i128) -> PyResult<Action> {
    let from_start = if index < 0 { index + legal.len() as i128 } else { index };
    from_start.try_into().ok().and_then(|index| legal.get(index)).ok_or_else(|| {
        PyIndexError::new_err(format!("{} legal actions have no index {index}", legal.len()))
    })
}

#[pymethods]
impl LegalActions {
    #[new]
    fn new(ids: Vec<i64>) -> PyResult<Self> {
        let actions: Vec<_> = ids.into_iter().map(Action::from_id).collect();
        let legal = LegalSet::listing(&actions);
        legal.map(Self).ok_or_else(|| refuse("no position has these ids as its legal actions"))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = index.py();
        let Some(index) = small(index) else { return self.list(py)?.as_any().get_item(index) };
        action_at_index(&self.0, index.into()).map(|action| id(py, action))
    }

    fn __contains__(&self, value: &Bound<'_, PyAny>) -> PyResult<bool> {
        match small(value) {
            Some(id) => Ok(self.0.contains(Action::from_id(id))),
            None => self.list(value.py())?.contains(value),
        }
    }

    fn __iter__(&self) -> LegalActionsIterator {
        LegalActionsIterator { legal: self.0, given: AtomicUsize::new(0) }
    }

    fn __reversed__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.list(py)?.call_method0("__reversed__")?.try_iter()
    }

    /// Where an id stands, or raises `ValueError`.
    #[pyo3(signature = (value, start = 0, stop = None))]
    fn index(&self, value: &Bound<'_, PyAny>, start: i64, stop: Option<i64>) -> PyResult<usize> {
        let stop = stop.unwrap_or(i64::MAX);
        self.list(value.py())?.call_method1("index", (value, start, stop))?.extract()
    }

    /// 1 for a legal id, and otherwise 0.
    fn count(&self, value: &Bound<'_, PyAny>) -> PyResult<usize> {
        self.__contains__(value).map(usize::from)
    }

    fn __eq__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = other.py();
        let same_kind = other.is_instance_of::<Self>() || other.is_instance_of::<PyTuple>();
        let other = if same_kind { &py.get_type::<PyList>().call1((other,))? } else { other };
        self.list(py)?.call_method1("__eq__", (other,))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.list(py)?.to_tuple().hash()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyList>,))> {
        Ok((py.get_type::<Self>(), (self.list(py)?,)))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("LegalActions({})", self.list(py)?))
    }
}

/// Threads that share one get each id once between them.
#[pyclass(frozen, module = "colorcore._native")]
struct LegalActionsIterator {
    legal: LegalSet,
    given: AtomicUsize,
}

#[pymethods]
impl LegalActionsIterator {
    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        self.legal.get(self.given.fetch_add(1, Relaxed)).map(|action| id(py, action))
    }
}

/// The legal ids, ascending, as an immutable sequence that builds no list.
// Not a property, which would take the name away from a subclass that sets `self.actions`.
#[pyclass(frozen, module = "colorcore._native")]
pub struct ActionsOf;

#[pymethods]
impl ActionsOf {
    #[new]
    fn new() -> Self {
        Self
    }

    /// It looks like a method to `inspect`, so `typing.get_type_hints` must find something.
    #[getter]
    fn __annotations__<'py>(
        _slf: &Bound<'py, Self>,
        py: Python<'py>,
    ) -> PyResult<Bound<'py, PyDict>> {
        [("return", py.get_type::<LegalActions>())].into_py_dict(py)
    }

    fn __get__<'py>(
        slf: &Bound<'py, Self>,
        instance: Option<Source<'_>>,
        _owner: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Some(source) = instance else { return Ok(slf.clone().into_any()) };
        Bound::new(slf.py(), LegalActions(source.legal_set()?)).map(Bound::into_any)
    }
}
