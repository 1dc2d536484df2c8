//! The 24 ways to rename the colours. None changes how a game goes.

use std::sync::LazyLock;

use super::{Card, Color, Tile};

/// New names for the colours, and what becomes of each tile and card.
///
/// ```
/// use colorcore::{Color, Recoloring};
///
/// let swap_blue_and_yellow = &Recoloring::all()[1];
/// assert_eq!(swap_blue_and_yellow.color(Color::Blue), Color::Yellow);
/// ```
#[derive(Debug)]
pub struct Recoloring {
    colors: [Color; 4],
    tiles: [(Tile, usize); Tile::KINDS],
    cards: [Card; Card::COUNT],
}

impl Recoloring {
    /// All 24, by their new names for R, G, B and Y in dictionary order. The first changes nothing.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Recoloring>> = LazyLock::new(|| {
            // A card names three different colours, which leaves one.
            let whole = |[a, b, c]: [Color; 3]| {
                [a, b, c, Color::ALL[6 - a as usize - b as usize - c as usize]]
            };
            (0..Card::COUNT).map(|n| Recoloring::new(whole(Card::nth(n).colors()))).collect()
        });
        &ALL
    }

    fn new(colors: [Color; 4]) -> Self {
        let renamed = |three: [Color; 3]| three.map(|color| colors[color as usize]);
        let tile = |n| Tile::showing(renamed(Tile::nth(n).colors())).expect("it has two colours");
        let card = |n| Card::naming(renamed(Card::nth(n).colors())).expect("it has three colours");
        Self { colors, tiles: std::array::from_fn(tile), cards: std::array::from_fn(card) }
    }

    /// A colour's new name.
    pub fn color(&self, color: Color) -> Color {
        self.colors[color as usize]
    }

    /// The tile that this one becomes.
    pub fn tile(&self, tile: Tile) -> Tile {
        self.tiles[tile.index()].0
    }

    /// Which hexagon of `tile` becomes the first, since a name starts where it sorts lowest.
    pub fn first_hexagon(&self, tile: Tile) -> usize {
        self.tiles[tile.index()].1
    }

    /// The card that this one becomes.
    pub fn card(&self, card: Card) -> Card {
        self.cards[card.index()]
    }

    /// Moves values that are listed by colour, such as sizes, to their colours' new places.
    pub fn by_color<T: Copy>(&self, values: &mut [T; 4]) {
        for (value, color) in (*values).into_iter().zip(self.colors) {
            values[color as usize] = value;
        }
    }
}
