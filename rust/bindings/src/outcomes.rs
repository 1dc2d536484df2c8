//! Groups of actions as columns of numbers.

use colorcore::{Features, GroupFeatures, Grouping, Outcome, PaddedGroups};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arrays::{Array, row, rows, write};
use crate::errors::check_memory;
use crate::game::{Game, Source};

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

/// The groups of some games end to end, and for each legal action the row of its group.
pub fn joined<'py>(
    py: Python<'py>,
    games: &[GroupFeatures],
) -> PyResult<(Columns<'py>, Column<'py, i64>)> {
    let rows = games.iter().map(|game| game.outcomes.len()).sum();
    let actions = games.iter().map(|game| game.groups.len()).sum();
    let featured = games.iter().map(|game| game.features.len()).sum();
    check_memory(
        featured * size_of::<Features>()
            + rows * 4 * size_of::<Outcome>()
            + actions * size_of::<i64>(),
    )?;
    let mut outcomes = Vec::with_capacity(rows);
    let mut features = Vec::with_capacity(featured);
    let mut groups = Vec::with_capacity(actions);
    for game in games {
        py.check_signals()?;
        groups
            .extend(game.groups.iter().map(|&group| (outcomes.len() + usize::from(group)) as i64));
        outcomes.extend_from_slice(&game.outcomes);
        features.extend_from_slice(&game.features);
    }
    Ok((columns(py, &outcomes, features), groups.into_pyarray(py)))
}

#[pyfunction]
pub fn outcomes<'py>(
    py: Python<'py>,
    source: Source,
    grouped: bool,
) -> PyResult<(Columns<'py>, Column<'py, i64>)> {
    let groups = |()| source.with(|game| GroupFeatures::of(game, grouping(grouped)));
    joined(py, source.check_turn().ok().map(groups).transpose()?.as_slice())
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
