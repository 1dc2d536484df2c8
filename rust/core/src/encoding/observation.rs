//! A position as numbers for a network, from one player's seat. `docs/reference/encodings.md` has the layout.

use crate::bits::{bits, each};
use crate::board::{Face, Regions};
use crate::cpu::{Cpu, Lanes, dispatch};
use crate::pieces::{Card, Cards, Color, MAX_TILES, Sizes, Tile};
use crate::position::{Phase, Position};
use crate::rules::Removal;

use super::flag;

/// One row for each tile in laying order, then the rows that are named below.
pub const OBSERVATION_ROWS: usize = TABLE + 1;
/// As many as there are cards.
pub const OBSERVATION_COLUMNS: usize = Card::COUNT;

pub(super) type Row<T = f32> = [T; OBSERVATION_COLUMNS];
/// What a player knows of a position.
pub type Observation<T = f32> = [Row<T>; OBSERVATION_ROWS];

pub(super) const HAND: usize = MAX_TILES;
const PLAYED: usize = HAND + 1;
const PLAYABLE: usize = HAND + 2;
pub(super) const POINTS: usize = HAND + 3;
pub(super) const OWN_TILES: usize = HAND + 4;
pub(super) const BAG: usize = HAND + 5;
const SEATS: usize = HAND + 6;
pub(super) const TABLE: usize = SEATS + 4;

// Powers of two, so that every value is exact.
const PER_THIRD: f32 = 1.0 / 32.0;
const PER_HEXAGON: f32 = 1.0 / 16.0;
const PER_POINT: f32 = 1.0 / 256.0;

/// The bits of a `float16`, which holds every value of an observation exactly.
pub type Half = u16;

/// Only for 0 and for what a [`Half`] holds as a normal number. Such values need no rounding.
#[inline(always)]
const fn half(value: f32) -> Half {
    let bits = value.to_bits();
    // The exponent's bias falls from 127 to 15, and the fraction loses 13 zeros.
    let magnitude = (bits << 1 >> 14).saturating_sub((127 - 15) << 10);
    (bits >> 31 << 15 | magnitude) as Half
}

/// The first columns of a tile's row, as far as its face decides them.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct FaceColumns<T>([T; 16]);

/// Hexagons are listed by place, so that a column always means the same side of a tile.
static FLOAT_FACES: [FaceColumns<f32>; Face::COUNT] = {
    let mut faces = [FaceColumns([0.0; 16]); Face::COUNT];
    each!(index in Face::COUNT => {
        let FaceColumns(columns) = &mut faces[index];
        columns[0] = 1.0;
        columns[3] = Face::nth(index).orientation() as f32;
        each!(place in 3 => { columns[4 + 4 * place + Face::nth(index).color(place) as usize] = 1.0 });
    });
    faces
};

static HALF_FACES: [FaceColumns<Half>; Face::COUNT] = {
    let mut faces = [FaceColumns([0; 16]); Face::COUNT];
    each!(index in Face::COUNT => {
        each!(column in 16 => { faces[index].0[column] = half(FLOAT_FACES[index].0[column]) });
    });
    faces
};

/// A type that an observation can be written in.
pub(crate) trait Entry: Copy + Default + Send + 'static {
    const FACES: &[FaceColumns<Self>; Face::COUNT];

    fn of(value: f32) -> Self;
}

impl Entry for f32 {
    const FACES: &[FaceColumns<Self>; Face::COUNT] = &FLOAT_FACES;

    #[inline(always)]
    fn of(value: f32) -> Self {
        value
    }
}

impl Entry for Half {
    const FACES: &[FaceColumns<Self>; Face::COUNT] = &HALF_FACES;

    #[inline(always)]
    fn of(value: f32) -> Self {
        half(value)
    }
}

/// The twelve flags that spell a tile in a hand: four for each hexagon.
pub(super) fn tile_flags<T: Entry>(tile: Tile) -> &'static [T] {
    &T::FACES[Face::new(tile, 0, 0).index()].0[4..]
}

