//! Which tiles may be removed: those that neither split the field nor are held in by it.

use crate::cpu::{Cpu, tuned};
use crate::error::Reason;
use crate::geometry::Cell;
use crate::rules::Removal;

use super::{Board, Exits, TileSet};

impl Board {
    /// The first hexagon of each tile that may be removed, in laying order.
    pub fn removable(&self, removal: Removal) -> impl Iterator<Item = Cell> {
        let tiles = tuned!(|cpu| self.removable_among(cpu, self.present, removal));
        tiles.iter().map(|index| self.placement(index).cell)
    }

    /// The legal removals if only `field` were left.
    #[inline(always)]
    pub(crate) fn removable_among(
        &self,
        cpu: impl Cpu,
        field: TileSet,
        removal: Removal,
    ) -> TileSet {
        Exits::of(cpu, self, field, removal).removable(field)
    }

    /// Whether one tile may be removed, and if not, why.
    #[inline(always)]
    pub(crate) fn check_removal(
        &self,
        cpu: impl Cpu,
        tile: usize,
        removal: Removal,
    ) -> Result<(), Reason> {
        if self.splits(tile) {
            Err(Reason::Splits)
        } else if self.sees_out(cpu, self.point(tile), self.present.without(tile))
            || self.removable_among(cpu, self.present, removal).contains(tile)
        {
            Ok(())
        } else {
            Err(if removal == Removal::Slide { Reason::Blocked } else { Reason::Enclosed })
        }
    }
}

/// The narrower question that rollouts ask: it tests one tile at a time, and remembers each
/// refusal for as long as it must still hold. It does not know of jams.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sieve {
    /// A cut stays one until a tile that hangs on it alone is removed.
    cuts: TileSet,
    /// A tile that cannot move stays so until a neighbour is removed.
    wedged: TileSet,
}

impl Sieve {
    #[inline(always)]
    pub fn new(board: &Board) -> Self {
        Self { cuts: board.plain_cuts(), wedged: TileSet::NONE }
    }

    /// The tiles that may turn out to be removable.
    #[inline(always)]
    pub fn candidates(self, board: &Board) -> TileSet {
        board.present - (self.cuts | self.wedged)
    }

    /// Whether the tile meets both rules.
    #[inline(always)]
    pub fn passes(&mut self, cpu: impl Cpu, board: &Board, tile: usize, removal: Removal) -> bool {
        let others = board.present.without(tile);
        // Asked first, so that it is worked out while the flood's branches are being guessed.
        let clear = board.sees_out(cpu, board.point(tile), others);
        let splits = board.splits(tile);
        self.cuts |= TileSet::only_if(tile, splits);
        if clear | splits {
            !splits
        } else if removal == Removal::Edge {
            board.on_edge(board.present).contains(tile)
        } else if board.is_wedged(tile, others) {
            self.wedged |= TileSet::only(tile);
            false
        } else {
            board.finds_bent_path(cpu, tile, others)
        }
    }

    /// Forgets what the removal of `tile` may change.
    #[inline(always)]
    pub fn removed(&mut self, board: &Board, tile: usize) {
        let neighbours = board.neighbours(tile);
        self.wedged -= neighbours;
        self.cuts -= if neighbours.tail().is_empty() { neighbours } else { TileSet::NONE };
    }
}
