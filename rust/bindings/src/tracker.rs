//! Following a game from outside, and a game's past.

use colorcore::{Card, Due, Move, PlayedMove, Tile};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::game::{Game, Source, View};
use crate::values::{Named, Parsed, values};

/// The player, the move, its points, its phase, and the tile that it laid or removed.
type Step = (usize, String, u8, &'static str, Option<String>);

#[pyfunction]
pub fn steps(source: Source) -> PyResult<Vec<Step>> {
    let spell = |PlayedMove { player, play, points, phase, placement }| {
        (player, play.to_string(), points, phase.name(), placement.map(|laid| laid.to_string()))
    };
    Ok(source.with(colorcore::Game::steps)?.into_iter().map(spell).collect())
}

/// The game or the view after so many moves.
#[pyfunction]
pub fn at<'py>(py: Python<'py>, source: Source, count: usize) -> PyResult<Bound<'py, PyAny>> {
    Ok(match source {
        Source::Game(game) => Game::wrap(py, game.with(|game| game.at(count))?)?.into_any(),
        Source::View(view) => View::wrap(py, view.at(count))?.into_any(),
    })
}

/// It never changes: an entry gives a new one. So taking an entry back needs no inverse.
#[pyclass(frozen, module = "colorcore._native")]
pub struct Tracker(Box<colorcore::Tracker>);

impl Tracker {
    fn after(
        &self,
        enter: impl FnOnce(&mut colorcore::Tracker) -> colorcore::Result<()>,
    ) -> PyResult<Self> {
        let mut next = self.0.clone();
        enter(&mut next).map_err(raise)?;
        Ok(Self(next))
    }
}

#[pymethods]
impl Tracker {
    #[new]
    fn new(like: &Game, player: usize) -> PyResult<Self> {
        let tracker = like.with(|game| colorcore::Tracker::new(game, player))?;
        Ok(Self(tracker.map_err(raise)?.into()))
    }

    /// What is due, from whom, and its first place and its end in the bag or the deck.
    fn due(&self) -> Option<(&'static str, Option<usize>, usize, usize)> {
        Some(match self.0.due()? {
            Due::Move { player } => ("move", Some(player), 0, 0),
            Due::Tiles { player, places } => ("tiles", player, places.start, places.end),
            Due::Cards { player, places } => ("cards", Some(player), places.start, places.end),
        })
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, View>>> {
        self.0.view().map(|view| View::wrap(py, view)).transpose()
    }

    fn play(&self, r#move: Parsed<Move>) -> PyResult<Self> {
        self.after(|tracker| tracker.play(r#move.0))
    }

    fn draw(&self, tiles: Vec<Parsed<Tile>>) -> PyResult<Self> {
        self.after(|tracker| tracker.draw(&values(tiles)))
    }

    fn deal(&self, cards: Vec<Parsed<Card>>) -> PyResult<Self> {
        self.after(|tracker| tracker.deal(&values(cards)))
    }
}
