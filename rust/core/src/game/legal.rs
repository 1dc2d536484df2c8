//! Which actions are legal, what each would do, and playing one.

use arrayvec::ArrayVec;

use crate::board::{Spot, TileSet};
use crate::cpu::{Cpu, tuned};
use crate::error::{Error, Reason};
use crate::pieces::{Cards, Sizes};

use super::action::Decoded;
use super::draws::Dealer;
use super::{Action, NUM_ACTIONS, Others, Phase, Position, Survey};

/// A list of actions that needs no heap.
pub type Actions = ArrayVec<Action, NUM_ACTIONS>;

/// What a legal action would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preview {
    /// The action.
    pub action: Action,
    /// The four sizes after it.
    pub sizes: Sizes,
    /// What it scores.
    pub points: u8,
}

impl Position {
    /// The cards that the mover may play now.
    #[inline(always)]
    pub(crate) fn legal_cards(&self, cpu: impl Cpu) -> Cards {
        let mut legal = self.cards_on_offer();
        if !legal.is_empty() {
            legal = legal & Cards::playable(cpu, self.board.sizes());
        }
        legal
    }

    /// The tiles that the mover may remove now.
    #[inline(always)]
    pub(crate) fn legal_removals(&self, cpu: impl Cpu) -> TileSet {
        match self.phase {
            Phase::Dismantle => self.board.removable_among(cpu, self.board.present(), self.removal),
            _ => TileSet::NONE,
        }
    }

    /// The ways to lay a tile on any one spot: 3 for each kind in the mover's hand.
    #[inline(always)]
    pub(crate) fn variants(&self) -> usize {
        3 * self.hands[self.current_player()].kinds()
    }

    /// Calls `each` for every open spot with the sizes after each variant there, in the order of
    /// the ids. Entries past the last variant are not meaningful.
    #[inline(always)]
    pub(crate) fn each_laying(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        each: impl FnMut(Spot, [Sizes; 8]),
    ) {
        let tiles = &self.tiles(self.current_player())[..self.variants() / 3];
        self.board.sizes_after_laying(cpu, &survey.regions, tiles, each);
    }

    /// The number of legal actions.
    pub fn count_actions(&self) -> usize {
        tuned!(|cpu| self.count_with(self.legal_others(cpu)))
    }

    #[inline(always)]
    pub(crate) fn count_with(&self, others: Others) -> usize {
        self.board.spot_count() as usize * self.variants() + others.bits().count_ones() as usize
    }

    /// Replaces the contents of `actions` with the legal ones, ascending.
    pub fn list_actions(&self, actions: &mut Actions) {
        actions.clear();
        self.legal_set().each_run(|ids| actions.extend(ids.map(|id| Action(id as u16))));
    }

    /// The legal actions, ascending.
    pub fn legal_actions(&self) -> Vec<Action> {
        let mut actions = Actions::new();
        self.list_actions(&mut actions);
        actions.to_vec()
    }

    /// Calls `each` with what every legal action would do, ascending.
    #[inline(always)]
    pub(crate) fn each_preview(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        mut each: impl FnMut(Preview),
    ) {
        if self.phase == Phase::Build {
            let variants = self.variants();
            self.each_laying(
                cpu,
                survey,
                #[inline(always)]
                |spot, after| {
                    for (variant, &sizes) in after[..variants].iter().enumerate() {
                        each(Preview { action: Action::lay(spot, variant), sizes, points: 0 });
                    }
                },
            );
        } else {
            let after =
                self.board.sizes_after_removing(cpu, &survey.regions, survey.legal.removals);
            for tile in survey.legal.removals {
                each(Preview { action: Action::remove(tile), sizes: after[tile], points: 0 });
            }
        }
        survey.each_card_preview(each);
    }

    /// What every legal action would do, ascending.
    pub fn preview(&self) -> Vec<Preview> {
        let mut previews = Vec::new();
        tuned!(
            |cpu| self.each_preview(cpu, &Survey::of(cpu, self), |preview| previews.push(preview))
        );
        previews
    }

    /// Whether an action is legal, and if not, why.
    pub fn check(&self, action: Action) -> Result<(), Reason> {
        match self.decode(action)? {
            Decoded::Lay(..) => Ok(()),
            Decoded::Remove(tile) => {
                tuned!(|cpu| self.board.check_removal(cpu, tile, self.removal))
            }
            Decoded::Score(_) if self.actions_left == 2 => Err(Reason::TileActionFirst),
            Decoded::Score(card) if !self.cards_on_offer().contains(card) => {
                Err(Reason::CardNotHeld)
            }
            Decoded::Score(card) => {
                card.points(self.board.sizes()).map(drop).ok_or(Reason::NotLarger)
            }
        }
    }

    /// The error for an illegal action, which spells out its move if it names one.
    pub fn refusal(&self, id: i64, reason: Reason) -> Error {
        match self.move_of(Action::from_id(id)) {
            Ok(play) => reason.refuse(play),
            Err(_) => reason.refuse(format_args!("action {id}")),
        }
    }

    /// Plays an action that is known to be legal.
    #[inline(always)]
    pub(crate) fn apply(&mut self, cpu: impl Cpu, action: Action, dealer: &mut impl Dealer) {
        match action.decode() {
            Decoded::Lay(spot, slot, rotation) => self.lay(cpu, (spot, slot, rotation), dealer),
            Decoded::Remove(tile) => self.remove(tile),
            Decoded::Score(card) => {
                self.score(cpu, card, card.points(self.board.sizes()).unwrap_or(0), dealer)
            }
        }
    }
}
