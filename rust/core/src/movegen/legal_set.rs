//! The legal actions of one position, as bit sets that can be counted and indexed without a list.

use std::ops::Range;

use crate::bits::bits;
use crate::board::{OpenSpots, TileSet};
use crate::cpu::{Cpu, dispatch};
use crate::pieces::{Cards, MAX_TILES, ROTATIONS};
use crate::position::{Action, Decoded, FIRST_REMOVAL, NUM_ACTIONS, Position, VARIANTS};
use crate::rng::Rng;

/// The legal removals and cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NonPlacements {
    pub removals: TileSet,
    pub cards: Cards,
}

impl NonPlacements {
    /// Their ids follow each other, so bit `n` stands for the id `FIRST_REMOVAL + n`.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        u64::from(self.removals.bits()) | u64::from(self.cards.0) << MAX_TILES
    }

    /// Whether `action` is among them, or `None` if it is a placement.
    #[inline(always)]
    pub fn contains(self, action: Action) -> Option<bool> {
        let rank = action.0.checked_sub(FIRST_REMOVAL as u16)?;
        Some(self.bits().checked_shr(rank.into()).is_some_and(|bits| bits & 1 != 0))
    }
}

/// The legal actions of a position, ascending. Later moves do not change it.
///
/// ```
/// use colorcore::{Deal, Game, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let legal = game.position().legal();
/// assert_eq!(legal.get(5), Some(game.position().legal_actions()[5]));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LegalSet {
    pub(super) spots: OpenSpots,
    /// The ways to lay a tile on any one spot: 3 or 6, and 0 once no tile is laid.
    pub(super) variants: u32,
    pub(super) others: NonPlacements,
}

impl LegalSet {
    pub(crate) fn new(position: &Position, others: NonPlacements) -> Self {
        Self { spots: position.board.open, variants: position.variants() as u32, others }
    }

    /// The set that lists exactly these actions, if they have the form of a position's legal ones.
    pub fn listing(actions: &[Action]) -> Option<Self> {
        let mut set = Self::default();
        for action in actions.iter().filter(|action| usize::from(action.0) < NUM_ACTIONS) {
            match action.decode() {
                Decoded::Lay(spot, slot, _) => {
                    set.spots.insert(spot);
                    set.variants = set.variants.max((ROTATIONS * (slot + 1)) as u32);
                }
                Decoded::Remove(tile) => set.others.removals |= TileSet::only(tile),
                Decoded::Score(card) => set.others.cards |= card,
            }
        }
        let listed = (0..set.len()).filter_map(|index| set.get(index));
        listed.eq(actions.iter().copied()).then_some(set)
    }

    /// How many there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        (self.spots.len() * self.variants + self.others.bits().count_ones()) as usize
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Calls `each` with every run of ids, ascending: the variants on one spot, or a single id.
    #[inline(always)]
    pub fn each_run(&self, mut each: impl FnMut(Range<usize>)) {
        let ids = |first: Action, len: usize| first.0.into()..usize::from(first.0) + len;
        // A loop of its own for each length, which the compiler can then unroll.
        match self.variants {
            0 => {}
            3 => self.spots.each(|spot| each(ids(Action::lay(spot, 0), 3))),
            _ => self.spots.each(|spot| each(ids(Action::lay(spot, 0), VARIANTS))),
        }
        bits(self.others.removals.bits()).for_each(|tile| each(ids(Action::remove(tile), 1)));
        self.others.cards.iter().for_each(|card| each(ids(Action::score(card), 1)));
    }

    /// Whether `action` is among them.
    #[inline(always)]
    pub fn contains(&self, action: Action) -> bool {
        self.others.contains(action).unwrap_or_else(|| {
            let Decoded::Lay(spot, slot, _) = action.decode() else { return false };
            ROTATIONS * slot < self.variants as usize && self.spots.contains(spot)
        })
    }

    /// The action at this index of the ascending list.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Action> {
        dispatch!(|cpu| if index < self.len() { Some(self.nth(cpu, index as u32)) } else { None })
    }

    /// One of them, each as likely. The set must not be empty.
    #[inline(always)]
    pub(crate) fn sample(&self, cpu: impl Cpu, rng: &mut Rng) -> Action {
        self.nth(cpu, rng.below(self.len() as u32))
    }

    #[inline(always)]
    fn nth(&self, cpu: impl Cpu, index: u32) -> Action {
        if let Some(rank) = index.checked_sub(self.spots.len() * self.variants) {
            return Action((FIRST_REMOVAL + cpu.nth_bit(self.others.bits(), rank)) as u16);
        }
        Action::lay(self.spots.nth(cpu, index / self.variants), (index % self.variants) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_set_counts_indexes_and_holds_what_the_list_does() {
        for game in (0..3).flat_map(whole_game) {
            let set = game.position().legal();
            let ids = (0..NUM_ACTIONS as u16 + 70).map(Action);
            let list: Vec<_> =
                ids.clone().filter(|&id| game.position().check(id).is_ok()).collect();
            assert_eq!((set.len(), set.is_empty()), (list.len(), list.is_empty()));
            assert!((0..=set.len()).all(|index| set.get(index) == list.get(index).copied()));
            assert!(ids.filter(|&action| set.contains(action)).eq(list.iter().copied()));
            assert_eq!(game.position().legal_actions(), list);
            assert_eq!(LegalSet::listing(&list).map(|same| same.len()), Some(list.len()));
        }
    }

    #[test]
    fn only_a_list_of_the_right_form_is_a_set() {
        for ids in
            [&[0, 1][..], &[4609, 4608], &[4608, 4608], &[4664], &[0, 1, 2, 3, 4, 5, 6, 7, 8]]
        {
            let actions: Vec<_> = ids.iter().copied().map(Action).collect();
            assert!(LegalSet::listing(&actions).is_none());
        }
    }
}
