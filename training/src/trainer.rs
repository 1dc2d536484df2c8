//! An MLP in floating point, Adam to improve it, and its rounding to the engine's fixed point.

use colorcore::datagen::WEIGHT_BITS;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis, Zip, s};

/// What stands for 1 in a weight of the engine, and the largest weight that it can hold.
const WEIGHT_UNIT: f32 = (1 << WEIGHT_BITS) as f32;
const MAX_WEIGHT: f32 = i16::MAX as f32 / WEIGHT_UNIT;
/// How fast the running means of the gradients and of their squares forget.
const FORGETTING: [f32; 2] = [0.1, 0.002];

/// The rows of a batch.
const BATCH: usize = 256;

type Matrix = Array2<f32>;

struct Layer {
    /// A row for each input, and then the biases.
    weights: Matrix,
    mean: Matrix,
    square: Matrix,
}

pub struct Trainer(Vec<Layer>);

impl Trainer {
    pub fn new(widths: &[usize], rng: &mut fastrand::Rng) -> Self {
        let last = widths.len() - 2;
        let layers = (0..=last).map(|n| {
            let shape = (widths[n] + 1, widths[n + 1]);
            let range = (if n == last { 0.1 } else { 4.0 } / widths[n] as f32).sqrt();
            let weights = Matrix::from_shape_simple_fn(shape, || range * (2.0 * rng.f32() - 1.0));
            // With no gradient seen yet, a cautious guess of their size keeps the first steps small.
            Layer { weights, mean: Matrix::zeros(shape), square: Matrix::from_elem(shape, 1e-3) }
        });
        Self(layers.collect())
    }

    /// The weights in fixed point, in the order that `Mlp` describes.
    pub fn rounded(&self) -> Vec<i16> {
        let mut rounded = Vec::new();
        for Layer { weights, .. } in &self.0 {
            for pair in weights.axis_chunks_iter(Axis(0), 2) {
                for output in pair.columns() {
                    let whole = |n| (output.get(n).unwrap_or(&0.0) * WEIGHT_UNIT).round() as i16;
                    rounded.extend([whole(0), whole(1)]);
                }
            }
        }
        rounded
    }

    /// The weights as they are, in the order that the policy `Mlp` describes.
    pub fn parameters(&self) -> Vec<f32> {
        let mut parameters = Vec::new();
        for Layer { weights, .. } in &self.0 {
            parameters.extend(weights.slice(s![..-1, ..]).t());
            parameters.extend(weights.slice(s![-1, ..]));
        }
        parameters
    }

    /// The inverse of [`Self::rounded`]. It takes as many numbers as it needs.
    pub fn load(&mut self, rounded: &mut impl Iterator<Item = i16>) {
        for Layer { weights, .. } in &mut self.0 {
            for mut pair in weights.axis_chunks_iter_mut(Axis(0), 2) {
                for mut output in pair.columns_mut() {
                    for (n, whole) in rounded.by_ref().take(2).enumerate() {
                        if let Some(weight) = output.get_mut(n) {
                            *weight = f32::from(whole) / WEIGHT_UNIT;
                        }
                    }
                }
            }
        }
    }

