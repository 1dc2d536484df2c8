//! Taking back an action of the second phase, far more quickly than a position can be copied.

use crate::board::TileSet;
use crate::cpu::Portable;
use crate::pieces::{Cards, Sizes};
use crate::rng::{Rng, Stream};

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

impl Position {
    /// Plays a legal action of the second phase, given the `sizes` now. Returns its points, and
    /// what [`Self::undo`] needs.
    #[inline(always)]
    pub(crate) fn try_out(&mut self, action: Action, sizes: Sizes) -> (u8, Undo) {
        debug_assert_eq!(self.phase, Phase::Dismantle);
        // Every field is named, so a new one does not compile until it is saved or passed over.
        let Self {
            board: _,
            bag: _,
            hands: _,
            deck: _,
            players: _,
            removal: _,
            ref cards,
            played,
            ref scores,
            current,
            actions_left,
            phase,
        } = *self;
        let (hand, score) = (cards[self.current_player()], scores[self.current_player()]);
        let (present, mut points) = (self.board.present(), 0);
        match action.decode() {
            Decoded::Score(card) => {
                points = card.points(sizes).unwrap_or(0);
                // Nothing is drawn in this phase, so any dealer will do.
                self.score(Portable, card, points, &mut Rng::new(0, Stream::Search));
            }
            Decoded::Remove(tile) => self.remove(tile),
            Decoded::Lay(..) => unreachable!("no tile is laid in the second phase"),
        }
        (points, Undo { present, hand, score, played, current, actions_left, phase })
    }

    #[inline(always)]
    pub(crate) fn undo(&mut self, undo: Undo) {
        let Undo { present, hand, score, played, current, actions_left, phase } = undo;
        self.board.restore(present);
        (self.current, self.actions_left, self.phase) = (current, actions_left, phase);
        let mover = self.current_player();
        (self.cards[mover], self.scores[mover], self.played) = (hand, score, played);
    }
}
