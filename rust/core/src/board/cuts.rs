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

    /// Most of the cuts and no other tile, without a branch that cannot be predicted.
    ///
    /// Each tile hangs on its earliest neighbour. If what hangs on a tile, all of it or one branch,
    /// touches nothing but itself and that tile, then the tile parts it from any that are left.
    #[inline(always)]
    pub(crate) fn plain_cuts(&self) -> TileSet {
        let mut hanging = [(TileSet::NONE, TileSet::NONE); MAX_TILES];
        let parts = |tile: usize, (part, touched): (TileSet, TileSet)| {
            let rest = self.present.without(tile) - part;
            TileSet::only_if(tile, !touched.meets(rest) & !rest.is_empty() & !part.is_empty())
        };
        let (mut todo, mut cuts) = (self.present, TileSet::NONE);
        while let Some(tile) = todo.last() {
            todo = todo.without(tile);
            let (part, touched) = hanging[tile];
            let branch = (part | TileSet::only(tile), touched | self.touches[tile]);
            // A tile with no earlier neighbour hangs on itself, to no effect.
            let holder = (self.neighbours(tile) | TileSet::only(tile)).first();
            cuts |= parts(tile, (part, touched)) | parts(holder, branch) & todo;
            hanging[holder] = (hanging[holder].0 | branch.0, hanging[holder].1 | branch.1);
        }
        cuts
    }

    /// The narrower question that rollouts ask: whether this one tile is a cut.
    ///
    /// Floods from two of its neighbours in step. If either flood runs dry before they meet, the
    /// tile is a cut; that ends with the smaller side, and two floods take no longer than one.
    #[inline(always)]
    pub(crate) fn splits(&self, tile: usize) -> bool {
        let (neighbours, rest) = (self.neighbours(tile), self.present.without(tile));
        // Most often its first and its last neighbour are linked closely, and touch all the others.
        let Some(last) = neighbours.last() else { return false };
        let around = |tile| self.touches[tile] & rest | TileSet::only(tile);
        let (one, other) = (around(neighbours.first()), around(last));
        if one.meets(other) & (neighbours - one - other).is_empty() {
            return false;
        }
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
