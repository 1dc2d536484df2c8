//! The networks see the largest colour first, so all 24 namings of a position's colours look alike.

use crate::bits::each;
use crate::cpu::{Cpu, Lanes};
use crate::pieces::{Card, Color, Sizes};

use super::mlp::ONE;

/// By the three first colours, as digits in base 4: the card in each place of that order.
static CARDS: [Lanes; 64] = {
    let mut cards = [Lanes::NUMBERS; 64];
    each!(digits in 64 => {
        let [a, b, c] = Color::triple(digits);
        // The numbers of all four colours cancel in an exclusive or, which gives the last one.
        let order = [a as usize, b as usize, c as usize, a as usize ^ b as usize ^ c as usize];
        each!(place in Card::COUNT => {
            let ranks = Card::nth(place).colors();
            let [a, b, c] = [order[ranks[0] as usize], order[ranks[1] as usize], order[ranks[2] as usize]];
            // A card's index counts each colour among those that the card has not named yet.
            let c = c.saturating_sub((c > a) as usize + (c > b) as usize);
            cards[digits].0[place] = (6 * a + 2 * (b - (b > a) as usize) + c) as i8;
        });
    });
    cards
};

/// An order of the colours, and the order of the cards that follows from it.
#[derive(Clone, Copy)]
pub struct ColorOrder {
    pub(super) colors: [usize; 4],
    /// The card in each place.
    pub(super) cards: Lanes,
}

impl ColorOrder {
    /// The colour with the largest key comes first.
    #[inline(always)]
    pub(super) fn new(keys: [i32; 4]) -> Self {
        let mut colors = [0; 4];
        let keys = [0, 1, 2, 3].map(|color| 4 * keys[color] + color as i32);
        for (color, key) in keys.into_iter().enumerate() {
            colors[keys.into_iter().filter(|&other| other > key).count() % 4] = color;
        }
        Self { colors, cards: CARDS[(16 * colors[0] + 4 * colors[1] + colors[2]) % 64] }
    }

    /// By the sizes alone.
    pub fn of(sizes: Sizes) -> Self {
        Self::new(sizes.map(i32::from))
    }

    /// A number for each card, in this order.
    #[inline(always)]
    pub(super) fn sort(&self, cpu: impl Cpu, numbers: Lanes) -> [i8; Card::COUNT] {
        let mut sorted = [0; Card::COUNT];
        sorted.copy_from_slice(&cpu.permute(numbers, self.cards).0[..Card::COUNT]);
        sorted
    }

    /// The same for things of any kind.
    #[inline(always)]
    pub fn arrange<T: Copy>(&self, things: [T; Card::COUNT]) -> [T; Card::COUNT] {
        std::array::from_fn(|place| things[self.cards.0[place] as usize])
    }

    /// Sorted numbers as inputs.
    #[inline(always)]
    pub(super) fn inputs(&self, cpu: impl Cpu, numbers: Lanes, unit: i8) -> [i16; Card::COUNT] {
        let mut inputs = [0; Card::COUNT];
        for (input, number) in inputs.iter_mut().zip(self.sort(cpu, numbers)) {
            *input = i16::from(number).wrapping_mul((ONE / i32::from(unit)) as i16);
        }
        inputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn an_order_renames_the_cards_with_the_colours() {
        for keys in (0..256).map(|n| [n % 4, n / 4 % 4, n / 16 % 4, n / 64]) {
            let order = ColorOrder::new(keys);
            assert!(order.colors.is_sorted_by_key(|&color| -keys[color]));
            for place in 0..Card::COUNT {
                let colors =
                    Card::nth(place).colors().map(|rank| Color::ALL[order.colors[rank as usize]]);
                assert_eq!(Card::naming(colors), Some(Card::nth(order.cards.0[place] as usize)));
            }
        }
    }
}
