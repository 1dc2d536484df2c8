//! A game whose draws are chosen from outside, one at a time, as at a chance node.

use std::fmt;

use crate::error::{Error, Result, ensure};
use crate::moves::Move;
use crate::pieces::{Card, Cards, Tile};
use crate::position::{Action, Position};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

use super::secrets::Determinizer;
use super::{Deal, Game};

/// Something that can be drawn.
///
/// ```
/// use colorcore::Draw;
///
/// assert_eq!(Draw::from_id(20)?, Draw::Card("R>G:B".parse()?));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draw {
    /// A face-up tile.
    Tile(Tile),
    /// A card that only its player sees.
    Card(Card),
}

impl Draw {
    /// The number of ids.
    const COUNT: usize = Tile::KINDS + Card::COUNT;

    /// A tile's rank among the kinds, or 20 plus a card's rank.
    pub fn id(self) -> usize {
        match self {
            Self::Tile(tile) => tile.index(),
            Self::Card(card) => Tile::KINDS + card.index(),
        }
    }

    /// The inverse of [`Draw::id`].
    pub fn from_id(id: i64) -> Result<Self> {
        let known = usize::try_from(id).ok().filter(|&id| id < Self::COUNT);
        known.map(Self::nth).ok_or_else(|| Error::Setup(format!("no draw has the id {id}")))
    }

    fn nth(id: usize) -> Self {
        match id.checked_sub(Tile::KINDS) {
            None => Self::Tile(Tile::nth(id)),
            Some(rank) => Self::Card(Card::nth(rank)),
        }
    }
}

impl fmt::Display for Draw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tile(tile) => tile.fmt(out),
            Self::Card(card) => card.fmt(out),
        }
    }
}

/// One step of a [`Chance`].
///
/// ```
/// use colorcore::{Chance, Draw, Event, Rules};
///
/// let mut chance = Chance::new(2, Rules::default())?;
/// let draw = Draw::from_id(20)?;
/// chance.supply(draw)?;
/// assert_eq!(chance.events(), [Event::Draw { draw, receiver: Some(0) }]);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A tile or a card was drawn.
    Draw {
        /// Which.
        draw: Draw,
        /// Who got it, if it is a card.
        receiver: Option<usize>,
    },
    /// A player moved.
    Play {
        /// Who.
        player: usize,
        /// The move's id at that time.
        action: Action,
        /// The move.
        play: Move,
    },
}

/// A game that waits to be told each draw.
///
/// The game inside draws as usual, but those draws are provisional. [`Chance::supply`] *settles* them
/// one at a time, and until all are settled no action can be played.
///
/// ```
/// use colorcore::{Action, Chance, Rules};
///
/// let mut chance = Chance::new(2, Rules::default())?;
/// while chance.is_due() {
///     let (draw, _) = chance.probabilities().next().unwrap();
///     chance.supply(draw)?;
/// }
/// chance.play(Action(0))?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chance {
    game: Game,
    /// The position before the last action, which is played again once its draws are settled.
    before: Position,
    settled_tiles: usize,
    settled_cards: usize,
}

impl Chance {
    /// A game before the deal.
    pub fn new(players: usize, rules: Rules) -> Result<Self> {
        let game = Game::new(players, rules, &Deal::default())?;
        Ok(Self { before: game.position, game, settled_tiles: 0, settled_cards: 0 })
    }

    /// The game. While a draw is due, the unsettled tiles and cards in it are made up.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The latest position in which no draw was due. There is none during the first deal.
    pub fn settled(&self) -> Option<&Position> {
        if self.is_due() {
            self.game.actions().last().map(|_| &self.before)
        } else {
            Some(&self.game.position)
        }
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
        self.owner(self.settled_cards).filter(|_| self.card_is_due())
    }

    /// Who is dealt the card at this place of the deck.
    fn owner(&self, place: usize) -> Option<usize> {
        self.game.history.hands().find(|(_, hand)| hand.contains(&place)).map(|(player, _)| player)
    }

