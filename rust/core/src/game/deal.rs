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
