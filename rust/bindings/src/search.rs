//! Search and the solver.

use std::sync::Arc;
use std::time::Duration;

use colorcore::{Action, Analysis, Budget, Guidance, Rating, Search, Workers};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{check_memory, interruptible, raise, refuse};
use crate::game::{Game, View};
use crate::network::{Network, or_shipped};
use crate::outcomes::{Column, Columns, column, columns, grouping};
use crate::rollout::legal_actions;

/// Every legal action, its visits, its value and its share of the policy; and the root's value.
type Found<'py> = (Column<'py, i64>, Column<'py, i64>, Column<'py, f32>, Column<'py, f32>, f32);

fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|error| refuse(error.to_string()))
}

/// The seconds, or else the simulations.
fn budget_of((seconds, simulations): (Option<f64>, u64)) -> PyResult<Budget> {
    Ok(seconds.map(duration).transpose()?.map_or(Budget::Simulations(simulations), Budget::Time))
}

fn found(py: Python<'_>, analysis: Analysis) -> PyResult<Found<'_>> {
    check_memory(0)?;
    Ok((
        column(py, analysis.actions.iter().map(|action| action.0.into())),
        column(py, analysis.visits.into_iter().map(|visits| visits as i64)),
        analysis.values.into_pyarray(py),
        analysis.policy.into_pyarray(py),
        analysis.value,
    ))
}

#[pyfunction]
pub fn search<'py>(
    py: Python<'py>,
    view: &View,
    network: Option<&Network>,
    budget: (Option<f64>, u64),
    seed: u64,
    threads: Option<usize>,
    root_noise: f32,
) -> PyResult<Found<'py>> {
    let view = view.core();
    let network = or_shipped(network);
    let budget = budget_of(budget)?;
    let search = |workers: Workers| {
        Search { seed, root_noise, workers, ..Search::new(network, budget) }.analyze(view)
    };
    found(py, interruptible(py, threads, search)?)
}

/// The actions, the columns of their ratings, and the number of samples.
type Rated<'py> = (Column<'py, i64>, [Column<'py, f64>; 4], u64);

fn rated<'py>(
    py: Python<'py>,
    actions: &[Action],
    (ratings, samples): (Vec<Rating>, u64),
) -> Rated<'py> {
    let fields: [fn(&Rating) -> f64; 4] =
        [|one| one.win_chance, |one| one.margin, |one| one.error, |one| one.gap_error];
    let columns = fields.map(|field| column(py, ratings.iter().map(field)));
    (column(py, actions.iter().map(|action| action.0.into())), columns, samples)
}

#[pyfunction]
pub fn rate<'py>(
    view: &Bound<'py, View>,
    network: Option<&Network>,
    moves: Vec<Bound<'py, PyAny>>,
    budget: (Option<f64>, u64),
    seed: u64,
    threads: Option<usize>,
    play_out: bool,
) -> PyResult<Rated<'py>> {
    let py = view.py();
    let view = view.get().core();
    let network = or_shipped(network);
    let budget = budget_of(budget)?;
    let actions = legal_actions(view, &moves)?;
    let found = interruptible(py, threads, |workers| {
        let search = Search { seed, workers, ..Search::new(network, budget) };
        if play_out { search.play_out(view, &actions) } else { search.rate(view, &actions) }
    })?;
    Ok(rated(py, &actions, found))
}

/// The constants of a guided search, as attributes.
#[derive(FromPyObject)]
pub struct Constants {
    grouped: bool,
    considered: usize,
    value_scale: f32,
    visit_offset: f32,
    read_hands: bool,
}

impl Constants {
    fn guidance(self, budget: Budget, batch_size: usize, root_noise: f32) -> Guidance {
        let Self { grouped, considered, value_scale, visit_offset, read_hands } = self;
        let grouping = grouping(grouped);
        Guidance {
            budget,
            batch_size,
            root_noise,
            grouping,
            considered,
            value_scale,
            visit_offset,
            read_hands,
        }
    }
}

/// Its arrays are flat.
#[pyclass(frozen, module = "colorcore._native")]
pub struct Leaves(Arc<colorcore::Leaves>);

