//! A game whose draws are chosen from outside, one at a time, as at a chance node.

use crate::cpu::tuned;
use crate::error::{Result, ensure};
use crate::pieces::Cards;
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

use super::secrets::Guess;
use super::{Action, Deal, Draw, Event, Game, Position};

/// The game makes each draw provisionally. Until all are settled, no action can be played.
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
            self.game.actions.last().map(|_| &self.before)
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
        self.game.setup.hands().find(|(_, hand)| hand.contains(&place)).map(|(player, _)| player)
    }

    /// What the draw that is due may be, sorted, with the probability of each.
    pub fn odds(&self) -> impl Iterator<Item = (Draw, f64)> {
        let (order, mut counts) = (&self.game.setup.order, [0u8; Draw::COUNT]);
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
            let Game { position, setup, actions, .. } = &mut self.game;
            match actions.last() {
                Some(&action) => {
                    *position = self.before;
                    tuned!(|cpu| position.apply(cpu, action, &mut &setup.order));
                }
                None => *position = setup.opening(),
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
        let (order, mut events) = (&self.game.setup.order, Vec::new());
        let (mut cards, mut tiles) = (0, 0);
        let mut draw_until = |events: &mut Vec<_>, dealt, drawn| {
            events.extend((cards..dealt).map(|place| Event::Draw {
                draw: Draw::Card(order.deck[place]),
                receiver: self.owner(place),
            }));
            let face_up = |&tile| Event::Draw { draw: Draw::Tile(tile), receiver: None };
            events.extend(order.bag[tiles..drawn].iter().map(face_up));
            (cards, tiles) = (dealt, drawn);
        };
        self.game.retrace(|position, action| {
            let (deck, bag) = (position.deck.len(), position.bag.len());
            draw_until(&mut events, order.deck.len() - deck, order.bag.len() - bag);
            let player = position.current_player();
            events.extend(position.move_of(action).map(|play| Event::Play {
                player,
                action,
                play,
            }));
        });
        draw_until(&mut events, self.settled_cards, self.settled_tiles);
        events
    }

    /// The events of a game that `viewer` cannot tell from this one, uniformly among all such.
    ///
    /// Unlike a view's player, this one has seen in which order tiles and their own cards came.
    pub fn resampled_events(&self, viewer: usize, seed: u64) -> Result<Vec<Event>> {
        self.game.position.check_player(viewer)?;
        let (mut other, mut rng) = (self.clone(), Rng::new(seed, Stream::Sample));
        let Game { position, setup, .. } = &mut other.game;
        let own = (0..self.game.cards_dealt()).filter(|&place| self.owner(place) == Some(viewer));
        // The viewer has not seen their provisional cards, so those are drawn anew first.
        let (mut unseen, mut dealt) = (Cards::ALL - position.played, Cards::NONE);
        for place in own.clone() {
            if place >= self.settled_cards {
                let taken = rng.take(&mut unseen, 1);
                taken.iter().for_each(|card| setup.order.deck[place] = card);
            }
            (unseen, dealt) = (unseen - setup.order.deck[place], dealt | setup.order.deck[place]);
        }
        position.cards[viewer] = dealt - position.played;
        other.game.reorder_deck(viewer, &mut rng);
        own.for_each(|place| other.game.setup.order.deck[place] = self.game.all_cards()[place]);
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
