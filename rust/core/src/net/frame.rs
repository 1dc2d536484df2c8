//! Colours by rank. The networks see the largest first, so all 24 namings of a position look alike.

use crate::cpu::{Cpu, Lanes};
use crate::pieces::{Card, Sizes};

use super::layers::ONE;

/// An input of `number / unit`.
#[inline(always)]
pub(super) fn input(number: impl Into<i32>, unit: i32) -> i16 {
    (number.into() * ONE / unit).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// For the colours of ranks 0 to 2 as digits: the card that each card of ranks stands for.
static CARDS: [Lanes; 64] = {
    let mut cards = [Lanes::NUMBERS; 64];
    let mut n = 0;
    while n < 64 * Card::COUNT {
        let (digits, card) = (n / Card::COUNT, n % Card::COUNT);
        let [a, b, c] = [digits / 16, digits / 4 % 4, digits % 4];
        let (order, ranks) = ([a, b, c, a ^ b ^ c], Card::nth(card).colors());
        let [a, b, c] =
            [order[ranks[0] as usize], order[ranks[1] as usize], order[ranks[2] as usize]];
        // Cards sort by their colours, and a colour that is taken leaves no gap.
        let [b, c] = [b - (b > a) as usize, c.saturating_sub((c > a) as usize + (c > b) as usize)];
        cards[digits].0[card] = (6 * a + 2 * b + c) as i8;
        n += 1;
    }
    cards
};

/// An order of the colours.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub colors: [usize; 4],
    /// The card in each place.
    pub cards: Lanes,
}

impl Frame {
    /// The colour with the largest key comes first.
    #[inline(always)]
    pub fn new(keys: [i32; 4]) -> Self {
        let (mut colors, keys) = ([0; 4], [0, 1, 2, 3].map(|color| 4 * keys[color] + color as i32));
        for (color, key) in keys.into_iter().enumerate() {
            colors[keys.into_iter().filter(|&other| other > key).count() % 4] = color;
        }
        Self { colors, cards: CARDS[(16 * colors[0] + 4 * colors[1] + colors[2]) % 64] }
    }

    /// By the sizes alone.
    #[inline(always)]
    pub fn of(sizes: Sizes) -> Self {
        Self::new(sizes.map(i32::from))
    }

    /// A number for each card, in this order.
    #[inline(always)]
    pub fn sort(&self, cpu: impl Cpu, numbers: Lanes) -> [i8; Card::COUNT] {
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
    pub fn inputs(&self, cpu: impl Cpu, numbers: Lanes, unit: i8) -> [i16; Card::COUNT] {
        let mut inputs = [0; Card::COUNT];
        for (input, number) in inputs.iter_mut().zip(self.sort(cpu, numbers)) {
            *input = i16::from(number).wrapping_mul((ONE / i32::from(unit)) as i16);
        }
        inputs
    }
}
