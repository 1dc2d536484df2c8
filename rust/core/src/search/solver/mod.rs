//! Exact play in the second phase, for two players with open hands.
//!
//! It uses MTD(f): it closes in on the margin with searches that each ask only whether a goal can be
//! reached. Begin with `solve_with` below, and then `alpha_beta.rs`. `table.rs` keeps the bounds that
//! one search leaves for the next.

mod alpha_beta;
mod table;

use std::time::{Duration, Instant};

use crate::cpu::dispatch;
use crate::error::{Error, Result, ensure};
use crate::memory::check_memory;
use crate::parallel::Workers;
use crate::position::{Action, Phase, Position};

use alpha_beta::AlphaBeta;
pub(super) use table::TranspositionTable;

/// The outcome of best play.
///
/// ```
/// use colorcore::{Deal, Game, Rules, Solution, Workers, solve};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// while let Some(action) = game.legal().get(0) {
///     game.play(action)?;
/// }
/// let solution = solve(game.position(), None, Workers::default())?;
/// assert_eq!(solution, Solution { margin: game.position().margin(0), action: None });
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// Player 0's final score less player 1's.
    pub margin: i32,
    /// An action that reaches it, unless the game is over.
    pub action: Option<Action>,
}

/// Solves a position, or returns [`Error::Timeout`] once `limit` has passed.
///
/// ```
/// use colorcore::{Deal, Game, Phase, Rules, Workers, solve};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// while game.position().phase() == Phase::Build || game.position().board().len() > 6 {
///     game.play(game.position().legal_actions()[0])?;
/// }
/// let margin = solve(game.position(), None, Workers::default())?.margin;
/// while let Some(best) = solve(game.position(), None, Workers::default())?.action {
///     game.play(best)?;
/// }
/// assert_eq!(game.position().scores()[0] - game.position().scores()[1], margin);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub fn solve(position: &Position, limit: Option<Duration>, workers: Workers) -> Result<Solution> {
    let players = position.players();
    ensure!(players == 2, "only games of 2 players can be solved, not of {players}");
    let removing = position.phase != Phase::Build;
    ensure!(removing, "a game can only be solved once the tiles are being removed");
    let start = Instant::now();
    let mut poll = workers.poll();
    let mut check = || {
        poll.check()?;
        let late = limit.is_some_and(|limit| start.elapsed() > limit);
        if late { Err(Error::Timeout) } else { Ok(()) }
    };
    check_memory(TranspositionTable::bytes(position.board.len()))?;
    solve_with(&mut TranspositionTable::new(position.board.len()), position, &mut check)
}

/// Closes in on the value by asking whether goals can be reached. An error from `check` ends it.
pub(super) fn solve_with(
    table: &mut TranspositionTable,
    position: &Position,
    check: &mut dyn FnMut() -> Result<()>,
) -> Result<Solution> {
    let mut search = AlphaBeta::new(position, table, check);
    let mut lower = i32::from(i16::MIN);
    let mut upper = i32::from(i16::MAX);
    let mut guess = 0;
    let mut best = None;
    while position.phase != Phase::Over && lower < upper {
        let goal = guess.max(lower + 1);
        let (value, action) = dispatch!(|cpu| search.expand(cpu, goal, None))?;
        guess = value;
        if value >= goal {
            lower = value;
            best = Some(action);
        } else {
            upper = value;
        }
    }
    let gain = if position.current == 0 { guess } else { -guess };
    Ok(Solution { margin: position.scores[0] - position.scores[1] + gain, action: best })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn minimax(position: &Position) -> i32 {
        let margins =
            position.legal_actions().into_iter().map(|one| minimax(&after(position, one)));
        let best = if position.current_player() == 0 { margins.max() } else { margins.min() };
        best.unwrap_or(position.scores[0] - position.scores[1])
    }

    /// The second phase of a game of two.
    fn endgame(number: u64) -> impl Iterator<Item = Position> {
        whole_game(3 * number)
            .map(|game| *game.position())
            .filter(|one| one.phase() != Phase::Build)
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
        let margin =
            |position: &Position| solve(position, None, Workers::default()).unwrap().margin;
        for position in (0..4).flat_map(endgame).filter(|one| one.board().len() == 10) {
            let sign = if position.current_player() == 0 { 1 } else { -1 };
            let actions = position.legal_actions().into_iter();
            let best = actions.map(|action| sign * margin(&after(&position, action))).max();
            assert_eq!(Some(sign * margin(&position)), best);
        }
    }

    #[test]
    fn it_refuses_what_it_cannot_solve_and_minds_the_time() {
        let start = |seed| *whole_game(seed).next().unwrap().position();
        assert_refused(solve(&start(0), None, Workers::default()), "being removed");
        assert_refused(solve(&start(1), None, Workers::default()), "not of 3");
        let large = endgame(0).next().unwrap();
        assert_eq!(solve(&large, Some(Duration::ZERO), Workers::default()), Err(Error::Timeout));
    }
}
