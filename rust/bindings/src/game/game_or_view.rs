//! The members of both a game and a view that need no Python value but numbers.

use colorcore::{Phase, Position};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::Source;
use super::ids::id_list;

/// It holds nothing itself: each instance is a `Game` or a `View`.
#[pyclass(frozen, subclass, weakref, module = "colorcore._native")]
pub struct GameOrView;

#[inline(always)]
fn source<'a>(slf: &'a Bound<'_, GameOrView>) -> PyResult<Source<'a>> {
    slf.as_any().extract()
}

#[pymethods]
impl GameOrView {
    /// The number of players.
    #[getter]
    fn players(slf: &Bound<'_, Self>) -> PyResult<usize> {
        source(slf)?.position(Position::players)
    }

    /// Who is to move, or who moved last if the game is over.
    #[getter]
    fn current_player(slf: &Bound<'_, Self>) -> PyResult<usize> {
        source(slf)?.position(Position::current_player)
    }

    /// The actions left in this turn: 2 or 1, and 0 when the game is over.
    #[getter]
    fn actions_left(slf: &Bound<'_, Self>) -> PyResult<u8> {
        source(slf)?.position(Position::actions_left)
    }

    /// Whether the last tile has been removed.
    #[getter]
    fn is_over(slf: &Bound<'_, Self>) -> PyResult<bool> {
        source(slf)?.position(|position| position.phase() == Phase::Over)
    }

    /// Each player's points.
    #[getter]
    fn scores<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(slf.py(), source(slf)?.position(|position| position.scores().to_vec())?)
    }

    /// The players with the highest score; empty until the end.
    #[getter]
    fn winners<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(slf.py(), source(slf)?.position(Position::winners)?)
    }

    /// How many cards each player holds.
    #[getter]
    fn card_counts<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let counts = |position: &Position| -> Vec<_> {
            (0..position.players()).map(|player| position.cards(player).len()).collect()
        };
        PyTuple::new(slf.py(), source(slf)?.position(counts)?)
    }

    /// The id of each legal move, ascending.
    ///
    /// An id depends on the laying order and on the hand. Across transpositions or draws, store
    /// moves, not ids.
    fn legal_actions<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyList>> {
        id_list(slf.py(), &source(slf)?.legal_set()?)
    }

    /// Whether an id, a move or its notation may be played now.
    fn is_legal(slf: &Bound<'_, Self>, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(source(slf)?.check(&r#move.extract()?)?.is_ok())
    }

    /// A 64-bit key that ignores history, laying order and the order of draws to come.
    fn key(slf: &Bound<'_, Self>) -> PyResult<u64> {
        source(slf)?.key()
    }
}
