//! The value net as an evaluation.
//!
//! It says what each card is worth to the mover and to another player, and adds a number for each
//! seat. Weighed by who holds which card, that gives the points that each player has to come.

use arrayvec::ArrayVec;

use crate::context::{Context, Group, Outcome};
use crate::cpu::dispatch;
use crate::encoding::{CERTAIN, NextSizes, Shape};
use crate::eval::{Evaluation, HandGuess, Rated, above_mean, rate_actions};
use crate::pieces::{Card, Sizes};
use crate::position::{Action, Phase, Position};
use crate::rng::{Rng, mix};

use super::mlp::{Accumulator, ONE};
use super::value_inputs::{INPUTS, ValueEncoder, ValueInputs};
use super::{Network, ValueNet};

/// Two for each card, and one for each seat, padded to a whole vector.
pub(super) const OUTPUTS: usize = 2 * Card::COUNT + 8;
/// The points that an output of 1 stands for.
pub const OUTPUT_POINTS: f32 = 8.0;
/// The placements of one position whose gains are remembered.
const REMEMBERED: usize = 128;

/// For a seat, counted from the mover's: the first output for its cards, and its own output.
pub const fn outputs_of(seat: usize) -> [usize; 2] {
    [if seat == 0 { 0 } else { Card::COUNT }, 2 * Card::COUNT + seat]
}

/// Rates the actions of one position, and spares the work that they share.
struct Rater<'a> {
    network: &'a Network,
    encoder: &'a ValueEncoder<'a>,
    accumulator: Accumulator<INPUTS>,
    /// Many placements of a group leave the same shape, and so are worth the same.
    known: ArrayVec<(Group, Shape, [f32; 4]), REMEMBERED>,
    /// By a hash of the shape, the index in `known` that was last put there.
    indices: [u8; 256],
}

impl<'a> Rater<'a> {
    #[inline(always)]
    fn new(network: &'a Network, encoder: &'a ValueEncoder<'a>) -> Self {
        Self {
            network,
            encoder,
            accumulator: Accumulator::default(),
            known: ArrayVec::new(),
            indices: [0; 256],
        }
    }

    /// By how much each player's points to come, the action's included, will be above the mean.
    fn gains(&mut self, outcome: Outcome) -> [f32; 4] {
        let mut next_sizes = NextSizes::new();
        let shape = self.encoder.shapes.look_ahead(outcome.action, &mut next_sizes);
        let Some(group) = Group::of(outcome) else { return self.run(outcome, &shape, &next_sizes) };
        let place = usize::from(hash(group, &shape));
        let known = self.known.get(usize::from(self.indices[place]));
        if let Some(known) = known.filter(|known| known.0 == group && known.1 == shape) {
            return known.2;
        }
        let gains = self.run(outcome, &shape, &next_sizes);
        if !self.known.is_full() {
            self.indices[place] = self.known.len() as u8;
            self.known.push((group, shape, gains));
        }
        gains
    }

    fn run(&mut self, outcome: Outcome, shape: &Shape, next_sizes: &[Sizes]) -> [f32; 4] {
        let position = self.encoder.position;
        let mover = position.current_player();
        let players = position.players();
        let mut by_seat = [0.0; 4];
        // With one tile left, the next removal ends the game.
        if position.phase == Phase::Build || position.board.len() > 1 {
            dispatch!(|cpu| {
                let ValueInputs { inputs, hands } =
                    self.encoder.encode_on(cpu, outcome, shape, next_sizes);
                let weights = &self.network.weights().value;
                let outputs = ValueNet::run_after(weights, &inputs, &mut self.accumulator);
                for (seat, chances) in hands.iter().enumerate().take(players) {
                    let [cards, own] = outputs_of(seat);
                    let mut sum = i32::from(outputs[own]) * i32::from(CERTAIN);
                    for card in 0..Card::COUNT {
                        sum += i32::from(chances[card]) * i32::from(outputs[cards + card]);
                    }
                    by_seat[seat] =
                        sum as f32 * (OUTPUT_POINTS / (ONE * i32::from(CERTAIN)) as f32);
                }
            });
        }
        by_seat[0] += f32::from(outcome.points);
        let mut by_player = [0.0; 4];
        for (player, gain) in (mover..players).chain(0..mover).zip(above_mean(position, by_seat)) {
            by_player[player] = gain;
        }
        by_player
    }
}

fn hash(group: Group, shape: &Shape) -> u8 {
    let word = |numbers: [i32; 4]| numbers.into_iter().fold(0, |word, n| word << 8 ^ n as u64);
    let sizes = u64::from(u32::from_le_bytes(group.sizes)) + group.slot as u64;
    mix(word(shape.drift) ^ word(shape.swing) << 20 ^ sizes << 32) as u8
}

/// Adds by how much each score so far is above the mean.
fn with_scores(position: &Position, gains: [f32; 4]) -> [f32; 4] {
    let leads = above_mean(position, position.scores.map(|score| score as f32));
    std::array::from_fn(|player| gains[player] + leads[player])
}

impl Evaluation for Network {
    /// The net rates the table after an action, so this is the forecast after the mover's best.
    fn forecast(&self, context: &Context, hands: HandGuess) -> [f32; 4] {
        let mover = context.position.current_player();
        let encoder = ValueEncoder::new(context, hands);
        let mut rater = Rater::new(self, &encoder);
        let gains = context.groups().iter().map(|&one| rater.gains(one));
        let best = gains.max_by(|x, y| x[mover].total_cmp(&y[mover]));
        with_scores(context.position(), best.unwrap_or_default())
    }

    fn forecast_after(&self, context: &Context, hands: HandGuess, action: Action) -> [f32; 4] {
        let gains =
            Rater::new(self, &ValueEncoder::new(context, hands)).gains(context.outcome(action));
        with_scores(context.position(), gains)
    }

    fn rate(&self, context: &Context, hands: HandGuess, looks: usize, rng: &mut Rng) -> Vec<Rated> {
        let encoder = ValueEncoder::new(context, hands);
        let mut rater = Rater::new(self, &encoder);
        rate_actions(context, &mut |outcome| rater.gains(outcome), looks, rng)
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
