//! Which tiles hold the field together: the articulation points of the graph of touching tiles.
//! They are called *cuts* for short, as in "cut vertex".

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
        let mut tile = root;
        let mut touched = TileSet::NONE;
        let mut depth = 0;
        let mut unseen = field.tail();
        let mut above = TileSet::NONE;
        let mut cuts = TileSet::NONE;
        loop {
            let next = self.touches[tile] & unseen;
            if !next.is_empty() {
                path[bounded::<MAX_TILES>(depth)] = (tile as u8, touched);
                above |= TileSet::only(tile);
                tile = next.first();
                depth += 1;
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
    /// Make each tile the child of its earliest neighbour, and go up that tree. A tile is a cut if its
    /// descendants, or those of one child, touch no tile but each other and that tile.
    #[inline(always)]
    pub(crate) fn obvious_cuts(&self) -> TileSet {
        let mut below = [(TileSet::NONE, TileSet::NONE); MAX_TILES];
        let separates = |tile: usize, (part, touched): (TileSet, TileSet)| {
            let rest = self.present.without(tile) - part;
            TileSet::only_if(tile, !touched.meets(rest) & !rest.is_empty() & !part.is_empty())
        };
        let mut todo = self.present;
        let mut cuts = TileSet::NONE;
        while let Some(tile) = todo.last() {
            todo = todo.without(tile);
            let (part, touched) = below[tile];
            let branch = (part | TileSet::only(tile), touched | self.touches[tile]);
            // A tile with no earlier neighbour is its own parent, to no effect.
            let parent = (self.neighbours(tile) | TileSet::only(tile)).first();
            cuts |= separates(tile, (part, touched)) | separates(parent, branch) & todo;
            below[parent] = (below[parent].0 | branch.0, below[parent].1 | branch.1);
        }
        cuts
    }

    /// Whether this one tile is a cut.
    ///
    /// Floods from two of its neighbours in step. If either flood ends before they meet, the tile is
    /// a cut. So the work is that of the smaller side.
    #[inline(always)]
    pub(crate) fn splits(&self, tile: usize) -> bool {
        let neighbours = self.neighbours(tile);
        let rest = self.present.without(tile);
        // The usual case: its first and last neighbours are close, and between them touch the others.
        let Some(last) = neighbours.last() else { return false };
        let around = |tile| self.touches[tile] & rest | TileSet::only(tile);
        let one = around(neighbours.first());
        let other = around(last);
        if one.meets(other) & (neighbours - one - other).is_empty() {
            return false;
        }
        let mut joined = neighbours.head();
        let mut todo = neighbours.head();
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

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn splits_agrees_with_cuts() {
        for board in fields().flat_map(dismantled) {
            let splitting = board.present().iter().filter(|&tile| board.splits(tile));
            assert_eq!(splitting.collect::<TileSet>(), board.cuts(board.present()));
        }
    }

    #[test]
    fn the_obvious_cuts_are_cuts_and_most_of_them() {
        let mut plain = 0;
        let mut all = 0;
        for board in fields().flat_map(dismantled) {
            let cuts = board.cuts(board.present());
            assert!((board.obvious_cuts() - cuts).is_empty());
            plain += board.obvious_cuts().len();
            all += cuts.len();
        }
        assert!(2 * plain > all, "{plain} of {all}");
    }
}
