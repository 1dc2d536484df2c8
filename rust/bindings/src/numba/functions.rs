//! The table's functions. Each gives what the member of the same name gives in Python.

use std::mem::MaybeUninit;

use colorcore::{MAX_THREADS, POLICIES, Phase, Policy, Position, Rollouts};
use pyo3::prelude::*;

use super::answer;
use super::values::{Actions, Array, Arrays, Handle, Integer, Owner, Text};
use crate::errors::{interruptible, raise, refuse};
use crate::game::questions::preview_columns;
use crate::game::{Game, Request, action_at_index};
use crate::outcomes::OutcomeColumns;
use crate::rollout::start_of;

type Out<'a, T> = &'a mut MaybeUninit<T>;

/// `MAX_GAMES` in `base/checks.py`.
const MAX_GAMES: u64 = 10u64.pow(12);

/// Takes an argument in. It returns null, with Python's error set, for what is no game or view.
pub extern "C" fn hold(object: &Py<PyAny>) -> Option<Box<Handle>> {
    Python::attach(|py| Handle::of(object.bind(py)).map_err(|error| error.restore(py)).ok())
}

/// Hands a result out, as a new reference.
pub extern "C" fn object(handle: &Handle) -> Py<PyAny> {
    Python::attach(|py| match handle {
        Handle::Game(game) => game.clone_ref(py).into_any(),
        Handle::View(view) => view.clone_ref(py).into_any(),
    })
}

/// Unless it is attached, PyO3 only notes the reference, and a loop of copies would fill the memory.
pub extern "C" fn release_handle(handle: Box<Handle>) {
    Python::try_attach(|_| drop(handle));
}

pub extern "C" fn release_arrays(_: Box<Owner>) {}

pub extern "C" fn players(handle: &Handle, out: Out<usize>) -> bool {
    answer(out, || handle.source().position(Position::players))
}

pub extern "C" fn player(handle: &Handle, out: Out<usize>) -> bool {
    answer(out, || Ok(handle.view()?.player()))
}

pub extern "C" fn current_player(handle: &Handle, out: Out<usize>) -> bool {
    answer(out, || handle.source().position(Position::current_player))
}

pub extern "C" fn is_over(handle: &Handle, out: Out<bool>) -> bool {
    answer(out, || handle.source().position(|position| position.phase() == Phase::Over))
}

pub extern "C" fn key(handle: &Handle, out: Out<u64>) -> bool {
    answer(out, || handle.source().key())
}

pub extern "C" fn scores(handle: &Handle, out: Out<Arrays<1>>) -> bool {
    answer(out, || {
        let scores = handle.source().position(|position| position.scores().to_vec())?;
        Ok(Arrays::new(scores, |scores| [Array::of(scores)]))
    })
}

pub extern "C" fn actions(handle: &Handle, out: Out<Actions>) -> bool {
    answer(out, || handle.source().legal_set().map(|legal| Actions { len: legal.len(), legal }))
}

pub extern "C" fn action_at(actions: &Actions, index: &Integer, out: Out<i64>) -> bool {
    answer(out, || Ok(action_at_index(&actions.legal, index.0)?.0.into()))
}

pub extern "C" fn list_actions(actions: &Actions, out: Out<Arrays<1>>) -> bool {
    answer(out, || {
        let mut ids = Vec::with_capacity(actions.len);
        actions.legal.each_run(|run| ids.extend(run.map(|id| id as i64)));
        Ok(Arrays::new(ids, |ids| [Array::of(ids)]))
    })
}

pub extern "C" fn copy(handle: &Handle, out: Out<Box<Handle>>) -> bool {
    answer(out, || Python::attach(|py| Handle::of(&Game::copy(handle.game()?.bind(py))?)))
}

pub extern "C" fn play(handle: &Handle, id: &Integer, out: Out<()>) -> bool {
    let request = Request::Id(id.0.try_into().ok());
    answer(out, || handle.game()?.get().with(|game| request.play(game))?.map_err(raise))
}

pub extern "C" fn view(handle: &Handle, player: &Integer, out: Out<Box<Handle>>) -> bool {
    answer(out, || {
        Python::attach(|py| {
            let player = player.0.into_pyobject(py)?;
            Handle::of(Game::view(handle.game()?.bind(py), &player)?.as_any())
        })
    })
}

pub extern "C" fn sample(handle: &Handle, seed: &Integer, out: Out<Box<Handle>>) -> bool {
    answer(out, || {
        let game = handle.view()?.sample(seed.seed()?);
        Python::attach(|py| Handle::of(Game::wrap(py, game)?.as_any()))
    })
}

pub extern "C" fn preview(handle: &Handle, out: Out<Arrays<3>>) -> bool {
    answer(out, || {
        Ok(Arrays::new(preview_columns(handle.source())?, |(actions, sizes, points)| {
            let rows = actions.len();
            [Array::of(actions), Array::shaped(sizes, rows, 4), Array::of(points)]
        }))
    })
}

pub extern "C" fn outcomes(
    handle: &Handle,
    grouped: &bool,
    features: &bool,
    out: Out<Arrays<6>>,
) -> bool {
    answer(out, || {
        Ok(Arrays::new(OutcomeColumns::of(handle.source(), *grouped, *features)?, |found| {
            let rows = found.actions.len();
            [
                Array::of(&mut found.actions),
                Array::shaped(&mut found.sizes, rows, 4),
                Array::of(&mut found.points),
                Array::of(&mut found.counts),
                Array::shaped(&mut found.features, rows, found.width),
                Array::of(&mut found.groups),
            ]
        }))
    })
}

fn named(policy: &Text) -> PyResult<&'static dyn Policy> {
    let given = policy.bytes().trim_ascii();
    let found = POLICIES.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(given));
    found.map(|&(_, policy)| policy).ok_or_else(|| {
        let names: Vec<_> = POLICIES.iter().map(|(name, _)| format!("'{name}'")).collect();
        refuse(format!("policy must be {}", names.join(" or ")))
    })
}

pub extern "C" fn rollout(
    handle: &Handle,
    games: &Integer,
    seed: &Integer,
    policy: &Text,
    threads: &Integer,
    max_actions: &Integer,
    out: Out<Arrays<5>>,
) -> bool {
    answer(out, || {
        let games = games.within("games", 1, MAX_GAMES)? as usize;
        let seed = seed.seed()?;
        let policies = &[named(policy)?];
        let threads = threads.or_none("threads", 1, 1 << 31)?;
        let threads = threads.map(|threads| MAX_THREADS.min(threads as usize));
        let limit = max_actions.or_none("max_actions", 0, i64::MAX as u64)?;
        let max_actions = limit.map(|limit| limit.try_into().unwrap_or(u32::MAX));
        let starts = [start_of(handle.source(), None)?];
        let players = starts[0].players();
        let record = Python::attach(|py| {
            interruptible(py, threads, |workers| {
                Rollouts { seed, policies, max_actions, workers }.record(&starts, games, false)
            })
        })?;
        Ok(Arrays::new(record, |record| {
            [
                Array::shaped(&mut record.scores, games, players),
                Array::of(&mut record.lengths),
                Array::of(&mut record.win_rates),
                Array::shaped(&mut record.margins, games, players),
                Array::of(&mut record.done),
            ]
        }))
    })
}
