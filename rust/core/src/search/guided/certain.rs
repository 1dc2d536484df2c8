//! Wins that no hidden card and no play of the others can prevent. A mean of samples would blur them.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::cpu::Portable;
use crate::game::{Action, Phase, Position};
use crate::pieces::{Card, Cards, Sizes};
use crate::tuning::guided::CERTAIN_TILES;

/// The actions after which the mover is sure to win alone. None until few tiles are left.
pub(crate) fn certain_wins(position: &Position) -> Vec<Action> {
    if position.phase != Phase::Dismantle || position.board.len() > CERTAIN_TILES {
        return Vec::new();
    }
    let (mut trial, sizes) = (*position, position.board.sizes());
    let mut actions = position.legal_actions();
    actions.retain(|&action| wins_after(&mut trial, action, sizes, position.current_player()));
    actions
}

fn wins_after(position: &mut Position, action: Action, sizes: Sizes, player: usize) -> bool {
    let mover = position.current_player();
    let hand = position.cards[mover];
    if let Some(card) = action.card().filter(|&card| !hand.contains(card)) {
        // Only the number of cards in another hand is known, so any of them may be this one.
        position.cards[mover] = hand.iter().skip(1).chain([card]).collect();
    }
    let (_, undo) = position.try_out(action, sizes);
    let won = wins(position, player);
    position.undo(undo);
    position.cards[mover] = hand;
    won
}

fn wins(position: &mut Position, player: usize) -> bool {
    let others = (0..position.players()).filter(|&other| other != player);
    let lead =
        position.scores[player] - others.map(|other| position.scores[other]).max().unwrap_or(0);
    // No size ever grows, and a card needs a tile of its own on the field.
    let sizes = position.board.sizes_among(position.board.present());
    let at_stake = position.board.len() as i32 * i32::from(sizes.into_iter().max().unwrap_or(0));
    if lead > at_stake || lead <= -at_stake {
        return lead > 0;
    }

    let is_mover = position.current_player() == player;
    let mut cards = position.cards_on_offer();
    if !is_mover && !cards.is_empty() {
        cards = position.unseen(player);
    }
    let mut actions: ArrayVec<Action, { Card::COUNT + CERTAIN_TILES }> =
        (cards & Cards::playable(Portable, sizes)).iter().map(Action::score).collect();
    actions
        .sort_unstable_by_key(|action| Reverse(action.card().and_then(|card| card.points(sizes))));
    actions.extend(position.legal_removals(Portable).iter().map(Action::remove));
    let (mut actions, wins) = (actions.into_iter(), |one| wins_after(position, one, sizes, player));
    if is_mover { actions.any(wins) } else { actions.all(wins) }
}
