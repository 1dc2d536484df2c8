//! A user's policy: a linear function of [the features](crate::Features), or a small network over them.

use std::borrow::Cow;

use arrayvec::ArrayVec;

use crate::context::{Belief, Context, Groups, Outcome};
use crate::cpu::{Column, ROWS, dispatch};
use crate::encoding::{
    FEATURE_LIMIT, FEATURE_NAMES, FeatureBlock, FeatureEncoder, HeuristicBelief, NUM_FEATURES,
    Shapes,
};
use crate::error::{Result, ensure};
use crate::parallel::Cost;
use crate::position::Action;
use crate::rng::Rng;

use super::{Policy, choose_best};

/// Scores stay below this, far from overflow.
const MAX_SCORE: f64 = 1e30;

/// Plays the group of actions whose features it scores highest, and breaks ties at random.
///
/// It works out shape and the guess of the hands only if a weight reads them.
///
/// ```
/// use colorcore::{Deal, FEATURE_NAMES, Game, Mlp, Policy, Rules};
///
/// let weights = FEATURE_NAMES.map(|name| f32::from(name == "own_far_points"));
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Mlp::linear(&weights, 0)?.choose_for(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mlp {
    layers: Layers,
    looks: usize,
    reads_shape: bool,
    reads_guess: bool,
}

impl Mlp {
    /// The most units in a hidden layer.
    pub const MAX_WIDTH: usize = 512;
    /// The most layers, the output's included.
    pub const MAX_LAYERS: usize = 8;

    /// `widths` go from the features to the one output. `parameters` has each layer's weights, a row for
    /// each of its outputs, and then its biases. It also scores `looks` more placements of the best groups.
    pub fn new(widths: &[usize], parameters: &[f32], looks: usize) -> Result<Self> {
        let layers = Layers::new(widths, parameters)?;
        let reads = |word: &str| {
            let first = parameters[..NUM_FEATURES * widths[1]].iter();
            first
                .zip(FEATURE_NAMES.iter().cycle())
                .any(|(&weight, name)| weight != 0.0 && name.contains(word))
        };
        Ok(Self {
            layers,
            looks,
            reads_shape: reads("drift") || reads("swing"),
            reads_guess: reads("guessed"),
        })
    }

    /// With one weight for each feature.
    pub fn linear(weights: &[f32], looks: usize) -> Result<Self> {
        let found = weights.len();
        ensure!(found == NUM_FEATURES, "a linear policy has {NUM_FEATURES} weights, not {found}");
        Self::new(&[NUM_FEATURES, 1], &[weights, &[0.0]].concat(), looks)
    }

    /// Other placements than those that stand for the groups. The best group gets half of the looks, the
    /// next half of the rest, and so on, or more if the later groups cannot use them.
    fn other_placements(&self, groups: &Groups, scores: &[f32], rng: &mut Rng) -> Vec<Outcome> {
        let mut order: Vec<_> =
            groups.outcomes.iter().zip(scores).filter(|(one, _)| one.count > 1).collect();
        order.sort_by(|x, y| y.1.total_cmp(x.1));
        let mut later: usize = order.iter().map(|(one, _)| usize::from(one.count - 1)).sum();
        let mut found = Vec::with_capacity(self.looks.min(later));
        for (&group, _) in order {
            let others = usize::from(group.count - 1);
            let left = self.looks - found.len();
            later -= others;
            let looks = left.div_ceil(2).max(left.saturating_sub(later)).min(others);
            groups.sample(group, 1..group.count, looks as u16, rng, &mut |one| found.push(one));
        }
        found
    }
}

impl Policy for Mlp {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        choose_best(self, context, rng)
    }

    fn score(&self, context: &Context, rng: &mut Rng, each: &mut dyn FnMut(Action, f32)) {
        let mut groups = Groups::empty(context);
        groups.fill();
        let shapes = self.reads_shape.then(|| Shapes::new(context));
        let guess =
            self.reads_guess.then(|| HeuristicBelief::of(context).guess(context.position()));
        let encoder = FeatureEncoder::new(context, shapes.as_ref(), guess.unwrap_or_default());
        let mut scores = Vec::new();
        self.layers.score(&encoder, groups.outcomes, &mut |action, score| {
            scores.extend((self.looks > 0).then_some(score));
            each(action, score);
        });
        if self.looks > 0 {
            self.layers.score(&encoder, &self.other_placements(&groups, &scores, rng), each);
        }
    }

    fn belief(&self) -> Option<Box<dyn Belief>> {
        self.reads_guess.then(|| Box::new(HeuristicBelief::default()) as _)
    }

    fn cost(&self) -> Cost {
        let rows = 16 + self.looks.min(400);
        Cost(rows * (200 + self.layers.parameters.len() / 32))
    }
}

