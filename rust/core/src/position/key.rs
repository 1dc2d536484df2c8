//! Keys for transposition tables.

use crate::moves::Placement;
use crate::pieces::{Cards, Tile};
use crate::rng::mix;

use super::{Phase, Position};

/// A hash of a multiset: the same in any order.
fn unordered(items: impl Iterator<Item = u64>) -> u64 {
    items.map(mix).fold(0, u64::wrapping_add)
}

fn tiles(tiles: &[Tile]) -> u64 {
    unordered(tiles.iter().map(|tile| tile.index() as u64))
}

/// Hashes a position. With a viewer, the other hands count only by their number of cards.
pub(crate) fn key(position: &Position, viewer: Option<usize>) -> u64 {
    let field = unordered(position.board.placements().map(|Placement { tile, cell, turn }| {
        let [q, r] = [cell.q, cell.r].map(|n| u64::from(n as u16));
        q | r << 16 | u64::from(turn) << 32 | (tile.index() as u64) << 40
    }));
    let bag = if position.phase == Phase::Build { tiles(position.bag.tiles()) } else { 0 };
    let turn = [position.players, position.current, position.actions_left, position.phase as u8];
    let viewer_code = viewer.map_or(4, |viewer| viewer as u64);
    let table = u64::from(u32::from_le_bytes(turn)) | (position.removal as u64) << 32;
    let seats = (0..position.players()).flat_map(|player| {
        let cards = position.cards(player);
        let seen = if viewer.is_none_or(|viewer| viewer == player) { cards } else { Cards::NONE };
        let held = u64::from(seen.0) | (cards.len() as u64) << 24;
        [held | (position.scores[player] as u64) << 32, tiles(position.tiles(player))]
    });
    let shared = [field, bag, table | viewer_code << 40, position.played.0.into()];
    shared.into_iter().chain(seats).fold(0, |key, part| mix(key ^ part))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    use crate::testing::*;

    fn key_of(mut layout: Layout, change: impl FnOnce(&mut Layout)) -> u64 {
        change(&mut layout);
        begin(&layout).position().key()
    }

    #[track_caller]
    fn assert_distinct(keys: &[u64]) {
        assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), keys.len(), "{keys:x?}");
    }

    #[test]
    fn each_part_of_a_position_changes_its_key() {
        let on_edge =
            Game::from_layout(&building(), rules(Removal::Edge), &Deal::seeded(1)).unwrap();
        assert_distinct(&[
            key_of(building(), |_| ()),
            on_edge.position().key(),
            key_of(building(), |layout| layout.tiles[0] = many("RBG")),
            key_of(building(), |layout| layout.tiles = vec![many("RBB"), many("RGB GGB")]),
            key_of(building(), |layout| layout.cards[1] = known("G>B:R")),
            key_of(building(), |layout| layout.cards.reverse()),
            key_of(building(), |layout| layout.scores[0] += 1),
            key_of(building(), |layout| layout.scores.reverse()),
            key_of(building(), |layout| layout.played_cards.clear()),
            key_of(dismantling(EXAMPLE), |_| ()),
            key_of(dismantling(EXAMPLE), |layout| layout.actions_left = 2),
            key_of(dismantling(EXAMPLE), |layout| layout.current_player = 1),
        ]);
    }

    #[test]
    fn a_tile_counts_with_its_kind_its_cell_and_its_turn() {
        let mut keys = Vec::new();
        for (q, r) in (-2..3).flat_map(|q| (-2..3).map(move |r| (q, r))) {
            for (tile, turn) in
                ["RGB", "RRY"].into_iter().flat_map(|tile| (0..6).map(move |n| (tile, n)))
            {
                keys.push(key_of(dismantling(&format!("{tile}@{q},{r}/{turn}")), |_| ()));
            }
        }
        assert_distinct(&keys);
    }

    #[test]
    fn order_does_not_count() {
        let usual = key_of(building(), |_| ());
        assert_eq!(key_of(building(), |layout| layout.board.reverse()), usual);
        assert_eq!(key_of(building(), |layout| layout.tiles[1].reverse()), usual);
        let dealt =
            Game::from_layout(&building(), rules(Removal::Slide), &Deal::seeded(2)).unwrap();
        assert_ne!(dealt.bag(), begin(&building()).bag());
        assert_eq!(dealt.position().key(), usual);
    }

    #[test]
    fn viewers_differ_even_with_no_cards() {
        let game = begin(&Layout { cards: vec![known(""); 2], ..dismantling(EXAMPLE) });
        let [first, second] = [0, 1].map(|viewer| game.view(viewer).unwrap().key());
        assert_distinct(&[first, second, game.position().key()]);
    }

    #[test]
    fn games_hash_by_their_deal_and_their_moves() {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let hashes =
            || (0..2).flat_map(whole_game).map(|game| hasher.hash_one(game)).collect::<Vec<_>>();
        assert_eq!(hashes(), hashes());
        assert_distinct(&hashes());
    }

    #[test]
    fn a_views_key_counts_the_viewer_and_the_size_of_other_hands() {
        let seen = |hand, viewer| {
            let layout = Layout { cards: vec![known("R>B:G"), known(hand)], ..building() };
            begin(&layout).view(viewer).unwrap().key()
        };
        assert_eq!(seen("G>B:Y", 0), seen("G>B:R", 0));
        assert_distinct(&[
            seen("G>B:Y", 0),
            seen("G>B:Y G>B:R", 0),
            seen("G>B:Y", 1),
            seen("G>B:R", 1),
        ]);
    }
}
