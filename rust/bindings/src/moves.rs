//! Moves as Python's values. A user's search keeps them in sets and dicts, so they hash and compare
//! natively, and each one is made only once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use colorcore::{Card, Cell, Move, Tile};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};

use crate::values::Parsed;

/// The native base of `Place`, `Remove` and `Score`.
#[pyclass(frozen, subclass, module = "colorcore._native")]
pub struct BaseMove(
    /// The move and its hash. Empty from `__new__` until `__init__`.
    OnceLock<(Move, u64)>,
);

impl BaseMove {
    #[inline]
    fn held(&self) -> PyResult<&(Move, u64)> {
        self.0.get().ok_or_else(|| PyAttributeError::new_err("this move's __init__ was not called"))
    }

    pub fn core(&self) -> PyResult<Move> {
        self.held().map(|&(play, _)| play)
    }
}

#[pymethods]
impl BaseMove {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> Self {
        Self(OnceLock::new())
    }

    #[pyo3(name = "_hold")]
    fn hold(&self, notation: Parsed<Move>) -> PyResult<()> {
        let Parsed(play) = notation;
        let mut hasher = DefaultHasher::new();
        play.hash(&mut hasher);
        self.0
            .set((play, hasher.finish()))
            .map_err(|_| PyAttributeError::new_err("a move cannot change"))
    }

    fn __str__(&self) -> PyResult<String> {
        self.core().map(|play| play.to_string())
    }

    fn __hash__(&self) -> PyResult<u64> {
        self.held().map(|&(_, hash)| hash)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(slf.get().core()? == other.get().core()? && slf.get_type().is(other.get_type()))
    }
}

/// Moves are kept for the cells this close to the start tile. Few games reach further.
const REACH: i32 = 16;
const WIDTH: usize = 2 * REACH as usize;
const TURNS: usize = 6;

type Slot = OnceLock<Py<PyAny>>;

/// Where a move's value is kept. No lock is held while Python runs, so a fork finds none taken.
#[inline]
fn slot(play: Move) -> Option<&'static Slot> {
    /// For each cell: its placements, and last its removal.
    type Slots = [Slot; Tile::KINDS * TURNS + 1];
    static CELLS: [OnceLock<Box<Slots>>; WIDTH * WIDTH] = [const { OnceLock::new() }; _];
    static CARDS: [Slot; Card::COUNT] = [const { OnceLock::new() }; _];

    let at = |Cell { q, r }| {
        let [q, r] = [q, r].map(|n: i32| n.wrapping_add(REACH) as usize);
        let cell = (q < WIDTH && r < WIDTH).then(|| &CELLS[q * WIDTH + r])?;
        Some(cell.get_or_init(|| Box::new([const { OnceLock::new() }; _])))
    };
    match play {
        Move::Place(laid) => at(laid.cell)?.get(laid.tile.index() * TURNS + usize::from(laid.turn)),
        Move::Remove(cell) => at(cell)?.last(),
        Move::Score(card) => CARDS.get(card.index()),
    }
}

/// The `Place`, `Remove` or `Score` for a move.
#[inline]
pub fn value(py: Python<'_>, play: Move) -> PyResult<Bound<'_, PyAny>> {
    static MAKE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let slot = slot(play);
    if let Some(kept) = slot.and_then(OnceLock::get) {
        return Ok(kept.bind(py).clone());
    }
    let made =
        MAKE.import(py, "colorcore.engine.moves", "move_named")?.call1((play.to_string(),))?;
    if let Some(slot) = slot {
        slot.get_or_init(|| made.clone().unbind());
    }
    Ok(made)
}
