//! A game's past: who played each move and for how many points, and the game as it stood.

use crate::moves::{Move, Placement};
use crate::position::{Action, Decoded, Phase, Position};

use super::Game;

/// A move of a game's history. All of it is public.
///
/// ```
/// use colorcore::{Action, Deal, Game, Phase, Rules};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Action(0))?;
/// let step = game.steps()[0];
/// assert_eq!((step.player, step.points, step.phase), (0, 0, Phase::Build));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayedMove {
    /// Who played it.
    pub player: usize,
    /// The move.
    pub play: Move,
    /// What it scored.
    pub points: u8,
    /// The phase in which it was played.
    pub phase: Phase,
    /// The tile that it laid or removed, as it lay on the field.
    pub placement: Option<Placement>,
}

impl PlayedMove {
    fn of(position: &Position, action: Action) -> Self {
        let play = position.move_of(action).expect("it was legal");
        let placement = match (play, action.decode()) {
            (Move::Place(placement), _) => Some(placement),
            (_, Decoded::Remove(tile)) => Some(position.board.placement(tile)),
            _ => None,
        };
        let points = action.card().and_then(|card| card.points(position.board.sizes()));
        let player = position.current_player();
        Self { player, play, points: points.unwrap_or(0), phase: position.phase, placement }
    }
}

impl Game {
    /// The moves so far, each with its player and its points.
    pub fn steps(&self) -> Vec<PlayedMove> {
        let mut steps = Vec::with_capacity(self.actions().len());
        self.history.replay(|position, action| {
            steps.push(PlayedMove::of(position, action));
            true
        });
        steps
    }

    /// The game after its first `count` moves, or after all if there are fewer.
    #[must_use]
    pub fn at(&self, count: usize) -> Self {
        Self::of(self.history.at(count))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn steps_and_earlier_games_are_those_that_were_played() {
        for seed in 0..3 {
            let games: Vec<_> = whole_game(seed).collect();
            let end = games.last().unwrap();
            assert_eq!(end.steps().len(), games.len() - 1);
            for (count, (step, pair)) in end.steps().into_iter().zip(games.windows(2)).enumerate() {
                let [before, after] = [0, 1].map(|index| pair[index].position());
                assert_eq!(end.at(count), pair[0]);
                assert_eq!(end.view(1).unwrap().at(count), pair[0].view(1).unwrap());
                assert_eq!((step.player, step.phase), (before.current_player(), before.phase()));
                assert_eq!(step.play, end.moves()[count]);
                let gain = after.scores()[step.player] - before.scores()[step.player];
                assert_eq!(i32::from(step.points), gain);
                let lies_in = |position: &Position| {
                    position.board().placements().any(|laid| Some(laid) == step.placement)
                };
                assert_eq!(lies_in(before) != lies_in(after), step.placement.is_some());
                assert_eq!(step.placement.is_none(), matches!(step.play, Move::Score(_)));
            }
        }
    }
}
