//! Dense layers in fixed point.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use crate::cpu::{Cpu, tuned};

/// What stands for 1 in the inputs and outputs of a layer.
pub const ONE: i32 = 1 << 10;
const WEIGHT_BITS: u32 = 12;
/// No weight or bias may be further than this from 0.
pub const MAX_WEIGHT: f32 = i16::MAX as f32 / (1 << WEIGHT_BITS) as f32;

/// The widths of the hidden layers.
const FIRST: usize = 96;
const SECOND: usize = 48;

/// What one vector instruction takes: the weights from two inputs to eight outputs, or eight biases.
pub(super) type Block = [i16; 16];

/// The blocks of a layer: a row for each pair of inputs, and then the biases.
const fn blocks(inputs: usize, outputs: usize) -> usize {
    (inputs / 2 + 1) * outputs / 8
}

/// Three layers, the first two of them rectified.
#[derive(Clone, Copy)]
pub(crate) struct Stack<const INPUTS: usize, const OUTPUTS: usize>;

impl<const INPUTS: usize, const OUTPUTS: usize> Stack<INPUTS, OUTPUTS> {
    pub const WIDTHS: [usize; 4] = [INPUTS, FIRST, SECOND, OUTPUTS];
    pub const BLOCKS: usize =
        blocks(INPUTS, FIRST) + blocks(FIRST, SECOND) + blocks(SECOND, OUTPUTS);

    pub fn run(weights: &[Block], inputs: &[i16; INPUTS]) -> [i16; OUTPUTS] {
        tuned!(|cpu| Self::run_with(cpu, weights, inputs))
    }

    #[inline(always)]
    pub fn run_with(cpu: impl Cpu, weights: &[Block], inputs: &[i16; INPUTS]) -> [i16; OUTPUTS] {
        let (first, rest) = weights.split_at(blocks(INPUTS, FIRST));
        let (second, third) = rest.split_at(blocks(FIRST, SECOND));
        let hidden: [_; FIRST] = layer(cpu, first, inputs, 0);
        let hidden: [_; SECOND] = layer(cpu, second, &hidden, 0);
        layer(cpu, third, &hidden, i16::MIN)
    }

    /// Each of `layers` has a row of weights for each input, and then one of biases.
    pub fn round(layers: [&[f32]; 3], mut weights: &mut [Block]) {
        let whole = |number: f32| (number * (1 << WEIGHT_BITS) as f32).round() as i16;
        for (numbers, widths) in layers.into_iter().zip(Self::WIDTHS.windows(2)) {
            let (inputs, outputs, layer) = (widths[0], widths[1], weights);
            assert_eq!(numbers.len(), (inputs + 1) * outputs);
            let (layer, rest) = layer.split_at_mut(blocks(inputs, outputs));
            let pairs: &mut [[i16; 2]] = cast_slice_mut(layer);
            for (n, &number) in numbers.iter().enumerate() {
                let (input, output) = (n / outputs, n % outputs);
                pairs[input / 2 * outputs + output][input % 2] = whole(number);
            }
            weights = rest;
        }
    }
}

/// No output is below `floor`.
#[inline(always)]
fn layer<const INPUTS: usize, const OUTPUTS: usize>(
    cpu: impl Cpu,
    weights: &[Block],
    inputs: &[i16; INPUTS],
    floor: i16,
) -> [i16; OUTPUTS] {
    let (width, pairs) = (OUTPUTS / 8, cast_slice(inputs));
    let (weights, mut sums) = (&weights[..blocks(INPUTS, OUTPUTS)], [[0; 8]; FIRST / 8]);
    for n in 0..width {
        sums[n] = cpu.add_products(sums[n], [ONE as i16, 0], weights[INPUTS / 2 * width + n]);
    }
    for row in 0..INPUTS / 2 {
        for n in 0..width {
            sums[n] = cpu.add_products(sums[n], pairs[row], weights[row * width + n]);
        }
    }
    let (sums, mut outputs) = (cast::<_, [i32; FIRST]>(sums), [0; OUTPUTS]);
    for n in 0..OUTPUTS {
        outputs[n] = (sums[n] >> WEIGHT_BITS).max(floor.into()).min(i16::MAX.into()) as i16;
    }
    outputs
}
