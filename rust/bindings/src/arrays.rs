//! Access to NumPy arrays that never panics.

use numpy::ndarray::{self, IntoDimension};
use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods, ToPyArray};
use pyo3::prelude::*;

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
