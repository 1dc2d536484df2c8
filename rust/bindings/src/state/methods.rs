//! What Python can ask of a [`State`].

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use colorcore::{Actions, Draw, NUM_ACTIONS, Policy, Position};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyList};

use super::{Kind, Request, State};
use crate::arrays::{Array, row, rows, write};
use crate::board::Board;
use crate::errors::raise;
use crate::setup::{RulesPair, layout_dict, rules_pair};
use crate::values::{Named, names};

/// Every id as a Python object, so that a list of them allocates only itself.
static IDS: PyOnceLock<Vec<Py<PyInt>>> = PyOnceLock::new();

type Column<'py, T> = Bound<'py, PyArray1<T>>;

impl State {
    fn position<T>(&self, read: impl FnOnce(&Position) -> T) -> T {
        self.with(|kind| read(kind.position()))
    }

    fn attempt<T>(&self, work: impl FnOnce(&mut Kind) -> colorcore::Result<T>) -> PyResult<T> {
        self.with(work).map_err(raise)
    }

    fn seat<T>(&self, player: usize, read: impl FnOnce(&Position) -> T) -> PyResult<T> {
        self.position(|position| position.check_player(player).map(|()| read(position)))
            .map_err(raise)
    }
}

#[pymethods]
impl State {
    fn copy(&self) -> Self {
        self.with(|kind| Self(Mutex::new(Box::new(kind.clone()))))
    }

    fn same(&self, other: &Self) -> bool {
        let game = other.with(|kind| kind.game().clone());
        self.with(|kind| *kind.game() == game)
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.with(|kind| kind.game().hash(&mut hasher));
        hasher.finish()
    }

    fn key(&self) -> u64 {
        self.with(
            |kind| if let Kind::View(view) = kind { view.key() } else { kind.position().key() },
        )
    }

    fn players(&self) -> usize {
        self.position(Position::players)
    }

    fn rules(&self) -> RulesPair {
        self.with(|kind| rules_pair(kind.game().rules()))
    }

