//! A move as Python gives it: an id of any integer type, notation, or a move value.

use colorcore::{Action, Error, Move, Position, Reason};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};

use crate::moves::BaseMove;
use crate::values::Parsed;

pub enum Request {
    /// `None` for an integer beyond 64 bits.
    Id(Option<i64>),
    Move(Move),
}

impl FromPyObject<'_, '_> for Request {
    type Error = PyErr;

    #[inline]
    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let py = given.py();
        if !given.is_exact_instance_of::<PyInt>() {
            if let Ok(play) = given.cast::<BaseMove>() {
                return play.get().core().map(Self::Move);
            }
            if given.is_instance_of::<PyString>() {
                return given.extract().map(|Parsed(play)| Self::Move(play));
            }
            // NumPy 1 still lets its booleans pass as integers.
            if given.extract::<bool>().is_ok() {
                return Err(wrong_type(&given));
            }
        }
        match given.extract() {
            Ok(id) => Ok(Self::Id(Some(id))),
            Err(error) if error.is_instance_of::<PyOverflowError>(py) => Ok(Self::Id(None)),
            Err(error) if error.is_instance_of::<PyTypeError>(py) => Err(wrong_type(&given)),
            Err(error) => Err(error),
        }
    }
}

fn wrong_type(given: &Bound<'_, PyAny>) -> PyErr {
    let refuse = |name| format!("a move is an action id, a Move or its notation, not {name}");
    given.get_type().name().map_or_else(|error| error, |name| PyTypeError::new_err(refuse(name)))
}

impl Request {
    /// An id that is out of range stays so.
    pub fn action(&self, position: &Position) -> Result<Action, Reason> {
        match *self {
            Self::Id(id) => Ok(Action::from_id(id.unwrap_or(-1))),
            Self::Move(play) => position.action_of(play),
        }
    }

    #[inline]
    pub fn play(&self, game: &mut colorcore::Game) -> Result<(), Error> {
        let played = match self.action(game.position()) {
            Ok(action) => game.play(action),
            Err(reason) => Err(self.refusal(game.position(), reason)),
        };
        self.worded(played, game.position())
    }

    /// Makes a refusal name the move as it was given.
    #[inline]
    pub fn worded(&self, played: Result<(), Error>, position: &Position) -> Result<(), Error> {
        match played {
            Err(Error::Illegal { reason, .. }) => Err(self.refusal(position, reason)),
            played => played,
        }
    }

    pub fn refusal(&self, position: &Position, reason: Reason) -> Error {
        match *self {
            Self::Id(Some(id)) => position.refusal(id, reason),
            Self::Id(None) => reason.refuse("an action id beyond 64 bits"),
            Self::Move(play) => reason.refuse(play),
        }
    }
}
