//! From games to examples, and what each network is blamed for.

use colorcore::anatomy::{CERTAIN, Judgement, ONE, POINTS, Reading, output_of};
use colorcore::{Lessons, Network, Removal, Rules};

use crate::learner::{Learner, Matrix};

/// How much of a target comes from beyond the next forecast: the lambda of TD(lambda).
const TRACE: f32 = 0.75;
const WHIMS: f32 = 0.03;
/// Positions of one game are alike, so only this part of them is learned from.
const KEPT: f32 = 0.5;
/// This part of the games is played with no eye for shape, or the reader would take every player's
/// placements for signs. The judge learns nothing from them.
const CARELESS: f32 = 0.25;
const BATCH: usize = 256;

/// What the judge saw, and by how much each seat's points to come were above the mean.
struct Verdict {
    judgement: Judgement,
    players: usize,
    gains: [f32; 4],
}

#[derive(Default)]
pub struct Examples {
    verdicts: Vec<Verdict>,
    readings: Vec<Reading>,
}

impl Examples {
    /// Plays one game, and adds some of its positions.
    pub fn play(&mut self, network: &Network, seed: u64) -> colorcore::Result<()> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let players = [2, 2, 2, 2, 3, 4][rng.usize(..6)];
        let rules =
            Rules::new([Removal::Slide, Removal::Slide, Removal::Edge][rng.usize(..3)], None)?;
        let careless = rng.f32() < CARELESS;
        let steps = Lessons { players, rules, seed, whims: WHIMS, careless }.play(network)?;
        if careless {
            self.readings.extend(steps.into_iter().filter_map(|step| step.reading));
            return Ok(());
        }
        // The last forecast is exact.
        let mut target = steps.last().map_or([0.0; 4], |step| step.forecast);
        let mut before_whim = false;
        for step in steps.into_iter().rev() {
            // What follows a random action says nothing of the play before it.
            target = if before_whim { step.forecast } else { target };
            let mean = step.scores.iter().sum::<i32>() as f32 / players as f32;
            let of = |player: usize| (target[player] - step.scores[player] as f32 + mean) / POINTS;
            let gains = [0, 1, 2, 3].map(|seat| of((step.mover + seat) % players));
            for judgement in step.judgements {
                if !before_whim && rng.f32() < KEPT {
                    self.verdicts.push(Verdict { judgement, players, gains });
                }
            }
            self.readings.extend(step.reading.filter(|_| rng.f32() < KEPT));
            for (target, forecast) in target.iter_mut().zip(step.forecast) {
                *target = forecast + TRACE * (*target - forecast);
            }
            before_whim = step.whim;
        }
        Ok(())
    }

    pub fn append(&mut self, mut other: Self) {
        self.verdicts.append(&mut other.verdicts);
        self.readings.append(&mut other.readings);
    }

    /// Returns the mean square of its error, in points.
    pub fn teach_judge(&self, judge: &mut Learner, rate: f32, rng: &mut fastrand::Rng) -> f32 {
        teach(judge, &self.verdicts, rate, rng, |one| &one.judgement.inputs, blame_judge)
    }

    /// Returns the mean square of its error about an unseen card.
    pub fn teach_reader(&self, reader: &mut Learner, rate: f32, rng: &mut fastrand::Rng) -> f32 {
        teach(reader, &self.readings, rate, rng, |one| &one.inputs, blame_reader)
    }
}

/// Goes through the examples once, in a random order, and returns the mean of `blame`.
fn teach<T, const INPUTS: usize>(
    learner: &mut Learner,
    examples: &[T],
    rate: f32,
    rng: &mut fastrand::Rng,
    inputs: impl Fn(&T) -> &[i16; INPUTS],
    blame: impl Fn(&T, &mut [f32]) -> f32,
) -> f32 {
    let (mut examples, mut loss) = (examples.iter().collect::<Vec<_>>(), 0.0);
    rng.shuffle(&mut examples);
    for batch in examples.chunks_exact(BATCH) {
        let row = |one: &&T| inputs(one).map(|input| f32::from(input) / ONE as f32);
        let rows = Matrix::from(batch.iter().map(row).collect::<Vec<_>>());
        learner.step(rows, rate, |n, outputs| loss += blame(batch[n], outputs));
    }
    loss / (examples.len() / BATCH * BATCH).max(1) as f32
}

fn blame_judge(verdict: &Verdict, outputs: &mut [f32]) -> f32 {
    let Verdict { judgement, players, gains } = verdict;
    let chances = judgement.holdings.map(|all| all.map(|one| f32::from(one) / f32::from(CERTAIN)));
    let mut errors = [0.0; 4];
    for seat in 0..*players {
        let [cards, own] = output_of(seat);
        let worth = chances[seat].iter().zip(&outputs[cards..]).map(|(chance, one)| chance * one);
        errors[seat] = outputs[own] + worth.sum::<f32>() - gains[seat];
    }
    // Only differences between the players count.
    let mean = errors.iter().sum::<f32>() / *players as f32;
    outputs.fill(0.0);
    for seat in 0..*players {
        let ([cards, own], error) = (output_of(seat), errors[seat] - mean);
        outputs[own] = error;
        for (output, chance) in outputs[cards..].iter_mut().zip(chances[seat]) {
            *output += chance * error;
        }
    }
    (POINTS * (errors[0] - mean)).powi(2)
}

fn blame_reader(reading: &Reading, outputs: &mut [f32]) -> f32 {
    for (output, card) in outputs.iter_mut().zip(reading.cards) {
        *output = card.map_or(0.0, |(chance, held)| {
            chance / (chance + (1.0 - chance) * (-*output).exp()) - f32::from(held)
        });
    }
    let unseen = reading.cards.iter().flatten().count().max(1);
    outputs.iter().map(|error| error * error).sum::<f32>() / unseen as f32
}
