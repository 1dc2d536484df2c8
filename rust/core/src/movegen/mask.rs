//! The legal actions as one byte for each id, or as one bit.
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

/// For each set of eight spots, the bit of each one's first id.
static FIRST_IDS: [u64; 256] = {
    let mut table = [0; 256];
    each!(spots in 256 => {
        each!(spot in 8 => { table[spots] |= (spots as u64 >> spot & 1) << (VARIANTS * spot) });
    });
    table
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

    /// The same with a bit for each action, from the lowest bit of each byte.
    pub fn write_packed_mask(&self, mask: &mut [u8; NUM_ACTIONS / 8]) {
        mask.fill(0);
        let anchors = if self.variants > 0 { self.spots.anchors() } else { 0 };
        let variants = (1 << self.variants) - 1;
        for anchor in 0..anchors {
            let spots = self.spots.of(anchor).to_le_bytes();
            // Eight spots fill six bytes. The two that follow are 0, and the next write covers them.
            for (part, &spots) in spots[..SPOTS_PER_TILE / 8].iter().enumerate() {
                let ids = FIRST_IDS[usize::from(spots)] * variants;
                let start = anchor * PER_ANCHOR / 8 + part * VARIANTS;
                mask[start..start + 8].copy_from_slice(&ids.to_le_bytes());
            }
        }
        let rest = &mut mask[FIRST_REMOVAL / 8..];
        rest.copy_from_slice(&self.others.bits().to_le_bytes()[..rest.len()]);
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
            let mut packed = [7; NUM_ACTIONS / 8];
            position.legal().write_packed_mask(&mut packed);
            assert_eq!(mask, std::array::from_fn(|id| packed[id / 8] >> (id % 8) & 1));
            for action in (0..NUM_ACTIONS as u16 + 70).chain([u16::MAX]).map(Action) {
                let legal = position.check(action).is_ok();
                assert_eq!([context.legal().contains(action), context.allows(action)], [legal; 2]);
                assert_eq!(mask.get(usize::from(action.0)).unwrap_or(&0), &u8::from(legal));
            }
        }
    }
}