    fn phase(&self) -> &'static str {
        self.position(Position::phase).name()
    }

    fn current_player(&self) -> usize {
        self.position(Position::current_player)
    }

    fn actions_left(&self) -> u8 {
        self.position(Position::actions_left)
    }

    fn scores(&self) -> Vec<i32> {
        self.position(|position| position.scores().to_vec())
    }

    fn winners(&self) -> Vec<usize> {
        self.position(Position::winners)
    }

    fn rewards(&self) -> Vec<f64> {
        self.position(|position| position.rewards()[..position.players()].to_vec())
    }

    fn board(&self) -> Board {
        self.position(|position| position.board().renumbered()).into()
    }

    fn history(&self) -> Vec<String> {
        names(self.with(|kind| kind.game().history()))
    }

    fn actions(&self) -> Vec<u16> {
        self.with(|kind| kind.game().actions().iter().map(|action| action.0).collect())
    }

    fn tiles(&self, player: usize) -> PyResult<Vec<String>> {
        self.seat(player, |position| names(position.tiles(player)))
    }

    fn cards(&self, player: usize) -> PyResult<Vec<String>> {
        self.seat(player, |position| names(position.cards(player).iter()))
    }

    fn card_counts(&self) -> Vec<usize> {
        self.position(|position| (0..position.players()).map(|n| position.cards(n).len()).collect())
    }

    fn played_cards(&self) -> Vec<String> {
        names(self.position(Position::played_cards).iter())
    }

    fn bag_tiles(&self) -> Vec<String> {
        names(self.position(Position::bag_tiles))
    }

    /// The whole bag and deck, as a record has them.
    fn order(&self) -> (Vec<String>, Vec<String>) {
        self.with(|kind| (names(kind.game().bag()), names(kind.game().deck())))
    }

    fn layout<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        self.with(|kind| kind.game().layout()).map(|layout| layout_dict(py, layout)).transpose()
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let ids = IDS
            .get_or_init(py, || (0..NUM_ACTIONS).map(|id| PyInt::new(py, id).unbind()).collect());
        let mut actions = Actions::new();
        self.with(|kind| kind.to_move().map(|position| position.list_actions(&mut actions)));
        PyList::new(py, actions.iter().map(|action| &ids[usize::from(action.0)]))
    }

    fn legal_moves(&self) -> Vec<String> {
        self.with(|kind| {
            let Some(position) = kind.to_move() else { return Vec::new() };
            names(position.legal_actions().into_iter().flat_map(|action| position.move_of(action)))
        })
    }

    fn write_mask(&self, out: Array<'_, u8>) -> PyResult<()> {
        write(&out, |mask| {
            let mask = row(mask)?;
            self.with(|kind| match kind.to_move() {
                Some(position) => position.write_mask(mask),
                None => mask.fill(0),
            });
            Ok(())
        })
    }

    fn observe(&self, player: usize, out: Array<'_, f32>) -> PyResult<()> {
        write(&out, |entries| {
            let out = row(rows(entries))?;
            self.seat(player, |position| position.observe(player, out))
        })
    }

    /// The actions, their sizes in one flat array, and their points.
    fn preview<'py>(
        &self,
        py: Python<'py>,
    ) -> (Column<'py, i64>, Column<'py, i16>, Column<'py, i16>) {
        let all = self.with(|kind| kind.to_move().map(Position::preview)).unwrap_or_default();
        (
            all.iter().map(|one| one.action.0.into()).collect::<Vec<_>>().into_pyarray(py),
            all.iter()
                .flat_map(|one| one.sizes.map(i16::from))
                .collect::<Vec<_>>()
                .into_pyarray(py),
            all.iter().map(|one| one.points.into()).collect::<Vec<_>>().into_pyarray(py),
        )
    }

    fn why_illegal(&self, request: &Bound<'_, PyAny>) -> PyResult<Option<&'static str>> {
        let request = request.extract()?;
        Ok(self.with(|kind| kind.check(&request)).err().map(colorcore::Reason::name))
    }

    /// The id and the notation of a move.
    fn convert(&self, request: &Bound<'_, PyAny>) -> PyResult<(u16, String)> {
        let request: Request = request.extract()?;
        let both = |position: &Position| {
            let action = request.action(position)?;
            Ok((action.0, position.move_of(action)?.to_string()))
        };
        self.attempt(|kind| {
            both(kind.position()).map_err(|reason| request.refusal(kind.position(), reason))
        })
    }

    fn play(&self, request: &Bound<'_, PyAny>) -> PyResult<()> {
        let request = request.extract()?;
        self.attempt(|kind| kind.play(&request))
    }

    fn undo(&self) -> Option<String> {
        self.with(Kind::undo).map(|play| play.to_string())
    }

    fn view(&self, player: usize) -> PyResult<Self> {
        self.attempt(|kind| kind.game().view(player)).map(|view| Kind::View(view).into())
    }

    fn sample(&self, seed: u64) -> PyResult<Self> {
        self.attempt(|kind| Ok(Kind::Game(kind.view()?.sample(seed)).into()))
    }

    /// The tiles that a view has seen drawn, and the cards dealt with `None` for hidden ones.
    fn seen(&self) -> PyResult<(Vec<String>, Vec<Option<String>>)> {
        self.attempt(|kind| {
            let view = kind.view()?;
            let cards =
                view.dealt_cards().into_iter().map(|card| card.map(|card| card.to_string()));
            Ok((names(view.drawn_tiles()), cards.collect()))
        })
    }

    fn choose(&self, policy: &str, seed: u64) -> PyResult<u16> {
        let policy = Policy::named(policy)?;
        self.attempt(|kind| policy.choose(kind.view()?, seed)).map(|action| action.0)
    }

    /// A plain copy of a game whose draws are supplied.
    fn game(&self) -> Self {
        Kind::Game(self.with(|kind| kind.game().clone())).into()
    }

    fn draw_is_due(&self) -> PyResult<bool> {
        self.attempt(|kind| Ok(kind.chance()?.is_due()))
    }

    fn draw_receiver(&self) -> PyResult<Option<usize>> {
        self.attempt(|kind| Ok(kind.chance()?.receiver()))
    }

    /// Each draw that may come, with its probability: a tile's rank, or 20 plus a card's.
    fn draw_outcomes(&self) -> PyResult<Vec<(usize, f64)>> {
        let outcomes = self.attempt(|kind| Ok(kind.chance()?.outcomes()))?;
        let chance = |same: &[Draw]| (same[0].id(), same.len() as f64 / outcomes.len() as f64);
        Ok(outcomes.chunk_by(PartialEq::eq).map(chance).collect())
    }

    fn supply(&self, draw: usize) -> PyResult<()> {
        self.attempt(|kind| kind.chance()?.supply(Draw::from_id(draw)?))
    }
}
