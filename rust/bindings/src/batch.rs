//! Batches. Their work runs without the GIL and writes straight into NumPy's arrays.

use std::sync::{Mutex, PoisonError};

use colorcore::{
    Action, Half, Opponents, PaddedGroups, Phase, Position, Preview, Stepped, VectorEnv, Workers,
};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrays::{Array, rows, write};
use crate::errors::{check_memory, interruptible, restartable};
use crate::game::{Game, Source};
use crate::outcomes::{batch_outcomes, grouping};
use crate::policy::{Policy, cores};
use crate::rollout::{Beliefs, start_of};
use crate::setup::{GivenRules, RulesPair, rules_pair};

/// The games that become Python's objects between two checks of the memory.
const ROWS: usize = 256;
/// An upper bound on the bytes of a game's progress, here and as Python's objects.
const PROGRESS_BYTES: usize = 4096;
/// An upper bound on the bytes of the slices that a call makes for each game.
const SLICE_BYTES: usize = 128;

/// The agent's seats, and a policy or `None` for each seat that follows.
type GivenOpponents<'py> = (PyReadonlyArray1<'py, i64>, Vec<Option<Py<Policy>>>);

#[pyclass(frozen, module = "colorcore._native")]
pub struct Batch {
    env: Mutex<VectorEnv>,
    threads: Option<usize>,
    /// What `threads` stands for. Counting the cores takes longer than a small call.
    cores: usize,
}

/// Cuts `entries` at `offsets`, into one slice for each game.
fn cut<'a, T>(mut entries: &'a mut [T], offsets: &[i64]) -> Vec<&'a mut [T]> {
    let lengths = offsets.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]) as usize);
    lengths.map(|length| entries.split_off_mut(..length).unwrap_or_default()).collect()
}

impl Batch {
    pub fn holding(env: VectorEnv, threads: Option<usize>) -> Self {
        Self { env: env.into(), threads, cores: threads.unwrap_or_else(colorcore::cores) }
    }

    /// Ctrl-C may stop `work`, and it may then be called again. So it must be whole or not at all.
    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        mut work: impl FnMut(&mut VectorEnv, Workers) -> colorcore::Result<T> + Send,
    ) -> PyResult<T> {
        restartable(py, Some(self.cores), |workers| {
            work(&mut self.env.lock().unwrap_or_else(PoisonError::into_inner), workers)
        })
    }
}

/// `size` games that fit a game or a view, each with what a rollout redraws drawn anew.
#[pyfunction]
pub fn samples(
    py: Python<'_>,
    source: Source,
    beliefs: Beliefs,
    size: usize,
    seed: u64,
) -> PyResult<Batch> {
    let start = start_of(source, beliefs)?;
    let sample = |row| Ok(start.sample(seed, row as u64));
    let env = interruptible(py, None, |workers| {
        VectorEnv::of(colorcore::Batch::new(size, sample, workers)?, seed)
    })?;
    Ok(Batch::holding(env, None))
}

#[pymethods]
impl Batch {
    #[classattr]
    const GAME_BYTES: usize = colorcore::Batch::GAME_BYTES;

    #[new]
    fn new(
        py: Python<'_>,
        size: usize,
        players: usize,
        rules: GivenRules,
        seed: u64,
        threads: Option<usize>,
        autoreset: bool,
    ) -> PyResult<Self> {
        let mut env = interruptible(py, threads, |workers| {
            VectorEnv::new(size, players, rules.0, seed, workers)
        })?;
        env.autoreset = autoreset;
        Ok(Self::holding(env, threads))
    }

    /// The number of games and of players.
    fn shape(&self, py: Python<'_>) -> PyResult<(usize, usize)> {
        self.with(py, |env, _| Ok((env.batch.size(), env.batch.players())))
    }

    /// The rules, the seed, the threads and `autoreset`.
    fn settings(&self, py: Python<'_>) -> PyResult<(RulesPair, u64, Option<usize>, bool)> {
        self.with(py, |env, _| {
            Ok((rules_pair(env.rules()), env.seed(), self.threads, env.autoreset))
        })
    }

    fn take(&self, py: Python<'_>, rows: PyReadonlyArray1<usize>, call: u64) -> PyResult<Self> {
        let rows = rows.as_slice()?;
        let env = self.with(py, |env, workers| env.take(rows, call, workers))?;
        Ok(Self { env: env.into(), ..*self })
    }

    /// `other` must be the caller's own copy, or two threads could each wait for the other's lock.
    fn put(&self, py: Python<'_>, rows: PyReadonlyArray1<usize>, other: &Self) -> PyResult<()> {
        let rows = rows.as_slice()?;
        self.with(py, |env, _| {
            env.put(rows, &other.env.lock().unwrap_or_else(PoisonError::into_inner))
        })
    }

