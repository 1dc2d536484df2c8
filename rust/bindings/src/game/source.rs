//! An argument that may be a game or a view.

use colorcore::{Action, LegalSet, Position, Reason};
use pyo3::prelude::*;

use super::{Game, Request, View};

/// Where a question about a position is answered from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Game(&'a Game),
    View(&'a colorcore::View),
}

impl<'a> FromPyObject<'a, '_> for Source<'a> {
    type Error = PyErr;

    #[inline(always)]
    fn extract(given: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        match given.cast::<Game>() {
            Ok(game) => Ok(Self::Game(game.get())),
            Err(_) => Ok(Self::View(given.cast::<View>()?.get().core())),
        }
    }
}

impl Source<'_> {
    /// Reads the game, or a view's sorted copy of it, under the terms of [`Game::with`].
    #[inline(always)]
    pub fn with<T>(self, read: impl FnOnce(&colorcore::Game) -> T) -> PyResult<T> {
        match self {
            Self::Game(game) => game.with(|game| read(game)),
            Self::View(view) => Ok(read(view.sorted_game())),
        }
    }

    #[inline(always)]
    pub fn position<T>(self, read: impl FnOnce(&Position) -> T) -> PyResult<T> {
        self.with(|game| read(game.position()))
    }

    pub fn key(self) -> PyResult<u64> {
        if let Self::View(view) = self { Ok(view.key()) } else { self.position(Position::key) }
    }

    pub fn check_turn(self) -> Result<(), Reason> {
        if let Self::View(view) = self { view.check_turn() } else { Ok(()) }
    }

    /// Reads the position, unless its legal moves are another player's.
    #[inline(always)]
    pub fn to_move<T>(self, read: impl FnOnce(&Position) -> T) -> PyResult<Option<T>> {
        self.check_turn().ok().map(|()| self.position(read)).transpose()
    }

    #[inline(always)]
    pub fn legal_set(self) -> PyResult<LegalSet> {
        match self {
            Self::Game(game) => game.with(colorcore::Game::legal),
            Self::View(_) if self.check_turn().is_ok() => self.position(Position::legal),
            Self::View(_) => Ok(LegalSet::default()),
        }
    }

    /// The action that a request means, if it is legal.
    pub fn check(self, request: &Request) -> PyResult<Result<Action, Reason>> {
        self.position(|position| {
            self.check_turn()?;
            let action = request.action(position)?;
            position.check(action).map(|()| action)
        })
    }
}
