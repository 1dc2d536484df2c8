//! Turning a game into another that one player cannot tell from it.

use crate::bits::bits;
use crate::cpu::Portable;
use crate::pieces::{Card, Cards};
use crate::rng::Rng;

use super::Game;

/// What everyone at the table has seen happen, and the position no longer shows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Witnessed {
    /// The places in the bag's order at which two tiles were drawn together.
    pub pairs: u32,
    /// For each player, the cards that they played in the first phase, and in the second.
    pub played: [[Cards; 2]; 4],
}

/// Makes up what is hidden.
pub(super) trait Guess {
    /// Takes `count` cards out of `cards`.
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards;
    /// Puts things that are sorted in some order.
    fn arrange<T>(&mut self, items: &mut [T]);
}

/// The first cards, and every order as it is.
pub(super) struct Sorted;

impl Guess for Sorted {
    #[inline]
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards {
        let before = *cards;
        *cards = Cards((0..count).fold(before.0, |rest, _| rest & (rest - 1)));
        before - *cards
    }

    #[inline]
    fn arrange<T>(&mut self, _: &mut [T]) {}
}

/// Any cards and any order, each as likely.
impl Guess for Rng {
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards {
        let before = *cards;
        for _ in 0..count {
            *cards = *cards - Card::nth(self.pick(Portable, cards.0.into()));
        }
        before - *cards
    }

    fn arrange<T>(&mut self, items: &mut [T]) {
        self.shuffle(items);
    }
}

#[inline]
fn stack(places: &mut [Card], cards: Cards, guess: &mut impl Guess) {
    debug_assert_eq!(places.len(), cards.len());
    places.iter_mut().zip(cards.iter()).for_each(|(place, card)| *place = card);
    guess.arrange(places);
}

impl Game {
    /// Keeps the history, and has `guess` decide anew all that `viewer` has not seen.
    pub(super) fn replace_secrets(&mut self, viewer: usize, guess: &mut impl Guess) {
        self.reorder_bag(guess);
        self.reorder_deck(viewer, guess);
        self.setup.sort_start_hands();
    }

    /// Hidden are the order of the tiles to come, and which of a pair was drawn first.
    #[inline]
    fn reorder_bag(&mut self, guess: &mut impl Guess) {
        let (drawn, bag) = (self.tiles_drawn(), &mut self.setup.order.bag[..]);
        for place in bits(self.witnessed.pairs) {
            let pair = &mut bag[place..place + 2];
            (pair[0], pair[1]) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            guess.arrange(pair);
        }
        debug_assert!(self.position.bag.tiles().is_sorted());
        bag[drawn..].copy_from_slice(self.position.bag.tiles());
        guess.arrange(&mut bag[drawn..]);
    }

    /// Hidden are the others' cards, the rest of the deck, and the order within each hand.
    #[inline]
    pub(super) fn reorder_deck(&mut self, viewer: usize, guess: &mut impl Guess) {
        let (dealt, mut unseen) = (self.cards_dealt(), self.position.unseen(viewer));
        for player in 0..self.position.players() {
            let places = [0, 1].map(|deal| self.setup.hand(player, deal));
            let deck = &mut self.setup.order.deck[..];
            let [early, late] = self.witnessed.played[player];
            let held = &mut self.position.cards[player];
            if player != viewer {
                *held = guess.take(&mut unseen, held.len());
            }
            let mut others = late | *held;
            let first = if player == viewer {
                deck[places[0].clone()].iter().copied().collect()
            } else {
                // A card played early was in the first hand. Any other may have come with either.
                early | guess.take(&mut others, places[0].len() - early.len())
            };
            for (places, cards) in places.into_iter().zip([first, others - first]) {
                if places.end <= dealt {
                    stack(&mut deck[places], cards, guess);
                }
            }
        }
        self.position.deck = unseen;
        stack(&mut self.setup.order.deck[dealt..], unseen, guess);
    }
}