/// Dense layers in floating point, with rectifiers between them.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    pub widths: Cow<'static, [usize]>,
    pub parameters: Cow<'static, [f32]>,
}

impl Layers {
    /// See [`Mlp::new`].
    pub fn new(widths: &[usize], parameters: &[f32]) -> Result<Self> {
        let count = widths.len().saturating_sub(1);
        let most = Mlp::MAX_LAYERS;
        ensure!((1..=most).contains(&count), "a policy has 1 to {most} layers, not {count}");
        let inputs = widths[0];
        ensure!(
            inputs == NUM_FEATURES,
            "the first layer must take the {NUM_FEATURES} features, not {inputs}"
        );
        let outputs = widths[count];
        ensure!(outputs == 1, "the last layer must have one output, not {outputs}");
        for width in widths {
            let most = Mlp::MAX_WIDTH;
            ensure!(
                (1..=most).contains(width),
                "a hidden layer has 1 to {most} units, not {width}"
            );
        }
        let wanted: usize = widths.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum();
        let found = parameters.len();
        ensure!(found == wanted, "this policy has {wanted} parameters, not {found}");
        for (index, number) in parameters.iter().enumerate() {
            ensure!(
                number.is_finite(),
                "a policy's numbers must be finite, and number {index} is {number}"
            );
        }
        let layers =
            Self { widths: widths.to_vec().into(), parameters: parameters.to_vec().into() };
        let mut limit = f64::from(FEATURE_LIMIT);
        for layer in layers.iter() {
            let reach = |(row, bias): (&[f32], &f32)| {
                limit * row.iter().map(|&weight| f64::from(weight).abs()).sum::<f64>()
                    + f64::from(bias.abs())
            };
            limit =
                layer.weights.chunks(layer.inputs).zip(layer.biases).map(reach).fold(0.0, f64::max);
            ensure!(
                limit < MAX_SCORE,
                "a policy's numbers are so large that its scores could overflow"
            );
        }
        Ok(layers)
    }

    fn iter(&self) -> impl Iterator<Item = Layer<'_>> {
        let mut rest = &*self.parameters;
        self.widths.windows(2).map(move |pair| {
            let (weights, after) = rest.split_at(pair[0] * pair[1]);
            let (biases, after) = after.split_at(pair[1]);
            rest = after;
            Layer { inputs: pair[0], weights, biases }
        })
    }

    /// Calls `each` with every outcome's action and its score.
    pub fn score(
        &self,
        encoder: &FeatureEncoder,
        outcomes: &[Outcome],
        each: &mut dyn FnMut(Action, f32),
    ) {
        let mut block = [Column::default(); NUM_FEATURES];
        for outcomes in outcomes.chunks(ROWS) {
            encoder.encode(outcomes, &mut block);
            for (outcome, score) in outcomes.iter().zip(self.run(&block).0) {
                each(outcome.action, score);
            }
        }
    }

    fn run(&self, features: &FeatureBlock) -> Column {
        let mut inputs = &mut Units::new();
        let mut outputs = &mut Units::new();
        let mut layers = self.iter();
        let mut layer = layers.next().expect("there is a layer");
        for next in layers {
            layer.rectified(if inputs.is_empty() { features } else { inputs }, outputs);
            std::mem::swap(&mut inputs, &mut outputs);
            layer = next;
        }
        dispatch!(|_cpu| layer.sums::<1>(if inputs.is_empty() { features } else { inputs }, 0)[0])
    }
}

