//! The observation, against the layout that the docs give, written out entry by entry.

use crate::{Cards, OBSERVATION_COLUMNS, OBSERVATION_ROWS, Observation, Phase, Position, Removal};

use super::samples::positions;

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
        let (row, placement) = (&mut rows[tile], board.placement(tile));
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
            (row[16 + place], row[19 + place]) =
                (size as f32 / 16.0, flag(size == regions[0].len()));
        }
        row[22] = board.neighbours(tile).len() as f32 / 8.0;
        row[23] = flag(position.phase() == Phase::Build)
            * board.open_spots(tile).count_ones() as f32
            / 32.0;
    }
}

fn plainly(position: &Position, player: usize) -> Observation {
    let (mut rows, sizes) =
        ([[0.0; OBSERVATION_COLUMNS]; OBSERVATION_ROWS], position.board().sizes());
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
        let (seat, row) = ((player + turn) % position.players(), &mut rows[38 + turn]);
        position.tiles(seat).iter().for_each(|tile| row[tile.index()] += 0.5);
        (row[20], row[21]) = (1.0, flag(seat == position.current_player()));
        row[22] = position.scores()[seat] as f32 / 256.0;
        row[23] = position.cards(seat).len() as f32 / 8.0;
    }
    let row = &mut rows[42];
    row[..4].copy_from_slice(&sizes.map(|size| f32::from(size) / 16.0));
    row[4..7].copy_from_slice(
        &[Phase::Build, Phase::Dismantle, Phase::Over].map(|phase| flag(phase == position.phase())),
    );
    (row[7], row[8]) = (flag(position.actions_left() == 2), flag(position.actions_left() == 1));
    (row[9], row[10]) =
        (position.board().len() as f32 / 32.0, position.bag_tiles().len() as f32 / 32.0);
    row[11] = flag(position.removal == Removal::Edge);
    rows
}

#[test]
fn every_entry_is_as_documented_whatever_was_there() {
    for (index, position) in positions(1).enumerate() {
        let player = index % position.players();
        let mut seen = [[f32::NAN; OBSERVATION_COLUMNS]; OBSERVATION_ROWS];
        position.observe(player, &mut seen);
        assert_eq!(seen, plainly(&position, player));
    }
}
