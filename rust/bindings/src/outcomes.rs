//! Groups of actions as columns of numbers.

use colorcore::{Features, Grouping, NUM_FEATURES, Outcome};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::game::Source;

pub type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// The actions, sizes, points, counts and features, each in one flat array.
pub type Columns<'py> =
    (Column<'py, i64>, Column<'py, i16>, Column<'py, i16>, Column<'py, i16>, Column<'py, f32>);

pub fn column<T: numpy::Element>(py: Python<'_>, items: impl Iterator<Item = T>) -> Column<'_, T> {
    items.collect::<Vec<_>>().into_pyarray(py)
}

pub fn columns<'py>(py: Python<'py>, all: &[Outcome], features: Vec<Features>) -> Columns<'py> {
    (
        column(py, all.iter().map(|one| one.action.0.into())),
        column(py, all.iter().flat_map(|one| one.sizes.map(i16::from))),
        column(py, all.iter().map(|one| one.points.into())),
        column(py, all.iter().map(|one| one.count as i16)),
        features.into_flattened().into_pyarray(py),
    )
}

pub fn grouping(grouped: bool) -> Grouping {
    if grouped { Grouping::ByTile } else { Grouping::None }
}

/// The groups, and each legal action's group.
#[pyfunction]
pub fn outcomes<'py>(
    py: Python<'py>,
    source: Source,
    grouped: bool,
) -> PyResult<(Columns<'py>, Column<'py, i64>)> {
    let found = source.to_move(|position| {
        let (outcomes, groups) = position.outcomes(grouping(grouped));
        let mut features = vec![[0.0; NUM_FEATURES]; outcomes.len()];
        position.write_features(&outcomes, &mut features);
        (outcomes, groups, features)
    })?;
    let (outcomes, groups, features) = found.unwrap_or_default();
    Ok((columns(py, &outcomes, features), column(py, groups.into_iter().map(|group| group as i64))))
}