/// The outputs of a hidden layer.
type Units = ArrayVec<Column, { Mlp::MAX_WIDTH }>;

struct Layer<'a> {
    inputs: usize,
    weights: &'a [f32],
    biases: &'a [f32],
}

impl Layer<'_> {
    fn rectified(&self, inputs: &[Column], outputs: &mut Units) {
        /// So many sums stay in registers while the inputs go by.
        const AT_ONCE: usize = 4;
        outputs.clear();
        dispatch!(|_cpu| for first in (0..self.biases.len()).step_by(AT_ONCE) {
            for sum in self.sums::<AT_ONCE>(inputs, first) {
                outputs.push(sum.max(0.0));
            }
        });
        outputs.truncate(self.biases.len());
    }

    /// The sums of `N` outputs from the `first` on. Those past the last output repeat it.
    #[inline(always)]
    fn sums<const N: usize>(&self, inputs: &[Column], first: usize) -> [Column; N] {
        let mut sums = [Column::default(); N];
        let mut rows = [&self.weights[..inputs.len()]; N];
        for n in 0..N {
            let output = (first + n).min(self.biases.len() - 1);
            sums[n] = self.biases[output].into();
            rows[n] = &self.weights[output * self.inputs..][..inputs.len()];
        }
        for (index, &input) in inputs.iter().enumerate() {
            for n in 0..N {
                sums[n] = sums[n] + input * rows[n][index];
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::testing::*;

    fn numbers(widths: &[usize], seed: u64) -> Vec<f32> {
        let mut rng = rng(seed);
        let count = widths.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum();
        (0..count).map(|_| rng.unit() - 0.5).collect()
    }

    fn scores(policy: &Mlp, game: &Game) -> Vec<(Action, f32)> {
        let mut found = Vec::new();
        let context = game.context(policy.belief().as_deref());
        policy.score(&context, &mut rng(1), &mut |action, score| found.push((action, score)));
        found
    }

    /// One row through the layers, number by number.
    fn plainly(widths: &[usize], mut parameters: &[f32], row: &Features) -> f32 {
        let mut units = row.to_vec();
        for (layer, pair) in widths.windows(2).enumerate() {
            let weights = parameters.split_off(..pair[0] * pair[1]).unwrap();
            let biases = parameters.split_off(..pair[1]).unwrap();
            let input = |unit: f32| if layer == 0 { unit } else { unit.max(0.0) };
            let sum = |(row, &bias): (&[f32], &f32)| {
                row.iter().zip(&units).fold(bias, |sum, (weight, &unit)| sum + input(unit) * weight)
            };
            units = weights.chunks(pair[0]).zip(biases).map(sum).collect();
        }
        units[0]
    }

    fn games() -> impl Iterator<Item = Game> {
        (0..3).flat_map(whole_game).filter(|game| game.position().phase() != Phase::Over).step_by(5)
    }

    #[test]
    fn it_scores_the_released_features_of_each_group() {
        for widths in [&[82, 1][..], &[82, 32, 1], &[82, 13, 3, 9, 1]] {
            let parameters = numbers(widths, 1);
            let policy = Mlp::new(widths, &parameters, 0).unwrap();
            for game in games() {
                let found = GroupFeatures::of(&game, Grouping::ByTile);
                let wanted = found.features.iter().map(|row| plainly(widths, &parameters, row));
                let wanted: Vec<_> =
                    found.outcomes.iter().map(|one| one.action).zip(wanted).collect();
                assert_eq!(scores(&policy, &game), wanted);
            }
        }
    }

    #[test]
    fn it_skips_only_what_no_weight_reads() {
        let games: Vec<_> =
            games().map(|game| (GroupFeatures::of(&game, Grouping::ByTile), game)).collect();
        let mut skipped = [0; 2];
        for column in 0..NUM_FEATURES {
            let weights: Features = std::array::from_fn(|n| f32::from(n == column));
            let policy = Mlp::linear(&weights, 0).unwrap();
            skipped[0] += usize::from(!policy.reads_shape);
            skipped[1] += usize::from(policy.belief().is_none());
            for (found, game) in &games {
                let wanted = found.features.iter().map(|row| row[column]);
                assert!(scores(&policy, game).iter().map(|one| one.1).eq(wanted), "{column}");
            }
        }
        assert_eq!(skipped, [62, 64]);
    }

    #[test]
    fn looks_are_other_placements_and_favour_the_best_group() {
        let parameters = numbers(&[82, 1], 2);
        for (game, looks) in games().zip([1, 9, 100, 5000].into_iter().cycle()) {
            let found = scores(&Mlp::new(&[82, 1], &parameters, looks).unwrap(), &game);
            let all = GroupFeatures::of(&game, Grouping::None);
            let (groups, indices) = game.context(None).outcomes(Grouping::ByTile);
            let mut counts = vec![0; groups.len()];
            for &(action, score) in &found {
                let index = all.outcomes.binary_search_by_key(&action, |one| one.action).unwrap();
                assert_eq!(
                    score.to_bits(),
                    plainly(&[82, 1], &parameters, &all.features[index]).to_bits()
                );
                counts[usize::from(indices[index])] += 1;
            }
            let wanted = all.outcomes.len().min(groups.len() + looks);
            assert_eq!(
                [found.len(), found.iter().copied().collect::<HashMap<_, _>>().len()],
                [wanted; 2]
            );
            let best =
                (0..groups.len()).rev().max_by(|&x, &y| found[x].1.total_cmp(&found[y].1)).unwrap();
            assert!(counts[best] >= usize::from(groups[best].count).min(1 + looks.div_ceil(2)));
        }
    }

    #[test]
    fn ties_are_broken_evenly() {
        let context = played(2, 1, &Greedy, 6).context(None);
        let policy = Mlp::linear(&[0.0; NUM_FEATURES], 0).unwrap();
        let groups = context.outcomes(Grouping::ByTile).0.len();
        let mut counts = HashMap::<_, usize>::new();
        for seed in 0..200 * groups as u64 {
            *counts.entry(policy.choose(&context, &mut rng(seed))).or_default() += 1;
        }
        assert!(counts.len() == groups && counts.values().all(|count| (150..250).contains(count)));
    }

    #[test]
    fn wrong_layers_are_refused() {
        let made = |widths: &[usize]| Mlp::new(widths, &numbers(widths, 1), 0);
        assert_refused(made(&[]), "1 to 8 layers, not 0");
        assert_refused(made(&[82, 1, 1, 1, 1, 1, 1, 1, 1, 1]), "1 to 8 layers, not 9");
        assert_refused(made(&[81, 1]), "82 features, not 81");
        assert_refused(made(&[82, 2]), "one output, not 2");
        assert_refused(made(&[82, 513, 1]), "1 to 512 units, not 513");
        assert_refused(made(&[82, 0, 1]), "1 to 512 units, not 0");
        assert_refused(Mlp::new(&[82, 1], &[0.0; 82], 0), "83 parameters, not 82");
        assert_refused(Mlp::linear(&[0.0; 83], 0), "82 weights, not 83");
        assert_refused(Mlp::linear(&[f32::NAN; 82], 0), "number 0 is NaN");
        assert_refused(Mlp::linear(&[1e30; 82], 0), "could overflow");
        let widest = made(&[82, 512, 512, 1]).unwrap();
        assert!(widest.choose_for(&movers_view(&played(2, 1, &Greedy, 6)), 1).is_ok());
    }
}
