//! The three things that have a position.

use colorcore::{Action, Chance, Error, Game, Position, Reason, Result, View};

use super::request::Request;

#[derive(Clone)]
pub enum Kind {
    Game(Game),
    View(View),
    Chance(Chance),
}

fn unsupported<T>() -> Result<T> {
    Err(Error::Setup("this kind of state cannot do that".into()))
}

impl Kind {
    /// For a view, its stand-in.
    pub fn game(&self) -> &Game {
        match self {
            Self::Game(game) => game,
            Self::View(view) => view.stand_in(),
            Self::Chance(chance) => chance.game(),
        }
    }

    pub fn position(&self) -> &Position {
        self.game().position()
    }

    pub fn view(&self) -> Result<&View> {
        if let Self::View(view) = self { Ok(view) } else { unsupported() }
    }

    pub fn chance(&mut self) -> Result<&mut Chance> {
        if let Self::Chance(chance) = self { Ok(chance) } else { unsupported() }
    }

    pub fn check_turn(&self) -> std::result::Result<(), Reason> {
        if let Self::View(view) = self { view.check_turn() } else { Ok(()) }
    }

    /// The position, if its legal moves are this state's.
    pub fn to_move(&self) -> Option<&Position> {
        self.check_turn().ok().map(|()| self.position())
    }

    /// The action that a request means, if it is legal.
    pub fn check(&self, request: &Request) -> std::result::Result<Action, Reason> {
        self.check_turn()?;
        let action = request.action(self.position())?;
        self.position().check(action).map(|()| action)
    }

    pub fn play(&mut self, request: &Request) -> Result<()> {
        let played = request.action(self.position()).map(|action| match self {
            Self::Game(game) => game.play(action),
            Self::Chance(chance) => chance.play(action),
            Self::View(_) => unsupported(),
        });
        match played {
            Ok(Err(Error::Illegal { reason, .. })) | Err(reason) => {
                Err(request.refusal(self.position(), reason))
            }
            Ok(result) => result,
        }
    }

    pub fn undo(&mut self) -> Option<colorcore::Move> {
        if let Self::Game(game) = self { game.undo() } else { None }
    }
}
