//! The deal, what each action changes, and how turns and phases follow each other.

use crate::bits::bounded;
use crate::board::Spot;
use crate::cpu::Cpu;
use crate::geometry::SIDES;
use crate::geometry::tables::Shape;
use crate::pieces::{Card, Cards};

use super::draws::Dealer;
use super::hand::Hand;
use super::{Phase, Position};

/// The number of cards in a whole hand.
#[inline(always)]
pub(super) fn hand_size(players: usize) -> usize {
    7 - players
}

impl Position {
    /// Deals cards, then tiles, then the tile that starts the field.
    #[inline(always)]
    pub(crate) fn set_up(&mut self, cpu: impl Cpu, dealer: &mut impl Dealer) {
        self.deal_hands(cpu, dealer);
        for player in 0..self.players() {
            self.hands[bounded::<4>(player)].refill(&mut self.bag, dealer);
        }
        self.board.lay(cpu, dealer.tile(&mut self.bag), Shape { at: SIDES[0], flip: 0 }, 0);
    }

    #[inline(always)]
    fn deal_hands(&mut self, cpu: impl Cpu, dealer: &mut impl Dealer) {
        for player in 0..self.players() {
            self.deal_cards(cpu, player, hand_size(self.players()), dealer);
        }
    }

    #[inline(always)]
    pub(crate) fn deal_cards(
        &mut self,
        cpu: impl Cpu,
        player: usize,
        count: usize,
        dealer: &mut impl Dealer,
    ) {
        let before = self.deck;
        let mut deck = before;
        for _ in 0..count {
            deck = deck - dealer.card(cpu, deck);
        }
        self.deck = deck;
        let hand = &mut self.cards[bounded::<4>(player)];
        *hand = *hand | (before - deck);
    }

    /// Deals again every card that `player` cannot see.
    #[inline(always)]
    pub(crate) fn redeal(&mut self, cpu: impl Cpu, player: usize, dealer: &mut impl Dealer) {
        self.deck = self.unseen(player);
        for other in (0..self.players()).filter(|&other| other != player) {
            let count = std::mem::take(&mut self.cards[bounded::<4>(other)]).len();
            self.deal_cards(cpu, other, count, dealer);
        }
    }

    /// Lays a tile of the mover's hand. Like the two actions below, it must be legal.
    #[inline(always)]
    pub(crate) fn lay(
        &mut self,
        cpu: impl Cpu,
        (spot, slot, rotation): (Spot, usize, usize),
        dealer: &mut impl Dealer,
    ) {
        let tile = self.hands[self.current_player()].take(slot);
        self.board.lay(cpu, tile, self.board.shape(spot), rotation);
        self.end_action(cpu, dealer);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, tile: usize) {
        self.board.remove(tile);
        if self.board.is_empty() {
            (self.phase, self.actions_left) = (Phase::Over, 0);
        } else {
            self.count_action();
        }
    }

    #[inline(always)]
    pub(crate) fn score(
        &mut self,
        cpu: impl Cpu,
        card: Card,
        points: u8,
        dealer: &mut impl Dealer,
    ) {
        let player = self.current_player();
        debug_assert!(self.cards_on_offer().contains(card));
        self.scores[player] += i32::from(points);
        self.cards[player] = self.cards[player] - card;
        self.played = self.played | card;
        self.end_action(cpu, dealer);
    }

    #[inline(always)]
    fn end_action(&mut self, cpu: impl Cpu, dealer: &mut impl Dealer) {
        if self.phase == Phase::Build && self.actions_left == 1 {
            let player = self.current_player();
            let hand = &mut self.hands[player];
            if self.cards[player].is_empty() || self.bag.len() + hand.len() < 2 {
                (self.phase, self.hands) = (Phase::Dismantle, [Hand::default(); 4]);
                self.deal_hands(cpu, dealer);
            } else {
                hand.refill(&mut self.bag, dealer);
            }
        }
        self.count_action();
    }

    #[inline(always)]
    fn count_action(&mut self) {
        let next = self.current + (2 - self.actions_left);
        self.current = if next == self.players { 0 } else { next };
        self.actions_left = 3 - self.actions_left;
    }

    /// The cards that the mover may try now: none on the first action of a turn.
    #[inline(always)]
    pub(crate) fn cards_on_offer(&self) -> Cards {
        Cards(self.cards[self.current_player()].0 * u32::from(self.actions_left == 1))
    }
}