    /// All that it has learned, in a fixed order.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0
            .iter_mut()
            .flat_map(|one| [&mut one.weights, &mut one.mean, &mut one.square])
            .flatten()
    }

    /// Goes through sets of samples once, in a random order, and returns the mean loss.
    ///
    /// `gradient` replaces a set's outputs by the loss's gradient, and returns the loss.
    pub fn epoch<T, const INPUTS: usize>(
        &mut self,
        mut sets: Vec<&[T]>,
        rate: f32,
        rng: &mut fastrand::Rng,
        inputs: impl Fn(&T) -> [f32; INPUTS],
        gradient: impl Fn(&[T], &mut [f32]) -> f32,
    ) -> f32 {
        rng.shuffle(&mut sets);
        let rows: usize = sets.iter().map(|set| set.len()).sum();
        let batch = (BATCH * sets.len() / rows.max(1)).max(1);
        let mut loss = 0.0;
        for sets in sets.chunks_exact(batch) {
            let rows: Vec<_> = sets.iter().copied().flatten().map(&inputs).collect();
            let count = rows.len();
            self.step(Matrix::from(rows), rate, |mut outputs| {
                let width = outputs.len() / count;
                for set in sets {
                    let own =
                        outputs.split_off_mut(..width * set.len()).expect("a sample has a row");
                    loss += gradient(set, own);
                }
            });
        }
        loss / (sets.len() / batch * batch).max(1) as f32
    }

    /// One step on a batch with a row of `inputs` for each sample. `loss_gradient` replaces the
    /// outputs, row after row, by the loss's gradient.
    fn step(&mut self, inputs: Matrix, rate: f32, loss_gradient: impl FnOnce(&mut [f32])) {
        let count = inputs.nrows();
        let mut signals = vec![inputs];
        for (n, Layer { weights, .. }) in self.0.iter().enumerate() {
            let (weights, biases) = weights.view().split_at(Axis(0), weights.nrows() - 1);
            let mut outputs = signals[n].dot(&weights) + biases;
            if n + 1 < self.0.len() {
                outputs.mapv_inplace(|sum| sum.max(0.0));
            }
            signals.push(outputs);
        }
        let mut errors = signals.remove(self.0.len());
        loss_gradient(errors.as_slice_mut().expect("it was made row by row"));
        for (n, (layer, inputs)) in self.0.iter_mut().zip(signals).enumerate().rev() {
            let mut gradient = Matrix::zeros(layer.weights.dim());
            let share = 1.0 / count as f32;
            general_mat_mul(
                share,
                &inputs.t(),
                &errors,
                0.0,
                &mut gradient.slice_mut(s![..-1, ..]),
            );
            gradient.slice_mut(s![-1, ..]).scaled_add(share, &errors.sum_axis(Axis(0)));
            if n > 0 {
                errors = errors.dot(&layer.weights.slice(s![..-1, ..]).t());
                errors.zip_mut_with(&inputs, |error, &on| *error *= f32::from(on > 0.0));
            }
            layer.adjust(&gradient, rate);
        }
    }
}

impl Layer {
    fn adjust(&mut self, gradient: &Matrix, rate: f32) {
        Zip::from(&mut self.weights)
            .and(&mut self.mean)
            .and(&mut self.square)
            .and(gradient)
            .for_each(|weight, mean, square, &gradient| {
                // The small addends keep both means from fading into denormals, which are slow.
                *mean += FORGETTING[0] * (gradient - *mean) + 1e-20;
                *square += FORGETTING[1] * (gradient * gradient - *square) + 1e-16;
                *weight = (*weight - rate * *mean / square.sqrt()).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            });
    }
}

#[cfg(test)]
mod tests {
    use colorcore::datagen::{ONE, ValueNet};

    use super::*;

    #[test]
    fn the_engine_computes_with_the_rounded_weights_what_the_floats_give() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut trainer = Trainer::new(&ValueNet::WIDTHS, rng);
        trainer.numbers().for_each(|number| *number = 0.4 * rng.f32() - 0.2);
        let inputs: [f32; ValueNet::WIDTHS[0]] = std::array::from_fn(|_| 0.4 * rng.f32() - 0.2);
        let fixed = inputs.map(|input| (input * ONE as f32) as i16);
        let outputs = ValueNet::run(trainer.rounded().as_chunks().0, &fixed);
        let mut floats = Vec::new();
        trainer.step(Matrix::from(vec![inputs]), 0.0, |outputs| floats = outputs.to_vec());
        assert_eq!(floats.len(), outputs.len());
        for (output, wanted) in outputs.into_iter().zip(floats) {
            assert!((f32::from(output) / ONE as f32 - wanted).abs() < 0.01);
        }
    }
}