    /// What the draw that is due may be, sorted, with the probability of each.
    pub fn probabilities(&self) -> impl Iterator<Item = (Draw, f64)> {
        let order = &self.game.history;
        let mut counts = [0u8; Draw::COUNT];
        let mut count = |draw: Draw| counts[draw.id()] += 1;
        if self.card_is_due() {
            order.deck[self.settled_cards..].iter().for_each(|&card| count(Draw::Card(card)));
        } else if self.is_due() {
            order.bag[self.settled_tiles..].iter().for_each(|&tile| count(Draw::Tile(tile)));
        }
        let total = f64::from(counts.iter().sum::<u8>());
        let possible = counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
        possible.map(move |(id, count)| (Draw::nth(id), f64::from(count) / total))
    }

    /// Settles the draw that is due.
    pub fn supply(&mut self, draw: Draw) -> Result<()> {
        ensure!(self.is_due(), "no draw is due");
        let cards = self.card_is_due();
        let order = &mut self.game.history;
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
            let Game { position, history, .. } = &mut self.game;
            if let Some(action) = history.actions.pop() {
                *position = self.before;
                position.play(action, history);
            } else {
                *position = history.restart();
            }
        }
        Ok(())
    }

    /// Plays an action, if it is legal and no draw is due.
    pub fn play(&mut self, action: Action) -> Result<()> {
        ensure!(!self.is_due(), "a draw is due before the next action");
        self.before = self.game.position;
        self.game.play(action)
    }

    /// Every settled draw and every move, in order.
    pub fn events(&self) -> Vec<Event> {
        let order = &self.game.history;
        let mut events = Vec::new();
        let mut cards = 0;
        let mut tiles = 0;
        let mut draw_until = |events: &mut Vec<_>, dealt, drawn| {
            events.extend((cards..dealt).map(|place| Event::Draw {
                draw: Draw::Card(order.deck[place]),
                receiver: self.owner(place),
            }));
            let face_up = |&tile| Event::Draw { draw: Draw::Tile(tile), receiver: None };
            events.extend(order.bag[tiles..drawn].iter().map(face_up));
            cards = dealt;
            tiles = drawn;
        };
        self.game.history.replay(|position, action| {
            let deck = position.deck.len();
            let bag = position.bag.len();
            draw_until(&mut events, order.deck.len() - deck, order.bag.len() - bag);
            let player = position.current_player();
            let event = |play| Event::Play { player, action, play };
            events.extend(position.move_of(action).map(event));
            true
        });
        draw_until(&mut events, self.settled_cards, self.settled_tiles);
        events
    }

    /// The events of a game that `viewer` cannot tell from this one, uniformly among all such.
    ///
    /// Unlike a view's player, this one has seen in which order tiles and their own cards came.
    pub fn resampled_events(&self, viewer: usize, seed: u64) -> Result<Vec<Event>> {
        self.game.position.check_player(viewer)?;
        let mut other = self.clone();
        let mut rng = Rng::new(seed, Stream::Sample);
        let Game { position, history, .. } = &mut other.game;
        let own = (0..self.game.cards_dealt()).filter(|&place| self.owner(place) == Some(viewer));
        // The viewer has not seen their provisional cards, so those are drawn anew first.
        let mut unseen = Cards::ALL - position.played;
        let mut dealt = Cards::NONE;
        for place in own.clone() {
            if place >= self.settled_cards {
                let taken = rng.take(&mut unseen, 1);
                taken.iter().for_each(|card| history.deck[place] = card);
            }
            unseen -= history.deck[place];
            dealt |= history.deck[place];
        }
        position.cards[viewer] = dealt - position.played;
        other.game.reorder_deck(viewer, &mut rng);
        own.for_each(|place| other.game.history.deck[place] = self.game.history.deck[place]);
        Ok(other.events())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn supplying_a_games_draws_gives_that_game() {
        for seed in 0..3 {
            let mut earlier = whole_game(seed).peekable();
            let first = earlier.peek().unwrap().clone();
            let mut chance = Chance::new(first.position().players(), *first.rules()).unwrap();
            let mut tiles = first.bag().iter();
            let mut cards = first.deck().iter();
            let mut last_key = None;
            for game in earlier {
                if let Some(&action) = game.actions().last() {
                    chance.play(action).unwrap();
                }
                while chance.is_due() {
                    let draw = if let Some(player) = chance.receiver() {
                        let card = *cards.next().unwrap();
                        assert!(game.position().cards(player).contains(card));
                        Draw::Card(card)
                    } else {
                        Draw::Tile(*tiles.next().unwrap())
                    };
                    assert!(chance.probabilities().any(|(possible, _)| possible == draw));
                    assert_eq!(chance.settled().map(Position::key), last_key);
                    chance.supply(draw).unwrap();
                    assert!(
                        matches!(chance.events().pop(), Some(Event::Draw { draw: last, .. }) if last == draw)
                    );
                }
                assert_eq!(chance.game().position().key(), game.position().key());
                let is_draw = |event: &&Event| matches!(event, Event::Draw { .. });
                let draws = chance.events().iter().filter(is_draw).count();
                assert_eq!(draws, game.tiles_drawn() + game.cards_dealt());
                last_key = Some(game.position().key());
                assert_eq!(chance.probabilities().count(), 0);
            }
        }
    }

    /// The first of the likeliest draws.
    fn likeliest(chance: &Chance) -> (Draw, f64) {
        chance
            .probabilities()
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .unwrap()
    }

    #[test]
    fn a_draw_out_of_place_is_refused() {
        let mut chance = Chance::new(2, Rules::default()).unwrap();
        let card = Draw::Card(one("R>G:B"));
        let tile = Draw::Tile(one("RGB"));
        let supply_any = |chance: &mut Chance, count| {
            (0..count).for_each(|_| chance.supply(likeliest(chance).0).unwrap());
        };
        assert_refused(chance.play(Action(0)), "a draw is due");
        assert_refused(chance.supply(tile), "a card is due");
        chance.supply(card).unwrap();
        assert_refused(chance.supply(card), "not in the deck");
        assert!(chance.probabilities().map(|(_, odds)| odds).eq([1.0 / 23.0; 23]));
        supply_any(&mut chance, 9);
        assert_refused(chance.supply(card), "a tile is due");
        chance.supply(tile).unwrap();
        assert_refused(chance.supply(tile), "not in the bag");
        assert_eq!(likeliest(&chance), (Draw::Tile(one("RRG")), 2.0 / 31.0));
        supply_any(&mut chance, 4);
        assert_refused(chance.supply(tile), "no draw is due");
    }

    #[test]
    fn each_draw_has_an_id() {
        assert!((0..44).all(|id| Draw::from_id(id).unwrap().id() as i64 == id));
        assert_eq!(Draw::from_id(20), Ok(Draw::Card(one("R>G:B"))));
        assert_eq!(Draw::from_id(20).unwrap().to_string(), "R>G:B");
        assert_refused(Draw::from_id(44), "no draw");
        assert_refused(Draw::from_id(-1), "no draw");
    }

    #[test]
    fn in_the_middle_of_a_deal_any_unseen_card_is_as_likely_in_another_hand() {
        let mut chance = Chance::new(3, Rules::default()).unwrap();
        (0..6).for_each(|_| chance.supply(likeliest(&chance).0).unwrap());
        // Player 1 has two cards of four. The two that stand in for the rest must not count as seen.
        let truth = chance.events();
        let mut counts = [0; 44];
        for seed in 0..2200 {
            let events = chance.resampled_events(1, seed).unwrap();
            assert_eq!(events[4..], truth[4..]);
            let Event::Draw { draw, .. } = events[seed as usize % 4] else { panic!("no draw") };
            counts[draw.id()] += 1;
        }
        // 100 are expected of each, with a standard deviation of 10.
        assert_eq!(counts.iter().filter(|count| (60..140).contains(*count)).count(), 22);
    }
}
