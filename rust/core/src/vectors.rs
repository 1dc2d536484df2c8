//! The test vectors in the checkout's `tests/data`. A copy of the crate alone has none to check.

use std::path::Path;
use std::str::FromStr;

use serde_json::{Value, json};
use std::collections::BTreeSet;

use crate::testing::*;

fn vectors(name: &str) -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data");
    if !folder.is_dir() {
        eprintln!("{name} is not checked: there is no {}", folder.display());
        return Vec::new();
    }
    let text = std::fs::read_to_string(folder.join(name)).unwrap();
    assert!(!text.is_empty());
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn list<T: FromStr<Err = Error>>(names: &Value) -> Option<Vec<T>> {
    Some(names.as_array()?.iter().map(|name| one(name.as_str().unwrap())).collect())
}

fn removals(cells: impl Iterator<Item = Cell>) -> Value {
    json!(cells.map(|cell| Move::Remove(cell).to_string()).collect::<BTreeSet<_>>())
}

#[test]
fn fields_have_their_sizes_spots_and_removals() {
    for vector in vectors("fields.jsonl") {
        let board = Board::new(&list(&vector["tiles"]).unwrap()).unwrap();
        let [red, green, blue, yellow] = board.sizes();
        let cuts = board.cuts(board.present()).iter().map(|tile| board.placement(tile).cell);
        let found = json!({
            "about": vector["about"],
            "tiles": vector["tiles"],
            "largest": {"R": red, "G": green, "B": blue, "Y": yellow},
            "spots": board.open.len(),
            "splits": removals(cuts),
            "slide": removals(board.removable(Removal::Slide)),
            "edge": removals(board.removable(Removal::Edge)),
        });
        assert_eq!(found, vector);
    }
}

/// The game before its first move, and its moves.
fn open(record: &Value) -> (Game, Vec<Move>) {
    let settings = &record["rules"];
    let removal = if settings["removal"] == "edge" { Removal::Edge } else { Removal::Slide };
    let rules = Rules::new(removal, list(&settings["tiles"]).as_deref()).unwrap();
    let deal = Deal { seed: 0, bag: list(&record["bag"]), deck: list(&record["deck"]) };
    let players = record["players"].as_u64().unwrap() as usize;
    (Game::new(players, rules, &deal).unwrap(), list(&record["moves"]).unwrap())
}

#[test]
fn games_have_their_moves_and_scores() {
    for vector in vectors("games.jsonl") {
        let (mut game, moves) = open(&vector["record"]);
        let mut steps = Vec::new();
        for play in moves {
            steps.push([game.position().current_player(), game.position().legal().len()]);
            game.play_move(play).unwrap();
        }
        assert_eq!(json!(steps), vector["steps"]);
        assert_eq!(json!(game.position().scores()), vector["scores"]);
        assert_eq!(game.position().phase(), Phase::Over);
    }
}

/// The number of sequences of `depth` legal moves, for a depth of at least 1.
fn sequences(game: &Game, depth: usize) -> usize {
    if depth == 1 {
        return game.position().legal().len();
    }
    let after = |action| {
        let mut game = game.clone();
        game.play(action).unwrap();
        sequences(&game, depth - 1)
    };
    game.position().legal_actions().into_iter().map(after).sum()
}

#[test]
fn counts_of_sequences() {
    for vector in vectors("perft.jsonl") {
        let (mut game, moves) = open(&vector["record"]);
        moves.into_iter().try_for_each(|play| game.play_move(play)).unwrap();
        for (depth, count) in (1..).zip(vector["counts"].as_array().unwrap()) {
            assert_eq!(*count, sequences(&game, depth));
        }
    }
}
