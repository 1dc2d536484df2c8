//! What a position is worth.
//!
//! Begin with the trait [`Evaluation`] below, which the search is written against. `ranking.rs` rates
//! a position's actions by one, and `win_chance.rs` turns its forecast into a chance to win.
//! `heuristic.rs` is the far cheaper formula by which the greedy policy compares sizes.

mod heuristic;
mod probabilities;
mod ranking;
mod win_chance;

use crate::context::{Context, Outcome};
use crate::position::{Action, Position};
use crate::rng::Rng;

pub(crate) use heuristic::{Heuristic, card_threshold};
pub use probabilities::CardProbabilities;
pub use ranking::Rated;
pub(crate) use ranking::rate_actions;
pub(crate) use win_chance::WinChances;

/// What the mover believes of the hands, or `None` if those in the context are open.
pub type HandGuess<'a> = Option<&'a CardProbabilities>;

/// A forecast of the final scores. Only [`Evaluation::forecast`] must be written. The other methods
/// follow from it, and an evaluation may replace them to share work between actions.
///
/// ```
/// use colorcore::{Context, Deal, Evaluation, Game, HandGuess, Rules};
///
/// struct ScoresSoFar;
///
/// impl Evaluation for ScoresSoFar {
///     fn forecast(&self, context: &Context, _: HandGuess) -> [f32; 4] {
///         let scores = context.position().scores();
///         std::array::from_fn(|player| scores.get(player).map_or(0.0, |&score| score as f32))
///     }
/// }
///
/// let context = Game::new(2, Rules::default(), &Deal::seeded(7))?.context(None);
/// assert_eq!(ScoresSoFar.forecast(&context, None), [0.0; 4]);
/// assert!((0.4..0.6).contains(&ScoresSoFar.win_chance(&context, None)));
/// # Ok::<(), colorcore::Error>(())
/// ```
pub trait Evaluation: Sync {
    /// Each player's final score. Only the differences between them count.
    fn forecast(&self, context: &Context, hands: HandGuess) -> [f32; 4];

    /// The forecast after a legal action.
    fn forecast_after(&self, context: &Context, hands: HandGuess, action: Action) -> [f32; 4] {
        let mut after = context.clone();
        // Made-up draws, the same after every action.
        after.apply(action, &mut Rng::seeded(0));
        self.forecast(&after, hands)
    }

    /// The mover's chance to win, by a curve that was fitted to the shipped network's forecasts.
    fn win_chance(&self, context: &Context, hands: HandGuess) -> f32 {
        let position = context.position();
        let scores = self.forecast(context, hands);
        WinChances::of(position).win(position, scores, position.current_player())
    }

    /// Rates one action of every group, and then `looks` more placements of the promising groups.
    fn rate(&self, context: &Context, hands: HandGuess, looks: usize, rng: &mut Rng) -> Vec<Rated> {
        let forecast = |one: Outcome| self.forecast_after(context, hands, one.action);
        rate_actions(context, &mut |one| above_mean(context.position(), forecast(one)), looks, rng)
    }

    /// The first of the best actions that [`Evaluation::rate`] finds. The game must not be over.
    fn best(&self, context: &Context, hands: HandGuess, looks: usize, rng: &mut Rng) -> Action {
        let rated = self.rate(context, hands, looks, rng).into_iter();
        let best = rated.reduce(|best, one| if one.gain > best.gain { one } else { best });
        best.expect("the game is not over").action
    }
}

/// Each player's number less the mean of all players'.
pub(crate) fn above_mean(position: &Position, mut numbers: [f32; 4]) -> [f32; 4] {
    let players = &mut numbers[..position.players()];
    let mean = players.iter().sum::<f32>() / players.len() as f32;
    for number in players {
        *number -= mean;
    }
    numbers
}
