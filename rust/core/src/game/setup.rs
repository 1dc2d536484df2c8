//! Everything that is settled before the first move.

use std::ops::Range;
use std::sync::Arc;

use crate::cpu::tuned;
use crate::error::{Error, Result, ensure};
use crate::pieces::{Card, Cards, Tile};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

use super::Position;
use super::draws::Order;
use super::turns::hand_size;

/// The order of the bag and of the deck, front first. One that is left out is shuffled from `seed`.
#[derive(Clone, Debug, Default)]
pub struct Deal {
    /// What it deals is the same on every platform and in every release.
    pub seed: u64,
    /// The whole bag.
    pub bag: Option<Vec<Tile>>,
    /// The whole deck.
    pub deck: Option<Vec<Card>>,
}

impl Deal {
    /// Both shuffled.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Puts `tiles`, which are sorted, and `cards` in order.
    pub(super) fn order(&self, tiles: &[Tile], cards: Cards) -> Result<Order> {
        let mut order =
            Order { bag: tiles.iter().copied().collect(), deck: cards.iter().collect() };
        match &self.bag {
            Some(given) => rearrange("bag", "tiles", &mut order.bag, given)?,
            None => Rng::new(self.seed, Stream::Bag).shuffle(&mut order.bag),
        }
        match &self.deck {
            Some(given) => rearrange("deck", "cards", &mut order.deck, given)?,
            None => Rng::new(self.seed, Stream::Deck).shuffle(&mut order.deck),
        }
        Ok(order)
    }
}

/// Copies `given` over `items`, if it holds the same things.
fn rearrange<T>(name: &str, noun: &str, items: &mut [T], given: &[T]) -> Result<()>
where
    T: Copy + PartialEq + std::fmt::Display,
{
    let (expected, found) = (items.len(), given.len());
    ensure!(found == expected, "the {name} must hold {expected} {noun}, not {found}");
    let count = |among: &[T], item| among.iter().filter(|&&other| other == item).count();
    if let Some(&item) = given.iter().find(|&&item| count(given, item) != count(items, item)) {
        let (expected, found) = (count(items, item), count(given, item));
        return Err(Error::Setup(format!(
            "the {name} must hold {expected} of {item}, not {found}"
        )));
    }
    items.copy_from_slice(given);
    Ok(())
}

/// A position made by hand, before its cards are handed out.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Start {
    pub position: Position,
    pub card_counts: [u8; 4],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setup {
    pub players: u8,
    pub rules: Rules,
    /// After a start made by hand, the deck has the hands at its front, as after any other.
    pub order: Order,
    pub start: Option<Arc<Start>>,
}

impl Setup {
    /// The position before the first move.
    pub fn opening(&self) -> Position {
        let players = self.players.into();
        let mut dealer = &self.order;
        let Some(start) = &self.start else {
            let mut position = Position::boxed(players, &self.rules);
            tuned!(|cpu| position.set_up(cpu, &mut dealer));
            return position;
        };
        let mut position = start.position;
        for (player, &count) in start.card_counts.iter().enumerate() {
            tuned!(|cpu| position.deal_cards(cpu, player, count.into(), &mut dealer));
        }
        position
    }

    /// The place in the deck of a player's hand of the first deal, 0, or of the second, 1.
    #[inline]
    pub fn hand(&self, player: usize, deal: usize) -> Range<usize> {
        let (players, whole) = (usize::from(self.players), hand_size(self.players.into()));
        let start = |hands: usize| match &self.start {
            None => hands * whole,
            Some(start) => {
                let first = start.card_counts[..hands.min(players)].iter().sum::<u8>();
                usize::from(first) + hands.saturating_sub(players) * whole
            }
        };
        start(deal * players + player)..start(deal * players + player + 1)
    }

    /// For each hand that is ever dealt, in order: its player and its place in the deck.
    pub fn hands(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let players = usize::from(self.players);
        (0..2 * players).map(move |n| (n % players, self.hand(n % players, n / players)))
    }

    /// A record lists the hands of a start made by hand as sets, so their order must not matter.
    pub fn sort_start_hands(&mut self) {
        if self.start.is_some() {
            for player in 0..self.players.into() {
                let hand = self.hand(player, 0);
                self.order.deck[hand].sort_unstable();
            }
        }
    }
}
