//! A position as numbers for a network, from one player's seat. The layout is fixed for good.

use crate::board::Regions;
use crate::cpu::{Cpu, Lanes, tuned};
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

/// Small whole numbers, one in each byte, times what each stands for.
#[inline(always)]
fn scaled(numbers: &[u8], scales: &[f32], out: &mut [f32]) {
    for ((out, &number), scale) in out.iter_mut().zip(numbers).zip(scales) {
        *out = f32::from(number) * scale;
    }
}

/// What a tile's row has from its kind and its turn alone.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Stamp {
    columns: [f32; 16],
    /// Hexagons are listed by place, so that a column always means the same side of a tile.
    colors: [Color; 3],
}

static STAMPS: [[Stamp; 6]; Tile::KINDS] = {
    let mut stamps = [[Stamp { columns: [0.0; 16], colors: [Color::Red; 3] }; 6]; Tile::KINDS];
    let mut n = 0;
    while n < Tile::KINDS * 6 * 3 {
        let (kind, turn, hexagon) = (n / 18, n / 3 % 6, n % 3);
        let (stamp, place) = (&mut stamps[kind][turn], (turn / 2 + hexagon) % 3);
        stamp.colors[place] = Tile::nth(kind).colors()[hexagon];
        stamp.columns[4 + 4 * place + stamp.colors[place] as usize] = 1.0;
        (stamp.columns[0], stamp.columns[3]) = (1.0, (turn % 2) as f32);
        n += 1;
    }
    stamps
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
        out.fill([0.0; OBSERVATION_COLUMNS]);
        let sizes = regions.sizes;
        self.observe_field(regions, out);
        self.observe_cards(cpu, player, sizes, out);
        self.observe_table(cpu, player, sizes, out);
    }

    #[inline(always)]
    fn observe_field(&self, regions: &Regions, out: &mut Observation) {
        const SCALES: [f32; 8] =
            [PER_HEXAGON, PER_HEXAGON, PER_HEXAGON, 1.0, 1.0, 1.0, 1.0 / 8.0, 1.0 / 32.0];
        let board = &self.board;
        let spots = if self.phase == Phase::Build { u32::MAX } else { 0 };
        for tile in board.present() {
            let (row, stamp) =
                (&mut out[tile], &STAMPS[board.tile(tile).index()][board.turn(tile)]);
            let (x, y) = board.point(tile).minus(board.point(0)).thirds();
            row[..16].copy_from_slice(&stamp.columns);
            (row[1], row[2]) = (x as f32 * PER_THIRD, y as f32 * PER_THIRD);
            let mut numbers = (board.neighbours(tile).len() as u64) << 48
                | u64::from((board.open_spots(tile) & spots).count_ones()) << 56;
            for (place, color) in stamp.colors.into_iter().enumerate() {
                let size = regions.size(tile, color);
                let largest = size == regions.sizes[color as usize];
                numbers |= (u64::from(size) | u64::from(largest) << 24) << (8 * place);
            }
            scaled(&numbers.to_le_bytes(), &SCALES, &mut row[16..]);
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
            columns.copy_from_slice(&STAMPS[tile.index()][0].columns[4..]);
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
