//! Groups of actions as columns of numbers.

use colorcore::{
    Features, GroupFeatures, Grouping, NUM_FEATURES, Outcome, PaddedGroups, check_growth,
};
use numpy::{IntoPyArray, PyArray1};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use crate::arrays::{Array, row, rows, shaped, write};
use crate::errors::raise;
use crate::game::{Game, Source};

const MODULE: &str = "colorcore.engine.outcomes";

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

/// The groups of a game or a view. Only the features need the guess, for which the game is replayed.
pub fn groups_of(game: &colorcore::Game, grouped: bool, features: bool) -> GroupFeatures {
    if features {
        return GroupFeatures::of(game, grouping(grouped));
    }
    let (outcomes, groups) = game.context(None).outcomes(grouping(grouped));
    GroupFeatures { outcomes, groups, features: Vec::new() }
}

/// An instance of the dataclass `class`, with the groups of some games end to end, and its attributes.
///
/// Calling the class would take longer than finding the groups of one game.
fn joined<'py>(
    class: &Bound<'py, PyType>,
    games: &[GroupFeatures],
    features: bool,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyDict>)> {
    let py = class.py();
    let rows = games.iter().map(|game| game.outcomes.len()).sum();
    let legal = games.iter().map(|game| game.groups.len()).sum();
    let width = if features { NUM_FEATURES } else { 0 };
    let row_bytes = width * size_of::<f32>() + 2 * size_of::<Outcome>();
    check_growth(rows * row_bytes + legal * size_of::<i64>()).map_err(raise)?;

    let mut actions = Vec::with_capacity(rows);
    let mut sizes = Vec::with_capacity(rows);
    let mut points = Vec::with_capacity(rows);
    let mut counts = Vec::with_capacity(rows);
    let mut values = Vec::with_capacity(rows * width);
    let mut groups = Vec::with_capacity(legal);
    for (index, game) in games.iter().enumerate() {
        if index % 1024 == 1023 {
            py.check_signals()?;
        }
        let first = actions.len() as i64;
        groups.extend(game.groups.iter().map(|&group| first + i64::from(group)));
        actions.extend(game.outcomes.iter().map(|one| i64::from(one.action.0)));
        sizes.extend(game.outcomes.iter().map(|one| one.sizes.map(i16::from)));
        points.extend(game.outcomes.iter().map(|one| i16::from(one.points)));
        counts.extend(game.outcomes.iter().map(|one| one.count as i16));
        values.extend_from_slice(game.features.as_flattened());
    }

    let found = class.call_method1(intern!(py, "__new__"), (class,))?;
    let fields = found.getattr(intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
    fields.set_item(intern!(py, "actions"), actions.into_pyarray(py))?;
    fields.set_item(intern!(py, "sizes"), shaped(py, sizes.into_flattened(), [rows, 4]))?;
    fields.set_item(intern!(py, "points"), points.into_pyarray(py))?;
    fields.set_item(intern!(py, "counts"), counts.into_pyarray(py))?;
    fields.set_item(intern!(py, "features"), shaped(py, values, [rows, width]))?;
    fields.set_item(intern!(py, "groups"), groups.into_pyarray(py))?;
    Ok((found, fields))
}

/// A `colorcore.Outcomes`.
#[pyfunction]
pub fn outcomes<'py>(
    py: Python<'py>,
    source: Source,
    grouped: bool,
    features: bool,
) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let groups = |()| source.with(|game| groups_of(game, grouped, features));
    let found = source.check_turn().ok().map(groups).transpose()?;
    Ok(joined(CLASS.import(py, MODULE, "Outcomes")?, found.as_slice(), features)?.0)
}

/// A `colorcore.BatchOutcomes`.
pub fn batch_outcomes<'py>(
    py: Python<'py>,
    games: &[GroupFeatures],
    features: bool,
) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let (found, fields) = joined(CLASS.import(py, MODULE, "BatchOutcomes")?, games, features)?;
    let ends = games.iter().scan(0, |end, game| {
        *end += game.outcomes.len() as i64;
        Some(*end)
    });
    fields.set_item(intern!(py, "offsets"), column(py, std::iter::once(0).chain(ends)))?;
    Ok(found)
}

#[pyfunction]
pub fn write_padded_groups(
    game: &Game,
    features: Array<'_, f32>,
    actions: Array<'_, i64>,
) -> PyResult<()> {
    write(&features, |features| {
        write(&actions, |actions| {
            let features = row(rows(features))?;
            let actions = row(actions)?;
            game.with(|game| PaddedGroups { features, actions }.write(game))
        })
    })
}
