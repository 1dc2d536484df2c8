//! The 24 cards, and sets of them.

use super::{Color, Sizes};
use crate::bits::{bits, bounded, each, set_operators};
use crate::cpu::{Cpu, Lanes};

/// "If the first colour is larger than the second, score the third." Cards sort by their colours.
///
/// ```
/// use colorcore::Card;
///
/// let card: Card = "R>B:G".parse()?;
/// assert_eq!(card.points([7, 5, 3, 2]), Some(5));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

/// Padded to a power of two, so that a look-up needs no bounds check.
static COLORS: [[Color; 3]; 32] = {
    let mut colors = [[Color::Red; 3]; 32];
    let mut found = 0;
    each!(triple in 64 => {
        let [a, b, c] = Color::triple(triple);
        if a as u8 != b as u8 && b as u8 != c as u8 && a as u8 != c as u8 {
            colors[found] = [a, b, c];
            found += 1;
        }
    });
    assert!(found == Card::COUNT);
    colors
};

impl Card {
    /// The number of cards.
    pub const COUNT: usize = 24;

    /// The card with these colours: larger, smaller, scored. `None` unless all three differ.
    pub fn naming(colors: [Color; 3]) -> Option<Self> {
        Cards::ALL.iter().find(|card| card.colors() == colors)
    }

    #[inline(always)]
    pub(crate) const fn nth(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u8)
    }

    /// The colour that must be larger, the one that must be smaller, and the one that scores.
    pub const fn colors(self) -> [Color; 3] {
        COLORS[self.index()]
    }

    /// The rank among the cards.
    pub const fn index(self) -> usize {
        bounded::<32>(self.0 as usize)
    }

    /// What the card scores at these sizes, or `None` if it cannot be played.
    #[inline(always)]
    pub fn points(self, sizes: Sizes) -> Option<u8> {
        let [larger, smaller, scored] = self.colors();
        (sizes[larger as usize] > sizes[smaller as usize]).then_some(sizes[scored as usize])
    }
}

/// A set of cards.
///
/// ```
/// use colorcore::{Card, Cards};
///
/// let card: Card = "R>B:G".parse()?;
/// assert_eq!((Cards::ALL - card).len(), 23);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cards(pub(crate) u32);

impl Cards {
    /// No card.
    pub const NONE: Self = Self(0);
    /// The whole deck.
    pub const ALL: Self = Self((1 << Card::COUNT) - 1);

    /// For each card, in a lane of its own: the size of its larger, its smaller and its scored colour.
    #[inline(always)]
    pub(crate) fn sizes(cpu: impl Cpu, sizes: Sizes) -> [Lanes; 3] {
        const COLORS: [Lanes; 3] = {
            let mut colors = [Lanes([0; 32]); 3];
            each!(n in 3 * Card::COUNT => {
                colors[n % 3].0[n / 3] = Card::nth(n / 3).colors()[n % 3] as i8;
            });
            colors
        };
        let [larger, smaller, scored] = COLORS;
        [cpu.look_up(sizes, larger), cpu.look_up(sizes, smaller), cpu.look_up(sizes, scored)]
    }

    /// How likely each card's comparison is to hold if the sizes change a little.
    ///
    /// It rises from 0 to `2 * width` as the first colour's lead goes from `-width / 2` to `width / 2`.
    #[inline(always)]
    pub(crate) fn ramp(cpu: impl Cpu, larger: Lanes, smaller: Lanes, width: i8) -> Lanes {
        let high = cpu.add(cpu.add(larger, larger), cpu.splat(width - 1));
        let low = cpu.add(smaller, smaller);
        cpu.min(cpu.sub(cpu.max(high, low), low), cpu.splat(2 * width))
    }

    /// What each card scores at these sizes, and 0 if it cannot be played.
    #[inline(always)]
    pub(crate) fn points(cpu: impl Cpu, sizes: Sizes) -> Lanes {
        let [larger, smaller, scored] = Self::sizes(cpu, sizes);
        cpu.and(scored, cpu.above(larger, smaller))
    }

    /// The cards that can be played at these sizes.
    #[inline(always)]
    pub(crate) fn playable(cpu: impl Cpu, sizes: Sizes) -> Self {
        let [larger, smaller, _] = Self::sizes(cpu, sizes);
        Self(cpu.signs(cpu.above(larger, smaller)))
    }

    /// The cards, sorted.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        bits(self.0).map(Card::nth)
    }

    /// How many there are.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `card` is among them.
    #[inline(always)]
    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.index() & 1 != 0
    }
}

impl From<Card> for Cards {
    fn from(card: Card) -> Self {
        Self(1 << card.index())
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::NONE, |all, one| all | one)
    }
}

set_operators!(Cards);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn there_is_a_card_for_each_three_different_colours() {
        let colors: Vec<_> = Cards::ALL.iter().map(Card::colors).collect();
        assert_eq!(colors.len(), 24);
        assert!(colors.is_sorted_by(|one, next| one < next));
        assert!(colors.iter().all(|[a, b, c]| a != b && b != c && a != c));
        assert!(colors.into_iter().filter_map(Card::naming).eq(Cards::ALL.iter()));
        assert_eq!(Card::naming([Color::Red, Color::Blue, Color::Red]), None);
    }

    #[test]
    fn a_card_needs_a_strictly_larger_colour() {
        let card: Card = one("R>B:G");
        let sizes = [[7, 5, 3, 2], [1, 0, 0, 9], [3, 5, 3, 2], [2, 5, 3, 2]];
        assert_eq!(sizes.map(|sizes| card.points(sizes)), [Some(5), Some(0), None, None]);
    }

    #[test]
    fn the_playable_cards_are_those_with_points() {
        for code in 0..=u8::MAX {
            let sizes = [0, 2, 4, 6].map(|shift| code >> shift & 3);
            let each = Cards::ALL.iter().filter(|card| card.points(sizes).is_some());
            assert_eq!(Cards::playable(Portable, sizes), each.collect());
        }
    }

    #[test]
    fn cards_are_sets() {
        let set = |text| many(text).into_iter().collect::<Cards>();
        let mine = set("R>G:B G>B:Y");
        let yours = set("G>B:Y Y>B:G");
        assert_eq!(mine | yours, set("R>G:B G>B:Y Y>B:G"));
        assert_eq!(mine & yours, set("G>B:Y"));
        assert_eq!(mine - yours, set("R>G:B"));
        assert!(mine.contains(one("G>B:Y")) && !mine.contains(one("Y>B:G")));
        assert_eq!((mine.len(), mine.is_empty(), Cards::NONE.is_empty()), (2, false, true));
    }
}
