//! Action ids: one number for each move of a position.

use crate::board::Spot;
use crate::geometry::tables::SPOTS_PER_TILE;
use crate::pieces::{Card, MAX_TILES, ROTATIONS};

/// The ids of one spot. A *variant* is one of a hand's two tiles in one of its three rotations.
pub(crate) const VARIANTS: usize = 2 * ROTATIONS;
pub(crate) const FIRST_REMOVAL: usize = MAX_TILES * SPOTS_PER_TILE * VARIANTS;
const FIRST_CARD: usize = FIRST_REMOVAL + MAX_TILES;
/// The number of action ids.
pub const NUM_ACTIONS: usize = FIRST_CARD + Card::COUNT;

/// A move as a number below [`NUM_ACTIONS`]. Its meaning depends on the laying order and the hand.
///
/// | move | id |
/// |---|---|
/// | lay a tile | `144 * anchor + 6 * spot + 3 * slot + turn / 2` |
/// | remove a tile | `4608 + tile` |
/// | play a card | `4640 + card` |
///
/// ```
/// use colorcore::{Action, Deal, Game, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// assert_eq!(game.position().move_of(Action(4640)), Ok("R>G:B".parse()?));
/// # Ok::<(), colorcore::Error>(())
/// ```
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
    #[inline]
    pub fn from_id(id: i64) -> Self {
        Self(id.try_into().unwrap_or(u16::MAX))
    }

    /// `variant` is `3 * slot + rotation`.
    pub(crate) fn lay(spot: Spot, variant: usize) -> Self {
        Self(((spot.anchor * SPOTS_PER_TILE + spot.index) * VARIANTS + variant) as u16)
    }

    pub(crate) fn remove(tile: usize) -> Self {
        Self((FIRST_REMOVAL + tile) as u16)
    }

    pub(crate) fn score(card: Card) -> Self {
        Self((FIRST_CARD + card.index()) as u16)
    }

    /// The card that it plays, if any.
    #[inline(always)]
    pub fn card(self) -> Option<Card> {
        let id = usize::from(self.0);
        (FIRST_CARD..NUM_ACTIONS).contains(&id).then(|| Card::nth(id - FIRST_CARD))
    }

    /// The id must be in range.
    #[inline(always)]
    pub(crate) fn decode(self) -> Decoded {
        let id = usize::from(self.0);
        if id < FIRST_REMOVAL {
            let spot = id / VARIANTS;
            let spot = Spot { anchor: spot / SPOTS_PER_TILE, index: spot % SPOTS_PER_TILE };
            Decoded::Lay(spot, id % VARIANTS / 3, id % 3)
        } else if id < FIRST_CARD {
            Decoded::Remove(id - FIRST_REMOVAL)
        } else {
            Decoded::Score(Card::nth(id - FIRST_CARD))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn ids_follow_the_documented_formula() {
        assert_eq!(NUM_ACTIONS, 4664);
        let id = |layout: &Layout, text| begin(layout).position().action_of(one(text)).unwrap().0;
        let second = dismantling(EXAMPLE);
        assert_eq!([id(&second, "x0,0"), id(&second, "x2,1")], [4608, 4609]);
        assert_eq!([id(&second, "R>G:B"), id(&second, "Y>B:G")], [4640, 4663]);
        let game = begin(&Layout { current_player: 1, actions_left: 2, ..two_tiles_each() });
        let first_spot = (0..6).map(|id| game.position().move_of(Action(id)).unwrap().to_string());
        let names: Vec<_> =
            first_spot.map(|name| format!("{}{}", &name[..3], &name[name.len() - 2..])).collect();
        assert_eq!(names, ["RBB/0", "RBB/2", "RBB/4", "GGB/0", "GGB/2", "GGB/4"]);
    }
}
