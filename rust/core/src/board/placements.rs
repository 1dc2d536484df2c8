//! Translates between the cells that players name and the points that the field stores.

use crate::bits::bits;
use crate::cpu::dispatch;
use crate::error::{Reason, Result, ensure};
use crate::geometry::tables::{Footprint, SPOTS};
use crate::geometry::{Cell, Point, SIDES};
use crate::moves::Placement;
use crate::pieces::{MAX_TILES, Tile};

use super::{Board, Spot, TileSet};

/// Whether two cells are the same (0), neighbours (1), or farther apart.
fn distance(one: Cell, other: Cell) -> i64 {
    let q = i64::from(one.q) - i64::from(other.q);
    let r = i64::from(one.r) - i64::from(other.r);
    q.abs().max(r.abs()).max((q + r).abs())
}

/// The distance between the nearest cells of two tiles.
fn gap(one: Placement, other: Placement) -> i64 {
    let theirs = other.cells();
    let distances =
        one.cells().into_iter().flat_map(|mine| theirs.map(|cell| distance(mine, cell)));
    distances.min().unwrap_or(0)
}

impl Board {
    /// How far from `0,0` the first hexagon of a tile given to [`Board::new`] may lie.
    pub const LIMIT: i32 = 1000;

    /// A field made by hand. The placements may come in any order, which becomes the laying order.
    pub fn new(placements: &[Placement]) -> Result<Self> {
        Self::within(placements, Self::LIMIT)
    }

    /// Like [`Board::new`] with another limit, for a field that grew past it in play.
    pub fn within(placements: &[Placement], limit: i32) -> Result<Self> {
        let count = placements.len();
        ensure!(count <= MAX_TILES, "a field has at most {MAX_TILES} tiles, not {count}");
        let mut touches = [TileSet::NONE; MAX_TILES];
        for (index, &one) in placements.iter().enumerate() {
            let inside = [one.cell.q, one.cell.r].iter().all(|n| (-limit..=limit).contains(n));
            ensure!(inside, "{one} lies outside -{limit} to {limit}");
            ensure!(one.turn < 6, "{one} has a turn outside 0 to 5");
            for (earlier, &other) in placements[..index].iter().enumerate() {
                let gap = gap(one, other);
                ensure!(gap > 0, "{one} overlaps {other}");
                touches[index] |= TileSet::only_if(earlier, gap == 1);
                touches[earlier] |= TileSet::only_if(index, gap == 1);
            }
        }
        let spread = |set: TileSet| set.iter().fold(set, |set, tile| set | touches[tile]);
        let joined = (0..count).fold(TileSet::only(0), |set, _| spread(set));
        for (index, one) in placements.iter().enumerate() {
            ensure!(joined.contains(index), "{one} is not connected to {}", placements[0]);
        }
        Ok(Self::assemble(placements.iter().copied()))
    }

    /// Lays placements that are known to form a field.
    fn assemble(placements: impl Iterator<Item = Placement>) -> Self {
        let mut board = Self::default();
        for Placement { tile, cell, turn } in placements {
            if board.is_empty() {
                board.origin = cell;
            }
            let q = cell.q - board.origin.q;
            let r = cell.r - board.origin.r;
            let at = Point::new((2 * q + r) as i8, (r - q) as i8).plus(SIDES[usize::from(turn)]);
            let footprint = Footprint { at, orientation: turn % 2 };
            dispatch!(|cpu| board.lay(cpu, tile, footprint, usize::from(turn / 2)));
        }
        board
    }

    /// The same field with its tiles numbered from 0, as if none had been removed.
    #[must_use]
    pub fn renumbered(&self) -> Self {
        if self.len() == usize::from(self.laid) { *self } else { Self::assemble(self.placements()) }
    }

