//! The legal actions of one position, as bit sets that can be counted and indexed without a list.

use crate::bits::bits;
use crate::board::Spot;
use crate::cpu::{Cpu, tuned};
use crate::pieces::MAX_TILES;

use super::{Action, Decoded, NUM_ACTIONS, Phase, Position};

/// The legal actions of a position, ascending. Later moves do not change it.
///
/// ```
/// use colorcore::{Deal, Game, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let legal = game.position().legal_set();
/// assert_eq!(legal.get(5), Some(game.position().legal_actions()[5]));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LegalSet {
    /// The open spots of each anchor.
    spots: [u32; MAX_TILES],
    /// Removals and cards, whose ids follow each other, counted from the first removal.
    others: u64,
    /// The ways to lay a tile on any one spot.
    variants: u16,
    placements: u16,
    len: u16,
}

impl Position {
    /// The legal actions, in a form that is quicker to make than their list.
    #[inline]
    pub fn legal_set(&self) -> LegalSet {
        let mut set = LegalSet::default();
        if self.phase == Phase::Build {
            set.spots = std::array::from_fn(|anchor| self.board.open_spots(anchor));
            set.variants = self.variants() as u16;
            set.placements = self.board.spot_count() as u16 * set.variants;
        }
        tuned!(|cpu| {
            set.others = self.legal_others(cpu).bits();
            set.len = set.placements + set.others.count_ones() as u16;
        });
        set
    }
}

impl LegalSet {
    /// The set that lists exactly these actions, if they have the form of a position's legal ones.
    pub fn listing(actions: &[Action]) -> Option<Self> {
        let mut set = Self::default();
        for &action in actions.iter().filter(|action| usize::from(action.0) < NUM_ACTIONS) {
            if let Some((spot, variant)) = action.laying() {
                set.spots[spot.anchor] |= 1 << spot.index;
                set.variants = set.variants.max(variant as u16 + 1);
            } else {
                set.others |= 1 << Self::rank_among_others(action);
            }
        }
        set.placements = set.spots.map(u32::count_ones).iter().sum::<u32>() as u16 * set.variants;
        set.len = set.placements + set.others.count_ones() as u16;
        set.into_iter().eq(actions.iter().copied()).then_some(set)
    }

    fn rank_among_others(action: Action) -> u16 {
        action.0 - Action::remove(0).0
    }

    fn other(rank: usize) -> Action {
        Action(Action::remove(0).0 + rank as u16)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.len.into()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `action` is among them.
    pub fn contains(&self, action: Action) -> bool {
        usize::from(action.0) < NUM_ACTIONS
            && match action.laying() {
                Some((spot, variant)) => {
                    variant < self.variants.into() && self.spots[spot.anchor] >> spot.index & 1 != 0
                }
                None => self.others >> Self::rank_among_others(action) & 1 != 0,
            }
    }

    /// The action at this index of the ascending list.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Action> {
        (index < self.len()).then(|| tuned!(|cpu| self.nth(cpu, index as u16)))
    }

    #[inline(always)]
    fn nth(&self, cpu: impl Cpu, index: u16) -> Action {
        if let Some(rank) = index.checked_sub(self.placements) {
            return Self::other(cpu.nth_bit(self.others, rank.into()));
        }
        let (mut rank, mut anchor) = (u32::from(index / self.variants), 0);
        while let Some(rest) = rank.checked_sub(self.spots[anchor].count_ones()) {
            (rank, anchor) = (rest, anchor + 1);
        }
        let spot = Spot { anchor, index: cpu.nth_bit(self.spots[anchor].into(), rank) };
        Action::lay(spot, (index % self.variants).into())
    }
}

impl Action {
    /// The spot and the variant, if it lays a tile. The id must be in range.
    fn laying(self) -> Option<(Spot, usize)> {
        match self.decode() {
            Decoded::Lay(spot, slot, rotation) => Some((spot, 3 * slot + rotation)),
            _ => None,
        }
    }
}

impl IntoIterator for LegalSet {
    type Item = Action;
    type IntoIter = LegalIter;

    fn into_iter(self) -> LegalIter {
        LegalIter { rest: self, anchor: 0, run: 0..0 }
    }
}

/// Takes the actions out of a [`LegalSet`], ascending.
#[derive(Clone, Debug)]
pub struct LegalIter {
    rest: LegalSet,
    anchor: usize,
    /// What is left of the ids on one spot.
    run: std::ops::Range<u16>,
}

impl Iterator for LegalIter {
    type Item = Action;

    #[inline]
    fn next(&mut self) -> Option<Action> {
        let rest = &mut self.rest;
        rest.len = rest.len.checked_sub(1)?;
        if self.run.is_empty() {
            if rest.placements == 0 {
                let rank = rest.others.trailing_zeros();
                rest.others &= rest.others - 1;
                return Some(LegalSet::other(rank as usize));
            }
            while rest.spots[self.anchor] == 0 {
                self.anchor += 1;
            }
            let index = bits(rest.spots[self.anchor]).next()?;
            rest.spots[self.anchor] ^= 1 << index;
            rest.placements -= rest.variants;
            let first = Action::lay(Spot { anchor: self.anchor, index }, 0).0;
            self.run = first..first + rest.variants;
        }
        self.run.next().map(Action)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len(), Some(self.rest.len()))
    }
}

impl ExactSizeIterator for LegalIter {}
