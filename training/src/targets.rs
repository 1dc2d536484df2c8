//! From games to training samples with their targets, and the gradient of each net's loss.

use colorcore::datagen::{CERTAIN, ONE, OUTPUT_POINTS, ValueInputs, outputs_of};
use colorcore::{Network, Removal, Rules};

use crate::datagen::{BeliefSample, SelfPlay};
use crate::trainer::{Matrix, Trainer};

/// How much of a target comes from beyond the next forecast: the lambda of TD(lambda).
const LAMBDA: f32 = 0.75;
const EPSILON: f32 = 0.03;
/// Positions of one game are alike, so only this part of them is learned from.
const KEPT: f32 = 0.5;
/// This part of the games is played with no eye for shape, or the belief net would take every player's
/// placements for signs. The value net learns nothing from them.
const SIZES_ONLY: f32 = 0.25;
const BATCH: usize = 256;
/// Each game takes one entry of each, so the usual settings come up most.
const PLAYERS: [usize; 6] = [2, 2, 2, 2, 3, 4];
const REMOVALS: [Removal; 3] = [Removal::Slide, Removal::Slide, Removal::Edge];

/// What the value net saw, and by how much each seat's points to come were above the mean.
struct ValueSample {
    seen: ValueInputs,
    players: usize,
    gains: [f32; 4],
}

#[derive(Default)]
pub struct Samples {
    values: Vec<ValueSample>,
    beliefs: Vec<BeliefSample>,
}

impl Samples {
    /// Plays one game, and adds some of its positions.
    pub fn play(&mut self, network: &Network, seed: u64) -> colorcore::Result<()> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let players = PLAYERS[rng.usize(..PLAYERS.len())];
        let rules = Rules::new(REMOVALS[rng.usize(..REMOVALS.len())], None)?;
        let sizes_only = rng.f32() < SIZES_ONLY;
        let game = SelfPlay { players, rules, seed, epsilon: EPSILON, sizes_only }.play(network)?;
        if sizes_only {
            self.beliefs.extend(game.into_iter().filter_map(|sample| sample.belief));
            return Ok(());
        }
        // The last forecast is exact.
        let mut target = game.last().map_or([0.0; 4], |sample| sample.forecast);
        let mut before_exploring = false;
        for sample in game.into_iter().rev() {
            // What follows a random action says nothing of the play before it.
            target = if before_exploring { sample.forecast } else { target };
            let mean = sample.scores.iter().sum::<i32>() as f32 / players as f32;
            let of = |player: usize| {
                (target[player] - sample.scores[player] as f32 + mean) / OUTPUT_POINTS
            };
            let gains = [0, 1, 2, 3].map(|seat| of((sample.mover + seat) % players));
            for seen in sample.value_inputs {
                if !before_exploring && rng.f32() < KEPT {
                    self.values.push(ValueSample { seen, players, gains });
                }
            }
            self.beliefs.extend(sample.belief.filter(|_| rng.f32() < KEPT));
            for (target, forecast) in target.iter_mut().zip(sample.forecast) {
                *target = forecast + LAMBDA * (*target - forecast);
            }
            before_exploring = sample.explored;
        }
        Ok(())
    }

    pub fn append(&mut self, mut other: Self) {
        self.values.append(&mut other.values);
        self.beliefs.append(&mut other.beliefs);
    }

    /// Returns the mean square of its error, in points.
    pub fn train_value_net(
        &self,
        trainer: &mut Trainer,
        rate: f32,
        rng: &mut fastrand::Rng,
    ) -> f32 {
        train(trainer, &self.values, rate, rng, |one| &one.seen.inputs, value_gradient)
    }

    /// Returns the mean square of its error about an unseen card.
    pub fn train_belief_net(
        &self,
        trainer: &mut Trainer,
        rate: f32,
        rng: &mut fastrand::Rng,
    ) -> f32 {
        train(trainer, &self.beliefs, rate, rng, |one| &one.inputs, belief_gradient)
    }
}

/// Goes through the samples once, in a random order, and returns the mean loss.
///
/// `gradient` replaces a sample's outputs by the loss's gradient, and returns the loss.
fn train<T, const INPUTS: usize>(
    trainer: &mut Trainer,
    samples: &[T],
    rate: f32,
    rng: &mut fastrand::Rng,
    inputs: impl Fn(&T) -> &[i16; INPUTS],
    gradient: impl Fn(&T, &mut [f32]) -> f32,
) -> f32 {
    let mut samples = samples.iter().collect::<Vec<_>>();
    let mut loss = 0.0;
    rng.shuffle(&mut samples);
    for batch in samples.chunks_exact(BATCH) {
        let row = |one: &&T| inputs(one).map(|input| f32::from(input) / ONE as f32);
        let rows = Matrix::from(batch.iter().map(row).collect::<Vec<_>>());
        trainer.step(rows, rate, |n, outputs| loss += gradient(batch[n], outputs));
    }
    loss / (samples.len() / BATCH * BATCH).max(1) as f32
}

fn value_gradient(sample: &ValueSample, outputs: &mut [f32]) -> f32 {
    let ValueSample { seen, players, gains } = sample;
    let chances = seen.hands.map(|all| all.map(|one| f32::from(one) / f32::from(CERTAIN)));
    let mut errors = [0.0; 4];
    for seat in 0..*players {
        let [cards, own] = outputs_of(seat);
        let worth = chances[seat].iter().zip(&outputs[cards..]).map(|(chance, one)| chance * one);
        errors[seat] = outputs[own] + worth.sum::<f32>() - gains[seat];
    }
    // Only differences between the players count.
    let mean = errors.iter().sum::<f32>() / *players as f32;
    outputs.fill(0.0);
    for seat in 0..*players {
        let [cards, own] = outputs_of(seat);
        let error = errors[seat] - mean;
        outputs[own] = error;
        for (output, chance) in outputs[cards..].iter_mut().zip(chances[seat]) {
            *output += chance * error;
        }
    }
    (OUTPUT_POINTS * (errors[0] - mean)).powi(2)
}

fn belief_gradient(belief: &BeliefSample, outputs: &mut [f32]) -> f32 {
    for (output, card) in outputs.iter_mut().zip(belief.cards) {
        *output = card.map_or(0.0, |(chance, held)| {
            chance / (chance + (1.0 - chance) * (-*output).exp()) - f32::from(held)
        });
    }
    let unseen = belief.cards.iter().flatten().count().max(1);
    outputs.iter().map(|error| error * error).sum::<f32>() / unseen as f32
}
