//! Rollouts. Each works on a copy of the position, so other threads may use the game meanwhile.

use colorcore::{Action, RolloutStart, Rollouts, Statistics};
use pyo3::prelude::*;

use crate::arrays::{Array, write};
use crate::errors::{interruptible, raise};
use crate::game::{Request, Source, View};
use crate::setup::GivenRules;
use crate::values::policy_named;

/// The seed, the policy and the threads.
type Options = (u64, String, Option<usize>);
/// Win rates and mean scores by player, and the mean length.
type Means = (Vec<f64>, Vec<f64>, f64);

fn means(statistics: &Statistics, players: usize) -> Means {
    (
        statistics.win_rates()[..players].to_vec(),
        statistics.mean_scores()[..players].to_vec(),
        statistics.mean_length(),
    )
}

fn run<T: Send>(
    py: Python<'_>,
    (seed, policy, threads): Options,
    work: impl FnOnce(Rollouts) -> colorcore::Result<T> + Send,
) -> PyResult<T> {
    let policy = policy_named(&policy)?;
    interruptible(py, threads, |workers| work(Rollouts { seed, policy, workers }))
}

#[pyfunction]
pub fn rollout(
    py: Python<'_>,
    source: Source,
    scores: Array<'_, i32>,
    lengths: Array<'_, i32>,
    options: Options,
) -> PyResult<Means> {
    let start = match source {
        Source::Game(game) => game.with(|game| RolloutStart::from(&*game))?,
        Source::View(view) => RolloutStart::from(view),
    };
    let statistics = write(&scores, |scores| {
        write(&lengths, |lengths| {
            run(py, options, |rollouts| rollouts.record(&start, scores, lengths))
        })
    })?;
    Ok(means(&statistics, start.players()))
}

/// The action that each id, move or notation means, or the error for the first illegal one.
pub fn legal_actions(view: &colorcore::View, moves: &[Bound<'_, PyAny>]) -> PyResult<Vec<Action>> {
    let position = view.sorted_game().position();
    let legal = |request: &Bound<'_, PyAny>| {
        let request: Request = request.extract()?;
        Source::View(view)
            .check(&request)?
            .map_err(|reason| raise(request.refusal(position, reason)))
    };
    moves.iter().map(legal).collect()
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    view: &View,
    actions: Vec<Bound<'_, PyAny>>,
    games: u64,
    options: Options,
) -> PyResult<Vec<(u16, Means)>> {
    let view = view.core();
    let actions = legal_actions(view, &actions)?;
    let each = run(py, options, |rollouts| rollouts.evaluate(view, &actions, games))?;
    let players = view.sorted_game().position().players();
    let row = |(action, statistics): (&Action, _)| (action.0, means(&statistics, players));
    Ok(actions.iter().zip(each).map(row).collect())
}

/// Plays the games with numbers in `games`, each from a fresh deal.
#[pyfunction]
pub fn tally_deals(
    py: Python<'_>,
    players: usize,
    rules: GivenRules,
    games: (u64, u64),
    options: Options,
) -> PyResult<Means> {
    let start = RolloutStart::deals(players, &rules.0).map_err(raise)?;
    let statistics = run(py, options, |rollouts| rollouts.statistics(&start, games.0..games.1))?;
    Ok(means(&statistics, players))
}
