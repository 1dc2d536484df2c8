//! Which tiles may be removed, kept up as tiles go.

use crate::cpu::Cpu;
use crate::rules::Removal;

use super::{Board, TileSet};

/// What is known of the tiles of a field that only loses tiles.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exits {
    cuts: TileSet,
    /// A tile that can be taken at the side always can.
    free: TileSet,
    /// A tile that cannot move stays so until a neighbour is removed.
    wedged: TileSet,
}

impl Exits {
    /// As if only `field` were left.
    #[inline(always)]
    pub fn of(cpu: impl Cpu, board: &Board, field: TileSet, removal: Removal) -> Self {
        let mut exits = Self { cuts: board.cuts(field), ..Self::default() };
        exits.find_free(cpu, board, field, removal);
        exits
    }

    /// Catches up after `tile` was removed.
    #[inline(always)]
    pub fn update(&mut self, cpu: impl Cpu, board: &Board, tile: usize, removal: Removal) {
        let neighbours = board.neighbours(tile);
        let Some(first) = neighbours.iter().next() else { return };
        if neighbours.len() == 1 {
            // No path led through the tile, so only the one that it hung on can have changed.
            self.cuts -= TileSet::only_if(first, !board.splits(first));
        } else if neighbours.len() > 2 || !board.neighbours(first).meets(neighbours) {
            // Otherwise a path through the tile has a short cut.
            self.cuts = board.cuts(board.present);
        }
        self.wedged -= neighbours;
        self.find_free(cpu, board, board.present, removal);
    }

    #[inline(always)]
    fn find_free(&mut self, cpu: impl Cpu, board: &Board, field: TileSet, removal: Removal) {
        let unknown = field - self.cuts - self.wedged - self.free;
        for tile in unknown {
            let clear = board.sees_out(cpu, board.point(tile), field.without(tile));
            self.free |= TileSet::only_if(tile, clear);
        }
        let doubtful = unknown - self.free;
        match removal {
            Removal::Edge if doubtful.is_empty() => {}
            Removal::Edge => self.free |= board.on_edge(field),
            Removal::Slide => {
                for tile in doubtful {
                    self.wedged |= TileSet::only_if(tile, board.is_wedged(tile, field));
                }
                for tile in doubtful - self.wedged {
                    let way = board.finds_bent_path(cpu, tile, field.without(tile));
                    self.free |= TileSet::only_if(tile, way);
                }
            }
        }
    }

    /// The legal removals. In a jam, every tile that is not a cut.
    #[inline(always)]
    pub fn removable(self, field: TileSet) -> TileSet {
        let loose = field - self.cuts;
        if loose.meets(self.free) { loose & self.free } else { loose }
    }
}
