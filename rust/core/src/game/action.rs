//! Action ids: one number for each move of a position.

use crate::board::Spot;
use crate::error::Reason;
use crate::geometry::tables::SPOTS_PER_TILE;
use crate::moves::Move;
use crate::pieces::{Card, MAX_TILES};

use super::{Phase, Position};

const REMOVALS: usize = MAX_TILES * SPOTS_PER_TILE * 6;
const CARDS: usize = REMOVALS + MAX_TILES;
/// The number of action ids.
pub const NUM_ACTIONS: usize = CARDS + Card::COUNT;

/// A move as a number below [`NUM_ACTIONS`]. Its meaning depends on the laying order and the hand.
///
/// | move | id |
/// |---|---|
/// | lay a tile | `144 * anchor + 6 * spot + 3 * slot + turn / 2` |
/// | remove a tile | `4608 + tile` |
/// | play a card | `4640 + card` |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Action(pub u16);

/// An action taken apart.
#[derive(Clone, Copy)]
pub(crate) enum Decoded {
    /// The spot, the slot of the hand, and the rotation.
    Lay(Spot, usize, usize),
    Remove(usize),
    Score(Card),
}

impl Action {
    /// The action with this id. An id that is out of range gives an action that is never legal.
    pub fn from_id(id: i64) -> Self {
        Self(id.try_into().unwrap_or(u16::MAX))
    }

    /// `variant` is `3 * slot + rotation`.
    #[inline(always)]
    pub(crate) fn lay(spot: Spot, variant: usize) -> Self {
        Self(((spot.anchor * SPOTS_PER_TILE + spot.index) * 6 + variant) as u16)
    }

    #[inline(always)]
    pub(crate) fn remove(tile: usize) -> Self {
        Self((REMOVALS + tile) as u16)
    }

    #[inline(always)]
    pub(crate) fn score(card: Card) -> Self {
        Self((CARDS + card.index()) as u16)
    }

    /// The card that it plays, if any.
    #[inline(always)]
    pub(crate) fn card(self) -> Option<Card> {
        if let Decoded::Score(card) = self.decode() { Some(card) } else { None }
    }

    /// The id must be in range.
    #[inline(always)]
    pub(crate) fn decode(self) -> Decoded {
        let id = usize::from(self.0);
        if id < REMOVALS {
            let spot = Spot { anchor: id / 6 / SPOTS_PER_TILE, index: id / 6 % SPOTS_PER_TILE };
            Decoded::Lay(spot, id % 6 / 3, id % 3)
        } else if id < CARDS {
            Decoded::Remove(id - REMOVALS)
        } else {
            Decoded::Score(Card::nth(id - CARDS))
        }
    }
}

impl Position {
    /// Takes an action apart, if it names a move here, legal or not.
    #[inline(always)]
    pub(super) fn decode(&self, action: Action) -> Result<Decoded, Reason> {
        if self.phase == Phase::Over {
            return Err(Reason::GameOver);
        }
        if usize::from(action.0) >= NUM_ACTIONS {
            return Err(Reason::NoSuchAction);
        }
        let decoded = action.decode();
        let exists = match (decoded, self.phase) {
            (Decoded::Lay(spot, slot, _), Phase::Build) => {
                self.board.open_spots(spot.anchor) >> spot.index & 1 != 0
                    && slot < self.hands[self.current_player()].kinds()
            }
            (Decoded::Remove(tile), Phase::Dismantle) => self.board.present().contains(tile),
            (Decoded::Score(_), _) => true,
            _ => return Err(Reason::WrongPhase),
        };
        if exists { Ok(decoded) } else { Err(Reason::NoSuchAction) }
    }

    /// The move that an id names here. A removal or a card need not be legal.
    pub fn move_of(&self, action: Action) -> Result<Move, Reason> {
        Ok(match self.decode(action)? {
            Decoded::Lay(spot, slot, rotation) => {
                let tile = self.tiles(self.current_player())[slot];
                Move::Place(self.board.placement_on(spot, tile, rotation))
            }
            Decoded::Remove(tile) => Move::Remove(self.board.placement(tile).cell),
            Decoded::Score(card) => Move::Score(card),
        })
    }

    /// The id of a move here. A removal or a card need not be legal.
    pub fn action_of(&self, play: Move) -> Result<Action, Reason> {
        match (play, self.phase) {
            (_, Phase::Over) => Err(Reason::GameOver),
            (Move::Place(placement), Phase::Build) => {
                let mut hand = self.tiles(self.current_player()).iter();
                let slot =
                    hand.position(|&tile| tile == placement.tile).ok_or(Reason::TileNotHeld)?;
                let spot = self.board.spot_of(placement)?;
                Ok(Action::lay(spot, 3 * slot + usize::from(placement.turn / 2)))
            }
            (Move::Remove(cell), Phase::Dismantle) => {
                self.board.tile_at(cell).map(Action::remove).ok_or(Reason::NoTile)
            }
            (Move::Score(card), _) => Ok(Action::score(card)),
            _ => Err(Reason::WrongPhase),
        }
    }
}
