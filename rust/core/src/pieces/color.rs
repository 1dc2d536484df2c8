//! The four colours.

/// The colour of a hexagon. Everything that lists colours uses this order.
///
/// ```
/// use colorcore::Color;
///
/// assert_eq!(Color::ALL.map(Color::letter), ['R', 'G', 'B', 'Y']);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Color {
    Red,
    Green,
    Blue,
    Yellow,
}

/// The size of each colour's largest region, in the order of [`Color::ALL`].
pub type Sizes = [u8; 4];

impl Color {
    /// Red, green, blue, yellow.
    pub const ALL: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Yellow];

    /// `R`, `G`, `B` or `Y`.
    pub fn letter(self) -> char {
        ['R', 'G', 'B', 'Y'][self as usize]
    }

    /// The `n`-th of the 64 triples of colours, in dictionary order.
    pub(crate) const fn triple(n: usize) -> [Self; 3] {
        [Self::ALL[n / 16], Self::ALL[n / 4 % 4], Self::ALL[n % 4]]
    }
}
