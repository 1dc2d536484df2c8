//! Make and unmake for the second phase, which is far quicker than copying a position.

use crate::board::TileSet;
use crate::cpu::Portable;
use crate::pieces::{Cards, Sizes};
use crate::rng::Rng;

use super::{Action, Decoded, Phase, Position};

/// All that a removal or a card of the second phase can change, as it was before.
#[derive(Clone, Copy)]
#[must_use]
pub(crate) struct Undo {
    present: TileSet,
    /// The mover's.
    hand: Cards,
    score: i32,
    played: Cards,
    current: u8,
    actions_left: u8,
    phase: Phase,
}

impl Undo {
    /// Plays a legal action of the second phase, given the `sizes` now. Returns its points too.
    #[inline(always)]
    pub fn make(position: &mut Position, action: Action, sizes: Sizes) -> (u8, Self) {
        debug_assert_eq!(position.phase, Phase::Dismantle);
        let undo = Self {
            present: position.board.present(),
            hand: position.cards[position.current_player()],
            score: position.scores[position.current_player()],
            played: position.played,
            current: position.current,
            actions_left: position.actions_left,
            phase: position.phase,
        };
        let mut points = 0;
        match action.decode() {
            Decoded::Score(card) => {
                points = card.points(sizes).unwrap_or(0);
                // Nothing is drawn in this phase, so any dealer will do.
                position.score(Portable, card, points, &mut Rng::seeded(0));
            }
            Decoded::Remove(tile) => position.remove(tile),
            Decoded::Lay(..) => unreachable!("no tile is laid in the second phase"),
        }
        (points, undo)
    }

    #[inline(always)]
    pub fn unmake(self, position: &mut Position) {
        position.board.restore(self.present);
        position.current = self.current;
        position.actions_left = self.actions_left;
        position.phase = self.phase;
        position.played = self.played;
        position.cards[position.current_player()] = self.hand;
        position.scores[position.current_player()] = self.score;
    }
}

impl Position {
    /// Takes back an action of the second phase for which no [`Undo`] was kept. It scored `points`, and
    /// was the second of its turn or not.
    pub(crate) fn take_back(&mut self, action: Action, points: u8, was_second: bool) {
        if was_second && self.phase != Phase::Over {
            self.current = self.current.checked_sub(1).unwrap_or(self.players - 1);
        }
        self.actions_left = 2 - u8::from(was_second);
        self.phase = Phase::Dismantle;
        match action.decode() {
            Decoded::Score(card) => {
                self.scores[self.current_player()] -= i32::from(points);
                self.cards[self.current_player()] |= card;
                self.played -= card;
            }
            Decoded::Remove(tile) => self.board.restore(self.board.present() | TileSet::only(tile)),
            Decoded::Lay(..) => unreachable!("no tile is laid in the second phase"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn make_plays_the_action_and_unmake_leaves_no_trace() {
        for position in positions(1).filter(|one| one.phase() == Phase::Dismantle) {
            for preview in previews(&position) {
                let mut tried = position;
                let (points, undo) =
                    Undo::make(&mut tried, preview.action, position.board().sizes());
                assert_eq!((points, tried), (preview.points, after(&position, preview.action)));
                undo.unmake(&mut tried);
                assert_eq!(tried, position);
            }
        }
    }
}
