//! The legal actions as one byte for each id.

use crate::cpu::{Cpu, Lanes, tuned};
use crate::geometry::tables::SPOTS_PER_TILE;

use super::{Action, NUM_ACTIONS, Others, Phase, Position};

const PER_ANCHOR: usize = 6 * SPOTS_PER_TILE;
/// Where the vectors that cover an anchor's ids begin. The last two overlap.
const STARTS: [usize; 5] = [0, 32, 64, 96, PER_ANCHOR - 32];

/// For each of those vectors and each lane: the byte of the anchor's open spots that has the lane's
/// spot, and its bit there, for a hand with one kind of tile and with two.
static PATTERNS: [(Lanes, [Lanes; 2]); 5] = {
    let mut patterns = [(Lanes([0; 32]), [Lanes([0; 32]); 2]); 5];
    let mut n = 0;
    while n < 5 * 32 {
        let (pattern, lane, id) = (&mut patterns[n / 32], n % 32, STARTS[n / 32] + n % 32);
        pattern.0.0[lane] = (id / 6 / 8) as i8;
        pattern.1[0].0[lane] = ((id % 6 < 3) as i8) << (id / 6 % 8);
        pattern.1[1].0[lane] = 1 << (id / 6 % 8);
        n += 1;
    }
    patterns
};

/// Writes 1 for each lane that is not 0.
#[inline(always)]
fn write(cpu: impl Cpu, lanes: Lanes, out: &mut [u8]) {
    out[..32].copy_from_slice(bytemuck::cast_slice(&cpu.min(lanes, cpu.splat(1)).0));
}

impl Position {
    /// Writes 1 for each legal action and 0 for the others.
    pub fn write_mask(&self, mask: &mut [u8; NUM_ACTIONS]) {
        tuned!(|cpu| self.write_mask_with(cpu, self.legal_others(cpu), mask));
    }

    #[inline(always)]
    pub(crate) fn write_mask_with(
        &self,
        cpu: impl Cpu,
        others: Others,
        mask: &mut [u8; NUM_ACTIONS],
    ) {
        let (placements, rest) = mask.split_at_mut(Action::remove(0).0.into());
        let anchors = if self.phase == Phase::Build { self.board.len() } else { 0 };
        let (used, unused) = placements.as_chunks_mut::<PER_ANCHOR>().0.split_at_mut(anchors);
        let kinds = usize::from(self.variants() == 6);
        for (anchor, ids) in used.iter_mut().enumerate() {
            let spots = self.board.open_spots(anchor).to_le_bytes();
            for (start, (bytes, bits)) in STARTS.into_iter().zip(&PATTERNS) {
                write(cpu, cpu.and(cpu.look_up(spots, *bytes), bits[kinds]), &mut ids[start..]);
            }
        }
        unused.as_flattened_mut().fill(0);
        for start in [0, rest.len() - 32] {
            write(cpu, cpu.lanes_of((others.bits() >> start) as u32), &mut rest[start..]);
        }
    }
}
