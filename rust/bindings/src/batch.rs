//! Batches. Their work runs without the GIL and writes straight into NumPy's arrays.

use std::sync::{Mutex, PoisonError};

use colorcore::{Action, Opponents, Policy, Stepped};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::arrays::{Array, rows, write};
use crate::errors::{interruptible, raise};
use crate::game::Game;
use crate::outcomes::{Column, Columns, column, grouping, joined};
use crate::setup::GivenRules;
use crate::values::Named;

#[pyclass(frozen, module = "colorcore._native")]
pub struct Batch(Mutex<colorcore::Batch>);

/// Cuts `entries` at `offsets`, into one slice for each game.
fn cut<'a, T>(mut entries: &'a mut [T], offsets: &[i64]) -> Vec<&'a mut [T]> {
    let lengths = offsets.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]) as usize);
    lengths.map(|length| entries.split_off_mut(..length).unwrap_or_default()).collect()
}

impl Batch {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut colorcore::Batch) -> colorcore::Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
            .map_err(raise)
    }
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
    ) -> PyResult<Self> {
        let deal = |workers: colorcore::Workers| {
            colorcore::Batch::new(size, players, rules.0, seed, workers)
        };
        interruptible(py, threads, deal).map(|batch| Self(Mutex::new(batch)))
    }

    fn game<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, Game>> {
        Game::wrap(py, self.with(py, |batch| Ok(batch.game(row)?.clone()))?)
    }

    fn start_from(&self, py: Python<'_>, row: usize, game: &Game) -> PyResult<()> {
        let game = game.copied()?;
        self.with(py, |batch| batch.start_from(row, *game))
    }

    /// For each game: the number of its deal, and its actions so far.
    fn progress(&self, py: Python<'_>) -> PyResult<Vec<(u64, Vec<u16>)>> {
        let ids = |actions: &[Action]| actions.iter().map(|action| action.0).collect();
        self.with(py, |batch| {
            Ok(batch.progress().map(|(deal, actions)| (deal, ids(actions))).collect())
        })
    }

    fn restore(&self, py: Python<'_>, progress: Vec<(u64, Vec<u16>)>) -> PyResult<()> {
        self.with(py, |batch| {
            progress.into_iter().enumerate().try_for_each(|(row, (deal, ids))| {
                batch.restore(row, deal, &ids.into_iter().map(Action).collect::<Vec<_>>())
            })
        })
    }

    fn current_players(&self, py: Python<'_>, out: Array<'_, i64>) -> PyResult<()> {
        write(&out, |out| self.with(py, |batch| batch.current_players(out)))
    }

    fn observe(
        &self,
        py: Python<'_>,
        out: Array<'_, f32>,
        seats: Option<PyReadonlyArray1<i64>>,
    ) -> PyResult<()> {
        let seats = seats.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        write(&out, |out| self.with(py, |batch| batch.observe(seats, rows(rows(out)))))
    }

    fn allows(
        &self,
        py: Python<'_>,
        actions: PyReadonlyArray1<i64>,
        out: Array<'_, bool>,
    ) -> PyResult<()> {
        let actions = actions.as_slice()?;
        write(&out, |out| self.with(py, |batch| batch.allows(actions, out)))
    }

    fn write_masks(&self, py: Python<'_>, out: Array<'_, u8>) -> PyResult<()> {
        write(&out, |out| self.with(py, |batch| batch.write_masks(rows(out))))
    }

    fn count_actions(&self, py: Python<'_>, out: Array<'_, i64>) -> PyResult<()> {
        write(&out, |out| self.with(py, |batch| batch.count_actions(out)))
    }

    fn list_actions(
        &self,
        py: Python<'_>,
        offsets: PyReadonlyArray1<i64>,
        ids: Array<'_, i64>,
    ) -> PyResult<()> {
        let offsets = offsets.as_slice()?;
        write(&ids, |ids| self.with(py, |batch| batch.list_actions(&mut cut(ids, offsets))))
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
        let fill = |ids: &mut [i64], sizes: &mut [i16], points: &mut [i16]| {
            let games = cut(ids, offsets)
                .into_iter()
                .zip(cut(rows(sizes), offsets))
                .zip(cut(points, offsets));
            let mut games: Vec<_> =
                games.map(|((ids, sizes), points)| (ids, sizes, points)).collect();
            self.with(py, |batch| batch.preview(&mut games))
        };
        write(&ids, |ids| write(&sizes, |sizes| write(&points, |points| fill(ids, sizes, points))))
    }

    /// The groups, each legal action's group, and each game's number of groups.
    fn outcomes<'py>(
        &self,
        py: Python<'py>,
        grouped: bool,
    ) -> PyResult<(Columns<'py>, Column<'py, i64>, Column<'py, i64>)> {
        let games = self.with(py, |batch| batch.groups(grouping(grouped)))?;
        let (columns, groups) = joined(py, &games);
        Ok((columns, groups, column(py, games.iter().map(|game| game.outcomes.len() as i64))))
    }

    fn write_slots(
        &self,
        py: Python<'_>,
        features: Array<'_, f32>,
        actions: Array<'_, i64>,
    ) -> PyResult<()> {
        write(&features, |features| {
            write(&actions, |actions| {
                self.with(py, |batch| batch.write_slots(rows(rows(features)), rows(actions)))
            })
        })
    }

    fn choose(&self, py: Python<'_>, policy: &str, call: u64, out: Array<'_, i64>) -> PyResult<()> {
        let policy = Policy::named(policy)?;
        write(&out, |out| self.with(py, |batch| batch.choose(policy, call, out)))
    }

    /// `opponents` is the agent's seats, and a policy or `None` for each seat that follows.
    fn step(
        &self,
        py: Python<'_>,
        actions: PyReadonlyArray1<i64>,
        picked: PyReadonlyArray1<bool>,
        opponents: Option<(PyReadonlyArray1<i64>, Vec<Option<String>>)>,
        call: u64,
        out: (Array<'_, f32>, Array<'_, i32>, Array<'_, bool>),
    ) -> PyResult<()> {
        let (rewards, scores, done) = out;
        let names = opponents.iter().flat_map(|(_, names)| names);
        let policies = names.map(|name| name.as_deref().map(Policy::named).transpose());
        let policies = &policies.collect::<PyResult<Vec<_>>>()?;
        let seats = opponents.as_ref().map(|(seats, _)| seats.as_slice()).transpose()?;
        let (actions, picked) = (actions.as_slice()?, picked.as_slice()?);
        let step = |rewards: &mut [f32], scores: &mut [i32], done: &mut [bool]| {
            let out = Stepped { rewards, scores, done };
            self.with(py, |batch| match seats {
                Some(seats) => {
                    batch.step_against(actions, picked, Opponents { seats, policies, call }, out)
                }
                None => batch.step(actions, picked, out),
            })
        };
        write(&rewards, |rewards| {
            write(&scores, |scores| write(&done, |done| step(rewards, scores, done)))
        })
    }

    fn reset(&self, py: Python<'_>, picked: PyReadonlyArray1<bool>) -> PyResult<()> {
        let picked = picked.as_slice()?;
        self.with(py, |batch| batch.reset(picked))
    }
}
