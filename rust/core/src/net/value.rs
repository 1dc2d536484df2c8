//! The value net as an evaluation.
//!
//! It says what each card is worth to the mover and to another player, and adds a number for each
//! seat. Weighed by who holds which card, that gives the points that each player has to come.

use crate::context::{Context, Grouping, Outcome};
use crate::encoding::CERTAIN;
use crate::eval::{Evaluation, HandGuess, Rated, above_mean, rate_actions};
use crate::pieces::Card;
use crate::position::{Action, Phase, Position};
use crate::rng::Rng;

use super::mlp::ONE;
use super::value_inputs::{ValueEncoder, ValueInputs};
use super::{Network, ValueNet};

/// Two for each card, and one for each seat, padded to a whole vector.
pub(super) const OUTPUTS: usize = 2 * Card::COUNT + 8;
/// The points that an output of 1 stands for.
pub const OUTPUT_POINTS: f32 = 8.0;

/// For a seat, counted from the mover's: the first output for its cards, and its own output.
pub const fn outputs_of(seat: usize) -> [usize; 2] {
    [if seat == 0 { 0 } else { Card::COUNT }, 2 * Card::COUNT + seat]
}

impl Network {
    /// By how much each player's points to come, the action's included, will be above the mean.
    fn gains(&self, encoder: &ValueEncoder, outcome: Outcome) -> [f32; 4] {
        let position = encoder.position;
        let mut by_seat = [0.0; 4];
        // With one tile left, the next removal ends the game.
        if position.phase == Phase::Build || position.board.len() > 1 {
            let ValueInputs { inputs, hands } = encoder.encode(outcome);
            let outputs = ValueNet::run(&self.weights().value, &inputs);
            for (seat, chances) in hands.into_iter().enumerate().take(position.players()) {
                let [cards, own] = outputs_of(seat);
                let mut sum = i32::from(outputs[own]) * i32::from(CERTAIN);
                for card in 0..Card::COUNT {
                    sum += i32::from(chances[card]) * i32::from(outputs[cards + card]);
                }
                by_seat[seat] = sum as f32 * (OUTPUT_POINTS / (ONE * i32::from(CERTAIN)) as f32);
            }
        }
        by_seat[0] += f32::from(outcome.points);
        let mover = position.current_player();
        let players = position.players();
        let mut by_player = [0.0; 4];
        for (player, gain) in (mover..players).chain(0..mover).zip(above_mean(position, by_seat)) {
            by_player[player] = gain;
        }
        by_player
    }
}

/// Adds by how much each score so far is above the mean.
fn with_scores(position: &Position, gains: [f32; 4]) -> [f32; 4] {
    let leads = above_mean(position, position.scores.map(|score| score as f32));
    std::array::from_fn(|player| gains[player] + leads[player])
}

impl Evaluation for Network {
    /// The net rates the table after an action, so this is the forecast after the mover's best.
    fn forecast(&self, context: &Context, hands: HandGuess) -> [f32; 4] {
        let encoder = ValueEncoder::new(context, hands);
        let mover = context.position.current_player();
        let gains =
            context.outcomes(Grouping::ByTile).0.into_iter().map(|one| self.gains(&encoder, one));
        let best = gains.max_by(|x, y| x[mover].total_cmp(&y[mover]));
        with_scores(context.position(), best.unwrap_or_default())
    }

    fn forecast_after(&self, context: &Context, hands: HandGuess, action: Action) -> [f32; 4] {
        let gains = self.gains(&ValueEncoder::new(context, hands), context.outcome(action));
        with_scores(context.position(), gains)
    }

    fn rate(&self, context: &Context, hands: HandGuess, looks: usize, rng: &mut Rng) -> Vec<Rated> {
        let encoder = ValueEncoder::new(context, hands);
        rate_actions(context, &|outcome| self.gains(&encoder, outcome), looks, rng)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_context_is_worth_its_best_action_and_a_finished_one_its_scores() {
        for game in whole_game(1) {
            let context = game.context(None);
            let position = game.position();
            let mover = position.current_player();
            let forecast = Network::SHIPPED.forecast(&context, None);
            let after =
                |one: Outcome| Network::SHIPPED.forecast_after(&context, None, one.action)[mover];
            let best = context.outcomes(Grouping::ByTile).0.into_iter().map(after).reduce(f32::max);
            let mean = position.scores().iter().sum::<i32>() as f32 / 3.0;
            assert!(
                (forecast[mover] - best.unwrap_or(position.scores[mover] as f32 - mean)).abs()
                    < 1e-3
            );
        }
    }
}
