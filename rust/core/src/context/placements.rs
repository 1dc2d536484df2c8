//! The mover's placements, sorted into groups that lead to the same sizes.

use arrayvec::ArrayVec;

use crate::board::{BLOCK, LayingSizes, MAX_BLOCKS};
use crate::cpu::{Cpu, Lanes};
use crate::pieces::{ROTATIONS, Sizes};
use crate::position::{Action, Decoded, Position};

use super::{Context, Outcome};

/// Some placements: a byte for each open spot, with a bit for each variant. The bits are in the order of
/// the ids.
#[derive(Default)]
pub(crate) struct PlacementSet(ArrayVec<Lanes, MAX_BLOCKS>);

impl PlacementSet {
    #[inline(always)]
    fn counts(block: Lanes) -> [u32; 4] {
        bytemuck::cast::<_, [u64; 4]>(block).map(u64::count_ones)
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|&block| Self::counts(block).iter().sum::<u32>()).sum()
    }

    /// The spot's rank and the variant of the `n`-th. The search has no branch, as `n` is random.
    #[inline(always)]
    fn nth(&self, cpu: impl Cpu, n: u32) -> (usize, usize) {
        let mut seen = 0;
        let mut word = 0;
        let mut before = 0;
        for &block in &self.0 {
            for count in Self::counts(block) {
                seen += count;
                word += usize::from(seen <= n);
                before = std::hint::select_unpredictable(seen <= n, seen, before);
            }
        }
        let bytes = bytemuck::cast_slice::<_, u8>(&self.0).as_chunks().0[word];
        let bit = 64 * word + cpu.nth_bit(u64::from_le_bytes(bytes), n - before);
        (bit / 8, bit % 8)
    }
}

/// What each of the mover's placements would do.
pub(crate) struct Placements<'a> {
    position: &'a Position,
    sizes: LayingSizes,
}

impl<'a> Placements<'a> {
    /// It is large, so it is made empty and then filled in place.
    #[inline(always)]
    pub fn empty(context: &'a Context) -> Self {
        Self { position: &context.position, sizes: LayingSizes::default() }
    }

    /// Only while building.
    #[inline(always)]
    pub fn fill(&mut self, context: &Context) {
        self.sizes.fill(&self.position.board, &context.regions, self.position.tiles_on_offer());
    }

    /// The sizes after laying a variant on the open spot of this rank.
    #[inline(always)]
    fn sizes(&self, rank: usize, variant: usize) -> Sizes {
        let tile = self.position.tiles_on_offer()[variant / ROTATIONS];
        self.sizes.get(rank, tile, variant % ROTATIONS)
    }

    /// The same for all spots of a block.
    #[inline(always)]
    pub fn block(&self, block: usize, variant: usize) -> [Sizes; BLOCK] {
        let tile = self.position.tiles_on_offer()[variant / ROTATIONS];
        self.sizes.block(block, tile, variant % ROTATIONS)
    }

    #[inline(always)]
    fn action(&self, cpu: impl Cpu, rank: usize, variant: usize) -> Action {
        Action::lay(self.position.board.open.nth(cpu, rank as u32), variant)
    }

    /// For each rotation, -1 in the lanes of a block's spots where it belongs to the `group`.
    #[inline(always)]
    pub fn matching(&self, cpu: impl Cpu, block: usize, group: Group) -> [Lanes; ROTATIONS] {
        self.sizes.matching(cpu, block, self.position.tiles_on_offer()[group.slot], group.sizes)
    }

    /// The same as a block of a [`PlacementSet`], but for the lanes that stand for no spot.
    #[inline(always)]
    fn variants(&self, cpu: impl Cpu, block: usize, group: Group) -> Lanes {
        let mut variants = Lanes::default();
        for (rotation, spots) in self.matching(cpu, block, group).into_iter().enumerate() {
            let bit = cpu.splat(1 << (ROTATIONS * group.slot + rotation));
            variants = cpu.or(variants, cpu.and(spots, bit));
        }
        variants
    }

    /// Calls `each` for every group, with its first action and its size, in the order of those actions.
    #[inline(always)]
    pub fn each_group(&self, cpu: impl Cpu, mut each: impl FnMut(Group, Outcome)) {
        let mut left = PlacementSet::default();
        let variants = cpu.splat((1 << self.position.variants()) - 1);
        for block in 0..self.sizes.blocks() {
            left.0.push(cpu.and(self.sizes.spots(cpu, block), variants));
        }
        let mut first = 0;
        while let Some(&block) = left.0.get(first) {
            let spots = cpu.signs(cpu.above(block, Lanes::default()));
            if spots == 0 {
                first += 1;
                continue;
            }
            let lane = spots.trailing_zeros() as usize;
            let rank = BLOCK * first + lane;
            let variant = left.0[first].0[lane].trailing_zeros() as usize;
            let group = Group { slot: variant / ROTATIONS, sizes: self.sizes(rank, variant) };
            let mut count = 0;
            for (block, left) in left.0.iter_mut().enumerate() {
                let found = cpu.and(*left, self.variants(cpu, block, group));
                count += PlacementSet::counts(found).iter().sum::<u32>() as u16;
                *left = cpu.and_not(*left, found);
            }
            let action = self.action(cpu, rank, variant);
            each(group, Outcome { action, sizes: group.sizes, points: 0, count });
        }
    }

    /// Adds the members of a group to `set`.
    #[inline(always)]
    pub fn add_members(&self, cpu: impl Cpu, group: Group, set: &mut PlacementSet) {
        for block in 0..self.sizes.blocks() {
            let found = cpu.and(self.sizes.spots(cpu, block), self.variants(cpu, block, group));
            match set.0.get_mut(block) {
                Some(known) => *known = cpu.or(*known, found),
                None => set.0.push(found),
            }
        }
    }

    /// The `n`-th placement of a set, by id.
    #[inline(always)]
    pub fn nth(&self, cpu: impl Cpu, set: &PlacementSet, n: u32) -> Action {
        let (rank, variant) = set.nth(cpu, n);
        self.action(cpu, rank, variant)
    }
}

/// The placements of one of the mover's tiles that lead to the same sizes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Group {
    pub slot: usize,
    pub sizes: Sizes,
}

impl Group {
    /// `None` unless the action is a placement.
    #[inline(always)]
    pub fn of(Outcome { action, sizes, .. }: Outcome) -> Option<Self> {
        let Decoded::Lay(_, slot, _) = action.decode() else { return None };
        Some(Self { slot, sizes })
    }
}
