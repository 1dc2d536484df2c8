//! Wins that no hidden card and no play of the others can prevent. A mean of samples would blur them.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::cpu::Portable;
use crate::pieces::{Card, Cards, Sizes};
use crate::position::{Action, Phase, Position, Undo};
use crate::search::params::guided::CERTAIN_TILES;

/// The actions after which the mover is sure to win alone. None until few tiles are left.
pub(super) fn certain_wins(position: &Position) -> Vec<Action> {
    if position.phase != Phase::Dismantle || position.board.len() > CERTAIN_TILES {
        return Vec::new();
    }
    let mut trial = *position;
    let sizes = position.board.sizes();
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
    let (_, undo) = Undo::make(position, action, sizes);
    let won = wins(position, player);
    undo.unmake(position);
    position.cards[mover] = hand;
    won
}

fn wins(position: &mut Position, player: usize) -> bool {
    let lead = position.margin(player);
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
    actions.extend(position.legal_removals().iter().map(Action::remove));
    let mut actions = actions.into_iter();
    let wins = |one| wins_after(position, one, sizes, player);
    if is_mover { actions.any(wins) } else { actions.all(wins) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// Whether the player wins alone against any play, and any cards that the others may hold.
    fn is_won(position: &Position, player: usize) -> bool {
        if position.phase() == Phase::Over {
            return position.winners() == [player];
        }
        let mover = position.current_player();
        let mut actions = position.legal_actions().into_iter();
        if mover == player {
            return actions.any(|action| is_won(&after(position, action), player));
        }
        let survives = |card: Card| {
            let mut position = *position;
            let action = Action::score(card);
            let others = position.cards(mover) - card;
            position.cards[mover] =
                others.iter().take(position.cards(mover).len() - 1).collect::<Cards>() | card;
            position.check(action).is_err() || is_won(&after(&position, action), player)
        };
        actions.all(|action| is_won(&after(position, action), player))
            && (position.cards(mover).is_empty() || position.unseen(player).iter().all(survives))
    }

    #[test]
    fn a_win_is_called_certain_if_it_holds_against_every_hand() {
        let mut certain = 0;
        let mut open = 0;
        for game in (0..30).flat_map(whole_game) {
            let position = game.position();
            let player = game.position().current_player();
            if position.phase() == Phase::Dismantle && position.board().len() <= 4 {
                let mut position = *position;
                // Close scores, so that much is at stake.
                position.scores = [0; 4];
                position.scores[player] = (certain + open) % 4;
                position.redeal(Portable, player, &mut rng(1));
                let mut wins = position.legal_actions();
                wins.retain(|&action| is_won(&after(&position, action), player));
                assert_eq!(certain_wins(&position), wins);
                *(if wins.is_empty() { &mut open } else { &mut certain }) += 1;
            }
        }
        assert!(certain > 20 && open > 20, "{certain} {open}");
    }
}
