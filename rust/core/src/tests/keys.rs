//! What a key tells apart, and what not.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::{Deal, Game, Layout, Removal};

use super::samples::{EXAMPLE, begin, building, dismantling, known, many, moments, rules};

fn key(mut layout: Layout, change: impl FnOnce(&mut Layout)) -> u64 {
    change(&mut layout);
    begin(&layout).position().key()
}

#[track_caller]
fn assert_distinct(keys: &[u64]) {
    assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), keys.len(), "{keys:x?}");
}

#[test]
fn each_part_of_a_position_changes_its_key() {
    let on_edge = Game::from_layout(&building(), rules(Removal::Edge), &Deal::seeded(1)).unwrap();
    assert_distinct(&[
        key(building(), |_| ()),
        on_edge.position().key(),
        key(building(), |layout| layout.tiles[0] = many("RBG")),
        key(building(), |layout| layout.tiles = vec![many("RBB"), many("RGB GGB")]),
        key(building(), |layout| layout.cards[1] = known("G>B:R")),
        key(building(), |layout| layout.cards.reverse()),
        key(building(), |layout| layout.scores[0] += 1),
        key(building(), |layout| layout.scores.reverse()),
        key(building(), |layout| layout.played_cards.clear()),
        key(dismantling(EXAMPLE), |_| ()),
        key(dismantling(EXAMPLE), |layout| layout.actions_left = 2),
        key(dismantling(EXAMPLE), |layout| layout.current_player = 1),
    ]);
}

#[test]
fn a_tile_counts_with_its_kind_its_cell_and_its_turn() {
    let mut keys = Vec::new();
    for (q, r) in (-2..3).flat_map(|q| (-2..3).map(move |r| (q, r))) {
        for (tile, turn) in
            ["RGB", "RRY"].into_iter().flat_map(|tile| (0..6).map(move |n| (tile, n)))
        {
            keys.push(key(dismantling(&format!("{tile}@{q},{r}/{turn}")), |_| ()));
        }
    }
    assert_distinct(&keys);
}

#[test]
fn order_does_not_count() {
    let usual = key(building(), |_| ());
    assert_eq!(key(building(), |layout| layout.board.reverse()), usual);
    assert_eq!(key(building(), |layout| layout.tiles[1].reverse()), usual);
    let dealt = Game::from_layout(&building(), rules(Removal::Slide), &Deal::seeded(2)).unwrap();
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
    let hashes = || (0..2).flat_map(moments).map(|game| hasher.hash_one(game)).collect::<Vec<_>>();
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
