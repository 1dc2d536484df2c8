//! Reading and writing moves.

use crate::{Card, Cards, Cell, Error, Move, Placement, Tile};

use super::samples::{assert_refused, one, rng};

#[test]
fn what_is_written_is_read_back() {
    let cell = Cell { q: -58, r: 1_000_000 };
    let placements =
        Tile::all().flat_map(|tile| (0..6).map(move |turn| Placement { tile, cell, turn }));
    let cards = Cards::ALL.iter().map(Move::Score);
    for play in placements.map(Move::Place).chain(cards).chain([Move::Remove(cell)]) {
        assert_eq!(play.to_string().parse(), Ok(play));
    }
}

#[test]
fn other_spellings_give_the_same_move() {
    for (given, printed) in [
        ("GBR@1,0/2", "RGB@0,0/0"),
        ("BRG@0,1/4", "RGB@0,0/0"),
        (" rgb @ 0 , 0 / 0\r\n", "RGB@0,0/0"),
        ("\u{FEFF}r>b:g", "R>B:G"),
        ("X\u{2212}2,\u{2013}3", "x-2,-3"),
        ("x2.0,+3.00", "x2,3"),
    ] {
        assert_eq!(one::<Move>(given).to_string(), printed);
    }
    assert_eq!(one::<Tile>("brg"), one("RGB"));
    assert_ne!(one::<Tile>("RBG"), one("RGB"));
}

#[test]
fn what_is_no_move_is_told_why() {
    for (text, cause) in [
        ("", "moves look like"),
        ("RRR@0,0/0", "no tile has a single colour"),
        ("RGP@0,0/0", "the colours are"),
        ("RG@0,0/0", "three colours"),
        ("RGB@0,0", "a placement looks like"),
        ("RGB@0,0/6", "a turn is 0 to 5"),
        ("BRG@1000000,0/0", "lies beyond"),
        ("R>B:R", "three different colours"),
        ("R>B", "a card looks like"),
        ("x0", "two numbers"),
        ("x0.5,0", "a whole number"),
        ("x1.,0", "a whole number"),
        ("x1000001,0", "a whole number"),
        (&" ".repeat(1001), "far too long"),
    ] {
        assert_refused(text.parse::<Move>(), cause);
    }
    assert_refused("RGB".parse::<Card>(), "\"RGB\" is not a card");
}

#[test]
fn a_mangled_move_is_read_or_refused() {
    let letters: Vec<char> = "RGBYx@,/>:.-0159 é\u{2212}\0".chars().collect();
    let mut rng = rng(1);
    for round in 0..3000 {
        let mut text: Vec<char> = ["RGB@-10,20/3", "R>B:G", "x3,-4"][round % 3].chars().collect();
        for _ in 0..=round % 2 {
            let place = rng.below(text.len() as u32) as usize;
            text[place] = letters[rng.below(letters.len() as u32) as usize];
        }
        match String::from_iter(text).parse::<Move>() {
            Ok(play) => assert_eq!(play.to_string().parse(), Ok(play)),
            Err(error) => assert!(matches!(error, Error::Notation(_))),
        }
    }
}

#[test]
fn long_text_is_read_up_to_the_limit_and_quoted_in_part() {
    assert_eq!(format!("{:1000}", "x0,0").parse(), Ok(one::<Move>("x0,0")));
    let quoted = format!("{:?}", "R".repeat(40));
    assert_refused("R".repeat(40).parse::<Tile>(), &format!("{quoted} is not"));
    assert_refused("R".repeat(41).parse::<Tile>(), &format!("{quoted}... is not"));
}
