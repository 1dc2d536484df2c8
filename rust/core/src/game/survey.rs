//! What takes work to find out about a position, kept up from one action to the next.

use crate::board::{Exits, Regions, TileSet};
use crate::cpu::{Cpu, tuned};
use crate::pieces::Cards;
use crate::rng::{Rng, Stream};

use super::draws::Dealer;
use super::{Action, Decoded, Outcome, Phase, Position, Preview};

/// The regions and the removable tiles of one position. It is kept beside a position that is asked
/// about after every action; a position does not carry one, since uniform rollouts never ask.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Survey {
    pub regions: Regions,
    exits: Exits,
    pub legal: Others,
}

/// The legal actions other than placements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Others {
    pub removals: TileSet,
    pub cards: Cards,
}

impl Others {
    /// Their ids follow each other: bit `n` stands for the `n`-th after the first removal.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        u64::from(self.removals.bits()) | u64::from(self.cards.0) << 32
    }
}

impl Position {
    #[inline(always)]
    pub(crate) fn legal_others(&self, cpu: impl Cpu) -> Others {
        Others { removals: self.legal_removals(cpu), cards: self.legal_cards(cpu) }
    }
}

impl Survey {
    #[inline(always)]
    pub fn of(cpu: impl Cpu, position: &Position) -> Self {
        let regions = Regions::of(cpu, &position.board);
        let mut survey = Self { regions, exits: Exits::default(), legal: Others::default() };
        survey.conclude(cpu, position, position.phase == Phase::Dismantle);
        survey
    }

    /// Plays an action that is known to be legal in the surveyed position, and catches up.
    #[inline(always)]
    pub fn apply(
        &mut self,
        cpu: impl Cpu,
        position: &mut Position,
        action: Action,
        dealer: &mut impl Dealer,
    ) {
        let before = position.phase;
        match action.decode() {
            Decoded::Lay(spot, slot, rotation) => {
                position.lay(cpu, (spot, slot, rotation), dealer);
                self.regions.add(cpu, &position.board, position.board.len() - 1);
            }
            Decoded::Remove(tile) => return self.remove(cpu, position, tile),
            Decoded::Score(card) => {
                position.score(cpu, card, card.points(self.regions.sizes).unwrap_or(0), dealer);
            }
        }
        self.conclude(cpu, position, position.phase != before);
    }

    /// The same for a removal, which draws nothing.
    #[inline(always)]
    pub fn remove(&mut self, cpu: impl Cpu, position: &mut Position, tile: usize) {
        position.remove(tile);
        self.exits.update(cpu, &position.board, tile, position.removal);
        self.regions.remove(cpu, &position.board, tile);
        self.conclude(cpu, position, false);
    }

    /// What one legal action would do.
    pub fn outcome(mut self, position: &Position, action: Action) -> Outcome {
        let points = action.card().and_then(|card| card.points(self.regions.sizes));
        if points.is_none() {
            // What is drawn afterwards changes no size.
            let (position, dealer) = (&mut position.clone(), &mut Rng::new(0, Stream::Rollout));
            tuned!(|cpu| self.apply(cpu, position, action, dealer));
        }
        Outcome { action, sizes: self.regions.sizes, points: points.unwrap_or(0), count: 1 }
    }

    /// Calls `each` with what every legal card would do, ascending.
    #[inline(always)]
    pub(super) fn each_card_preview(&self, mut each: impl FnMut(Preview)) {
        let sizes = self.regions.sizes;
        for card in self.legal.cards.iter() {
            each(Preview {
                action: Action::score(card),
                sizes,
                points: card.points(sizes).unwrap_or(0),
            });
        }
    }

    /// Whether an action is legal in the surveyed position. [`Position::check`] says why not.
    #[inline(always)]
    pub fn allows(&self, position: &Position, action: Action) -> bool {
        match action.0.checked_sub(Action::remove(0).0) {
            Some(rank) => {
                self.legal.bits().checked_shr(rank.into()).is_some_and(|bits| bits & 1 != 0)
            }
            None => position.decode(action).is_ok(),
        }
    }

    #[inline(always)]
    fn conclude(&mut self, cpu: impl Cpu, position: &Position, dismantling_begins: bool) {
        let field = position.board.present();
        if dismantling_begins {
            self.exits = Exits::of(cpu, &position.board, field, position.removal);
        }
        let at_stake = if position.phase == Phase::Dismantle { field } else { TileSet::NONE };
        self.legal = Others {
            removals: self.exits.removable(at_stake),
            cards: position.cards_on_offer() & Cards::playable(cpu, self.regions.sizes),
        };
    }
}
