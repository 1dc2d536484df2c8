//! The narrower questions about regions, against the full ones, and those against the cells.

use crate::board::{Regions, Shrinking, TileSet};
use crate::cpu::Portable;
use crate::{Board, Cell, Color};

use super::samples::{EXAMPLE, board, dwindling, fields, rng};

#[test]
fn regions_are_listed_largest_first() {
    let example = board(EXAMPLE);
    assert_eq!(example.sizes(), [7, 5, 3, 2]);
    let cell = |q, r| Cell { q, r };
    let apart = board("RGB@0,0/0 RRG@2,0/0");
    assert_eq!(apart.regions(Color::Red), [vec![cell(2, 0), cell(3, 0)], vec![cell(0, 0)]]);
    assert!(apart.regions(Color::Yellow).is_empty());
    assert_eq!(Board::default().sizes(), [0; 4]);
}

#[test]
fn regions_are_connected_hold_each_hexagon_once_and_do_not_touch() {
    for board in fields().flat_map(dwindling).step_by(11) {
        let mut hexagons = 0;
        for color in Color::ALL {
            let regions = board.regions(color);
            assert_eq!(
                regions.first().map_or(0, Vec::len),
                usize::from(board.sizes()[color as usize])
            );
            hexagons += regions.concat().len();
            for (index, region) in regions.iter().enumerate() {
                let mut reached = vec![region[0]];
                while let Some(&next) = region.iter().find(|cell| {
                    !reached.contains(cell) && (0..6).any(|turn| reached.contains(&cell.step(turn)))
                }) {
                    reached.push(next);
                }
                assert_eq!(reached.len(), region.len());
                let others = regions[..index].concat();
                let mut beside = region.iter().flat_map(|cell| (0..6).map(|turn| cell.step(turn)));
                assert!(!beside.any(|cell| others.contains(&cell)));
            }
        }
        assert_eq!(hexagons, 3 * board.len());
    }
}

#[test]
fn largest_among_finds_a_largest_region_of_any_set_of_tiles() {
    let mut rng = rng(1);
    for field in fields() {
        for thinning in 0..12 {
            let tiles = (0..thinning % 4).fold(field.present(), |tiles, _| {
                tiles & TileSet::from_bits((rng.next() | rng.next()) as u32)
            });
            let mut thinned = field;
            thinned.restore(tiles);
            assert_eq!(field.sizes_among(tiles), thinned.sizes());
            for color in Color::ALL {
                let (size, region) = field.largest_among(color, tiles);
                let full = Regions::of(Portable, &thinned);
                assert_eq!([size, field.hexagons(color, region)], [full.sizes[color as usize]; 2]);
                assert!(
                    region.is_empty() || region == full.members(Portable, region.first(), color)
                );
            }
        }
    }
}

#[test]
fn shrinking_keeps_up_however_seldom_it_is_asked() {
    for (index, field) in fields().enumerate() {
        let mut known = Shrinking::new(&field);
        for board in dwindling(field).step_by(1 + index % 3) {
            assert_eq!(known.sizes(&board), board.sizes());
        }
    }
}
