//! Tiles, cards and mixes.

use crate::cpu::Portable;
use crate::{Card, Cards, Color, Removal, Rules, Tile};

use super::samples::{assert_refused, many, one, spelt};

#[test]
fn the_tiles_have_their_names_in_order() {
    let names = "RRG RRB RRY RGG RGB RGY RBG RBB RBY RYG RYB RYY GGB GGY GBB GBY GYB GYY BBY BYY";
    assert_eq!(spelt(Tile::all()), names);
    assert!(Tile::all().map(Tile::index).eq(0..Tile::KINDS));
}

#[test]
fn a_tile_is_known_from_any_of_its_hexagons() {
    for tile in Tile::all() {
        let [a, b, c] = tile.colors();
        let found = [[a, b, c], [c, a, b], [b, c, a]].map(Tile::showing);
        assert_eq!(found, [0, 1, 2].map(|first| Some((tile, first))));
    }
    assert_eq!(Tile::showing([Color::Blue; 3]), None);
}

#[test]
fn there_is_a_card_for_each_three_different_colours() {
    let colors: Vec<_> = Cards::ALL.iter().map(Card::colors).collect();
    assert_eq!(colors.len(), 24);
    assert!(colors.is_sorted_by(|one, next| one < next));
    assert!(colors.iter().all(|[a, b, c]| a != b && b != c && a != c));
    assert!(colors.into_iter().filter_map(Card::naming).eq(Cards::ALL.iter()));
    assert_eq!(Card::naming([Color::Red, Color::Blue, Color::Red]), None);
}

#[test]
fn a_card_needs_a_strictly_larger_colour() {
    let card: Card = one("R>B:G");
    let sizes = [[7, 5, 3, 2], [1, 0, 0, 9], [3, 5, 3, 2], [2, 5, 3, 2]];
    assert_eq!(sizes.map(|sizes| card.points(sizes)), [Some(5), Some(0), None, None]);
}

#[test]
fn the_playable_cards_are_those_with_points() {
    for code in 0..=u8::MAX {
        let sizes = [0, 2, 4, 6].map(|shift| code >> shift & 3);
        let each = Cards::ALL.iter().filter(|card| card.points(sizes).is_some());
        assert_eq!(Cards::playable(Portable, sizes), each.collect());
    }
}

#[test]
fn cards_are_sets() {
    let set = |text| many(text).into_iter().collect::<Cards>();
    let (mine, yours) = (set("R>G:B G>B:Y"), set("G>B:Y Y>B:G"));
    assert_eq!(mine | yours, set("R>G:B G>B:Y Y>B:G"));
    assert_eq!(mine & yours, set("G>B:Y"));
    assert_eq!(mine - yours, set("R>G:B"));
    assert!(mine.contains(one("G>B:Y")) && !mine.contains(one("Y>B:G")));
    assert_eq!((mine.len(), mine.is_empty(), Cards::NONE.is_empty()), (2, false, true));
}

#[test]
fn the_box_has_each_two_colour_tile_twice() {
    let mix: Vec<_> = Rules::default().tiles().collect();
    let copies = |tile| mix.iter().filter(|&&other| other == tile).count();
    let single = Tile::all().filter(|&tile| copies(tile) == 1);
    assert_eq!(spelt(single), "RGB RGY RBG RBY RYG RYB GBY GYB");
    assert_eq!((mix.len(), Rules::default().removal), (32, Removal::Slide));
    assert_eq!(Rules::new(Removal::Slide, Some(&mix)), Ok(Rules::default()));
}

#[test]
fn another_mix_is_sorted_and_has_5_to_32_tiles() {
    let rules = Rules::new(Removal::Edge, Some(&many("BYY RGB RRG RGB RGB"))).unwrap();
    assert_eq!(spelt(rules.tiles()), "RRG RGB RGB RGB BYY");
    assert_eq!(rules.removal, Removal::Edge);
    assert_eq!(Rules::new(Removal::Edge, None).unwrap().removal, Removal::Edge);
    for count in [4, 33] {
        assert_refused(Rules::new(Removal::Edge, Some(&vec![one("RGB"); count])), "5 to 32 tiles");
    }
}