    fn game<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, Game>> {
        let game = self.with(py, |env, _| env.batch.game(row))?;
        // Callers keep a copy of every game, as a list or a pickle.
        if row.is_multiple_of(ROWS) {
            check_memory(0)?;
        }
        Game::wrap(py, game)
    }

    fn start_from(&self, py: Python<'_>, row: usize, game: &Game) -> PyResult<()> {
        let game = game.copied()?;
        self.with(py, |env, _| env.start_from(row, (*game).clone()))
    }

    /// For each game: the number of its deal, and its actions so far unless it was given.
    fn progress<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let all = PyList::empty(py);
        for first in (0..).step_by(ROWS) {
            py.check_signals()?;
            check_memory(ROWS * PROGRESS_BYTES)?;
            let ids =
                |actions: &[Action]| actions.iter().map(|action| action.0).collect::<Vec<_>>();
            let some = self.with(py, |env, _| {
                let rows = env.progress().skip(first).take(ROWS);
                Ok(rows.map(|(deal, actions)| (deal, actions.map(ids))).collect::<Vec<_>>())
            })?;
            if some.is_empty() {
                break;
            }
            some.into_iter().try_for_each(|one| all.append(one))?;
        }
        Ok(all)
    }

    fn restore(&self, py: Python<'_>, progress: &Bound<'_, PyAny>) -> PyResult<()> {
        for (row, one) in progress.try_iter()?.enumerate() {
            let (deal, ids): (u64, Vec<u16>) = one?.extract()?;
            let actions: Vec<_> = ids.into_iter().map(Action).collect();
            self.with(py, |env, _| env.restore(row, deal, &actions))?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn current_players(&self, py: Python<'_>, out: Array<'_, i64>) -> PyResult<()> {
        write(&out, |out| self.with(py, |env, workers| env.batch.current_players(out, workers)))
    }

    fn scores(&self, py: Python<'_>, out: Array<'_, i32>) -> PyResult<()> {
        write(&out, |out| {
            self.with(py, |env, _| {
                let scores = env.batch.positions().flat_map(Position::scores);
                out.iter_mut().zip(scores).for_each(|(out, score)| *out = *score);
                Ok(())
            })
        })
    }

    fn is_over(&self, py: Python<'_>, out: Array<'_, bool>) -> PyResult<()> {
        write(&out, |out| {
            self.with(py, |env, _| {
                let phases = env.batch.positions().map(Position::phase);
                out.iter_mut().zip(phases).for_each(|(out, phase)| *out = phase == Phase::Over);
                Ok(())
            })
        })
    }

    fn keys(&self, py: Python<'_>, out: Array<'_, u64>) -> PyResult<()> {
        write(&out, |out| self.with(py, |env, workers| env.batch.keys(out, workers)))
    }

    fn observe(
        &self,
        py: Python<'_>,
        out: Array<'_, f32>,
        seats: Option<PyReadonlyArray1<i64>>,
    ) -> PyResult<()> {
        let seats = seats.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        write(&out, |out| {
            self.with(py, |env, workers| env.batch.observe(seats, rows(rows(out)), workers))
        })
    }

    fn allows(
        &self,
        py: Python<'_>,
        actions: PyReadonlyArray1<i64>,
        out: Array<'_, bool>,
    ) -> PyResult<()> {
        let actions = actions.as_slice()?;
        write(&out, |out| self.with(py, |env, workers| env.batch.allows(actions, out, workers)))
    }

    /// `out` is a view of the `float16` array.
    fn observe_halves(&self, py: Python<'_>, out: Array<'_, Half>) -> PyResult<()> {
        write(&out, |out| {
            self.with(py, |env, workers| env.batch.observe_halves(rows(rows(out)), workers))
        })
    }

    fn write_masks(&self, py: Python<'_>, out: Array<'_, u8>, packed: bool) -> PyResult<()> {
        write(&out, |out| {
            self.with(py, |env, workers| {
                if packed {
                    env.batch.write_packed_masks(rows(out), workers)
                } else {
                    env.batch.write_masks(rows(out), workers)
                }
            })
        })
    }

    fn count_actions(&self, py: Python<'_>, out: Array<'_, i64>) -> PyResult<()> {
        write(&out, |out| self.with(py, |env, workers| env.batch.count_actions(out, workers)))
    }

    fn list_actions(
        &self,
        py: Python<'_>,
        offsets: PyReadonlyArray1<i64>,
        ids: Array<'_, i64>,
    ) -> PyResult<()> {
        let offsets = offsets.as_slice()?;
        check_memory(offsets.len() * SLICE_BYTES)?;
        write(&ids, |ids| {
            self.with(py, |env, workers| env.batch.list_actions(&mut cut(ids, offsets), workers))
        })
    }

    fn preview(
        &self,
        py: Python<'_>,
        offsets: PyReadonlyArray1<i64>,
        ids: Array<'_, i64>,
        sizes: Array<'_, i16>,
        points: Array<'_, i16>,
    ) -> PyResult<()> {
        let offsets = offsets.as_slice()?;
        check_memory(offsets.len() * SLICE_BYTES)?;
        let fill = |ids: &mut [i64], sizes: &mut [i16], points: &mut [i16]| {
            let games = cut(ids, offsets).into_iter().zip(cut(rows(sizes), offsets));
            let games = games.zip(cut(points, offsets));
            let mut games: Vec<_> = games
                .map(|((actions, sizes), points)| Preview { actions, sizes, points })
                .collect();
            self.with(py, |env, workers| env.batch.preview(&mut games, workers))
        };
        write(&ids, |ids| write(&sizes, |sizes| write(&points, |points| fill(ids, sizes, points))))
    }

    /// About how many groups the picked games have, and how many legal actions.
    fn count_groups(
        &self,
        py: Python<'_>,
        grouped: bool,
        picked: PyReadonlyArray1<bool>,
    ) -> PyResult<(usize, usize)> {
        let picked = picked.as_slice()?;
        self.with(py, |env, _| Ok(env.batch.count_groups(grouping(grouped), picked)))
    }

    fn outcomes<'py>(
        &self,
        py: Python<'py>,
        grouped: bool,
        features: bool,
        picked: PyReadonlyArray1<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let picked = picked.as_slice()?;
        let games = self.with(py, |env, workers| {
            env.batch.groups(grouping(grouped), features, picked, workers)
        })?;
        batch_outcomes(py, &games, features)
    }

    fn write_padded_groups(
        &self,
        py: Python<'_>,
        features: Array<'_, f32>,
        actions: Array<'_, i64>,
    ) -> PyResult<()> {
        let fill = |features: &mut [f32], actions: &mut [i64]| {
            let games = rows(rows(features)).iter_mut().zip(rows(actions));
            check_memory(games.len() * SLICE_BYTES)?;
            let mut games: Vec<_> =
                games.map(|(features, actions)| PaddedGroups { features, actions }).collect();
            self.with(py, |env, workers| env.batch.padded_groups(&mut games, workers))
        };
        write(&features, |features| write(&actions, |actions| fill(features, actions)))
    }

    fn choose(
        &self,
        py: Python<'_>,
        policies: Vec<Py<Policy>>,
        call: u64,
        picked: PyReadonlyArray1<bool>,
        out: Array<'_, i64>,
    ) -> PyResult<()> {
        let policies = &cores(&policies);
        let picked = picked.as_slice()?;
        write(&out, |out| {
            self.with(py, |env, workers| {
                env.batch.choose(policies, &env.policy_rng(call), picked, out, workers)
            })
        })
    }

    /// With opponents, a game that ends stays until it is reset.
    fn step(
        &self,
        py: Python<'_>,
        actions: PyReadonlyArray1<i64>,
        picked: PyReadonlyArray1<bool>,
        opponents: Option<GivenOpponents>,
        call: u64,
        out: (Array<'_, f32>, Array<'_, i32>, Array<'_, bool>),
    ) -> PyResult<()> {
        let (rewards, scores, done) = out;
        let given = opponents.iter().flat_map(|(_, given)| given);
        let policies: &Vec<_> =
            &given.map(|one| one.as_ref().map(|one| one.get().core())).collect();
        let seats = opponents.as_ref().map(|(seats, _)| seats.as_slice()).transpose()?;
        let actions = actions.as_slice()?;
        let picked = picked.as_slice()?;
        let step = |rewards: &mut [f32], scores: &mut [i32], done: &mut [bool]| {
            self.with(py, |env, workers| {
                let out = Stepped { rewards, scores, done };
                let Some(seats) = seats else { return env.step(actions, picked, out, workers) };
                let opponents = Opponents { seats, policies, rng: &env.policy_rng(call) };
                env.batch.step(actions, picked, Some(opponents), out, workers)
            })
        };
        write(&rewards, |rewards| {
            write(&scores, |scores| write(&done, |done| step(rewards, scores, done)))
        })
    }

    fn reset(&self, py: Python<'_>, picked: PyReadonlyArray1<bool>) -> PyResult<()> {
        let picked = picked.as_slice()?;
        self.with(py, |env, workers| env.reset(picked, workers))
    }
}
