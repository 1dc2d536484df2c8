//! Making an instance of a Python class that extends a native one.

use pyo3::exceptions::PyTypeError;
use pyo3::impl_::pymethods::tp_new_impl;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use pyo3::{PyClass, ffi};

use super::GameOrView;

/// A native class that a public class of the same name extends.
pub trait Extended: PyClass<BaseType = GameOrView> {
    fn cache() -> &'static PyOnceLock<Py<PyType>>;

    #[inline]
    fn public_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
        Self::cache().import(py, "colorcore.engine.game", <Self as PyClass>::NAME)
    }

    /// Puts the value into a new instance of `class`, and runs no `__init__`.
    ///
    /// The safe way is to call `__new__` and fill the instance afterwards. That makes `copy()` half
    /// as slow again, and would let a view be empty.
    #[expect(unsafe_code, reason = "see above")]
    #[inline]
    fn into_instance<'py>(self, class: &Bound<'py, PyType>) -> PyResult<Bound<'py, Self>> {
        let py = class.py();
        // SAFETY: both are types. Unlike `issubclass`, this asks no metaclass.
        if unsafe { ffi::PyType_IsSubtype(class.as_type_ptr(), Self::type_object_raw(py)) } == 0 {
            return Err(PyTypeError::new_err(format!("{class} cannot hold a game or a view")));
        }
        let contents = PyClassInitializer::from(GameOrView).add_subclass(self);
        // SAFETY: `class` extends `Self`, so the result is a new reference to a `Self`.
        unsafe {
            let instance = tp_new_impl::<_, Self>(py, contents, class.as_type_ptr())?;
            Ok(Bound::from_owned_ptr(py, instance).cast_into_unchecked())
        }
    }
}
