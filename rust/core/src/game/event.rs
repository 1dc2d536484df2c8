//! What happens in a game of chance: draws and moves, one at a time.

use std::fmt;

use crate::error::{Error, Result};
use crate::moves::Move;
use crate::pieces::{Card, Tile};

use super::Action;

/// Something that can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draw {
    /// A face-up tile.
    Tile(Tile),
    /// A card that only its player sees.
    Card(Card),
}

impl Draw {
    /// The number of ids.
    pub(super) const COUNT: usize = Tile::KINDS + Card::COUNT;

    /// A tile's rank among the kinds, or 20 plus a card's rank.
    pub fn id(self) -> usize {
        match self {
            Self::Tile(tile) => tile.index(),
            Self::Card(card) => Tile::KINDS + card.index(),
        }
    }

    /// The inverse of [`Draw::id`].
    pub fn from_id(id: i64) -> Result<Self> {
        let known = usize::try_from(id).ok().filter(|&id| id < Self::COUNT);
        known.map(Self::nth).ok_or_else(|| Error::Setup(format!("no draw has the id {id}")))
    }

    pub(super) fn nth(id: usize) -> Self {
        match id.checked_sub(Tile::KINDS) {
            None => Self::Tile(Tile::nth(id)),
            Some(rank) => Self::Card(Card::nth(rank)),
        }
    }
}

impl fmt::Display for Draw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tile(tile) => tile.fmt(out),
            Self::Card(card) => card.fmt(out),
        }
    }
}

/// One step of a [`Chance`](super::Chance).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A tile or a card was drawn.
    Draw {
        /// Which.
        draw: Draw,
        /// Who got it, if it is a card.
        receiver: Option<usize>,
    },
    /// A player moved.
    Play {
        /// Who.
        player: usize,
        /// The move's id at that time.
        action: Action,
        /// The move.
        play: Move,
    },
}
