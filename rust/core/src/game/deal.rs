//! The order of the bag and of the deck.

use crate::error::{Result, ensure};
use crate::pieces::{Card, Cards, Tile};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

use super::History;

/// The order of the bag and of the deck, front first. One that is left out is shuffled from `seed`.
///
/// ```
/// use colorcore::{Cards, Deal, Game, Rules};
///
/// let deal = Deal { deck: Some(Cards::ALL.iter().collect()), ..Deal::seeded(7) };
/// let game = Game::new(2, Rules::default(), &deal)?;
/// assert!(game.position().cards(0).iter().eq(Cards::ALL.iter().take(5)));
/// # Ok::<(), colorcore::Error>(())
/// ```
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

    /// A history with no action yet, in which `tiles`, which are sorted, and `cards` are put in order.
    pub(super) fn history(
        &self,
        players: usize,
        rules: Rules,
        tiles: &[Tile],
        cards: Cards,
    ) -> Result<History> {
        let mut history = History { players: players as u8, rules, ..History::default() };
        history.bag.extend_from_slice(tiles);
        history.deck.extend(cards.iter());
        match &self.bag {
            Some(given) => rearrange("bag", "tiles", &mut history.bag, given)?,
            None => Rng::new(self.seed, Stream::Bag).shuffle(&mut history.bag),
        }
        match &self.deck {
            Some(given) => rearrange("deck", "cards", &mut history.deck, given)?,
            None => Rng::new(self.seed, Stream::Deck).shuffle(&mut history.deck),
        }
        Ok(history)
    }
}

/// Copies `given` over `items`, if it holds the same things.
fn rearrange<T>(name: &str, noun: &str, items: &mut [T], given: &[T]) -> Result<()>
where
    T: Copy + PartialEq + std::fmt::Display,
{
    let expected = items.len();
    let found = given.len();
    ensure!(found == expected, "the {name} must hold {expected} {noun}, not {found}");
    let count = |among: &[T], item| among.iter().filter(|&&other| other == item).count();
    for &item in given {
        let expected = count(items, item);
        let found = count(given, item);
        ensure!(found == expected, "the {name} must hold {expected} of {item}, not {found}");
    }
    items.copy_from_slice(given);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_game_keeps_its_rules_to_the_end() {
        let rules = Rules::new(Removal::Edge, Some(&many("RRG GGB BBY RYY RGB RGB"))).unwrap();
        let mut game = Game::new(2, rules, &Deal::seeded(1)).unwrap();
        while game.position().phase() != Phase::Over {
            assert_eq!([game.rules(), game.history.rules()], [&rules; 2]);
            assert_eq!(game.position().removal, Removal::Edge);
            play_randomly(&mut game, &mut rng(1));
        }
    }

    #[test]
    fn a_deck_with_a_card_twice_is_refused() {
        let mut deck: Vec<_> = Cards::ALL.iter().collect();
        deck[1] = deck[0];
        let deal = Deal { deck: Some(deck), ..Deal::default() };
        assert_refused(Game::new(2, Rules::default(), &deal), "must hold 1 of R>G:B, not 2");
    }

    #[test]
    fn a_game_made_by_hand_deals_whole_second_hands() {
        let mut game = begin(&building());
        let mut before = *game.position();
        while game.position().phase() == Phase::Build {
            before = *game.position();
            game.play(before.legal_actions()[0]).unwrap();
        }
        for player in 0..2 {
            let dealt = game.position().cards(player) - before.cards(player);
            assert_eq!(dealt.len(), 5);
            assert_eq!(
                game.history.deck[game.history.hand(player, 1)].iter().copied().collect::<Cards>(),
                dealt
            );
        }
    }
}
