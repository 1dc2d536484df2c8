//! From games to training samples with their targets, and the gradient of each net's loss.

use colorcore::Network;
use colorcore::datagen::{CERTAIN, ONE, OUTPUT_POINTS, ValueInputs, ValueNet, outputs_of};

use crate::datagen::{BeliefSample, SelfPlay, settings};
use crate::trainer::Trainer;

/// How much of a target comes from beyond the next forecast: the lambda of TD(lambda).
const LAMBDA: f32 = 0.75;
const EPSILON: f32 = 0.03;
/// Positions of one game are alike, so only this part of them is learned from.
const KEPT: f32 = 0.5;
/// This part of the games is played with no eye for shape, or the belief net would take every player's
/// placements for signs. The value net learns nothing from them.
const SIZES_ONLY: f32 = 0.25;
/// The part of the positions that are searched, when the training uses the search.
const SEARCHED: f32 = 0.7;
/// What an error in the difference between two actions counts for, against one in a forecast.
const COMPARISON_WEIGHT: f32 = 2.0;

/// What the value net saw, and by how much each seat's points to come were above the mean.
struct ValueSample {
    seen: ValueInputs,
    players: usize,
    gains: [f32; 4],
}

impl ValueSample {
    /// From the `scores` after an action of `mover`, and the final ones above their mean.
    fn new(
        seen: ValueInputs,
        players: usize,
        mover: usize,
        scores: [i32; 4],
        target: [f32; 4],
    ) -> Self {
        let mean = scores.iter().sum::<i32>() as f32 / players as f32;
        let of = |player: usize| (target[player] - scores[player] as f32 + mean) / OUTPUT_POINTS;
        Self { seen, players, gains: [0, 1, 2, 3].map(|seat| of((mover + seat) % players)) }
    }

    fn chances(&self, seat: usize) -> impl Iterator<Item = f32> {
        self.seen.hands[seat].into_iter().map(|chance| f32::from(chance) / f32::from(CERTAIN))
    }

    /// By how much the net's `outputs` overrate each seat against the others.
    fn errors(&self, outputs: &[f32]) -> [f32; 4] {
        let mut errors = [0.0; 4];
        for (seat, error) in errors.iter_mut().enumerate().take(self.players) {
            let [cards, own] = outputs_of(seat);
            let worth = self.chances(seat).zip(&outputs[cards..]).map(|(chance, one)| chance * one);
            *error = outputs[own] + worth.sum::<f32>() - self.gains[seat];
        }
        let mean = errors.iter().sum::<f32>() / self.players as f32;
        errors.map(|error| error - mean)
    }
}

#[derive(Default)]
pub struct Samples {
    /// Each is one action, or several of one position, of which only the differences are learned.
    values: Vec<Vec<ValueSample>>,
    beliefs: Vec<BeliefSample>,
}

impl Samples {
    /// Plays one game, and adds some of its positions.
    pub fn play(&mut self, network: &Network, seed: u64, searching: bool) -> colorcore::Result<()> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (players, rules) = settings(&mut rng)?;
        let sizes_only = rng.f32() < SIZES_ONLY;
        let searched = if searching && !sizes_only { SEARCHED } else { 0.0 };
        let game = SelfPlay { players, rules, seed, epsilon: EPSILON, sizes_only, searched }
            .play(network)?;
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
            let mover = sample.mover;
            for seen in sample.value_inputs {
                if !before_exploring && rng.f32() < KEPT {
                    self.values.push(vec![ValueSample::new(
                        seen,
                        players,
                        mover,
                        sample.scores,
                        target,
                    )]);
                }
            }
            if sample.searched.len() > 1 {
                let compared = sample.searched.into_iter().map(|one| {
                    ValueSample::new(one.value_inputs, players, mover, one.scores, one.forecast)
                });
                self.values.push(compared.collect());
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
        let sets = self.values.iter().map(Vec::as_slice).collect();
        trainer.epoch(sets, rate, rng, |one| floats(one.seen.inputs), value_gradient)
    }

    /// Returns the mean square of its error about an unseen card.
    pub fn train_belief_net(
        &self,
        trainer: &mut Trainer,
        rate: f32,
        rng: &mut fastrand::Rng,
    ) -> f32 {
        let sets = self.beliefs.chunks(1).collect();
        trainer.epoch(
            sets,
            rate,
            rng,
            |one| floats(one.inputs),
            |one, out| belief_gradient(&one[0], out),
        )
    }
}

fn floats<const N: usize>(inputs: [i16; N]) -> [f32; N] {
    inputs.map(|input| f32::from(input) / ONE as f32)
}

fn value_gradient(set: &[ValueSample], outputs: &mut [f32]) -> f32 {
    const WIDTH: usize = ValueNet::WIDTHS[3];
    let outputs = outputs.as_chunks_mut::<WIDTH>().0;
    let mut errors: Vec<_> = set.iter().zip(&*outputs).map(|(one, row)| one.errors(row)).collect();
    let mut weight = 1.0;
    if set.len() > 1 {
        // The actions met the same luck, which cancels in their differences.
        for seat in 0..4 {
            let mean = errors.iter().map(|errors| errors[seat]).sum::<f32>() / set.len() as f32;
            for errors in &mut errors {
                errors[seat] -= mean;
            }
        }
        weight = COMPARISON_WEIGHT;
    }
    for ((sample, outputs), errors) in set.iter().zip(outputs).zip(&errors) {
        outputs.fill(0.0);
        for (seat, error) in errors.iter().enumerate().take(sample.players) {
            let [cards, own] = outputs_of(seat);
            outputs[own] = weight * error;
            for (output, chance) in outputs[cards..].iter_mut().zip(sample.chances(seat)) {
                *output += chance * weight * error;
            }
        }
    }
    (OUTPUT_POINTS * errors[0][0]).powi(2)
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