/// Fills a row from the first lanes.
#[inline(always)]
fn spread<T: Entry>(lanes: Lanes, scale: f32, row: &mut Row<T>) {
    for (entry, lane) in row.iter_mut().zip(lanes.0) {
        *entry = T::of(f32::from(lane) * scale);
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

/// Writes what `player` can know of a position. Panics unless `player` is below 4.
pub fn observe(position: &Position, player: usize, out: &mut Observation) {
    write_observation(position, &dispatch!(|cpu| Regions::of(cpu, &position.board)), player, out);
}

/// The same for a caller who knows the regions.
pub(crate) fn write_observation<T: Entry>(
    position: &Position,
    regions: &Regions,
    player: usize,
    out: &mut Observation<T>,
) {
    dispatch!(|cpu| {
        // The rows of the tiles on the field are written whole.
        for tile in bits(!position.board.present().bits()) {
            out[tile] = [T::default(); OBSERVATION_COLUMNS];
        }
        out[OWN_TILES..].fill([T::default(); OBSERVATION_COLUMNS]);
        write_field(cpu, position, regions, out);
        write_cards(cpu, position.cards(player), position.played, regions.sizes, out);
        write_seats(cpu, position, player, out);
        write_table(position, regions.sizes, &mut out[TABLE]);
    });
}

/// For each tile, the last eight columns of its row in 32nds, a byte each. They are worked out for all tiles at once.
#[inline(always)]
fn last_columns(cpu: impl Cpu, position: &Position, regions: &Regions) -> [u64; MAX_TILES] {
    let board = &position.board;
    let spots = if position.phase == Phase::Build { u32::MAX } else { 0 };
    let mut columns = [Lanes::default(); 6];
    let [_, _, faces] = board.lanes();
    for color in Color::ALL {
        let sizes = regions.sizes_by_tile(color);
        let largest = cpu.equal(sizes, cpu.splat(regions.sizes[color as usize] as i8));
        for place in 0..3 {
            let here = Face::have(cpu, faces, place, color);
            columns[place] = cpu.select(here, cpu.add(sizes, sizes), columns[place]);
            columns[3 + place] =
                cpu.select(here, cpu.and(largest, cpu.splat(32)), columns[3 + place]);
        }
    }
    let mut rows = [0; MAX_TILES];
    for (tile, row) in rows.iter_mut().enumerate() {
        let neighbours = 4 * board.neighbours(tile).len() as u64;
        let open = u64::from((board.open.of(tile) & spots).count_ones());
        *row = neighbours << 48 | open << 56;
        for (column, lanes) in columns.iter().enumerate() {
            *row |= u64::from(lanes.0[tile] as u8) << (8 * column);
        }
    }
    rows
}

#[inline(always)]
fn write_field<T: Entry>(
    cpu: impl Cpu,
    position: &Position,
    regions: &Regions,
    out: &mut Observation<T>,
) {
    let board = &position.board;
    let last = last_columns(cpu, position, regions);
    let mut xs = [T::default(); MAX_TILES];
    let mut ys = xs;
    for tile in 0..MAX_TILES {
        let (x, y) = board.point(tile).minus(board.point(0)).thirds();
        xs[tile] = T::of(x as f32 * PER_THIRD);
        ys[tile] = T::of(y as f32 * PER_THIRD);
    }
    for tile in board.present() {
        let row = &mut out[tile];
        row[..16].copy_from_slice(&T::FACES[board.face(tile).index()].0);
        row[1] = xs[tile];
        row[2] = ys[tile];
        for (entry, part) in row[16..].iter_mut().zip(last[tile].to_le_bytes()) {
            *entry = T::of(f32::from(part) / 32.0);
        }
    }
}

#[inline(always)]
fn write_cards<T: Entry>(
    cpu: impl Cpu,
    hand: Cards,
    played: Cards,
    sizes: Sizes,
    out: &mut Observation<T>,
) {
    let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
    let playable = cpu.above(larger, smaller);
    spread(cpu.abs(cpu.lanes_of(hand.0)), 1.0, &mut out[HAND]);
    spread(cpu.abs(cpu.lanes_of(played.0)), 1.0, &mut out[PLAYED]);
    spread(cpu.abs(playable), 1.0, &mut out[PLAYABLE]);
    spread(cpu.and(playable, scored), PER_HEXAGON, &mut out[POINTS]);
}

#[inline(always)]
fn write_seats<T: Entry>(
    cpu: impl Cpu,
    position: &Position,
    player: usize,
    out: &mut Observation<T>,
) {
    for (columns, tile) in out[OWN_TILES].chunks_exact_mut(12).zip(position.tiles(player)) {
        columns.copy_from_slice(tile_flags(*tile));
    }
    spread(count_kinds(cpu, position.bag.tiles()), 0.25, &mut out[BAG]);
    let seats = (player..position.players()).chain(0..player);
    for (other, row) in seats.zip(&mut out[SEATS..TABLE]) {
        let tiles = position.tiles(other);
        let alike = matches!(tiles, [one, other] if one == other);
        for tile in tiles {
            row[tile.index()] = T::of(if alike { 1.0 } else { 0.5 });
        }
        row[Tile::KINDS..].copy_from_slice(
            &[
                1.0,
                flag(other == position.current_player()),
                position.scores[other] as f32 * PER_POINT,
                position.cards(other).len() as f32 / 8.0,
            ]
            .map(T::of),
        );
    }
}

#[inline(always)]
fn write_table<T: Entry>(position: &Position, sizes: Sizes, row: &mut Row<T>) {
    row[..4].copy_from_slice(&sizes.map(|size| T::of(f32::from(size) * PER_HEXAGON)));
    row[4 + position.phase as usize] = T::of(1.0);
    row[7..12].copy_from_slice(
        &[
            flag(position.actions_left == 2),
            flag(position.actions_left == 1),
            position.board.len() as f32 / 32.0,
            position.bag.len() as f32 / 32.0,
            flag(position.removal == Removal::Edge),
        ]
        .map(T::of),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn flag(set: bool) -> f32 {
        u8::from(set).into()
    }

    fn field_rows(position: &Position, rows: &mut Observation) {
        let board = position.board();
        let sums = |tile| {
            let cells = board.placement(tile).cells();
            [cells.iter().map(|cell| cell.q).sum::<i32>(), cells.iter().map(|cell| cell.r).sum()]
        };
        for tile in board.present() {
            let row = &mut rows[tile];
            let placement = board.placement(tile);
            let [x, y] = [0, 1].map(|axis| (sums(tile)[axis] - sums(0)[axis]) as f32 / 32.0);
            row[..4].copy_from_slice(&[1.0, x, y, (placement.turn % 2).into()]);
            // Clockwise from the top, or from the top left.
            let cells = placement.cells();
            let top = (0..3).min_by_key(|&n| (cells[n].r, cells[n].q)).unwrap();
            for (place, n) in (0..3).map(|place| (place, (top + place) % 3)) {
                let color = placement.tile.colors()[n];
                let regions = board.regions(color);
                let size = regions.iter().find(|region| region.contains(&cells[n])).unwrap().len();
                row[4 + 4 * place + color as usize] = 1.0;
                row[16 + place] = size as f32 / 16.0;
                row[19 + place] = flag(size == regions[0].len());
            }
            row[22] = board.neighbours(tile).len() as f32 / 8.0;
            row[23] = flag(position.phase() == Phase::Build)
                * board.open.of(tile).count_ones() as f32
                / 32.0;
        }
    }

    fn plainly(position: &Position, player: usize) -> Observation {
        let mut rows = [[0.0; OBSERVATION_COLUMNS]; OBSERVATION_ROWS];
        let sizes = position.board().sizes();
        field_rows(position, &mut rows);
        for (column, card) in Cards::ALL.iter().enumerate() {
            rows[32][column] = flag(position.cards(player).contains(card));
            rows[33][column] = flag(position.played_cards().contains(card));
            rows[34][column] = flag(card.points(sizes).is_some());
            rows[35][column] = f32::from(card.points(sizes).unwrap_or(0)) / 16.0;
        }
        for (slot, tile) in position.tiles(player).iter().enumerate() {
            (0..3).for_each(|n| rows[36][12 * slot + 4 * n + tile.colors()[n] as usize] = 1.0);
        }
        position.bag_tiles().iter().for_each(|tile| rows[37][tile.index()] += 0.25);
        for turn in 0..position.players() {
            let seat = (player + turn) % position.players();
            let row = &mut rows[38 + turn];
            position.tiles(seat).iter().for_each(|tile| row[tile.index()] += 0.5);
            row[20] = 1.0;
            row[21] = flag(seat == position.current_player());
            row[22] = position.scores()[seat] as f32 / 256.0;
            row[23] = position.cards(seat).len() as f32 / 8.0;
        }
        let row = &mut rows[42];
        row[..4].copy_from_slice(&sizes.map(|size| f32::from(size) / 16.0));
        row[4..7].copy_from_slice(
            &[Phase::Build, Phase::Dismantle, Phase::Over]
                .map(|phase| flag(phase == position.phase())),
        );
        row[7] = flag(position.actions_left() == 2);
        row[8] = flag(position.actions_left() == 1);
        row[9] = position.board().len() as f32 / 32.0;
        row[10] = position.bag_tiles().len() as f32 / 32.0;
        row[11] = flag(position.removal == Removal::Edge);
        rows
    }

    #[test]
    fn every_entry_is_as_documented_whatever_was_there() {
        for (index, position) in positions(1).enumerate() {
            let player = index % position.players();
            let mut seen = [[f32::NAN; OBSERVATION_COLUMNS]; OBSERVATION_ROWS];
            observe(&position, player, &mut seen);
            assert_eq!(seen, plainly(&position, player));
        }
    }
}
