//! Rollouts. Each works on a copy of the game, so other threads may use that meanwhile.

use std::hash::{BuildHasher, RandomState};
use std::iter::once_with;
use std::time::Instant;

use colorcore::{Action, Record, RolloutStart, Rollouts, VectorEnv, Workers};
use numpy::PyReadonlyArray2;
use numpy::ndarray::IntoDimension;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyString, PyType};

use crate::arrays::{empty_result, shaped};
use crate::batch::Batch;
use crate::errors::{check_memory, interruptible, raise};
use crate::game::{Game, Request, Source, View};
use crate::policy::{Policy, cores, named};
use crate::setup::GivenRules;

/// The positions that are copied between two looks for Ctrl-C.
const POSITIONS: usize = 4096;
/// The most games of a short rollout.
const FEW: usize = 64;

/// The seed, the policies, the threads and `max_actions`.
type Options = (u64, Vec<Py<Policy>>, Option<usize>, Option<u32>);
/// For each player and card, the chance that they hold it.
pub type Beliefs<'py> = Option<PyReadonlyArray2<'py, f64>>;
/// A `colorcore.Rollouts`, and the games if they were kept.
type Recorded<'py> = (Bound<'py, PyAny>, Option<Batch>);

/// Where the rollouts and samples of a game or a view begin. Python refuses beliefs for a game.
pub fn start_of(source: Source, beliefs: Beliefs) -> PyResult<RolloutStart> {
    match (source, beliefs) {
        (Source::Game(game), _) => game.with(|game| RolloutStart::from(&*game)),
        (Source::View(view), None) => Ok(view.into()),
        (Source::View(view), Some(beliefs)) => {
            RolloutStart::believing(view, beliefs.as_slice()?.as_chunks().0).map_err(raise)
        }
    }
}

/// A search asks for every sample, so a plain seed skips Python's check.
#[pyfunction]
pub fn sample<'py>(
    view: &View,
    beliefs: Beliefs,
    seed: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, Game>> {
    static CHECK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = seed.py();
    let seed = match plain_number(seed) {
        Some(seed) => seed,
        None => CHECK.import(py, "colorcore.base.checks", "seed")?.call1((seed,))?.extract()?,
    };
    if beliefs.is_none() {
        return Game::wrap(py, view.core().sample(seed));
    }
    Game::wrap(py, start_of(Source::View(view.core()), beliefs)?.sample(seed, 0))
}

/// Copies of many positions.
#[pyclass(frozen, module = "colorcore._native")]
pub struct Starts(Vec<RolloutStart>);

#[pymethods]
impl Starts {
    #[new]
    fn new(positions: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut starts = reserved(positions.len()?)?;
        for (index, position) in positions.try_iter()?.enumerate() {
            let position = position?;
            let Ok(source) = position.extract() else {
                let kind = position.get_type().name()?;
                let message = format!("position {index} must be a Game or a View, not {kind}");
                return Err(PyTypeError::new_err(message));
            };
            push_start(&mut starts, source)?;
            if index.is_multiple_of(POSITIONS) {
                position.py().check_signals()?;
            }
        }
        Ok(Self(starts))
    }

    #[staticmethod]
    fn of_batch(py: Python<'_>, batch: &Batch) -> PyResult<Self> {
        let mut starts = reserved(batch.with(py, |env, _| Ok(env.batch.size()))?)?;
        batch.with(py, |env, _| {
            let mut games = (0..env.batch.size()).map(|row| env.batch.game(row));
            games.try_for_each(|game| game.map(|game| starts.push(game.into())))
        })?;
        Ok(Self(starts))
    }

    /// That of the first position.
    #[getter]
    fn players(&self) -> usize {
        self.0.first().map_or(0, RolloutStart::players)
    }
}

/// Like [`start_of`], but a game is copied only once.
fn push_start(starts: &mut Vec<RolloutStart>, source: Source) -> PyResult<()> {
    match source {
        Source::Game(game) => game.with(|game| starts.extend(once_with(|| (&*game).into())))?,
        Source::View(view) => starts.push(view.into()),
    }
    Ok(())
}

fn reserved(count: usize) -> PyResult<Vec<RolloutStart>> {
    if count > POSITIONS {
        check_memory(count * size_of::<RolloutStart>())?;
    }
    Ok(Vec::with_capacity(count))
}

fn run<T: Send>(
    py: Python<'_>,
    &(seed, ref policies, threads, max_actions): &Options,
    work: impl FnOnce(Rollouts) -> colorcore::Result<T> + Send,
) -> PyResult<T> {
    let policies = &cores(policies);
    interruptible(py, threads, |workers| work(Rollouts { seed, policies, max_actions, workers }))
}

/// A `colorcore.Rollouts` with arrays of these shapes.
fn result(
    py: Python<'_>,
    record: Record,
    by_game_and_player: impl IntoDimension + Copy,
    by_game: impl IntoDimension + Copy,
    by_player: impl IntoDimension,
) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = CLASS.import(py, "colorcore.engine.results", "Rollouts")?;
    let (result, fields) = empty_result(class)?;
    fields.set_item(intern!(py, "scores"), shaped(py, record.scores, by_game_and_player))?;
    fields.set_item(intern!(py, "lengths"), shaped(py, record.lengths, by_game))?;
    fields.set_item(intern!(py, "win_rates"), shaped(py, record.win_rates, by_player))?;
    fields.set_item(intern!(py, "margins"), shaped(py, record.margins, by_game_and_player))?;
    fields.set_item(intern!(py, "done"), shaped(py, record.done, by_game))?;
    Ok(result)
}

