//! What can go wrong.

use crate::pieces::Tile;

/// A refused call. It has changed no game and no batch.
///
/// ```
/// use colorcore::{Error, Tile};
///
/// assert!(matches!("RRR".parse::<Tile>(), Err(Error::Notation(_))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A move that the rules forbid in this position.
    #[error("{what} {reason}")]
    Illegal {
        /// The move, as notation or as an action id.
        what: String,
        /// The rule that it breaks.
        reason: Reason,
    },
    /// Text that spells no move, tile or card.
    #[error("{0}")]
    Notation(String),
    /// A game, field or request that cannot exist.
    #[error("{0}")]
    Setup(String),
    /// A tile was seen more often than the mix has it.
    #[error("that is one {tile} too many: the mix has {copies}")]
    BeyondMix {
        /// The tile.
        tile: Tile,
        /// How many the mix has.
        copies: usize,
    },
    /// The work does not fit in the memory that the process may use.
    #[error("there is not enough memory for this call")]
    OutOfMemory,
    /// The caller asked for the work to stop.
    #[error("stopped before the work was done")]
    Stopped,
    /// The time limit passed before the answer was known.
    #[error("the time limit passed before the answer was known")]
    Timeout,
}

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;

/// Returns an [`Error::Setup`] with the given message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Setup(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// Why a move is illegal. Its text completes a sentence that begins with the move.
///
/// ```
/// use colorcore::{Action, Deal, Game, Reason, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// assert_eq!(game.position().check(Action(4640)), Err(Reason::TileActionFirst));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum Reason {
    #[error("comes after the end of the game")]
    GameOver,
    #[error("cannot be played: another player is to move")]
    NotYourTurn,
    #[error("names no move in this position")]
    NoSuchAction,
    #[error("belongs to the other phase: tiles are laid in the first and removed in the second")]
    WrongPhase,
    #[error("cannot open a turn: the first action is always a tile")]
    TileActionFirst,
    #[error("is not in the player's hand")]
    CardNotHeld,
    #[error("cannot be played: its first colour is not larger than its second")]
    NotLarger,
    #[error("lays a tile that the player does not hold")]
    TileNotHeld,
    #[error("would overlap a tile")]
    Overlaps,
    #[error("would not touch the field")]
    NotTouching,
    #[error("points at no tile")]
    NoTile,
    #[error("would split the field")]
    Splits,
    #[error("cannot slide out past the other tiles")]
    Blocked,
    #[error("does not border on the outside")]
    Enclosed,
}

impl Reason {
    /// A stable name for programs.
    pub fn name(self) -> &'static str {
        match self {
            Self::GameOver => "game_over",
            Self::NotYourTurn => "not_your_turn",
            Self::NoSuchAction => "no_such_action",
            Self::WrongPhase => "wrong_phase",
            Self::TileActionFirst => "tile_action_first",
            Self::CardNotHeld => "card_not_held",
            Self::NotLarger => "not_larger",
            Self::TileNotHeld => "tile_not_held",
            Self::Overlaps => "overlaps",
            Self::NotTouching => "not_touching",
            Self::NoTile => "no_tile",
            Self::Splits => "splits",
            Self::Blocked => "blocked",
            Self::Enclosed => "enclosed",
        }
    }

    /// The error for `what`, which breaks this rule.
    pub fn refuse(self, what: impl std::fmt::Display) -> Error {
        Error::Illegal { what: what.to_string(), reason: self }
    }
}
