//! A position as numbers for a network, from one player's seat. The layout is fixed for good.

mod recolored;

use crate::bits::bits;
use crate::board::{Face, Regions};
use crate::cpu::{Cpu, Lanes, tuned};
use crate::game::{Phase, Position};
use crate::pieces::{Card, Cards, MAX_TILES, Sizes, Tile};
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

/// The first columns of a tile's row, as far as its face decides them.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stamp([f32; 16]);

/// Hexagons are listed by place, so that a column always means the same side of a tile.
static STAMPS: [Stamp; Face::COUNT] = {
    let mut stamps = [Stamp([0.0; 16]); Face::COUNT];
    let mut n = 0;
    while n < 3 * Face::COUNT {
        let (face, place, columns) = (Face::nth(n / 3), n % 3, &mut stamps[n / 3].0);
        (columns[0], columns[3]) = (1.0, face.flip() as f32);
        columns[4 + 4 * place + face.color(place) as usize] = 1.0;
        n += 1;
    }
    stamps
};

/// `n / 32` for each byte: looking it up is quicker than converting it.
static THIRTY_SECONDS: [f32; 256] = {
    let (mut table, mut n) = ([0.0; 256], 0);
    while n < 256 {
        table[n] = n as f32 / 32.0;
        n += 1;
    }
    table
};

/// Fills a row from the first lanes.
#[inline(always)]
fn spread(lanes: Lanes, scale: f32, row: &mut Row) {
    for (entry, lane) in row.iter_mut().zip(lanes.0) {
        *entry = f32::from(lane) * scale;
    }
}

/// How many there are of each kind.
#[inline(always)]
fn count_kinds(cpu: impl Cpu, tiles: &[Tile]) -> Lanes {
    let mut counts = cpu.splat(0);
    for tile in tiles {
        counts = cpu.add(counts, Lanes::unit(tile.index()));
    }
    counts
}

impl Position {
    /// Writes what `player` can know. Panics unless `player` is below 4.
    pub fn observe(&self, player: usize, out: &mut Observation) {
        tuned!(|cpu| self.observe_with(cpu, &Regions::of(cpu, &self.board), player, out));
    }

    #[inline(always)]
    pub(crate) fn observe_with(
        &self,
        cpu: impl Cpu,
        regions: &Regions,
        player: usize,
        out: &mut Observation,
    ) {
        // The rows of the tiles on the field are written whole.
        for tile in bits(!self.board.present().bits()) {
            out[tile] = [0.0; OBSERVATION_COLUMNS];
        }
        out[OWN_TILES..].fill([0.0; OBSERVATION_COLUMNS]);
        let sizes = regions.sizes;
        self.observe_field(regions, out);
        self.observe_cards(cpu, player, sizes, out);
        self.observe_table(cpu, player, sizes, out);
    }

    #[inline(always)]
    fn observe_field(&self, regions: &Regions, out: &mut Observation) {
        let (board, part) = (&self.board, |n: u8| THIRTY_SECONDS[usize::from(n)]);
        let spots = if self.phase == Phase::Build { u32::MAX } else { 0 };
        for tile in board.present() {
            let (row, face) = (&mut out[tile], board.face(tile));
            let (x, y) = board.point(tile).minus(board.point(0)).thirds();
            row[..16].copy_from_slice(&STAMPS[face.index()].0);
            (row[1], row[2]) = (x as f32 * PER_THIRD, y as f32 * PER_THIRD);
            for place in 0..3 {
                let size = regions.size(tile, face.color(place));
                row[16 + place] = part(2 * size);
                row[19 + place] =
                    part(32 * u8::from(size == regions.sizes[face.color(place) as usize]));
            }
            row[22] = part(4 * board.neighbours(tile).len() as u8);
            row[23] = part((board.open_spots(tile) & spots).count_ones() as u8);
        }
    }

    #[inline(always)]
    fn observe_cards(&self, cpu: impl Cpu, player: usize, sizes: Sizes, out: &mut Observation) {
        let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
        let playable = cpu.above(larger, smaller);
        spread(cpu.abs(cpu.lanes_of(self.cards(player).0)), 1.0, &mut out[HAND]);
        spread(cpu.abs(cpu.lanes_of(self.played.0)), 1.0, &mut out[PLAYED]);
        spread(cpu.abs(playable), 1.0, &mut out[PLAYABLE]);
        spread(cpu.and(playable, scored), PER_HEXAGON, &mut out[POINTS]);
    }

    #[inline(always)]
    fn observe_table(&self, cpu: impl Cpu, player: usize, sizes: Sizes, out: &mut Observation) {
        for (columns, tile) in out[OWN_TILES].chunks_exact_mut(12).zip(self.tiles(player)) {
            columns.copy_from_slice(&STAMPS[Face::new(*tile, 0, 0).index()].0[4..]);
        }
        spread(count_kinds(cpu, self.bag.tiles()), 0.25, &mut out[BAG]);
        let seats = (player..self.players()).chain(0..player);
        for (other, row) in seats.zip(&mut out[SEATS..TABLE]) {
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
