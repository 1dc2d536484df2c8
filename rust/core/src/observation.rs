//! A position as numbers for a network, from one player's seat. The layout is fixed for good.

use crate::cpu::tuned;
use crate::game::{Phase, Position};
use crate::pieces::{Card, Cards, Color, MAX_TILES, Sizes, Tile};
use crate::rules::Removal;

/// One row for each tile in laying order, then the rows that are named below.
pub const OBSERVATION_ROWS: usize = TABLE + 1;
/// As many as there are cards.
pub const OBSERVATION_COLUMNS: usize = Card::COUNT;

type Row = [f32; OBSERVATION_COLUMNS];
/// What a player knows of a position.
pub type Observation = [Row; OBSERVATION_ROWS];

const HAND: usize = MAX_TILES;
const PLAYED: usize = HAND + 1;
const PLAYABLE: usize = HAND + 2;
const POINTS: usize = HAND + 3;
const OWN_TILES: usize = HAND + 4;
const BAG: usize = HAND + 5;
const SEATS: usize = HAND + 6;
const TABLE: usize = SEATS + 4;

// Powers of two, so that every value is exact.
const PER_THIRD: f32 = 1.0 / 32.0;
const PER_HEXAGON: f32 = 1.0 / 16.0;
const PER_POINT: f32 = 1.0 / 256.0;

#[inline(always)]
fn flag(set: bool) -> f32 {
    f32::from(u8::from(set))
}

#[inline(always)]
fn flags(cards: Cards) -> Row {
    std::array::from_fn(|card| flag(cards.0 & 1 << card != 0))
}

impl Position {
    /// Writes what `player` can know. Panics unless `player` is below 4.
    pub fn observe(&self, player: usize, out: &mut Observation) {
        tuned!(|_cpu| {
            out.fill([0.0; OBSERVATION_COLUMNS]);
            let sizes = self.observe_field(out);
            self.observe_cards(player, sizes, out);
            self.observe_table(player, sizes, out);
        });
    }

    #[inline(always)]
    fn observe_field(&self, out: &mut Observation) -> Sizes {
        let board = &self.board;
        let regions = [
            board.union_find(Color::Red),
            board.union_find(Color::Green),
            board.union_find(Color::Blue),
            board.union_find(Color::Yellow),
        ];
        for tile in board.present() {
            let row = &mut out[tile];
            let (x, y) = board.point(tile).minus(board.point(0)).thirds();
            row[..4].copy_from_slice(&[
                1.0,
                x as f32 * PER_THIRD,
                y as f32 * PER_THIRD,
                board.flip(tile) as f32,
            ]);
            // Hexagons are listed by place, so that a column always means the same side of a tile.
            for (n, color) in board.tile(tile).colors().into_iter().enumerate() {
                let (place, regions) = ((board.turn(tile) / 2 + n) % 3, &regions[color as usize]);
                let size = board.hexagons(color, regions.members[tile]);
                row[4 + 4 * place + color as usize] = 1.0;
                row[16 + place] = f32::from(size) * PER_HEXAGON;
                row[19 + place] = flag(size == regions.largest);
            }
            row[22] = board.neighbours(tile).len() as f32 / 8.0;
            if self.phase == Phase::Build {
                row[23] = board.open_spots(tile).count_ones() as f32 / 32.0;
            }
        }
        regions.map(|regions| regions.largest)
    }

    #[inline(always)]
    fn observe_cards(&self, player: usize, sizes: Sizes, out: &mut Observation) {
        out[HAND] = flags(self.cards(player));
        out[PLAYED] = flags(self.played);
        out[PLAYABLE] = flags(Cards::playable(sizes));
        for (card, points) in out[POINTS].iter_mut().enumerate() {
            *points = f32::from(Card::nth(card).points(sizes).unwrap_or(0)) * PER_HEXAGON;
        }
    }

    #[inline(always)]
    fn observe_table(&self, player: usize, sizes: Sizes, out: &mut Observation) {
        for (slot, tile) in self.tiles(player).iter().enumerate() {
            for (n, color) in tile.colors().into_iter().enumerate() {
                out[OWN_TILES][12 * slot + 4 * n + color as usize] = 1.0;
            }
        }
        for tile in self.bag.tiles() {
            out[BAG][tile.index()] += 0.25;
        }
        for seat in 0..self.players() {
            let (other, row) = ((player + seat) % self.players(), &mut out[SEATS + seat]);
            for tile in self.tiles(other) {
                row[tile.index()] += 0.5;
            }
            row[Tile::KINDS..].copy_from_slice(&[
                1.0,
                flag(other == self.current_player()),
                self.scores[other] as f32 * PER_POINT,
                self.cards(other).len() as f32 / 8.0,
            ]);
        }
        let row = &mut out[TABLE];
        row[..4].copy_from_slice(&sizes.map(|size| f32::from(size) * PER_HEXAGON));
        row[4 + self.phase as usize] = 1.0;
        row[7..12].copy_from_slice(&[
            flag(self.actions_left == 2),
            flag(self.actions_left == 1),
            self.board.len() as f32 / 32.0,
            self.bag.len() as f32 / 32.0,
            flag(self.removal == Removal::Edge),
        ]);
    }
}
