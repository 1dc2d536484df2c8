//! Exact play in the second phase, for two players with open hands: MTD(f) over alpha-beta.

mod alpha_beta;
mod memory;

use std::time::{Duration, Instant};

use crate::cpu::tuned;
use crate::error::{Error, Result, ensure};
use crate::game::{Action, Phase, Position};
use crate::parallel::Workers;

use alpha_beta::AlphaBeta;
pub(super) use memory::Memory;

/// The outcome of best play.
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
    ensure!(
        position.phase != Phase::Build,
        "a game can only be solved once the tiles are being removed"
    );
    let (start, mut poll) = (Instant::now(), workers.poll());
    let mut check = || {
        poll.check()?;
        if limit.is_some_and(|limit| start.elapsed() > limit) {
            Err(Error::Timeout)
        } else {
            Ok(())
        }
    };
    solve_with(&mut Memory::new(position.board.len()), position, &mut check)
}

/// Closes in on the value by asking whether goals can be reached. An error from `check` ends it.
pub(super) fn solve_with(
    memory: &mut Memory,
    position: &Position,
    check: &mut dyn FnMut() -> Result<()>,
) -> Result<Solution> {
    let mut search = AlphaBeta::new(position, memory, check);
    let (mut lower, mut upper, mut guess, mut best) =
        (i32::from(i16::MIN), i32::from(i16::MAX), 0, None);
    while position.phase != Phase::Over && lower < upper {
        let goal = guess.max(lower + 1);
        let (value, action) = tuned!(|cpu| search.expand(cpu, goal, None))?;
        guess = value;
        if value >= goal { (lower, best) = (value, Some(action)) } else { upper = value }
    }
    let gain = if position.current == 0 { guess } else { -guess };
    Ok(Solution { margin: position.scores[0] - position.scores[1] + gain, action: best })
}
