//! The legal actions as one byte for each id.
//!
//! An anchor's 24 spots are three bytes of bits, and its 144 ids are five vectors. Each lane looks up
//! the byte that has its spot, and tests the spot's bit.

use crate::bits::each;
use crate::cpu::{Cpu, Lanes, dispatch};
use crate::geometry::tables::SPOTS_PER_TILE;
use crate::position::{FIRST_REMOVAL, NUM_ACTIONS, VARIANTS};

use super::LegalSet;

const PER_ANCHOR: usize = VARIANTS * SPOTS_PER_TILE;
/// Where the vectors that cover an anchor's ids begin. The last two overlap.
const STARTS: [usize; 5] = [0, 32, 64, 96, PER_ANCHOR - 32];

/// For each of those vectors: each lane's byte, and its bit for a hand with one kind of tile and two.
static PATTERNS: [(Lanes, [Lanes; 2]); 5] = {
    let mut patterns = [(Lanes([0; 32]), [Lanes([0; 32]); 2]); 5];
    each!(vector in 5 => {
        let (bytes, [one_kind, two_kinds]) = &mut patterns[vector];
        each!(lane in 32 => {
            let id = STARTS[vector] + lane;
            bytes.0[lane] = (id / VARIANTS / 8) as i8;
            two_kinds.0[lane] = 1 << (id / VARIANTS % 8);
            one_kind.0[lane] = if id % VARIANTS < 3 { two_kinds.0[lane] } else { 0 };
        });
    });
    patterns
};

/// Writes 1 for each lane that is not 0.
#[inline(always)]
fn write(cpu: impl Cpu, lanes: Lanes, out: &mut [u8]) {
    out[..32].copy_from_slice(bytemuck::cast_slice(&cpu.min(lanes, cpu.splat(1)).0));
}

impl LegalSet {
    /// Writes 1 for each legal action and 0 for the others.
    pub fn write_mask(&self, mask: &mut [u8; NUM_ACTIONS]) {
        dispatch!(|cpu| {
            let (placements, rest) = mask.split_at_mut(FIRST_REMOVAL);
            let anchors = if self.variants > 0 { self.spots.anchors() } else { 0 };
            let (used, unused) = placements.as_chunks_mut::<PER_ANCHOR>().0.split_at_mut(anchors);
            let kinds = usize::from(self.variants as usize == VARIANTS);
            for (anchor, ids) in used.iter_mut().enumerate() {
                let spots = self.spots.of(anchor).to_le_bytes();
                for (start, (bytes, bits)) in STARTS.into_iter().zip(&PATTERNS) {
                    write(cpu, cpu.and(cpu.look_up(spots, *bytes), bits[kinds]), &mut ids[start..]);
                }
            }
            unused.as_flattened_mut().fill(0);
            for start in [0, rest.len() - 32] {
                write(cpu, cpu.lanes_of((self.others.bits() >> start) as u32), &mut rest[start..]);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_context_and_a_mask_allow_the_legal_actions_and_no_other() {
        for position in positions(3) {
            let context = Context::new(&position);
            let mut mask = [7; NUM_ACTIONS];
            position.legal().write_mask(&mut mask);
            for action in (0..NUM_ACTIONS as u16 + 70).chain([u16::MAX]).map(Action) {
                let legal = position.check(action).is_ok();
                assert_eq!([context.legal().contains(action), context.allows(action)], [legal; 2]);
                assert_eq!(mask.get(usize::from(action.0)).unwrap_or(&0), &u8::from(legal));
            }
        }
    }
}
