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
        Self::run_after(weights, inputs, &mut Accumulator::default())
    }

    /// The same, and quicker if the accumulator has served these weights and inputs much like these.
    pub(super) fn run_after(
        weights: &[Block],
        inputs: &[i16; INPUTS],
        last: &mut Accumulator<INPUTS>,
    ) -> [i16; OUTPUTS] {
        dispatch!(|cpu| {
            let (first, rest) = weights.split_at(blocks(INPUTS, FIRST));
            let (second, third) = rest.split_at(blocks(FIRST, SECOND));
            let mut changes = [0; INPUTS];
            let mut overflow = false;
            for n in 0..INPUTS {
                changes[n] = inputs[n].wrapping_sub(last.inputs[n]);
                overflow |= changes[n] != inputs[n].saturating_sub(last.inputs[n]);
            }
            if overflow {
                changes = *inputs;
                last.sums = Sums::default();
            }
            last.inputs = *inputs;
            last.sums = add_inputs::<INPUTS, FIRST>(cpu, first, &changes, last.sums);
            let hidden = outputs::<INPUTS, FIRST>(cpu, first, last.sums, 0);
            let sums = add_inputs::<FIRST, SECOND>(cpu, second, &hidden, Sums::default());
            let hidden = outputs::<FIRST, SECOND>(cpu, second, sums, 0);
            let sums = add_inputs::<SECOND, OUTPUTS>(cpu, third, &hidden, Sums::default());
            outputs::<SECOND, OUTPUTS>(cpu, third, sums, i16::MIN)
        })
    }
}

/// A layer's sums, without its biases. A narrower layer than the first uses only some.
type Sums = [[i32; 8]; FIRST / 8];

/// The last inputs, and the first layer's sums for them. The actions of a position differ in few inputs,
/// so only the changes are multiplied.
pub(super) struct Accumulator<const INPUTS: usize> {
    inputs: [i16; INPUTS],
    sums: Sums,
}

impl<const INPUTS: usize> Default for Accumulator<INPUTS> {
    fn default() -> Self {
        Self { inputs: [0; INPUTS], sums: Sums::default() }
    }
}

/// An input of `number / unit`.
#[inline(always)]
pub(super) fn input(number: impl Into<i32>, unit: i32) -> i16 {
    (number.into() * ONE / unit).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// Adds the inputs times their weights. It skips the pairs that are 0, as many are after a rectifier.
#[inline(always)]
fn add_inputs<const INPUTS: usize, const OUTPUTS: usize>(
    cpu: impl Cpu,
    weights: &[Block],
    inputs: &[i16; INPUTS],
    mut sums: Sums,
) -> Sums {
    const { assert!(INPUTS.is_multiple_of(8) && INPUTS <= 256) };
    let width = OUTPUTS / 8;
    let pairs: &[[i16; 2]] = cast_slice(inputs);
    let mut live = 0u128;
    for first in (0..INPUTS / 2).step_by(8) {
        // A last, short stretch overlaps the one before it.
        let first = first.min(INPUTS / 2 - 8);
        let words = bytemuck::pod_read_unaligned(cast_slice(&pairs[first..first + 8]));
        live |= u128::from(!cpu.matches(words, 0)) << first;
    }
    for (first, mut live) in [(0, live as u64), (64, (live >> 64) as u64)] {
        while live != 0 {
            let row = first + live.trailing_zeros() as usize;
            live &= live - 1;
            let weights = &weights[row * width..][..width];
            for n in 0..width {
                sums[n] = cpu.add_products(sums[n], pairs[row], weights[n]);
            }
        }
    }
    sums
}

/// Adds the biases. No output is below `floor`.
#[inline(always)]
fn outputs<const INPUTS: usize, const OUTPUTS: usize>(
    cpu: impl Cpu,
    weights: &[Block],
    mut sums: Sums,
    floor: i16,
) -> [i16; OUTPUTS] {
    let width = OUTPUTS / 8;
    for n in 0..width {
        sums[n] = cpu.add_products(sums[n], [ONE as i16, 0], weights[INPUTS / 2 * width + n]);
    }
    let sums = cast::<_, [i32; FIRST]>(sums);
    let mut outputs = [0; OUTPUTS];
    for n in 0..OUTPUTS {
        outputs[n] = (sums[n] >> WEIGHT_BITS).max(floor.into()).min(i16::MAX.into()) as i16;
    }
    outputs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn earlier_inputs_change_no_output() {
        type Small = super::Mlp<24, 8>;
        let mut rng = rng(1);
        let weights: Vec<Block> =
            (0..Small::BLOCKS).map(|_| [0; 16].map(|_| rng.next() as i16 / 64)).collect();
        let mut accumulator = Accumulator::default();
        let mut inputs = [0; 24];
        for _ in 0..300 {
            // Any number, so that some changes overflow.
            inputs[rng.below(24) as usize] = rng.next() as i16;
            assert_eq!(
                Small::run_after(&weights, &inputs, &mut accumulator),
                Small::run(&weights, &inputs)
            );
        }
    }
}
