//! Starting from a position made by hand. It is checked, so that an illegal one cannot exist.

use std::sync::Arc;

use crate::board::Board;
use crate::error::{Error, Result, ensure};
use crate::moves::Placement;
use crate::pieces::{Card, Cards, Tile};
use crate::position::{Bag, Hand, Phase, Position, hand_size};
use crate::rules::Rules;

use super::history::Start;
use super::{Deal, Game};

/// A player's cards in a [`Layout`].
///
/// ```
/// use colorcore::Held;
///
/// let hands = [Held::Known(vec!["R>B:G".parse()?]), Held::Unknown(3)];
/// assert_ne!(hands[0], hands[1]);
/// # Ok::<(), colorcore::Error>(())
/// ```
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
///
/// ```
/// use colorcore::{Deal, Game, Held, Layout, Phase, Rules};
///
/// let layout = Layout {
///     board: vec!["RRG@0,0/0".parse()?],
///     tiles: vec![vec![]; 2],
///     cards: vec![Held::Known(vec!["R>B:G".parse()?]), Held::Unknown(3)],
///     scores: vec![0, 0],
///     phase: Phase::Dismantle,
///     current_player: 0,
///     actions_left: 1,
///     played_cards: vec![],
/// };
/// let mut game = Game::from_layout(&layout, Rules::default(), &Deal::seeded(7))?;
/// game.play_move("R>B:G".parse()?)?;
/// assert_eq!(game.position().scores(), [1, 0]);
/// # Ok::<(), colorcore::Error>(())
/// ```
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
        let players = self.tiles.len();
        let cards = self.cards.len();
        let scores = self.scores.len();
        ensure!(
            players == cards && players == scores,
            "tiles, cards and scores need one entry a player, but have {players}, {cards} and {scores}"
        );
        rules.check_players(players)?;
        let current = self.current_player;
        let left = self.actions_left;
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
            rest -= card;
        }
        let players = self.cards.len();
        let building = self.phase == Phase::Build;
        let least = usize::from(building);
        let most = hand_size(players) * if building { 1 } else { 2 };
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
        let mut history = deal.history(layout.scores.len(), rules, bag, layout.rest_of_deck()?)?;

        let played = layout.played_cards.iter().copied().collect();
        let mut position = Position {
            board,
            bag: Bag::new(bag.iter().copied()),
            deck: Cards::ALL - played,
            played,
            current: layout.current_player as u8,
            actions_left: layout.actions_left as u8,
            phase: layout.phase,
            ..Position::undealt(layout.scores.len(), &rules)
        };
        let mut card_counts = [0; 4];
        let mut unnamed = std::mem::take(&mut history.deck).into_iter();
        for (player, held) in layout.cards.iter().enumerate() {
            position.tiles[player] = Hand::new(&layout.tiles[player]);
            position.scores[player] = layout.scores[player];
            card_counts[player] = held.len() as u8;
            history.deck.extend(held.known().iter().copied().chain(&mut unnamed).take(held.len()));
        }
        history.deck.extend(unnamed);
        history.start = Some(Arc::new(Start { position, card_counts }));
        Ok(Self::start(history))
    }

    /// Where the game began, with every card known, if that was not at the deal.
    pub fn layout(&self) -> Option<Layout> {
        self.history.start.as_ref()?;
        let (start, _) = self.history.at(0);
        let players = 0..start.players();
        let held = |player| Held::Known(start.cards(player).iter().collect());
        Some(Layout {
            board: start.board.placements().collect(),
            tiles: players.clone().map(|player| start.tiles(player).to_vec()).collect(),
            cards: players.map(held).collect(),
            scores: start.scores().to_vec(),
            phase: start.phase,
            current_player: start.current_player(),
            actions_left: start.actions_left.into(),
            played_cards: start.played.iter().collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_game_begins_where_its_layout_says() {
        let second_to_move = Layout { current_player: 1, actions_left: 2, ..dismantling(EXAMPLE) };
        for layout in [building(), second_to_move] {
            let game = Game::from_layout(&layout, rules(Removal::Edge), &Deal::default()).unwrap();
            assert_eq!(game.position().removal, Removal::Edge);
            assert_eq!(game.deck().len(), 20);
            assert_eq!(game.bag().len(), if layout.phase == Phase::Build { 21 } else { 0 });
            assert_eq!(game.position().bag_tiles().len(), game.bag().len());
            assert_eq!(game.layout(), Some(layout));
        }
        assert_eq!(whole_game(0).next().unwrap().layout(), None);
    }

    #[test]
    fn every_moment_of_a_game_is_a_layout_with_the_same_key() {
        for game in (0..3).flat_map(whole_game).step_by(3) {
            let position = game.position();
            let seats = 0..position.players();
            let layout = Layout {
                board: position.board().placements().collect(),
                tiles: seats.clone().map(|seat| position.tiles(seat).to_vec()).collect(),
                cards: seats
                    .map(|seat| Held::Known(position.cards(seat).iter().collect()))
                    .collect(),
                scores: position.scores().to_vec(),
                phase: position.phase(),
                current_player: position.current_player(),
                actions_left: position.actions_left().into(),
                played_cards: position.played_cards().iter().collect(),
            };
            let copy = Game::from_layout(&layout, *game.rules(), &Deal::default()).ok();
            let expected = (position.phase() != Phase::Over).then(|| position.key());
            assert_eq!(copy.map(|copy| copy.position().key()), expected);
        }
    }

    /// A layout in which player 0 holds two unknown cards, and the sorted deck that goes with it.
    fn two_unknown() -> (Layout, Vec<Card>) {
        let layout = Layout { cards: vec![Held::Unknown(2), known("R>G:Y")], ..building() };
        let named: Cards = many("R>G:Y B>Y:R").into_iter().collect();
        (layout, (Cards::ALL - named).iter().collect())
    }

    #[test]
    fn unknown_cards_come_from_the_front_of_the_deck() {
        let (layout, deck) = two_unknown();
        let deal = Deal { deck: Some(deck), ..Deal::default() };
        let game = Game::from_layout(&layout, Rules::default(), &deal).unwrap();
        assert_eq!(names(game.position().cards(0).iter()), "R>G:B R>B:G");
        assert_eq!(names(game.position().cards(1).iter()), "R>G:Y");
        assert_eq!(begin(&layout).position().cards(0).len(), 2);
    }

    #[test]
    fn the_order_within_a_hand_makes_no_other_game() {
        let [straight, swapped] = [0, 1].map(|other| {
            let (layout, mut deck) = two_unknown();
            deck.swap(0, other);
            let deal = Deal { deck: Some(deck), ..Deal::default() };
            Game::from_layout(&layout, Rules::default(), &deal).unwrap()
        });
        assert_eq!(straight, swapped);
    }

    fn start(mut layout: Layout, change: impl FnOnce(&mut Layout)) -> Result<Game> {
        change(&mut layout);
        Game::from_layout(&layout, Rules::default(), &Deal::default())
    }

    #[test]
    fn an_impossible_turn_is_refused() {
        let refused =
            |change: fn(&mut Layout), cause| assert_refused(start(building(), change), cause);
        refused(|layout| layout.scores.push(0), "one entry a player");
        refused(|layout| layout.cards.truncate(1), "one entry a player");
        refused(|layout| layout.current_player = 2, "below 2, not 2");
        refused(|layout| layout.actions_left = 0, "1 or 2, not 0");
        refused(|layout| layout.actions_left = 3, "1 or 2, not 3");
        refused(|layout| layout.phase = Phase::Over, "cannot start");
        refused(|layout| layout.board.clear(), "at least one tile");
        refused(|layout| layout.scores[1] = -1, "0 to 1000, not -1");
        refused(|layout| layout.scores[1] = 1001, "0 to 1000, not 1001");
        assert!(start(building(), |layout| layout.scores = vec![0, 1000]).is_ok());
    }

    #[test]
    fn impossible_tiles_are_refused() {
        let refused =
            |change: fn(&mut Layout), cause| assert_refused(start(building(), change), cause);
        refused(|layout| layout.actions_left = 2, "player 0 must hold 2 tiles");
        refused(|layout| layout.tiles[1].truncate(1), "player 1 must hold 2 tiles");
        refused(|layout| layout.phase = Phase::Dismantle, "player 0 must hold 0 tiles");
        refused(|layout| layout.tiles[0] = many("RRY"), "more RRY tiles than the mix");
    }

    #[test]
    fn impossible_cards_are_refused() {
        assert_refused(
            start(building(), |layout| layout.cards[1] = known("B>Y:R")),
            "appears twice",
        );
        // The first phase must leave a second hand for each player in the deck.
        for (layout, hands, room) in [(building(), 1..=5, 14), (dismantling(EXAMPLE), 0..=10, 24)] {
            let with = |held, played| {
                start(layout.clone(), |layout| {
                    layout.cards = vec![Held::Unknown(1), Held::Unknown(held)];
                    layout.played_cards = Cards::ALL.iter().take(played).collect();
                })
            };
            for held in 0..12 {
                assert_eq!(with(held, 0).is_ok(), hands.contains(&held), "{held}");
            }
            assert!(with(3, room - 4).is_ok());
            assert_refused(with(3, room - 3), &format!("at most {room} cards"));
        }
    }
}
