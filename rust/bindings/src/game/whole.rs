//! What only a whole game can do.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyAttributeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyTuple, PyType};

use super::class::Extended;
use super::{GameOrView, Request, View};
use crate::errors::{ColorcoreError, raise};
use crate::moves;

#[pyclass(frozen, subclass, extends = GameOrView, module = "colorcore._native")]
pub struct Game {
    /// Empty from `__new__` until `__init__`, whose arguments a subclass may choose.
    game: Mutex<Option<Box<colorcore::Game>>>,
    /// Here and not in `__dict__`, so that `copy` can see at a glance that there are none.
    headers: PyOnceLock<Py<PyDict>>,
}

impl Extended for Game {
    fn cache() -> &'static PyOnceLock<Py<PyType>> {
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        &CLASS
    }
}

#[cold]
fn not_dealt() -> PyErr {
    PyAttributeError::new_err("this game has not been dealt: Game.__init__ was not called")
}

impl Game {
    fn holding(game: Option<Box<colorcore::Game>>) -> Self {
        Self { game: game.into(), headers: PyOnceLock::new() }
    }

    /// A new `colorcore.Game`.
    pub fn wrap(
        py: Python<'_>,
        game: impl Into<Box<colorcore::Game>>,
    ) -> PyResult<Bound<'_, Self>> {
        Self::holding(Some(game.into())).into_instance(Self::public_class(py)?)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Box<colorcore::Game>>> {
        self.game.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `work` must not touch Python. Then the lock is only ever held briefly, by a thread that is
    /// attached to the interpreter, so threads can share a game and a `fork` never finds it taken.
    /// That holds without the GIL too: there a `fork` first waits for every attached thread to pause.
    #[inline(always)]
    pub fn with<T>(&self, work: impl FnOnce(&mut colorcore::Game) -> T) -> PyResult<T> {
        let done = self.lock().as_deref_mut().map(work);
        done.ok_or_else(not_dealt)
    }

    /// The game as it is now, for work that is long or touches Python.
    pub fn copied(&self) -> PyResult<Box<colorcore::Game>> {
        let game = self.lock().clone();
        game.ok_or_else(not_dealt)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        PyClassInitializer::from(GameOrView).add_subclass(Self::holding(None))
    }

    /// A copy of `game` in this class.
    #[classmethod]
    #[pyo3(name = "_of")]
    fn of<'py>(class: &Bound<'py, PyType>, game: &Self) -> PyResult<Bound<'py, Self>> {
        Self::holding(Some(game.copied()?)).into_instance(class)
    }

    #[pyo3(name = "_become")]
    fn become_copy_of(&self, game: &Self) -> PyResult<()> {
        let game = game.copied()?;
        *self.lock() = Some(game);
        Ok(())
    }

    #[getter(_headers)]
    fn headers<'py>(&self, py: Python<'py>) -> &Bound<'py, PyDict> {
        self.headers.get_or_init(py, || PyDict::new(py).unbind()).bind(py)
    }

    /// Plays an id, a move or its notation, or raises `IllegalMoveError`.
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let request: Request = r#move.extract()?;
        self.with(|game| request.play(game))?.map_err(raise)
    }

    /// Takes back one move, draws included, and returns it.
    fn undo<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let play = self.with(colorcore::Game::undo)?;
        moves::value(
            py,
            play.ok_or_else(|| ColorcoreError::new_err("there is no move to take back"))?,
        )
    }

    /// An independent game with the same draws to come.
    #[inline(always)]
    pub fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let py = slf.py();
        let class = Self::public_class(py)?;
        if slf.is_exact_instance(class) {
            let copy = Self::of(class, slf.get())?;
            if let Some(headers) = slf.get().headers.get(py).filter(|all| !all.bind(py).is_empty())
            {
                copy.get().headers(py).update(headers.bind(py).as_mapping())?;
            }
            return Ok(copy.into_any());
        }
        // A subclass may have attributes of its own.
        py.import(intern!(py, "copy"))?.call_method1(intern!(py, "deepcopy"), (slf,))
    }

    /// What that player can know.
    #[inline(always)]
    pub fn view<'py>(
        slf: &Bound<'py, Self>,
        player: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, View>> {
        let py = slf.py();
        let view = |seat| slf.get().with(|game| game.view(seat).map(Box::new));
        if player.is_exact_instance_of::<PyInt>()
            && let Ok(seat) = player.extract()
            && let Ok(view) = view(seat)?
        {
            return View::wrap(py, view);
        }
        // The package converts other integers, and words the errors.
        let seat = slf.call_method1(intern!(py, "_seat"), (player,))?.extract()?;
        View::wrap(py, view(seat)?.map_err(raise)?)
    }
}
