//! Groups of actions as columns of numbers.

use colorcore::{
    Features, GroupFeatures, Grouping, NUM_FEATURES, Outcome, PaddedGroups, check_growth,
};
use numpy::{IntoPyArray, PyArray1};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use crate::arrays::{Array, empty_result, row, rows, shaped, write};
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

/// The groups of some games end to end, with each array of Python's `Outcomes` in one flat vector.
pub struct OutcomeColumns {
    pub actions: Vec<i64>,
    pub sizes: Vec<i16>,
    pub points: Vec<i16>,
    pub counts: Vec<i16>,
    pub features: Vec<f32>,
    pub groups: Vec<i64>,
    /// The features in a row.
    pub width: usize,
}

impl OutcomeColumns {
    /// Only the features need the guess, for which the game is replayed.
    pub fn of(source: Source, grouped: bool, features: bool) -> PyResult<Self> {
        let groups = |game: &colorcore::Game| {
            if features {
                return GroupFeatures::of(game, grouping(grouped));
            }
            let (outcomes, groups) = game.context(None).outcomes(grouping(grouped));
            GroupFeatures { outcomes, groups, features: Vec::new() }
        };
        let found = source.check_turn().ok().map(|()| source.with(groups)).transpose()?;
        let mut columns = Self::with_room_for(found.as_slice(), features)?;
        columns.extend(found.as_slice());
        Ok(columns)
    }

    fn with_room_for(games: &[GroupFeatures], features: bool) -> PyResult<Self> {
        let rows = games.iter().map(|game| game.outcomes.len()).sum();
        let legal = games.iter().map(|game| game.groups.len()).sum();
        let width = if features { NUM_FEATURES } else { 0 };
        let row_bytes = width * size_of::<f32>() + 2 * size_of::<Outcome>();
        check_growth(rows * row_bytes + legal * size_of::<i64>()).map_err(raise)?;
        Ok(Self {
            actions: Vec::with_capacity(rows),
            sizes: Vec::with_capacity(rows * 4),
            points: Vec::with_capacity(rows),
            counts: Vec::with_capacity(rows),
            features: Vec::with_capacity(rows * width),
            groups: Vec::with_capacity(legal),
            width,
        })
    }

    fn extend(&mut self, games: &[GroupFeatures]) {
        for GroupFeatures { outcomes, features, groups } in games {
            let first = self.actions.len() as i64;
            self.groups.extend(groups.iter().map(|&group| first + i64::from(group)));
            self.actions.extend(outcomes.iter().map(|one| i64::from(one.action.0)));
            self.sizes.extend(outcomes.iter().flat_map(|one| one.sizes.map(i16::from)));
            self.points.extend(outcomes.iter().map(|one| i16::from(one.points)));
            self.counts.extend(outcomes.iter().map(|one| one.count as i16));
            self.features.extend_from_slice(features.as_flattened());
        }
    }

    /// An instance of the dataclass `class`, and its attributes.
    fn into_instance<'py>(
        self,
        class: &Bound<'py, PyType>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyDict>)> {
        let py = class.py();
        let rows = self.actions.len();
        let (found, fields) = empty_result(class)?;
        fields.set_item(intern!(py, "actions"), self.actions.into_pyarray(py))?;
        fields.set_item(intern!(py, "sizes"), shaped(py, self.sizes, [rows, 4]))?;
        fields.set_item(intern!(py, "points"), self.points.into_pyarray(py))?;
        fields.set_item(intern!(py, "counts"), self.counts.into_pyarray(py))?;
        fields.set_item(intern!(py, "features"), shaped(py, self.features, [rows, self.width]))?;
        fields.set_item(intern!(py, "groups"), self.groups.into_pyarray(py))?;
        Ok((found, fields))
    }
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
    let columns = OutcomeColumns::of(source, grouped, features)?;
    Ok(columns.into_instance(CLASS.import(py, MODULE, "Outcomes")?)?.0)
}

/// A `colorcore.BatchOutcomes`.
pub fn batch_outcomes<'py>(
    py: Python<'py>,
    games: &[GroupFeatures],
    features: bool,
) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let mut columns = OutcomeColumns::with_room_for(games, features)?;
    for some in games.chunks(1024) {
        py.check_signals()?;
        columns.extend(some);
    }
    let (found, fields) = columns.into_instance(CLASS.import(py, MODULE, "BatchOutcomes")?)?;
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
