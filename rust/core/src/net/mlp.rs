//! Dense layers in fixed point.

use bytemuck::{cast, cast_slice};

use crate::cpu::{Cpu, dispatch};

/// What stands for 1 in the inputs and outputs of a layer.
pub const ONE: i32 = 1 << 10;
/// The bits of a weight that lie after the binary point.
pub const WEIGHT_BITS: u32 = 12;

/// The widths of the hidden layers.
const FIRST: usize = 96;
const SECOND: usize = 48;

/// What one vector instruction takes: the weights from two inputs to eight outputs, or eight biases.
pub type Block = [i16; 16];

/// The blocks of a layer: a row for each pair of inputs, and then the biases.
const fn blocks(inputs: usize, outputs: usize) -> usize {
    (inputs / 2 + 1) * outputs / 8
}

/// Three layers, of which the first two are rectified.
///
/// A layer's weights go by pair of inputs, then by output, then by the input within the pair. Its biases
/// follow as the first of one more pair.
pub struct Mlp<const INPUTS: usize, const OUTPUTS: usize>;

impl<const INPUTS: usize, const OUTPUTS: usize> Mlp<INPUTS, OUTPUTS> {
    /// From the inputs to the outputs.
    #[cfg(feature = "datagen")]
    pub const WIDTHS: [usize; 4] = [INPUTS, FIRST, SECOND, OUTPUTS];
    /// The length of its weights.
    pub const BLOCKS: usize =
        blocks(INPUTS, FIRST) + blocks(FIRST, SECOND) + blocks(SECOND, OUTPUTS);

    /// The outputs for these inputs.
    pub fn run(weights: &[Block], inputs: &[i16; INPUTS]) -> [i16; OUTPUTS] {
        dispatch!(|cpu| {
            let (first, rest) = weights.split_at(blocks(INPUTS, FIRST));
            let (second, third) = rest.split_at(blocks(FIRST, SECOND));
            let hidden: [_; FIRST] = layer(cpu, first, inputs, 0);
            let hidden: [_; SECOND] = layer(cpu, second, &hidden, 0);
            layer(cpu, third, &hidden, i16::MIN)
        })
    }
}

/// An input of `number / unit`.
#[inline(always)]
pub(super) fn input(number: impl Into<i32>, unit: i32) -> i16 {
    (number.into() * ONE / unit).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// No output is below `floor`.
#[inline(always)]
fn layer<const INPUTS: usize, const OUTPUTS: usize>(
    cpu: impl Cpu,
    weights: &[Block],
    inputs: &[i16; INPUTS],
    floor: i16,
) -> [i16; OUTPUTS] {
    let width = OUTPUTS / 8;
    let pairs = cast_slice(inputs);
    let weights = &weights[..blocks(INPUTS, OUTPUTS)];
    let mut sums = [[0; 8]; FIRST / 8];
    for n in 0..width {
        sums[n] = cpu.add_products(sums[n], [ONE as i16, 0], weights[INPUTS / 2 * width + n]);
    }
    for row in 0..INPUTS / 2 {
        for n in 0..width {
            sums[n] = cpu.add_products(sums[n], pairs[row], weights[row * width + n]);
        }
    }
    let sums = cast::<_, [i32; FIRST]>(sums);
    let mut outputs = [0; OUTPUTS];
    for n in 0..OUTPUTS {
        outputs[n] = (sums[n] >> WEIGHT_BITS).max(floor.into()).min(i16::MAX.into()) as i16;
    }
    outputs
}
