//! Tiles, cards and moves cross the boundary as notation.

use std::fmt::Display;
use std::str::FromStr;

use colorcore::{Card, Cards, Cell, Error, Move, Phase, Removal, Sizes, Tile};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{raise, refuse};

/// A value that Python gives as its notation.
pub struct Parsed<T>(pub T);

impl<T: FromStr<Err = Error>> FromPyObject<'_, '_> for Parsed<T> {
    type Error = PyErr;

    fn extract(text: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        text.cast::<PyString>()?.to_string_lossy().parse().map(Self).map_err(raise)
    }
}

pub fn values<T>(parsed: Vec<Parsed<T>>) -> Vec<T> {
    parsed.into_iter().map(|Parsed(value)| value).collect()
}

pub fn names<T: Display>(values: impl IntoIterator<Item = T>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

pub fn pair(cell: Cell) -> (i32, i32) {
    (cell.q, cell.r)
}

/// An enum that Python gives as a word.
pub trait Named: Copy + PartialEq + 'static {
    const NAMES: &[(Self, &str)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(value, _)| *value == self).map_or("", |(_, name)| name)
    }

    fn named(name: &str) -> PyResult<Self> {
        let found = Self::NAMES.iter().find(|(_, known)| *known == name);
        found
            .map(|(value, _)| *value)
            .ok_or_else(|| refuse(format!("{name:?} is not a known name")))
    }
}

impl Named for Phase {
    const NAMES: &[(Self, &str)] =
        &[(Self::Build, "build"), (Self::Dismantle, "dismantle"), (Self::Over, "over")];
}

impl Named for Removal {
    const NAMES: &[(Self, &str)] = &[(Self::Slide, "slide"), (Self::Edge, "edge")];
}

#[pyfunction]
pub fn tile_name(text: Parsed<Tile>) -> String {
    text.0.to_string()
}

#[pyfunction]
pub fn card_name(text: Parsed<Card>) -> String {
    text.0.to_string()
}

/// What a card scores at these sizes, if it can be played.
#[pyfunction]
pub fn card_points(card: Parsed<Card>, sizes: Sizes) -> Option<u8> {
    card.0.points(sizes)
}

#[pyfunction]
pub fn tile_names() -> Vec<String> {
    names(Tile::all())
}

#[pyfunction]
pub fn card_names() -> Vec<String> {
    names(Cards::ALL.iter())
}

/// The move's tile or card, its cell and its turn, as far as it has them.
#[pyfunction]
pub fn parse_move(text: Parsed<Move>) -> (Option<String>, Option<(i32, i32)>, u8) {
    match text.0 {
        Move::Place(laid) => (Some(laid.tile.to_string()), Some(pair(laid.cell)), laid.turn),
        Move::Remove(cell) => (None, Some(pair(cell)), 0),
        Move::Score(card) => (Some(card.to_string()), None, 0),
    }
}

#[pyfunction]
pub fn triangle(q: i32, r: i32, turn: u8) -> ((i32, i32), (i32, i32), (i32, i32)) {
    Cell { q, r }.triangle(turn).map(pair).into()
}
