//! The solver against trying everything, and the undoing that it rests on.

use std::time::Duration;

use crate::{Error, Phase, Position, Workers, solve};

use super::samples::{after, assert_refused, moments, positions};

fn minimax(position: &Position) -> i32 {
    let margins = position.legal_actions().into_iter().map(|one| minimax(&after(position, one)));
    let best = if position.current_player() == 0 { margins.max() } else { margins.min() };
    best.unwrap_or(position.scores[0] - position.scores[1])
}

/// The second phase of a game of two.
fn endgame(number: u64) -> impl Iterator<Item = Position> {
    moments(3 * number).map(|game| *game.position()).filter(|one| one.phase() != Phase::Build)
}

#[test]
fn it_finds_the_margin_of_minimax_and_an_action_that_keeps_it() {
    for position in (0..12).flat_map(endgame).filter(|one| one.board().len() <= 5) {
        let solution = solve(&position, None, Workers::default()).unwrap();
        assert_eq!(solution.margin, minimax(&position));
        assert_eq!(solution.action.is_none(), position.phase() == Phase::Over);
        if let Some(action) = solution.action {
            assert_eq!(position.check(action), Ok(()));
            assert_eq!(minimax(&after(&position, action)), solution.margin);
        }
    }
}

#[test]
fn a_larger_endgame_is_worth_its_best_continuation() {
    let margin = |position: &Position| solve(position, None, Workers::default()).unwrap().margin;
    for position in (0..4).flat_map(endgame).filter(|one| one.board().len() == 10) {
        let sign = if position.current_player() == 0 { 1 } else { -1 };
        let actions = position.legal_actions().into_iter();
        let best = actions.map(|action| sign * margin(&after(&position, action))).max();
        assert_eq!(Some(sign * margin(&position)), best);
    }
}

#[test]
fn it_refuses_what_it_cannot_solve_and_minds_the_time() {
    let start = |seed| *moments(seed).next().unwrap().position();
    assert_refused(solve(&start(0), None, Workers::default()), "being removed");
    assert_refused(solve(&start(1), None, Workers::default()), "not of 3");
    let large = endgame(0).next().unwrap();
    assert_eq!(solve(&large, Some(Duration::ZERO), Workers::default()), Err(Error::Timeout));
}

#[test]
fn an_action_that_is_tried_out_is_played_and_then_leaves_no_trace() {
    for position in positions(1).filter(|one| one.phase() == Phase::Dismantle) {
        for preview in position.preview() {
            let mut tried = position;
            let (points, undo) = tried.try_out(preview.action, position.board().sizes());
            assert_eq!((points, tried), (preview.points, after(&position, preview.action)));
            tried.undo(undo);
            assert_eq!(tried, position);
        }
    }
}
