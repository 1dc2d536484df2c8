//! A game whose draws are supplied one at a time.

use colorcore::Draw;
use pyo3::prelude::*;

use super::Game;
use crate::errors::raise;
use crate::setup::GivenRules;

/// A game whose draws are supplied one at a time.
#[pyclass(module = "colorcore._native")]
#[derive(Clone)]
pub struct Chance(Box<colorcore::Chance>);

#[pymethods]
impl Chance {
    #[new]
    fn new(players: usize, rules: GivenRules) -> PyResult<Self> {
        colorcore::Chance::new(players, rules.0).map(|chance| Self(chance.into())).map_err(raise)
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    /// A plain copy of the game.
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        Game::wrap(py, self.0.game().clone())
    }

    fn draw_is_due(&self) -> bool {
        self.0.is_due()
    }

    fn draw_receiver(&self) -> Option<usize> {
        self.0.receiver()
    }

    /// Each draw that may come, with its probability: a tile's rank, or 20 plus a card's.
    fn draw_outcomes(&self) -> Vec<(usize, f64)> {
        let outcomes = self.0.outcomes();
        let chance = |same: &[Draw]| (same[0].id(), same.len() as f64 / outcomes.len() as f64);
        outcomes.chunk_by(PartialEq::eq).map(chance).collect()
    }

    fn supply(&mut self, draw: usize) -> PyResult<()> {
        Draw::from_id(draw).and_then(|draw| self.0.supply(draw)).map_err(raise)
    }

    fn play(&mut self, id: i64) -> PyResult<()> {
        self.0.play(colorcore::Action::from_id(id)).map_err(raise)
    }
}
