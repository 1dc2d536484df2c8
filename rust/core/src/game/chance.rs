//! A game whose draws are chosen from outside, one at a time, as at a chance node.

use crate::error::{Error, Result, ensure};
use crate::pieces::{Card, Cards, Tile};
use crate::rules::Rules;

use super::{Action, Deal, Game};

/// Something that can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draw {
    /// A face-up tile.
    Tile(Tile),
    /// A card that only its player sees.
    Card(Card),
}

impl Draw {
    /// A tile's rank among the kinds, or 20 plus a card's rank.
    pub fn id(self) -> usize {
        match self {
            Self::Tile(tile) => tile.index(),
            Self::Card(card) => Tile::KINDS + card.index(),
        }
    }

    /// The inverse of [`Draw::id`].
    pub fn from_id(id: usize) -> Result<Self> {
        let mut all = Tile::all().map(Self::Tile).chain(Cards::ALL.iter().map(Self::Card));
        all.nth(id).ok_or_else(|| Error::Setup(format!("no draw has the id {id}")))
    }
}

/// The game makes each draw provisionally. Until all are settled, no action can be played.
#[derive(Clone, Debug)]
pub struct Chance {
    game: Game,
    settled_tiles: usize,
    settled_cards: usize,
}

impl Chance {
    /// A game before the deal.
    pub fn new(players: usize, rules: Rules) -> Result<Self> {
        let game = Game::new(players, rules, &Deal::default())?;
        Ok(Self { game, settled_tiles: 0, settled_cards: 0 })
    }

    /// The game. While a draw is due, the unsettled tiles and cards in it are made up.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether a draw is due.
    pub fn is_due(&self) -> bool {
        self.card_is_due() || self.settled_tiles < self.game.tiles_drawn()
    }

    fn card_is_due(&self) -> bool {
        self.settled_cards < self.game.cards_dealt()
    }

    /// Who gets the draw that is due, if it is a card.
    pub fn receiver(&self) -> Option<usize> {
        let mut hands = self.game.setup.hands().filter(|_| self.card_is_due());
        hands.find(|(_, hand)| hand.contains(&self.settled_cards)).map(|(player, _)| player)
    }

    /// What the draw that is due may be, sorted, with each thing as often as it is left.
    pub fn outcomes(&self) -> Vec<Draw> {
        let mut outcomes: Vec<_> = if self.card_is_due() {
            self.game.deck()[self.settled_cards..].iter().copied().map(Draw::Card).collect()
        } else if self.is_due() {
            self.game.bag()[self.settled_tiles..].iter().copied().map(Draw::Tile).collect()
        } else {
            Vec::new()
        };
        outcomes.sort_unstable();
        outcomes
    }

    /// Settles the draw that is due.
    pub fn supply(&mut self, draw: Draw) -> Result<()> {
        ensure!(self.is_due(), "no draw is due");
        let cards = self.card_is_due();
        let order = &mut self.game.setup.order;
        match draw {
            Draw::Card(card) => {
                ensure!(cards, "a tile is due, not the card {card}");
                let found = bring_forward(&mut order.deck, &mut self.settled_cards, &card);
                ensure!(found, "{card} is not in the deck");
            }
            Draw::Tile(tile) => {
                ensure!(!cards, "a card is due, not the tile {tile}");
                let found = bring_forward(&mut order.bag, &mut self.settled_tiles, &tile);
                ensure!(found, "{tile} is not in the bag");
            }
        }
        if !self.is_due() {
            self.game = Game::replay(self.game.setup.clone(), &self.game.actions);
        }
        Ok(())
    }

    /// Plays an action, if it is legal and no draw is due.
    pub fn play(&mut self, action: Action) -> Result<()> {
        ensure!(!self.is_due(), "a draw is due before the next action");
        self.game.play(action)
    }
}

/// Swaps `item` to the place `settled` and counts it, if it lies at or behind that place.
fn bring_forward<T: PartialEq>(items: &mut [T], settled: &mut usize, item: &T) -> bool {
    let Some(distance) = items[*settled..].iter().position(|other| other == item) else {
        return false;
    };
    items.swap(*settled, *settled + distance);
    *settled += 1;
    true
}
