//! Reading and writing tiles, cards and moves: `RGB`, `R>B:G`, `RGB@0,0/0`, `x0,0`.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::moves::{Move, Placement};
use crate::pieces::{Card, Color, Tile};

/// Longer text is refused unread.
const MAX_BYTES: usize = 1000;
const MAX_COORDINATE: i32 = 1_000_000;

/// A parsed value, or what is wrong with the text.
type Parsed<T> = std::result::Result<T, &'static str>;

/// Runs `parse` on `text` in upper case, without spaces, and with every dash as a minus.
fn read<T>(text: &str, noun: &str, parse: impl Fn(&str) -> Parsed<T>) -> Result<T> {
    let parsed = if text.len() > MAX_BYTES {
        Err("it is far too long")
    } else {
        let plain = text.chars().filter_map(|letter| match letter {
            '\u{FEFF}' | '\u{200B}' => None,
            '\u{2010}'..='\u{2014}' | '\u{2212}' => Some('-'),
            _ if letter.is_whitespace() => None,
            _ => Some(letter.to_ascii_uppercase()),
        });
        parse(&plain.collect::<String>())
    };
    parsed.map_err(|cause| {
        let shown: String = text.chars().take(40).collect();
        let cut = if shown.len() < text.len() { "..." } else { "" };
        Error::Notation(format!("{shown:?}{cut} is not a {noun}: {cause}"))
    })
}

fn color(letter: u8) -> Parsed<Color> {
    let found = Color::ALL.into_iter().find(|color| color.letter() == char::from(letter));
    found.ok_or("the colours are R, G, B and Y")
}

/// The tile, and which of the three letters is its first hexagon.
fn tile(text: &str) -> Parsed<(Tile, usize)> {
    let &[a, b, c] = text.as_bytes() else { return Err("a tile has three colours, as in RGB") };
    Tile::showing([color(a)?, color(b)?, color(c)?]).ok_or("no tile has a single colour")
}

fn card(text: &str) -> Parsed<Card> {
    let &[a, b'>', b, b':', c] = text.as_bytes() else { return Err("a card looks like R>B:G") };
    Card::naming([color(a)?, color(b)?, color(c)?]).ok_or("a card names three different colours")
}

/// Spreadsheets write 2 as 2.0.
fn integer(text: &str) -> Option<i32> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let exact = !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
    whole.parse().ok().filter(|_| exact)
}

fn cell(text: &str) -> Parsed<Cell> {
    let (q, r) = text.split_once(',').ok_or("a cell is two numbers with a comma, as in 0,-1")?;
    let coordinate = |text| {
        integer(text)
            .filter(|value| (-MAX_COORDINATE..=MAX_COORDINATE).contains(value))
            .ok_or("a coordinate is a whole number from -1000000 to 1000000")
    };
    Ok(Cell { q: coordinate(q)?, r: coordinate(r)? })
}

fn placement(text: &str) -> Parsed<Placement> {
    const SHAPE: &str = "a placement looks like RGB@0,0/0";
    let (name, rest) = text.split_once('@').ok_or(SHAPE)?;
    let (at, turn) = rest.split_once('/').ok_or(SHAPE)?;
    let (tile, first) = tile(name)?;
    let turn = integer(turn).filter(|turn| (0..6).contains(turn)).ok_or("a turn is 0 to 5")? as u8;
    let cell = cell(at)?.triangle(turn)[first];
    if cell.q.abs().max(cell.r.abs()) > MAX_COORDINATE {
        return Err("its first hexagon lies beyond 1000000");
    }
    Ok(Placement { tile, cell, turn: (turn + 2 * first as u8) % 6 })
}

fn any_move(text: &str) -> Parsed<Move> {
    if let Some(at) = text.strip_prefix('X') {
        cell(at).map(Move::Remove)
    } else if text.contains('@') {
        placement(text).map(Move::Place)
    } else if text.contains('>') {
        card(text).map(Move::Score)
    } else {
        Err("moves look like RGB@0,0/0, R>B:G or x0,0")
    }
}

impl FromStr for Tile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, "tile", tile).map(|(tile, _)| tile)
    }
}

impl FromStr for Card {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, "card", card)
    }
}

impl FromStr for Placement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, "placement", placement)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, "move", any_move)
    }
}

impl Display for Tile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [a, b, c] = self.colors().map(Color::letter);
        write!(out, "{a}{b}{c}")
    }
}

impl Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [larger, smaller, scored] = self.colors().map(Color::letter);
        write!(out, "{larger}>{smaller}:{scored}")
    }
}

impl Display for Placement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}@{},{}/{}", self.tile, self.cell.q, self.cell.r, self.turn)
    }
}

impl Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Place(placement) => placement.fmt(out),
            Self::Remove(Cell { q, r }) => write!(out, "x{q},{r}"),
            Self::Score(card) => card.fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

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
            let mut text: Vec<char> =
                ["RGB@-10,20/3", "R>B:G", "x3,-4"][round % 3].chars().collect();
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
}
