//! A position's legal actions, the reason why one is illegal, and the move that an id stands for.

use crate::board::{Regions, TileSet};
use crate::cpu::dispatch;
use crate::error::{Error, Reason};
use crate::moves::Move;
use crate::pieces::Cards;
use crate::position::{Action, Decoded, NUM_ACTIONS, Phase, Position};

use super::{LegalSet, NonPlacements};

impl Position {
    /// The legal actions.
    #[inline]
    pub fn legal(&self) -> LegalSet {
        self.legal_with(self.legal_removals())
    }

    /// The same for a caller who knows which tiles may be removed.
    #[inline(always)]
    pub(crate) fn legal_with(&self, removals: TileSet) -> LegalSet {
        LegalSet::new(self, NonPlacements { removals, cards: self.legal_cards() })
    }

    /// The legal actions as a list, ascending.
    pub fn legal_actions(&self) -> Vec<Action> {
        let legal = self.legal();
        let mut actions = Vec::with_capacity(legal.len());
        legal.each_run(|ids| actions.extend(ids.map(|id| Action(id as u16))));
        actions
    }

    /// The legal moves, in the order of their ids.
    pub fn legal_moves(&self) -> Vec<Move> {
        let legal = self.legal();
        let mut moves = Vec::with_capacity(legal.len());
        legal.each_run(|ids| moves.extend(ids.map(|id| self.spell(Action(id as u16).decode()))));
        moves
    }

    #[inline]
    pub(crate) fn legal_cards(&self) -> Cards {
        match self.cards_on_offer() {
            Cards::NONE => Cards::NONE,
            cards => {
                dispatch!(|cpu| cards & Cards::playable(cpu, Regions::of(cpu, &self.board).sizes))
            }
        }
    }

    pub(crate) fn legal_removals(&self) -> TileSet {
        match self.phase {
            Phase::Dismantle => self.board.removable_tiles(self.removal),
            _ => TileSet::NONE,
        }
    }

    /// Whether an action is legal, and if not, why.
    pub fn check(&self, action: Action) -> Result<(), Reason> {
        self.checked_points(action).map(drop)
    }

    /// What an action scores, or why it is illegal.
    #[inline]
    pub(crate) fn checked_points(&self, action: Action) -> Result<u8, Reason> {
        match self.decode(action)? {
            Decoded::Lay(..) => Ok(0),
            Decoded::Remove(tile) => self.board.check_removal(tile, self.removal).map(|()| 0),
            Decoded::Score(_) if self.actions_left == 2 => Err(Reason::TileActionFirst),
            Decoded::Score(card) if !self.cards_on_offer().contains(card) => {
                Err(Reason::CardNotHeld)
            }
            Decoded::Score(card) => card.points(self.board.sizes()).ok_or(Reason::NotLarger),
        }
    }

    /// The error for an illegal action, which spells out its move if it names one.
    pub fn refusal(&self, id: i64, reason: Reason) -> Error {
        match self.move_of(Action::from_id(id)) {
            Ok(play) => reason.refuse(play),
            Err(_) => reason.refuse(format_args!("action {id}")),
        }
    }

    /// Takes an action apart, if it names a move here, legal or not.
    #[inline(always)]
    pub(crate) fn decode(&self, action: Action) -> Result<Decoded, Reason> {
        if self.phase == Phase::Over {
            return Err(Reason::GameOver);
        }
        if usize::from(action.0) >= NUM_ACTIONS {
            return Err(Reason::NoSuchAction);
        }
        let decoded = action.decode();
        let exists = match (decoded, self.phase) {
            (Decoded::Lay(spot, slot, _), Phase::Build) => {
                self.board.open.contains(spot) && slot < self.tiles_on_offer().len()
            }
            (Decoded::Remove(tile), Phase::Dismantle) => self.board.present().contains(tile),
            (Decoded::Score(_), _) => true,
            _ => return Err(Reason::WrongPhase),
        };
        if exists { Ok(decoded) } else { Err(Reason::NoSuchAction) }
    }

    /// The move that an id names here. A removal or a card need not be legal.
    pub fn move_of(&self, action: Action) -> Result<Move, Reason> {
        self.decode(action).map(|decoded| self.spell(decoded))
    }

    #[inline(always)]
    fn spell(&self, action: Decoded) -> Move {
        match action {
            Decoded::Lay(spot, slot, rotation) => {
                let tile = self.tiles(self.current_player())[slot];
                Move::Place(self.board.placement_on(spot, tile, rotation))
            }
            Decoded::Remove(tile) => Move::Remove(self.board.placement(tile).cell),
            Decoded::Score(card) => Move::Score(card),
        }
    }