    /// The tiles on the field, in laying order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.present.iter().map(|index| self.placement(index))
    }

    /// Each set of three cells where a tile could be laid.
    pub fn spots(&self) -> Vec<[Cell; 3]> {
        let board = self.renumbered();
        let mut spots = Vec::new();
        board.open.each(|spot| spots.push(board.placement_on(spot, Tile::default(), 0).cells()));
        spots
    }

    pub(crate) fn placement(&self, index: usize) -> Placement {
        let turn = self.turn(index);
        let cell = self.cell(index, Point::ZERO.hexagon(turn, 0));
        Placement { tile: self.tile(index), cell, turn: turn as u8 }
    }

    pub(crate) fn placement_on(&self, spot: Spot, tile: Tile, rotation: usize) -> Placement {
        let Footprint { at, orientation } = SPOTS[self.orientation(spot.anchor)][spot.index];
        let turn = usize::from(orientation) + 2 * rotation;
        Placement { tile, cell: self.cell(spot.anchor, at.hexagon(turn, 0)), turn: turn as u8 }
    }

    /// The cell whose centre is at `offset` from a tile. It adds as `i32`, since `i8` could wrap.
    fn cell(&self, index: usize, offset: Point) -> Cell {
        let (x, y) = self.point(index).thirds();
        let (dx, dy) = offset.thirds();
        Cell { q: self.origin.q + (x + dx) / 3, r: self.origin.r + (y + dy) / 3 }
    }

    /// The tile that covers `cell`.
    pub(crate) fn tile_at(&self, cell: Cell) -> Option<usize> {
        self.present.iter().find(|&index| self.placement(index).cells().contains(&cell))
    }

    /// The open spot that a placement would fill, or why there is none.
    pub(crate) fn spot_of(&self, placement: Placement) -> std::result::Result<Spot, Reason> {
        let rotation = usize::from(placement.turn / 2);
        let near =
            self.present.iter().filter(|&n| distance(self.placement(n).cell, placement.cell) <= 3);
        for anchor in near {
            let mut spots = bits(self.open.of(anchor)).map(|index| Spot { anchor, index });
            if let Some(spot) =
                spots.find(|&s| self.placement_on(s, placement.tile, rotation) == placement)
            {
                return Ok(spot);
            }
        }
        let overlaps = self.placements().any(|other| gap(placement, other) == 0);
        Err(if overlaps { Reason::Overlaps } else { Reason::NotTouching })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_field_gives_back_its_placements() {
        let example = board(EXAMPLE);
        assert_eq!(names(example.placements()), EXAMPLE);
        assert_eq!((example.len(), example.is_empty()), (8, false));
        assert_eq!(example.tile_at(Cell { q: 2, r: 1 }), Some(1));
        assert_eq!(example.tile_at(Cell { q: -1, r: 0 }), None);
    }

    #[test]
    fn an_empty_field_has_nothing() {
        let empty = board("");
        assert_eq!((empty.len(), empty.is_empty(), empty.spots().len()), (0, true, 0));
        assert_eq!(
            empty.removable(Removal::Slide).chain(empty.removable(Removal::Edge)).count(),
            0
        );
    }

    #[test]
    fn the_laying_order_changes_no_answer() {
        let answers = |board: &Board| {
            let removals = [Removal::Slide, Removal::Edge]
                .map(|removal| board.removable(removal).collect::<std::collections::BTreeSet<_>>());
            (board.sizes(), board.open.len(), removals)
        };
        let mut rng = rng(1);
        for field in fields() {
            let mut placements: Vec<_> = field.placements().collect();
            rng.shuffle(&mut placements);
            let shuffled = Board::new(&placements).unwrap();
            assert!(shuffled.placements().eq(placements));
            assert_eq!(answers(&shuffled), answers(&field));
        }
    }

    #[test]
    fn renumbering_frees_the_spots_of_removed_tiles() {
        for board in dismantled(board(EXAMPLE)) {
            let fresh = Board::new(&board.placements().collect::<Vec<_>>()).unwrap();
            assert_eq!(board.renumbered(), fresh);
            assert_eq!(board.spots(), fresh.spots());
        }
    }

    #[test]
    fn what_is_no_field_is_refused() {
        let new = |text| Board::new(&many(text));
        assert_refused(new("RGB@0,0/0 RRG@1,0/0"), "RRG@1,0/0 overlaps RGB@0,0/0");
        assert_refused(new("RGB@0,0/0 RRG@3,0/0"), "RRG@3,0/0 is not connected");
        assert_refused(new("RGB@0,0/0 RRG@4,0/0 RRG@6,0/0"), "RRG@4,0/0 is not connected");
        for outside in ["RGB@1001,0/0", "RGB@0,-1001/0"] {
            assert_refused(new(outside), "lies outside -1000 to 1000");
        }
        assert!(new("RGB@1000,-1000/0").is_ok());
        assert_refused(Board::new(&[Placement { turn: 6, ..one("RGB@0,0/0") }]), "turn outside");
        let row: Vec<Placement> = (0..33).map(|n| one(&format!("RGB@{},0/0", 2 * n))).collect();
        assert_refused(Board::new(&row), "at most 32 tiles, not 33");
        assert!(Board::new(&row[..32]).is_ok());
    }
}
