//! The same game with other names for the colours.

use crate::board::Board;
use crate::error::Result;
use crate::geometry::Cell;
use crate::moves::{Move, Placement};
use crate::pieces::{Card, Recoloring, Tile};
use crate::rules::Rules;

use super::{Deal, Game, Held, Layout, View};

/// How the field moves: it turns about the start tile of a deal, or it shifts.
#[derive(Clone, Copy, Default)]
struct Motion {
    /// Thirds of a circle, against the clock.
    thirds: usize,
    shift: Cell,
}

impl Motion {
    /// The smallest shift that brings these tiles within the limit of a start made by hand.
    fn into_limit(board: &[Placement]) -> Self {
        let excess = |axis: fn(Cell) -> i32| {
            let beyond = |n: i32| n - n.clamp(-Board::LIMIT, Board::LIMIT);
            board.iter().map(|laid| beyond(axis(laid.cell))).max_by_key(|n| n.abs()).unwrap_or(0)
        };
        Self { thirds: 0, shift: Cell { q: -excess(|cell| cell.q), r: -excess(|cell| cell.r) } }
    }

    fn cell(self, cell: Cell) -> Cell {
        // A third takes `1,0` to `0,0`, that to `0,1`, and that to `1,0`.
        let Cell { q, r } =
            (0..self.thirds).fold(cell, |Cell { q, r }, _| Cell { q: r, r: 1 - q - r });
        Cell { q: q + self.shift.q, r: r + self.shift.r }
    }

    fn placement(self, names: &Recoloring, laid: Placement) -> Placement {
        let first = names.first_hexagon(laid.tile);
        Placement {
            tile: names.tile(laid.tile),
            cell: self.cell(laid.cells()[first]),
            turn: (laid.turn + 2 * (first + 3 - self.thirds) as u8) % 6,
        }
    }
}

fn tiles(names: &Recoloring, tiles: &[Tile]) -> Vec<Tile> {
    tiles.iter().map(|&tile| names.tile(tile)).collect()
}

fn cards(names: &Recoloring, cards: &[Card]) -> Vec<Card> {
    cards.iter().map(|&card| names.card(card)).collect()
}

impl Game {
    /// The same game, its mix and its draws to come included, with the colours renamed.
    ///
    /// A deal lays the start tile with its first hexagon on `0,0`. If renaming makes another
    /// hexagon the first, the whole field turns with that tile. A field made by hand stays in
    /// place, unless a new first hexagon would pass [`Board::LIMIT`]: then it shifts by one cell.
    ///
    /// ```
    /// use colorcore::{Deal, Game, Recoloring, Rules};
    ///
    /// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
    /// let swap_blue_and_yellow = &Recoloring::all()[1];
    /// let other = game.recolored(swap_blue_and_yellow);
    /// assert_ne!(other, game);
    /// assert_eq!(other.recolored(swap_blue_and_yellow), game);
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "no argument can make it panic")]
    pub fn recolored(&self, names: &Recoloring) -> Self {
        self.replay_recolored(names).expect("the rules treat all colours alike")
    }

    fn replay_recolored(&self, names: &Recoloring) -> Result<Self> {
        let (mut game, motion) = self.start_recolored(names)?;
        for play in self.moves() {
            game.play_move(match play {
                Move::Place(laid) => Move::Place(motion.placement(names, laid)),
                Move::Remove(cell) => Move::Remove(motion.cell(cell)),
                Move::Score(card) => Move::Score(names.card(card)),
            })?;
        }
        Ok(game)
    }

    fn start_recolored(&self, names: &Recoloring) -> Result<(Self, Motion)> {
        let mix: Vec<_> = self.rules().tiles().map(|tile| names.tile(tile)).collect();
        let rules = Rules::new(self.rules().removal, Some(&mix))?;
        let bag = tiles(names, self.bag());
        let deck = cards(names, self.deck());
        let deal = Deal { seed: 0, bag: Some(bag), deck: Some(deck) };
        let Some(layout) = self.layout() else {
            let thirds = names.first_hexagon(self.history.at(0).0.board.tile(0));
            let game = Self::new(self.position.players(), rules, &deal)?;
            return Ok((game, Motion { thirds, ..Motion::default() }));
        };
        let field = |motion: Motion| -> Vec<_> {
            layout.board.iter().map(|&laid| motion.placement(names, laid)).collect()
        };
        let motion = Motion::into_limit(&field(Motion::default()));
        let held = |held: &Held| Held::Known(cards(names, held.known()));
        let layout = Layout {
            board: field(motion),
            tiles: layout.tiles.iter().map(|hand| tiles(names, hand)).collect(),
            cards: layout.cards.iter().map(held).collect(),
            played_cards: cards(names, &layout.played_cards),
            ..layout
        };
        Ok((Self::from_layout(&layout, rules, &deal)?, motion))
    }
}

impl View {
    /// The same player's view of [`Game::recolored`].
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "no argument can make it panic")]
    pub fn recolored(&self, names: &Recoloring) -> Self {
        self.sorted_game().recolored(names).view(self.player()).expect("the player is the same")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_renamed_game_has_the_renamed_position() {
        let mut by_hand = begin(&building());
        (0..30).for_each(|seed| play_randomly(&mut by_hand, &mut rng(seed)));
        let dealt = (0..3).map(|seed| whole_game(seed).nth(45).unwrap());
        for game in dealt.chain([by_hand]) {
            for names in Recoloring::all() {
                let renamed = game.recolored(names);
                let [old, new] = [&game, &renamed].map(Game::position);
                let mut sizes = old.board().sizes();
                names.by_color(&mut sizes);
                assert_eq!((new.board().sizes(), new.scores()), (sizes, old.scores()));
                let rename = |cards: Cards| cards.iter().map(|card| names.card(card)).collect();
                assert_eq!(new.cards, old.cards.map(rename));
                assert_eq!(new.played, rename(old.played));
            }
        }
    }

    #[test]
    fn a_field_made_by_hand_shifts_only_to_stay_within_the_limit() {
        for (far, turn) in [0, Board::LIMIT, -Board::LIMIT]
            .into_iter()
            .flat_map(|far| (0..6).map(move |turn| (far, turn)))
        {
            let cell = Cell { q: far, r: far };
            let laid = Placement { tile: one("RGB"), cell, turn };
            let game = begin(&Layout { board: vec![laid], ..dismantling(EXAMPLE) });
            for names in Recoloring::all() {
                let Cell { q, r } = laid.cells()[names.first_hexagon(laid.tile)];
                let [q, r] = [q, r].map(|n| n.clamp(-Board::LIMIT, Board::LIMIT));
                assert_eq!(
                    game.recolored(names).position().board().placement(0).cell,
                    Cell { q, r }
                );
            }
        }
    }
}
