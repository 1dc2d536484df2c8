//! Features, against the positions that the actions really lead to.

use std::collections::HashSet;

use crate::{Board, Cell, Color, Features, Game, Grouping, NUM_FEATURES, Outcome, Phase, Position};

use super::samples::{after, moments, movers_view};

fn rows(game: &Game, grouping: Grouping) -> Vec<(Outcome, Features)> {
    let found = game.groups(grouping);
    found.outcomes.into_iter().zip(found.features).collect()
}

/// Some moments of games with 2, 3 and 4 players.
fn games(step: usize) -> impl Iterator<Item = Game> {
    (0..3).flat_map(moments).step_by(step)
}

/// A colour's drift and swing while building, from its cells.
fn growth(board: &Board, color: Color) -> [f32; 2] {
    let taken: Vec<_> = board.placements().flat_map(crate::Placement::cells).collect();
    let steps = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];
    let beside = |region: &Vec<Cell>| -> HashSet<Cell> {
        let around = |&Cell { q, r }| steps.map(|(x, y)| Cell { q: q + x, r: r + y });
        region.iter().flat_map(around).filter(|cell| !taken.contains(cell)).collect()
    };
    let regions: Vec<_> = board.regions(color).iter().map(|one| (one.len(), beside(one))).collect();
    let measure = |index: usize| {
        let (size, room) = &regions[index];
        let others = regions.iter().enumerate().filter(|&(other, _)| other != index);
        let near = others.filter(|(_, other)| !other.1.is_disjoint(room));
        (*size, room.len(), near.map(|(_, other)| other.0).max().unwrap_or(0))
    };
    let (_, room, join) = (0..regions.len()).map(measure).max().unwrap_or_default();
    [room as f32 / 8.0, join as f32 / 4.0]
}

/// The same afterwards, from playing every removal.
fn loss(position: &Position, color: Color) -> [f32; 2] {
    let size = |position: &Position| f32::from(position.board().sizes()[color as usize]);
    let removals = position.legal_actions().into_iter().filter(|action| action.card().is_none());
    let changes: Vec<_> =
        removals.map(|one| size(&after(position, one)) - size(position)).collect();
    let mean = changes.iter().sum::<f32>() / changes.len().max(1) as f32;
    [(mean * 16.0).trunc() / 16.0, changes.into_iter().fold(0.0, f32::min) / 4.0]
}

#[test]
fn the_colours_have_the_sizes_and_the_shape_of_the_field_after_the_action() {
    for game in games(3) {
        let position = *game.position();
        let step = if position.phase() == Phase::Build { 37 } else { 1 };
        let some = rows(&game, Grouping::None).into_iter().step_by(step);
        for (outcome, row) in some.chain(rows(&game, Grouping::ByTile)) {
            let next = after(&position, outcome.action);
            let mut colors = Color::ALL.map(|color| {
                let [old, new] = [position, next].map(|one| one.board().sizes()[color as usize]);
                let [drift, swing] = match position.phase() {
                    Phase::Build => growth(next.board(), color),
                    _ => loss(&next, color),
                };
                [f32::from(new) / 8.0, (f32::from(new) - f32::from(old)) / 2.0, drift, swing]
            });
            colors.sort_by(|x, y| y.partial_cmp(x).unwrap());
            assert_eq!(&row[NUM_FEATURES - 16..], colors.as_flattened());
        }
    }
}

#[test]
fn rows_do_not_depend_on_hidden_cards() {
    let mut changed = 0;
    for game in games(2) {
        let other = movers_view(&game).sample(1);
        changed += usize::from(other.position() != game.position());
        assert_eq!(rows(&other, Grouping::ByTile), rows(&game, Grouping::ByTile));
    }
    assert!(changed > 20);
}