fn kept(record: &mut Record, &(seed, _, threads, _): &Options) -> PyResult<Option<Batch>> {
    let env = record.games.take().map(|games| VectorEnv::of(games, seed)).transpose();
    Ok(env.map_err(raise)?.map(|env| Batch::holding(env, threads)))
}

#[pyfunction]
pub fn rollout<'py>(
    py: Python<'py>,
    source: Source,
    beliefs: Beliefs,
    games: usize,
    keep: bool,
    options: Options,
) -> PyResult<Recorded<'py>> {
    let starts = &[start_of(source, beliefs)?];
    let players = starts[0].players();
    let mut record = run(py, &options, |rollouts| rollouts.record(starts, games, keep))?;
    let kept = kept(&mut record, &options)?;
    Ok((result(py, record, [games, players], games, players)?, kept))
}

/// A few games by a named policy, which take less time than Python's checks would. It gives `None`
/// unless every argument is plainly right.
#[pyfunction]
pub fn short_rollout<'py>(
    source: Source,
    games: &Bound<'py, PyAny>,
    seed: Option<&Bound<'py, PyAny>>,
    policy: &Bound<'py, PyAny>,
    threads: Option<&Bound<'py, PyAny>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = games.py();
    let count = |given| {
        plain_number(given).and_then(|n| n.try_into().ok()).filter(|n| (1..=FEW).contains(n))
    };
    let plain = || {
        let policy = named(policy.cast_exact::<PyString>().ok()?.to_str().ok()?)?;
        let threads = threads.map_or(Some(None), |given| count(given).map(Some))?;
        Some((
            count(games)?,
            seed.map_or_else(|| Some(fresh_seed()), plain_number)?,
            policy,
            threads,
        ))
    };
    let Some((games, seed, policy, threads)) = plain() else { return Ok(None) };
    let starts = &[start_of(source, None)?];
    let players = starts[0].players();
    let play = |workers: Workers| {
        let rollouts = Rollouts { seed, policies: &[policy], max_actions: None, workers };
        rollouts.record(starts, games, false)
    };
    // One uniform game is over about as soon as the GIL could be released and taken again.
    let record = if games == 1 && policy.is_uniform() {
        play(Workers::default()).map_err(raise)?
    } else {
        interruptible(py, threads, play)?
    };
    result(py, record, [games, players], games, players).map(Some)
}

fn plain_number(given: &Bound<'_, PyAny>) -> Option<u64> {
    given.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// Far quicker than asking the system. The clock keeps the children of a fork apart.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(Instant::now())
}

#[pyfunction]
pub fn rollouts<'py>(
    py: Python<'py>,
    starts: &Starts,
    games: usize,
    keep: bool,
    options: Options,
) -> PyResult<Recorded<'py>> {
    let count = starts.0.len();
    let players = starts.players();
    let mut record = run(py, &options, |rollouts| rollouts.record(&starts.0, games, keep))?;
    let kept = kept(&mut record, &options)?;
    Ok((result(py, record, [count, games, players], [count, games], [count, players])?, kept))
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

/// The actions, win rates, mean scores, margins and gap errors.
#[pyfunction]
pub fn evaluate<'py>(
    py: Python<'py>,
    view: &View,
    beliefs: Beliefs,
    actions: Vec<Bound<'_, PyAny>>,
    games: u64,
    options: Options,
) -> PyResult<[Bound<'py, PyAny>; 5]> {
    let actions = legal_actions(view.core(), &actions)?;
    let start = start_of(Source::View(view.core()), beliefs)?;
    let found = run(py, &options, |rollouts| rollouts.evaluate(&start, &actions, games))?;
    let count = found.len();
    let players = start.players();
    let by_player = |means: fn(&colorcore::Statistics) -> [f64; 4]| {
        let rows = found.iter().flat_map(|one| means(&one.statistics).into_iter().take(players));
        shaped(py, rows.collect(), [count, players])
    };
    Ok([
        shaped(py, actions.iter().map(|action| i64::from(action.0)).collect(), count),
        by_player(colorcore::Statistics::win_rates),
        by_player(colorcore::Statistics::mean_scores),
        shaped(py, found.iter().map(|one| one.margin).collect(), count),
        shaped(py, found.iter().map(|one| one.gap_error).collect(), count),
    ])
}

/// Plays the games with numbers in `games`, each from a fresh deal. It gives the win rates and mean
/// scores by player, and the mean length.
#[pyfunction]
pub fn tally_deals(
    py: Python<'_>,
    players: usize,
    rules: GivenRules,
    games: (u64, u64),
    options: Options,
) -> PyResult<(Vec<f64>, Vec<f64>, f64)> {
    let start = RolloutStart::deals(players, &rules.0).map_err(raise)?;
    let sums = run(py, &options, |rollouts| rollouts.statistics(&start, games.0..games.1))?;
    let [wins, scores] = [sums.win_rates(), sums.mean_scores()].map(|all| all[..players].to_vec());
    Ok((wins, scores, sums.mean_length()))
}
