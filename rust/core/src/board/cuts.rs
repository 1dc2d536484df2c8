//! Which tiles hold the field together: the articulation points of the graph of touching tiles.

use crate::bits::bounded;
use crate::pieces::MAX_TILES;

use super::{Board, TileSet};

impl Board {
    /// Every tile whose removal would split `field`, a connected set of tiles.
    ///
    /// Hopcroft and Tarjan's depth-first search, with sets in place of low points: a tile is a cut
    /// if the subtree of one of its children touches no tile above it.
    #[inline(always)]
    pub(crate) fn cuts(&self, field: TileSet) -> TileSet {
        let Some(root) = field.iter().next() else { return TileSet::NONE };
        // For each tile on the path from the root: the tile, and what its subtree touches so far.
        let mut path = [(0u8, TileSet::NONE); MAX_TILES];
        let (mut tile, mut touched, mut depth) = (root, TileSet::NONE, 0);
        let (mut unseen, mut above, mut cuts) = (field.tail(), TileSet::NONE, TileSet::NONE);
        loop {
            let next = self.touches[tile] & unseen;
            if !next.is_empty() {
                path[bounded::<MAX_TILES>(depth)] = (tile as u8, touched);
                above |= TileSet::only(tile);
                (tile, depth) = (next.first(), depth + 1);
                touched = self.touches[tile];
                unseen -= next.head();
            } else if depth > 0 {
                depth -= 1;
                let (parent, earlier) = path[bounded::<MAX_TILES>(depth)];
                tile = bounded::<MAX_TILES>(parent.into());
                above = above.without(tile);
                // Nothing is above the root: it is a cut if one child did not reach every tile.
                let more = (depth > 0) | !unseen.is_empty();
                cuts |= TileSet::only_if(tile, !touched.meets(above) & more);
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
        let (neighbours, rest) = (self.neighbours(tile), self.present.without(tile));
        let (mut joined, mut todo) = (neighbours.head(), neighbours.head());
        while !(neighbours - joined).is_empty() {
            let mut other = (neighbours - joined).head();
            let mut other_todo = other;
            while !joined.meets(other) {
                if todo.bits().min(other_todo.bits()) == 0 {
                    return true;
                }
                for (seen, todo) in [(&mut joined, &mut todo), (&mut other, &mut other_todo)] {
                    let reached = (self.touches[todo.first()] & rest) - *seen;
                    *seen |= reached;
                    *todo = todo.tail() | reached;
                }
            }
            joined |= other;
            todo |= other_todo;
        }
        false
    }
}
