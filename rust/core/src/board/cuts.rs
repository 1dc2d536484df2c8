//! Which tiles hold the field together: the articulation points of the graph of touching tiles.

use crate::bits::{first, lowest};
use crate::pieces::MAX_TILES;

use super::Board;

impl Board {
    /// Every tile whose removal would split `field`, a connected set of tiles.
    ///
    /// Hopcroft and Tarjan's depth-first search, with sets in place of low points: a tile is a cut
    /// if the subtree of one of its children touches no tile above it.
    #[inline(always)]
    pub(crate) fn cuts(&self, field: u32) -> u32 {
        let root = first(field);
        // For each tile on the path from the root: the tile, and what its subtree touches so far.
        let mut path = [(0u8, 0u32); MAX_TILES];
        let (mut tile, mut touched, mut depth) = (root, 0, 0);
        let (mut unseen, mut above, mut cuts) = (field & !(1 << root), 0u32, 0);
        loop {
            let next = self.touches[tile] & unseen;
            if next != 0 {
                path[depth % MAX_TILES] = (tile as u8, touched);
                above |= 1 << tile;
                (tile, depth) = (first(next), depth + 1);
                touched = self.touches[tile];
                unseen ^= lowest(next);
            } else if depth > 0 {
                depth -= 1;
                let (parent, earlier) = path[depth % MAX_TILES];
                tile = usize::from(parent) % MAX_TILES;
                above ^= 1 << tile;
                // Nothing is above the root: it is a cut if one child did not reach every tile.
                let rest = if depth == 0 { unseen } else { 1 };
                cuts |= u32::from((touched & above == 0) & (rest != 0)) << tile;
                touched |= earlier;
            } else {
                return cuts;
            }
        }
    }

    /// The narrower question that rollouts ask: whether this one tile is a cut.
    ///
    /// Floods from two of its neighbours in step. If either flood runs dry before they meet, the
    /// tile is a cut; that ends with the smaller side, and two floods take no longer than one.
    #[inline(always)]
    pub(crate) fn splits(&self, tile: usize) -> bool {
        let (neighbours, rest) = (self.neighbours(tile), self.present & !(1 << tile));
        let (mut joined, mut todo) = (lowest(neighbours), lowest(neighbours));
        while neighbours & !joined != 0 {
            let mut other = lowest(neighbours & !joined);
            let mut other_todo = other;
            while joined & other == 0 {
                if todo.min(other_todo) == 0 {
                    return true;
                }
                for (seen, todo) in [(&mut joined, &mut todo), (&mut other, &mut other_todo)] {
                    let reached = self.touches[first(*todo)] & rest & !*seen;
                    *seen |= reached;
                    *todo = *todo & (*todo - 1) | reached;
                }
            }
            joined |= other;
            todo |= other_todo;
        }
        false
    }
}