#[pymethods]
impl Leaves {
    /// The offsets, and the outcomes without their features.
    fn outcomes<'py>(&self, py: Python<'py>) -> PyResult<(Column<'py, i64>, Columns<'py>)> {
        check_memory(2 * size_of_val(&self.0.outcomes[..]))?;
        let offsets = column(py, [0].iter().chain(&self.0.ends).map(|&end| end as i64));
        Ok((offsets, columns(py, &self.0.outcomes, Vec::new())))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Column<'py, f32>> {
        let observations = py.detach(|| self.0.observations()).map_err(raise)?;
        Ok(observations.into_flattened().into_flattened().into_pyarray(py))
    }

    fn features<'py>(&self, py: Python<'py>, threads: Option<usize>) -> PyResult<Column<'py, f32>> {
        let features = interruptible(py, threads, |workers| self.0.features(workers))?;
        Ok(features.into_flattened().into_pyarray(py))
    }
}

#[pyclass(module = "colorcore._native")]
pub struct GuidedSearch(colorcore::GuidedSearch);

#[pymethods]
impl GuidedSearch {
    #[new]
    fn new(
        views: Vec<(Bound<'_, View>, u64)>,
        budget: (Option<f64>, u64),
        batch_size: usize,
        root_noise: f32,
        constants: Constants,
    ) -> PyResult<Self> {
        let guidance = constants.guidance(budget_of(budget)?, batch_size, root_noise);
        check_memory(views.len() * size_of::<colorcore::View>())?;
        let views = views.iter().map(|(view, seed)| (view.get().core().clone(), *seed));
        colorcore::GuidedSearch::new(guidance, views.collect()).map(Self).map_err(raise)
    }

    /// The next leaves, or `None` at the end.
    fn leaves(&mut self, py: Python<'_>) -> PyResult<Option<Leaves>> {
        Ok(interruptible(py, None, |workers| self.0.leaves(workers))?.map(Leaves))
    }

    fn answer(
        &mut self,
        logits: PyReadonlyArray1<f32>,
        values: PyReadonlyArray1<f32>,
    ) -> PyResult<()> {
        self.0.answer(logits.as_slice()?, values.as_slice()?).map_err(raise)
    }

    fn analyses<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Found<'py>>> {
        self.0.take_analyses().into_iter().map(|analysis| found(py, analysis)).collect()
    }
}

#[pyclass(module = "colorcore._native")]
pub struct GuidedRating {
    rating: colorcore::GuidedRating,
    actions: Vec<Action>,
}

#[pymethods]
impl GuidedRating {
    #[new]
    fn new(
        view: &View,
        moves: Vec<Bound<'_, PyAny>>,
        budget: (Option<f64>, u64),
        seed: u64,
        batch_size: usize,
        constants: Constants,
    ) -> PyResult<Self> {
        let actions = legal_actions(view.core(), &moves)?;
        let guidance = constants.guidance(budget_of(budget)?, batch_size, 0.0);
        let rating = colorcore::GuidedRating::new(guidance, view.core().clone(), &actions, seed);
        Ok(Self { rating: rating.map_err(raise)?, actions })
    }

    /// The next leaves, or `None` at the end.
    fn leaves(&mut self, py: Python<'_>) -> PyResult<Option<Leaves>> {
        Ok(interruptible(py, None, |workers| self.rating.leaves(workers))?.map(Leaves))
    }

    fn answer(
        &mut self,
        logits: PyReadonlyArray1<f32>,
        values: PyReadonlyArray1<f32>,
    ) -> PyResult<()> {
        self.rating.answer(logits.as_slice()?, values.as_slice()?).map_err(raise)
    }

    fn ratings<'py>(&self, py: Python<'py>) -> Rated<'py> {
        rated(py, &self.actions, self.rating.ratings())
    }
}

/// The margin, and the notation of a best move unless the game is over.
#[pyfunction]
pub fn solve(py: Python<'_>, game: &Game, seconds: Option<f64>) -> PyResult<(i32, Option<String>)> {
    let position = game.with(|game| *game.position())?;
    let limit = seconds.map(duration).transpose()?;
    let solution =
        interruptible(py, None, |workers: Workers| colorcore::solve(&position, limit, workers))?;
    let best = solution.action.and_then(|action| position.move_of(action).ok());
    Ok((solution.margin, best.map(|best| best.to_string())))
}
