//! Action ids as Python's integers, and lists of them.

use colorcore::{Action, LegalSet, NUM_ACTIONS};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList};

/// Every id, made once, so that giving one out allocates nothing.
#[inline]
fn ids(py: Python<'_>) -> &'static [Py<PyInt>] {
    static IDS: PyOnceLock<Vec<Py<PyInt>>> = PyOnceLock::new();
    IDS.get_or_init(py, || (0..NUM_ACTIONS).map(|id| PyInt::new(py, id).unbind()).collect())
}

#[inline]
pub fn id(py: Python<'_>, action: Action) -> Bound<'_, PyAny> {
    ids(py)[usize::from(action.0)].bind(py).clone().into_any()
}

/// `PyList::new` makes two calls into Python for each id. One call takes 30% less time, and these
/// lists are half of a loop over `legal_actions()`.
#[expect(unsafe_code, reason = "see above")]
pub fn id_list<'py>(py: Python<'py>, legal: &LegalSet) -> PyResult<Bound<'py, PyList>> {
    let ids = ids(py);
    // SAFETY: the thread is attached. `PyList_New` returns a new list, or null with an error set.
    let list = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyList_New(legal.len() as isize))? };
    let mut filled = 0;
    legal.each_run(
        #[inline(always)]
        |run| {
            for id in &ids[run] {
                // SAFETY: the list checks the index, and takes over the reference.
                unsafe { ffi::PyList_SetItem(list.as_ptr(), filled, new_reference(id.bind(py))) };
                filled += 1;
            }
        },
    );
    assert_eq!(filled as usize, legal.len(), "a list with a gap must not reach Python");
    Ok(list.cast_into()?)
}

/// What `Py_INCREF` is in the stable ABI of Python 3.11, which later releases keep working.
#[cfg(all(Py_LIMITED_API, not(any(Py_3_12, Py_GIL_DISABLED, py_sys_config = "Py_REF_DEBUG"))))]
#[expect(unsafe_code, reason = "see `id_list`")]
#[inline(always)]
fn new_reference(id: &Bound<'_, PyInt>) -> *mut ffi::PyObject {
    // SAFETY: the object is alive, and only interpreters with a GIL load this ABI. We hold it.
    unsafe { (*id.as_ptr()).ob_refcnt += 1 };
    id.as_ptr()
}

#[cfg(not(all(
    Py_LIMITED_API,
    not(any(Py_3_12, Py_GIL_DISABLED, py_sys_config = "Py_REF_DEBUG"))
)))]
#[inline(always)]
fn new_reference(id: &Bound<'_, PyInt>) -> *mut ffi::PyObject {
    id.clone().into_ptr()
}