    /// The id of a move here. A removal or a card need not be legal.
    pub fn action_of(&self, play: Move) -> Result<Action, Reason> {
        match (play, self.phase) {
            (_, Phase::Over) => Err(Reason::GameOver),
            (Move::Place(placement), Phase::Build) => {
                let mut hand = self.tiles(self.current_player()).iter();
                let slot =
                    hand.position(|&tile| tile == placement.tile).ok_or(Reason::TileNotHeld)?;
                let spot = self.board.spot_of(placement)?;
                Ok(Action::lay(spot, 3 * slot + usize::from(placement.turn / 2)))
            }
            (Move::Remove(cell), Phase::Dismantle) => {
                self.board.tile_at(cell).map(Action::remove).ok_or(Reason::NoTile)
            }
            (Move::Score(card), _) => Ok(Action::score(card)),
            _ => Err(Reason::WrongPhase),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_list_the_mask_the_count_and_the_check_agree_on_every_id() {
        for position in positions(7) {
            let listed = position.legal_actions();
            let mut mask = [7; NUM_ACTIONS];
            position.legal().write_mask(&mut mask);
            let ids = || (0..NUM_ACTIONS as u16).map(Action);
            assert!(ids().filter(|&action| position.check(action).is_ok()).eq(listed.clone()));
            assert!(ids().filter(|action| mask[usize::from(action.0)] == 1).eq(listed.clone()));
            assert_eq!(mask.iter().map(|&flag| usize::from(flag)).sum::<usize>(), listed.len());
            assert_eq!(position.legal().len(), listed.len());
        }
    }

    #[test]
    fn an_id_and_its_move_lead_to_each_other() {
        for position in positions(7) {
            for action in position.legal_actions().into_iter().rev().step_by(5).take(30) {
                assert_eq!(position.action_of(position.move_of(action).unwrap()), Ok(action));
            }
        }
    }

    #[test]
    fn each_cards_id_names_that_very_card() {
        let game = begin(&building());
        for (id, card) in (4640..).zip(Cards::ALL.iter()) {
            assert_eq!(game.position().move_of(Action(id)), Ok(Move::Score(card)));
        }
    }

    #[test]
    fn equal_tiles_give_their_moves_once() {
        let game = begin(&two_tiles_each());
        assert_eq!(game.position().legal_actions().len(), 3 * 66);
        assert_eq!(game.position().check(Action(3)), Err(Reason::NoSuchAction));
    }

    #[track_caller]
    fn assert_illegal(game: &Game, text: &str, reason: Reason) {
        let mut tried = game.clone();
        let play = one::<Move>(text);
        assert_eq!(tried.play_move(play), Err(reason.refuse(play)));
        assert_eq!((&tried, tried.position()), (game, game.position()));
    }

    #[test]
    fn an_illegal_move_is_told_why_and_changes_nothing() {
        let first = begin(&building());
        assert_illegal(&first, "RRG@-2,0/0", Reason::TileNotHeld);
        assert_illegal(&first, "RGB@0,0/0", Reason::Overlaps);
        assert_illegal(&first, "RGB@20,0/0", Reason::NotTouching);
        assert_illegal(&first, "x0,0", Reason::WrongPhase);
        assert_illegal(&first, "G>B:Y", Reason::CardNotHeld);
        assert_illegal(&first, "Y>R:B", Reason::NotLarger);
        assert_illegal(&begin(&two_tiles_each()), "R>B:G", Reason::TileActionFirst);
        let second = begin(&dismantling(EXAMPLE));
        assert_illegal(&second, "RGB@-2,0/0", Reason::WrongPhase);
        assert_illegal(&second, "x9,9", Reason::NoTile);
        assert_illegal(&second, "x2,0", Reason::Splits);
        assert_illegal(&begin(&dismantling(WEDGED)), "x0,0", Reason::Blocked);
        let mut over = begin(&dismantling("RGB@0,0/0"));
        over.play_move(one("x0,0")).unwrap();
        for play in ["R>B:G", "x0,0", "RGB@0,0/0"] {
            assert_illegal(&over, play, Reason::GameOver);
        }
        assert_eq!(over.position().check(Action(4640)), Err(Reason::GameOver));
    }

    #[test]
    fn an_illegal_id_is_names_out_if_it_names_a_move() {
        let mut game = begin(&dismantling(EXAMPLE));
        assert_eq!(game.play(Action(4609)), Err(Reason::Splits.refuse("x2,0")));
        assert_eq!(game.play(Action(4616)), Err(Reason::NoSuchAction.refuse("action 4616")));
        assert_eq!(game.play(Action(0)), Err(Reason::WrongPhase.refuse("action 0")));
        assert_eq!(Action::from_id(4608), Action(4608));
        for id in [-1, 4664, 65536 + 4608, i64::MIN] {
            assert_eq!(game.position().check(Action::from_id(id)), Err(Reason::NoSuchAction));
        }
    }
}
