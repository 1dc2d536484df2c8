//! Determinization: making up everything in a game that one player has not seen.

use crate::bits::bits;
use crate::cpu::Portable;
use crate::pieces::{Card, Cards, Tile};
use crate::rng::Rng;

use super::Game;

/// Decides what the hidden things are.
pub(super) trait Determinizer {
    /// Takes `count` cards out of `cards`.
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards;
    /// Puts things that are sorted in some order.
    fn arrange<T>(&mut self, items: &mut [T]);

    /// Takes the hand that a player holds now out of `cards`.
    #[inline]
    fn hand(&mut self, _player: usize, cards: &mut Cards, count: usize) -> Cards {
        self.take(cards, count)
    }
}

/// Takes the first cards, and leaves everything sorted.
pub(super) struct Sorted;

impl Determinizer for Sorted {
    #[inline]
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards {
        let before = *cards;
        *cards = Cards((0..count).fold(before.0, |rest, _| rest & (rest - 1)));
        before - *cards
    }

    #[inline]
    fn arrange<T>(&mut self, _: &mut [T]) {}
}

/// Takes any cards, and shuffles.
impl Determinizer for Rng {
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards {
        let before = *cards;
        for _ in 0..count {
            *cards -= Card::nth(self.pick(Portable, cards.0.into()));
        }
        before - *cards
    }

    fn arrange<T>(&mut self, items: &mut [T]) {
        self.shuffle(items);
    }
}

/// Gives the players these hands, and leaves the rest to chance.
struct GivenHands<'a>([Cards; 4], &'a mut Rng);

impl Determinizer for GivenHands<'_> {
    fn take(&mut self, cards: &mut Cards, count: usize) -> Cards {
        self.1.take(cards, count)
    }

    fn arrange<T>(&mut self, items: &mut [T]) {
        self.1.arrange(items);
    }

    fn hand(&mut self, player: usize, cards: &mut Cards, _: usize) -> Cards {
        *cards -= self.0[player];
        self.0[player]
    }
}

/// Puts `cards` at these places of the deck.
#[inline]
fn stack(places: &mut [Card], cards: Cards, chooser: &mut impl Determinizer) {
    debug_assert_eq!(places.len(), cards.len());
    places.iter_mut().zip(cards.iter()).for_each(|(place, card)| *place = card);
    chooser.arrange(places);
}

impl Game {
    /// Keeps the history, and has `chooser` decide anew all that `viewer` has not seen.
    pub(super) fn replace_secrets(&mut self, viewer: usize, chooser: &mut impl Determinizer) {
        self.reorder_bag(chooser);
        self.reorder_deck(viewer, chooser);
        self.history.sort_start_hands();
    }

    /// The same with given hands, which must fit what `viewer` sees.
    pub(crate) fn replace_hands(&mut self, viewer: usize, hands: [Cards; 4], rng: &mut Rng) {
        self.replace_secrets(viewer, &mut GivenHands(hands, rng));
    }

    /// Puts the tiles and the cards to come in this order.
    pub(crate) fn replace_draws(&mut self, tiles: &[Tile], cards: &[Card]) {
        let drawn = self.tiles_drawn();
        let dealt = self.cards_dealt();
        self.history.bag[drawn..].copy_from_slice(tiles);
        self.history.deck[dealt..].copy_from_slice(cards);
    }

    /// Hidden are the order of the tiles to come, and which of a pair was drawn first.
    #[inline]
    fn reorder_bag(&mut self, chooser: &mut impl Determinizer) {
        let drawn = self.tiles_drawn();
        let bag = &mut self.history.bag[..];
        for place in bits(self.history.witnessed.pairs) {
            let pair = &mut bag[place..place + 2];
            pair.copy_from_slice(&[pair[0].min(pair[1]), pair[0].max(pair[1])]);
            chooser.arrange(pair);
        }
        debug_assert!(self.position.bag.tiles().is_sorted());
        bag[drawn..].copy_from_slice(self.position.bag.tiles());
        chooser.arrange(&mut bag[drawn..]);
    }

    /// Hidden are the others' cards, the rest of the deck, and the order within each hand.
    #[inline]
    pub(super) fn reorder_deck(&mut self, viewer: usize, chooser: &mut impl Determinizer) {
        let dealt = self.cards_dealt();
        let mut unseen = self.position.unseen(viewer);
        for player in 0..self.position.players() {
            let places = [0, 1].map(|deal| self.history.hand(player, deal));
            let deck = &mut self.history.deck[..];
            let [early, late] = self.history.witnessed.played[player];
            let held = &mut self.position.cards[player];
            if player != viewer {
                *held = chooser.hand(player, &mut unseen, held.len());
            }
            let mut others = late | *held;
            let first = if player == viewer {
                deck[places[0].clone()].iter().copied().collect()
            } else {
                // A card played early was in the first hand. Any other may have come with either.
                early | chooser.take(&mut others, places[0].len() - early.len())
            };
            for (places, cards) in places.into_iter().zip([first, others - first]) {
                if places.end <= dealt {
                    stack(&mut deck[places], cards, chooser);
                }
            }
        }
        self.position.deck = unseen;
        stack(&mut self.history.deck[dealt..], unseen, chooser);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::testing::*;

    /// The next tile and the next card.
    fn next_draws(game: &Game) -> (Tile, Card) {
        (game.bag()[game.tiles_drawn()], game.deck()[game.cards_dealt()])
    }

    #[test]
    fn any_tile_and_any_card_that_is_left_may_come_next() {
        let game = played(2, 1, &Greedy, 4);
        let view = game.view(0).unwrap();
        let hands = game.position().cards;
        let with_hands = |seed| {
            let mut other = view.sorted_game().clone();
            other.replace_hands(0, hands, &mut rng(seed));
            assert_eq!(other.position().cards, hands);
            assert_eq!(other.view(0).unwrap(), view);
            other
        };
        let sampled: Vec<_> = (0..300).map(|seed| view.sample(seed)).collect();
        let given: Vec<_> = (0..300).map(with_hands).collect();
        for (games, left) in [(sampled, game.position().unseen(0)), (given, game.position().deck)] {
            let (tiles, cards): (HashSet<_>, Vec<_>) = games.iter().map(next_draws).unzip();
            assert_eq!(tiles, game.position().bag.tiles().iter().copied().collect());
            assert_eq!(cards.into_iter().collect::<Cards>(), left);
        }
    }

    #[test]
    fn the_draws_to_come_can_be_given() {
        let mut game = played(2, 1, &Greedy, 4);
        let tiles: Vec<_> = game.bag()[game.tiles_drawn()..].iter().rev().copied().collect();
        let cards: Vec<_> = game.deck()[game.cards_dealt()..].iter().rev().copied().collect();
        game.replace_draws(&tiles, &cards);
        assert!(game.bag().ends_with(&tiles) && game.deck().ends_with(&cards));
    }
}
