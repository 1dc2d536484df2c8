//! Trained weights.

use colorcore::Policy;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::raise;
use crate::game::View;

#[pyclass(frozen, module = "colorcore._native")]
pub struct Network(colorcore::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(contents: &[u8]) -> PyResult<Self> {
        colorcore::Network::from_bytes(contents).map(Self).map_err(raise)
    }

    #[getter]
    fn checksum(&self) -> u64 {
        self.0.checksum()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Vec<u8>,)) {
        (py.get_type::<Self>(), (self.0.to_bytes(),))
    }
}

pub fn or_shipped(network: Option<&Network>) -> &colorcore::Network {
    network.map_or(&colorcore::Network::SHIPPED, |network| &network.0)
}

#[pyfunction]
pub fn choose_by_network(view: &View, network: Option<&Network>, seed: u64) -> PyResult<u16> {
    Ok(or_shipped(network).choose_for(view.core(), seed).map_err(raise)?.0)
}
