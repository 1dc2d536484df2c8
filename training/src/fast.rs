//! Tunes the fast policy by self-play.
//!
//! It plays against itself, and learns to rank the candidates that it meets by the network's forecasts
//! after them. Those are far less noisy than the games' results.

use colorcore::datagen::NetBelief;
use colorcore::{Belief, Deal, Evaluation, Fast, Features, Game, Network, Policy, Random, Rng};

use crate::datagen::settings;
use crate::trainer::Trainer;

/// The games between two rounds of learning.
const ROUND: u64 = 200;
/// The learning rate falls from the first to the second over the training.
const RATES: [f32; 2] = [1e-2, 1e-4];
/// Candidates are compared by a softmax of their gains over so many points.
const TEMPERATURE: f32 = 0.5;
/// The part of the actions that are picked at random, so that weak play is met too.
const EPSILON: f32 = 0.03;
/// Lower ones would make denormal gradients, which are slow.
const MIN_LOGIT: f32 = -30.0;

struct Candidate {
    features: Features,
    /// The mover's lead over the mean opponent at the end, as the network forecasts it.
    gain: f32,
}

pub struct Tuning {
    /// How many have been played.
    pub games: u64,
    trainer: Trainer,
}

impl Tuning {
    pub fn new() -> Self {
        Self { games: 0, trainer: Trainer::new(&Fast::WIDTHS, &mut fastrand::Rng::with_seed(0)) }
    }

    pub fn policy(&self) -> colorcore::Result<Fast> {
        Fast::new(&self.trainer.parameters())
    }

    /// Plays and learns from the next of `total` games. Returns the points that a choice lost on average.
    pub fn round(&mut self, total: u64) -> colorcore::Result<f32> {
        let policy = self.policy()?;
        let end = total.min(self.games + ROUND);
        let mut choices = Vec::new();
        for game in self.games..end {
            // No match is likely to be played on these deals.
            play(&policy, 1 << 62 | game, &mut choices)?;
        }
        let left = 1.0 - self.games as f32 / total as f32;
        let rate = RATES[1] + (RATES[0] - RATES[1]) * left;
        let rng = &mut fastrand::Rng::with_seed(self.games);
        self.games = end;
        let sets = choices.iter().map(Vec::as_slice).collect();
        Ok(self.trainer.epoch(sets, rate, rng, |one| one.features, gradient))
    }
}

/// Plays one game, and adds the candidates of each choice.
fn play(policy: &Fast, seed: u64, choices: &mut Vec<Vec<Candidate>>) -> colorcore::Result<()> {
    let (players, rules) = settings(&mut fastrand::Rng::with_seed(seed))?;
    let mut context = Game::new(players, rules, &Deal::seeded(seed))?.context(None);
    context.add_belief(policy.belief().expect("it guesses the hands"));
    let mut belief = NetBelief::new(&Network::SHIPPED);
    context.play(&mut Rng::seeded(seed), |context, rng| {
        let hands = belief.guess(context.position());
        let rate = |(action, features)| {
            let forecast = Network::SHIPPED.forecast_after(context, Some(&hands), action);
            let lead = forecast[context.position().current_player()];
            Candidate { features, gain: lead * players as f32 / (players - 1) as f32 }
        };
        let candidates = Fast::candidates(context, rng);
        if candidates.len() > 1 {
            choices.push(candidates.into_iter().map(rate).collect());
        }
        let action = if rng.unit() < EPSILON {
            Random.choose(context, rng)
        } else {
            policy.choose(context, rng)
        };
        belief.observe(context, action);
        Some(action)
    });
    Ok(())
}

/// Replaces the scores by the gradient of their cross-entropy, and returns what the best of them loses.
fn gradient(candidates: &[Candidate], scores: &mut [f32]) -> f32 {
    let mut gains: Vec<_> = candidates.iter().map(|one| one.gain).collect();
    let chosen = (0..scores.len()).max_by(|&x, &y| scores[x].total_cmp(&scores[y])).unwrap_or(0);
    let regret = highest(&gains) - gains[chosen];
    softmax(&mut gains);
    softmax(scores);
    for (score, wanted) in scores.iter_mut().zip(gains) {
        *score -= wanted;
    }
    regret
}

fn highest(points: &[f32]) -> f32 {
    points.iter().copied().fold(f32::MIN, f32::max)
}

fn softmax(points: &mut [f32]) {
    let highest = highest(points);
    for one in points.iter_mut() {
        *one = ((*one - highest) / TEMPERATURE).max(MIN_LOGIT).exp();
    }
    let sum: f32 = points.iter().sum();
    for one in points {
        *one /= sum;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_choices_improve_as_it_plays() {
        let mut tuning = Tuning::new();
        let [first, _, _, last] = [0; 4].map(|_| tuning.round(4 * ROUND).unwrap());
        assert!(last < 0.8 * first, "{first} {last}");
    }
}
