//! Search and the solver.

use std::sync::OnceLock;
use std::time::Duration;

use colorcore::{Budget, Error, Guidance, Leaves, Search, Workers};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{interruptible, refuse};
use crate::game::{Game, View};

/// Every legal action, its visits and its value.
type Columns = (Vec<u16>, Vec<u64>, Vec<f32>);

fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|error| refuse(error.to_string()))
}

/// Calls a Python function with flat arrays, and takes flat arrays back.
fn ask(evaluator: &Py<PyAny>, leaves: Leaves) -> PyResult<(Vec<f32>, Vec<f32>)> {
    Python::attach(|py| {
        let observations = leaves.observations.into_flattened().into_flattened().into_pyarray(py);
        let answer =
            evaluator.call1(py, (observations, leaves.masks.into_flattened().into_pyarray(py)))?;
        let (priors, values): (PyReadonlyArray1<f32>, PyReadonlyArray1<f32>) =
            answer.extract(py)?;
        Ok((priors.as_slice()?.to_vec(), values.as_slice()?.to_vec()))
    })
}

/// `budget` is the seconds, or else the simulations. `guidance` is an evaluator and its batch size.
#[pyfunction]
pub fn search(
    py: Python<'_>,
    view: &View,
    budget: (Option<f64>, u64),
    seed: u64,
    threads: Option<usize>,
    root_noise: f32,
    guidance: Option<(Py<PyAny>, usize)>,
) -> PyResult<Columns> {
    let view = view.core()?;
    let budget =
        budget.0.map(duration).transpose()?.map_or(Budget::Simulations(budget.1), Budget::Time);
    let raised = OnceLock::new();
    let found = interruptible(py, threads, |workers| {
        let search = Search { budget, seed, root_noise, workers };
        let Some((evaluator, batch_size)) = &guidance else { return search.analyze(view) };
        let evaluator = &mut |leaves| {
            ask(evaluator, leaves).map_err(|error| {
                raised.get_or_init(|| error);
                Error::Stopped
            })
        };
        search.analyze_guided(view, Guidance { evaluator, batch_size: *batch_size })
    });
    let found = raised.into_inner().map_or(found, Err)?;
    Ok((found.actions.iter().map(|action| action.0).collect(), found.visits, found.values))
}

/// The margin, and the notation of a best move unless the game is over.
#[pyfunction]
pub fn solve(py: Python<'_>, game: &Game, seconds: Option<f64>) -> PyResult<(i32, Option<String>)> {
    let (position, limit) =
        (game.with(|game| *game.position())?, seconds.map(duration).transpose()?);
    let solution =
        interruptible(py, None, |workers: Workers| colorcore::solve(&position, limit, workers))?;
    let best = solution.action.and_then(|action| position.move_of(action).ok());
    Ok((solution.margin, best.map(|best| best.to_string())))
}
