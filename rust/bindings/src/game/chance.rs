//! A game whose draws are supplied one at a time, with ids as its adapter passes them.

use colorcore::{Action, Draw, Event, Phase};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};

use super::ids::id_list;
use super::{Game, Request};
use crate::arrays::{Array, row, rows, write};
use crate::errors::raise;
use crate::setup::{GivenRules, RulesPair, rules_pair};

/// The class, and the arguments that make an equal object.
type Recipe<'py> = (Bound<'py, PyType>, (usize, RulesPair, Vec<usize>));

/// An id is a draw's while one is due, and otherwise an action's.
#[pyclass(module = "colorcore._native")]
pub struct Chance(Box<colorcore::Chance>);

fn ids(events: Vec<Event>) -> Vec<usize> {
    let id = |event| match event {
        Event::Draw { draw, .. } => draw.id(),
        Event::Play { action, .. } => action.0.into(),
    };
    events.into_iter().map(id).collect()
}

#[pymethods]
impl Chance {
    /// In place of a seat: a draw is due.
    #[classattr]
    const DRAW: isize = -1;
    /// In place of a seat: the game is over.
    #[classattr]
    const OVER: isize = -4;

    #[new]
    #[pyo3(signature = (players, rules, history = None))]
    fn new(players: usize, rules: GivenRules, history: Option<Vec<i64>>) -> PyResult<Self> {
        let mut chance = Self(colorcore::Chance::new(players, rules.0).map_err(raise)?.into());
        history.into_iter().flatten().try_for_each(|id| chance.apply(id))?;
        Ok(chance)
    }

    fn players(&self) -> usize {
        self.0.game().position().players()
    }

    /// A seat, `DRAW` or `OVER`.
    fn mover(&self) -> isize {
        match self.0.game().position() {
            _ if self.0.is_due() => Self::DRAW,
            position if position.phase() == Phase::Over => Self::OVER,
            position => position.current_player() as isize,
        }
    }

    fn legal_ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if self.0.is_due() {
            PyList::new(py, self.odds().into_iter().map(|(id, _)| id))
        } else {
            id_list(py, &self.0.game().position().legal())
        }
    }

    /// Each draw that may come, with its probability.
    fn odds(&self) -> Vec<(usize, f64)> {
        self.0.probabilities().map(|(draw, chance)| (draw.id(), chance)).collect()
    }

    fn apply(&mut self, id: i64) -> PyResult<()> {
        if !self.0.is_due() {
            let played = self.0.play(Action::from_id(id));
            return Request::Id(Some(id)).worded(played, self.0.game().position()).map_err(raise);
        }
        Draw::from_id(id).and_then(|draw| self.0.supply(draw)).map_err(raise)
    }

    fn rewards(&self) -> Vec<f64> {
        self.0.game().position().rewards()[..self.players()].to_vec()
    }

    /// A plain copy, unless a draw is due.
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, Game>>> {
        (!self.0.is_due()).then(|| Game::wrap(py, self.0.game().clone())).transpose()
    }

    /// The latest position with no draw due, or zeros until the first deal is complete.
    fn observe(&self, player: usize, out: Array<'_, f32>) -> PyResult<()> {
        self.0.game().position().check_player(player).map_err(raise)?;
        write(&out, |entries| {
            match self.0.settled() {
                Some(position) => colorcore::observe(position, player, row(rows(entries))?),
                None => entries.fill(0.0),
            }
            Ok(())
        })
    }

    /// For each event so far: whether it was a draw, who moved or got a card, and its notation.
    fn events(&self) -> Vec<(bool, Option<usize>, String)> {
        let spell = |event| match event {
            Event::Draw { draw, receiver } => (true, receiver, draw.to_string()),
            Event::Play { player, play, .. } => (false, Some(player), play.to_string()),
        };
        self.0.events().into_iter().map(spell).collect()
    }

    /// The ids of a history that `player` cannot tell from this one.
    fn resampled(&self, player: usize, seed: u64) -> PyResult<Vec<usize>> {
        self.0.resampled_events(player, seed).map(ids).map_err(raise)
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        Self(self.0.clone())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let rules = rules_pair(self.0.game().rules());
        (py.get_type::<Self>(), (self.players(), rules, ids(self.0.events())))
    }
}
