//! Starting from a position made by hand. It is checked, so that an illegal one cannot exist.

use std::sync::Arc;

use crate::board::Board;
use crate::error::{Error, Result, ensure};
use crate::moves::Placement;
use crate::pieces::{Card, Cards, Tile};
use crate::rules::Rules;

use super::draws::Bag;
use super::hand::Hand;
use super::setup::{Setup, Start};
use super::turns::hand_size;
use super::{Deal, Game, Phase, Position};

/// A player's cards in a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Held {
    /// These cards.
    Known(Vec<Card>),
    /// This many, drawn from the front of the deck.
    Unknown(usize),
}

impl Held {
    pub(super) fn known(&self) -> &[Card] {
        if let Self::Known(cards) = self { cards } else { &[] }
    }

    fn len(&self) -> usize {
        if let Self::Unknown(count) = *self { count } else { self.known().len() }
    }
}

/// A position as plain data. `tiles`, `cards` and `scores` have an entry for each player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in `Position`")]
pub struct Layout {
    pub board: Vec<Placement>,
    pub tiles: Vec<Vec<Tile>>,
    pub cards: Vec<Held>,
    pub scores: Vec<i32>,
    pub phase: Phase,
    pub current_player: usize,
    pub actions_left: usize,
    pub played_cards: Vec<Card>,
}

impl Layout {
    /// The highest score that a layout may start with.
    pub const MAX_SCORE: i32 = 1000;

    fn check_turn(&self, rules: &Rules) -> Result<()> {
        let (players, cards, scores) = (self.tiles.len(), self.cards.len(), self.scores.len());
        ensure!(
            players == cards && players == scores,
            "tiles, cards and scores need one entry a player, but have {players}, {cards} and {scores}"
        );
        rules.check_players(players)?;
        let (current, left) = (self.current_player, self.actions_left);
        ensure!(current < players, "current_player must be below {players}, not {current}");
        ensure!(left == 1 || left == 2, "actions_left must be 1 or 2, not {left}");
        ensure!(self.phase != Phase::Over, "a game cannot start in the phase \"over\"");
        ensure!(!self.board.is_empty(), "the board needs at least one tile");
        for score in &self.scores {
            let most = Self::MAX_SCORE;
            ensure!((0..=most).contains(score), "a score must be 0 to {most}, not {score}");
        }
        Ok(())
    }

    /// The tiles of the mix that are neither on the field nor in a hand.
    fn rest_of_mix(&self, rules: &Rules) -> Result<Vec<Tile>> {
        for (player, hand) in self.tiles.iter().enumerate() {
            let held = hand.len();
            let due = match self.phase {
                Phase::Build if player == self.current_player => self.actions_left,
                Phase::Build => 2,
                _ => 0,
            };
            ensure!(held == due, "player {player} must hold {due} tiles at this point, not {held}");
        }
        let mut rest: Vec<Tile> = rules.tiles().collect();
        let laid = self.board.iter().map(|placement| &placement.tile);
        for tile in laid.chain(self.tiles.iter().flatten()) {
            let surplus =
                || Error::Setup(format!("the position has more {tile} tiles than the mix"));
            rest.remove(rest.binary_search(tile).map_err(|_| surplus())?);
        }
        Ok(rest)
    }

    /// The cards that the layout does not name.
    fn rest_of_deck(&self) -> Result<Cards> {
        let mut rest = Cards::ALL;
        for &card in self.cards.iter().flat_map(Held::known).chain(&self.played_cards) {
            ensure!(rest.contains(card), "the card {card} appears twice");
            rest = rest - card;
        }
        let (players, building) = (self.cards.len(), self.phase == Phase::Build);
        let (least, most) =
            if building { (1, hand_size(players)) } else { (0, 2 * hand_size(players)) };
        for (player, held) in self.cards.iter().map(Held::len).enumerate() {
            ensure!(
                (least..=most).contains(&held),
                "player {player} must hold {least} to {most} cards in this phase, not {held}"
            );
        }
        let dealt = self.cards.iter().map(Held::len).sum::<usize>() + self.played_cards.len();
        let room = Card::COUNT - if building { players * hand_size(players) } else { 0 };
        ensure!(
            dealt <= room,
            "at most {room} cards can be held or played in this phase, not {dealt}"
        );
        Ok(rest)
    }
}

impl Game {
    /// A game that begins at `layout`. `deal` orders the tiles and cards that it does not name.
    ///
    /// In the second phase the bag is empty: nobody draws, and removed tiles cannot be told from
    /// those that were never drawn.
    pub fn from_layout(layout: &Layout, rules: Rules, deal: &Deal) -> Result<Self> {
        layout.check_turn(&rules)?;
        let board = Board::new(&layout.board)?;
        let rest = layout.rest_of_mix(&rules)?;
        let bag = if layout.phase == Phase::Build { &rest[..] } else { &[] };
        let mut order = deal.order(bag, layout.rest_of_deck()?)?;

        let played = layout.played_cards.iter().copied().collect();
        let mut position = Position {
            board,
            bag: Bag::new(bag.iter().copied()),
            deck: Cards::ALL - played,
            played,
            current: layout.current_player as u8,
            actions_left: layout.actions_left as u8,
            phase: layout.phase,
            ..Position::boxed(layout.scores.len(), &rules)
        };
        let mut card_counts = [0; 4];
        let mut unnamed = std::mem::take(&mut order.deck).into_iter();
        for (player, held) in layout.cards.iter().enumerate() {
            position.hands[player] = Hand::new(&layout.tiles[player]);
            position.scores[player] = layout.scores[player];
            card_counts[player] = held.len() as u8;
            order.deck.extend(held.known().iter().copied().chain(&mut unnamed).take(held.len()));
        }
        order.deck.extend(unnamed);
        let start = Some(Arc::new(Start { position, card_counts }));
        Ok(Self::replay(Setup { players: position.players, rules, order, start }, &[]))
    }

    /// Where the game began, with every card known, if that was not at the deal.
    pub fn layout(&self) -> Option<Layout> {
        self.setup.start.as_ref()?;
        let start = self.setup.opening();
        let players = 0..start.players();
        Some(Layout {
            board: start.board.placements().collect(),
            tiles: players.clone().map(|player| start.tiles(player).to_vec()).collect(),
            cards: players
                .map(|player| Held::Known(start.cards(player).iter().collect()))
                .collect(),
            scores: start.scores().to_vec(),
            phase: start.phase,
            current_player: start.current_player(),
            actions_left: start.actions_left.into(),
            played_cards: start.played.iter().collect(),
        })
    }
}
