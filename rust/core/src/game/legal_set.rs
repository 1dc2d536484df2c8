//! The legal actions of one position, as bit sets that can be counted and indexed without a list.

use std::ops::Range;

use crate::bits::bits;
use crate::board::{Exits, Spot, TileSet};
use crate::cpu::{Cpu, tuned};
use crate::pieces::MAX_TILES;

use super::{Action, Decoded, Game, NUM_ACTIONS, Others, Phase, Position};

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
    /// The ways to lay a tile on any one spot: 3 or 6, and 0 once no tile is laid.
    variants: u16,
    placements: u16,
    len: u16,
}

impl Position {
    /// The legal actions, in a form that is quicker to make than their list.
    #[inline(always)]
    pub fn legal_set(&self) -> LegalSet {
        self.legal_set_with(self.other_actions())
    }

    #[inline(always)]
    pub(crate) fn legal_set_with(&self, others: u64) -> LegalSet {
        let mut set = LegalSet::default();
        if self.phase == Phase::Build {
            set.spots = std::array::from_fn(|anchor| self.board.open_spots(anchor));
            set.variants = self.variants() as u16;
            set.placements = self.board.spot_count() as u16 * set.variants;
        }
        set.others = others;
        set.len = set.placements + set.others.count_ones() as u16;
        set
    }

    /// Kept apart so that the set itself is built in its caller, and not copied there.
    fn other_actions(&self) -> u64 {
        tuned!(|cpu| self.legal_others(cpu).bits())
    }
}

impl Game {
    /// [`Position::legal_set`] for a loop that asks after every move: it remembers which tiles can go.
    #[inline(always)]
    pub fn legal_set(&mut self) -> LegalSet {
        let others = self.other_actions();
        self.position.legal_set_with(others)
    }

    fn other_actions(&mut self) -> u64 {
        let Position { board, removal, phase, .. } = &self.position;
        let (field, mut removals) = (board.present(), TileSet::NONE);
        tuned!(|cpu| {
            if *phase == Phase::Dismantle {
                let exits = match self.exits {
                    Some((before, mut exits)) if (before - field).len() <= 1 => {
                        for tile in before - field {
                            exits.update(cpu, board, tile, *removal);
                        }
                        exits
                    }
                    _ => Exits::of(cpu, board, field, *removal),
                };
                (self.exits, removals) = (Some((field, exits)), exits.removable(field));
            }
            Others { removals, cards: self.position.legal_cards(cpu) }.bits()
        })
    }
}

impl LegalSet {
    /// The set that lists exactly these actions, if they have the form of a position's legal ones.
    pub fn listing(actions: &[Action]) -> Option<Self> {
        let mut set = Self::default();
        for &action in actions.iter().filter(|action| usize::from(action.0) < NUM_ACTIONS) {
            if let Some((spot, variant)) = action.laying() {
                set.spots[spot.anchor] |= 1 << spot.index;
                set.variants = set.variants.max(if variant < 3 { 3 } else { 6 });
            } else {
                set.others |= 1 << Self::rank_among_others(action);
            }
        }
        set.placements = set.spots.map(u32::count_ones).iter().sum::<u32>() as u16 * set.variants;
        set.len = set.placements + set.others.count_ones() as u16;
        let listed = (0..set.len()).filter_map(|index| set.get(index));
        listed.eq(actions.iter().copied()).then_some(set)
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

    /// Calls `each` with every run of ids, ascending: the variants on one spot, or a single id.
    #[inline(always)]
    pub fn each_run(&self, mut each: impl FnMut(Range<usize>)) {
        let ids = |first: Action, len: usize| first.0.into()..usize::from(first.0) + len;
        // A loop of its own for each length, which the compiler can then unroll.
        match self.variants {
            0 => {}
            3 => self.each_spot(
                #[inline(always)]
                |spot| each(ids(Action::lay(spot, 0), 3)),
            ),
            _ => self.each_spot(
                #[inline(always)]
                |spot| each(ids(Action::lay(spot, 0), 6)),
            ),
        }
        let (removals, cards) = (self.others as u32, (self.others >> MAX_TILES) as u32);
        bits(removals).for_each(|tile| each(ids(Self::other(tile), 1)));
        bits(cards).for_each(|card| each(ids(Self::other(MAX_TILES + card), 1)));
    }

    #[inline(always)]
    fn each_spot(&self, mut each: impl FnMut(Spot)) {
        let anchors = (0..MAX_TILES).map(|anchor| u32::from(self.spots[anchor] != 0) << anchor);
        for anchor in bits(anchors.sum()) {
            for index in bits(self.spots[anchor]) {
                each(Spot { anchor, index });
            }
        }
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
