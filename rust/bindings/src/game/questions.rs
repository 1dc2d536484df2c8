//! What the package asks of a game or a view, and turns into its own values.

use std::hash::{DefaultHasher, Hash, Hasher};

use colorcore::{Context, Grouping, Position, Preview, Reason};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Game, Request, Source, View};
use crate::arrays::{Array, row, rows, write};
use crate::board::Board;
use crate::errors::raise;
use crate::moves;
use crate::setup::{RulesPair, layout_dict, rules_pair};
use crate::values::{Named, names};

type SizesTuple = (u8, u8, u8, u8);
type Column<'py, T> = Bound<'py, PyArray1<T>>;

fn at_seat<T>(source: Source, player: usize, read: impl FnOnce(&Position) -> T) -> PyResult<T> {
    source
        .position(|position| position.check_player(player).map(|()| read(position)))?
        .map_err(raise)
}

#[pyfunction]
pub fn rules(source: Source) -> PyResult<RulesPair> {
    source.with(|game| rules_pair(game.rules()))
}

#[pyfunction]
pub fn phase(source: Source) -> PyResult<&'static str> {
    source.position(Position::phase).map(Named::name)
}

#[pyfunction]
pub fn rewards(source: Source) -> PyResult<Vec<f64>> {
    source.position(|position| position.rewards()[..position.players()].to_vec())
}

#[pyfunction]
pub fn board(source: Source) -> PyResult<Board> {
    source.position(|position| position.board().renumbered().into())
}

#[pyfunction]
pub fn history(source: Source) -> PyResult<Vec<String>> {
    source.with(colorcore::Game::moves).map(names)
}

/// The ids of the moves so far.
#[pyfunction]
pub fn played(source: Source) -> PyResult<Vec<u16>> {
    source.with(|game| game.actions().iter().map(|action| action.0).collect())
}

#[pyfunction]
pub fn tiles(source: Source, player: usize) -> PyResult<Vec<String>> {
    at_seat(source, player, |position| names(position.tiles(player)))
}

#[pyfunction]
pub fn cards(source: Source, player: usize) -> PyResult<Vec<String>> {
    at_seat(source, player, |position| names(position.cards(player).iter()))
}

#[pyfunction]
pub fn played_cards(source: Source) -> PyResult<Vec<String>> {
    Ok(names(source.position(Position::played_cards)?.iter()))
}

#[pyfunction]
pub fn bag_tiles(source: Source) -> PyResult<Vec<String>> {
    source.position(Position::bag_tiles).map(names)
}

#[pyfunction]
pub fn layout<'py>(py: Python<'py>, source: Source) -> PyResult<Option<Bound<'py, PyDict>>> {
    source.with(colorcore::Game::layout)?.map(|layout| layout_dict(py, layout)).transpose()
}

#[pyfunction]
pub fn legal_moves<'py>(py: Python<'py>, source: Source) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let legal = source.to_move(Position::legal_moves)?.unwrap_or_default();
    let mut values = Vec::with_capacity(legal.len());
    for play in legal {
        values.push(moves::value(py, play)?);
    }
    Ok(values)
}

#[pyfunction]
pub fn write_mask(source: Source, out: Array<'_, u8>) -> PyResult<()> {
    write(&out, |mask| {
        let mask = row(mask)?;
        if source.to_move(|position| position.legal().write_mask(mask))?.is_none() {
            mask.fill(0);
        }
        Ok(())
    })
}

#[pyfunction]
pub fn observe(source: Source, player: usize, out: Array<'_, f32>) -> PyResult<()> {
    write(&out, |entries| {
        let out = row(rows(entries))?;
        at_seat(source, player, |position| colorcore::observe(position, player, out))
    })
}

/// The actions, their sizes in one flat vector, and their points.
pub fn preview_columns(source: Source) -> PyResult<(Vec<i64>, Vec<i16>, Vec<i16>)> {
    let context = source.to_move(Context::new)?;
    let len = context.as_ref().map_or(0, |context| context.legal().len());
    let mut actions = vec![0; len];
    let mut sizes = vec![[0; 4]; len];
    let mut points = vec![0; len];
    if let Some(context) = context {
        context.preview(&mut Preview {
            actions: &mut actions,
            sizes: &mut sizes,
            points: &mut points,
        });
    }
    Ok((actions, sizes.into_flattened(), points))
}

#[pyfunction]
pub fn preview<'py>(
    py: Python<'py>,
    source: Source,
) -> PyResult<(Column<'py, i64>, Column<'py, i16>, Column<'py, i16>)> {
    let (actions, sizes, points) = preview_columns(source)?;
    Ok((actions.into_pyarray(py), sizes.into_pyarray(py), points.into_pyarray(py)))
}

/// The sizes after each group of legal actions, and each action's group.
#[pyfunction]
pub fn groups_by_sizes(source: Source) -> PyResult<(Vec<SizesTuple>, Vec<u16>)> {
    let found = source.to_move(|position| Context::new(position).outcomes(Grouping::BySizes))?;
    let (outcomes, groups) = found.unwrap_or_default();
    Ok((outcomes.iter().map(|outcome| outcome.sizes.into()).collect(), groups))
}

/// The name of the rule that forbids a move, and the rest of a sentence that begins with the move.
#[pyfunction]
pub fn why_illegal(
    source: Source,
    request: &Bound<'_, PyAny>,
) -> PyResult<Option<(&'static str, String)>> {
    let worded = |reason: Reason| (reason.name(), reason.to_string());
    Ok(source.check(&request.extract()?)?.err().map(worded))
}

/// The id and the notation of a move.
#[pyfunction]
pub fn convert(source: Source, request: &Bound<'_, PyAny>) -> PyResult<(u16, String)> {
    let request: Request = request.extract()?;
    let both = |position: &Position| {
        let action = request.action(position)?;
        Ok((action.0, position.move_of(action)?.to_string()))
    };
    source
        .position(|position| both(position).map_err(|reason| request.refusal(position, reason)))?
        .map_err(raise)
}

#[pyfunction]
pub fn same_game(one: &Game, other: &Game) -> PyResult<bool> {
    let copy = other.copied()?;
    // Another thread may move after the copy, and a game must still equal itself.
    one.with(|game| std::ptr::eq(one, other) || *game == *copy)
}

/// The whole bag and deck, as a record has them.
#[pyfunction]
pub fn order(game: &Game) -> PyResult<(Vec<String>, Vec<String>)> {
    game.with(|game| (names(game.bag()), names(game.deck())))
}

#[pyfunction]
pub fn same_view(one: &View, other: &View) -> bool {
    one.core() == other.core()
}

#[pyfunction]
pub fn digest(view: &View) -> u64 {
    let mut hasher = DefaultHasher::new();
    view.core().hash(&mut hasher);
    hasher.finish()
}

/// The tiles that a view has seen drawn, and the cards dealt with `None` for hidden ones.
#[pyfunction]
pub fn seen(view: &View) -> (Vec<String>, Vec<Option<String>>) {
    let view = view.core();
    let cards = view.dealt_cards().into_iter().map(|card| card.map(|card| card.to_string()));
    (names(view.drawn_tiles()), cards.collect())
}
