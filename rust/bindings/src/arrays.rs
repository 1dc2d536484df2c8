//! Access to NumPy arrays that never panics.

use numpy::ndarray::{self, IntoDimension};
use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods, ToPyArray};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::errors::refuse;

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// Calls `write` with the entries of an array in C order.
pub fn write<T: Element, R>(
    array: &Array<'_, T>,
    write: impl FnOnce(&mut [T]) -> PyResult<R>,
) -> PyResult<R> {
    if !array.is_c_contiguous() {
        return Err(refuse("out must be in C order"));
    }
    let mut array =
        array.try_readwrite().map_err(|error| refuse(format!("cannot write to out: {error}")))?;
    write(array.as_slice_mut()?)
}

/// Groups entries into rows of `N`.
pub fn rows<T, const N: usize>(entries: &mut [T]) -> &mut [[T; N]] {
    entries.as_chunks_mut().0
}

/// The one row of `N` that `entries` must be.
pub fn row<T, const N: usize>(entries: &mut [T]) -> PyResult<&mut [T; N]> {
    entries.try_into().map_err(|_| refuse("out has the wrong size"))
}

/// An instance of a dataclass of arrays, and the dict for its fields. Calling the class would take
/// longer than a short rollout, or than finding the groups of one game.
#[inline]
pub fn empty_result<'py>(
    class: &Bound<'py, PyType>,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyDict>)> {
    let py = class.py();
    let result = class.call_method1(intern!(py, "__new__"), (class,))?;
    let fields = result.getattr(intern!(py, "__dict__"))?.cast_into()?;
    Ok((result, fields))
}

/// An array of these entries.
pub fn shaped<T: Element + Copy>(
    py: Python<'_>,
    entries: Vec<T>,
    shape: impl IntoDimension,
) -> Bound<'_, PyAny> {
    /// Up to here a copy is quicker than the object that would own the entries.
    const MAX_COPIED: usize = 256;
    let array = ndarray::Array::from_shape_vec(shape.into_dimension(), entries);
    let array = array.expect("the entries fill the shape");
    if array.len() <= MAX_COPIED { array.to_pyarray(py) } else { array.into_pyarray(py) }.into_any()
}
