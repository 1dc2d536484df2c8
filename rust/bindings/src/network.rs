//! Trained weights, and what they say of a view.

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arrays::shaped;
use crate::errors::{interruptible, raise, refuse};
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

/// The win chances, or else the margins.
#[pyfunction]
pub fn forecasts<'py>(
    py: Python<'py>,
    views: Vec<Py<View>>,
    network: Option<&Network>,
    chances: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let views: Vec<_> = views.iter().map(|view| view.get().core()).collect();
    let players_of = |view: &&colorcore::View| view.sorted_game().position().players();
    let players = views.first().map_or(0, players_of);
    if let Some(index) = views.iter().position(|view| players_of(view) != players) {
        let own = players_of(&views[index]);
        return Err(refuse(format!("view {index} has {own} players, but the first {players}")));
    }
    let ask = if chances { colorcore::Network::win_chances } else { colorcore::Network::margins };
    let found = interruptible(py, None, |workers| ask(or_shipped(network), &views, workers))?;
    let entries = found.iter().flat_map(|row| &row[..players]).copied().collect();
    Ok(shaped(py, entries, [views.len(), players]))
}

#[pyfunction]
pub fn card_chances<'py>(
    py: Python<'py>,
    view: &View,
    network: Option<&Network>,
) -> PyResult<Bound<'py, PyAny>> {
    let rows = or_shipped(network).card_chances(view.core()).map_err(raise)?;
    let entries = rows.as_flattened().iter().map(|&chance| chance as f32).collect();
    Ok(shaped(py, entries, [rows.len(), colorcore::Card::COUNT]))
}
