//! Which tiles may be removed: those that do not split the field, and can be taken at its side.
//!
//! [`Removability`] knows the answer for every tile, and keeps it up as tiles go. A uniform rollout
//! needs only one removable tile, so [`LazyRemovability`] tests tiles as they are drawn.

use crate::cpu::{Cpu, dispatch};
use crate::error::Reason;
use crate::geometry::Cell;
use crate::rules::Removal;

use super::{Board, TileSet};

/// What is known of the tiles of a field that only loses tiles.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Removability {
    cuts: TileSet,
    /// The tiles that are known to have a way out. Removing others never closes it.
    free: TileSet,
    /// The tiles that cannot move at all. That lasts until a neighbour is removed.
    wedged: TileSet,
    /// The tiles that can move but not get out. That lasts until one of `walls` is removed.
    trapped: TileSet,
    walls: TileSet,
}

impl Removability {
    pub fn of(board: &Board, removal: Removal) -> Self {
        dispatch!(|cpu| {
            let mut known = Self { cuts: board.cuts(board.present), ..Self::default() };
            known.find_free(cpu, board, removal);
            known
        })
    }

    /// Catches up after `tile` was removed.
    #[inline(always)]
    pub fn update(&mut self, cpu: impl Cpu, board: &Board, tile: usize, removal: Removal) {
        let neighbours = board.neighbours(tile);
        let Some(first) = neighbours.iter().next() else { return };
        if neighbours.len() == 1 {
            // No path led through the tile, so only its one neighbour can have changed.
            self.cuts -= TileSet::only_if(first, !board.splits(first));
        } else if neighbours.len() > 2 || !board.neighbours(first).meets(neighbours) {
            // Any cut may have changed, unless the tile had just two neighbours and they touch.
            self.cuts = board.cuts(board.present);
        }
        self.wedged -= neighbours;
        if self.walls.contains(tile) {
            self.trapped = TileSet::NONE;
            self.walls = TileSet::NONE;
        }
        self.find_free(cpu, board, removal);
    }

    #[inline(always)]
    fn find_free(&mut self, cpu: impl Cpu, board: &Board, removal: Removal) {
        let field = board.present;
        let unknown = field - self.cuts - self.wedged - self.trapped - self.free;
        for tile in unknown {
            let clear = board.has_straight_path(cpu, board.point(tile), field.without(tile));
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
                    let way = board.find_bent_path(tile, field.without(tile));
                    self.free |= TileSet::only_if(tile, way.is_ok());
                    self.trapped |= TileSet::only_if(tile, way.is_err());
                    self.walls |= way.err().unwrap_or_default();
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

impl Board {
    /// The first hexagon of each tile that may be removed, in laying order.
    pub fn removable(&self, removal: Removal) -> impl Iterator<Item = Cell> {
        self.removable_tiles(removal).iter().map(|index| self.placement(index).cell)
    }

    pub(crate) fn removable_tiles(&self, removal: Removal) -> TileSet {
        Removability::of(self, removal).removable(self.present)
    }

    /// Whether one tile may be removed, and if not, why.
    pub(crate) fn check_removal(&self, tile: usize, removal: Removal) -> Result<(), Reason> {
        dispatch!(|cpu| if self.splits(tile) {
            Err(Reason::Splits)
        } else if self.has_straight_path(cpu, self.point(tile), self.present.without(tile))
            || self.removable_tiles(removal).contains(tile)
        {
            Ok(())
        } else {
            Err(match removal {
                Removal::Slide => Reason::Blocked,
                Removal::Edge => Reason::Enclosed,
            })
        })
    }
}

/// The tiles that have been refused, for as long as the refusal must hold. It does not know of jams.
#[derive(Clone, Copy, Default)]
pub(crate) struct LazyRemovability {
    /// A cut stays one until a tile that hangs on it alone is removed.
    cuts: TileSet,
    /// A tile that cannot move stays so until a neighbour is removed.
    wedged: TileSet,
}

impl LazyRemovability {
    pub fn new(board: &Board) -> Self {
        Self { cuts: board.obvious_cuts(), wedged: TileSet::NONE }
    }

    /// The tiles that may turn out to be removable.
    pub fn candidates(self, board: &Board) -> TileSet {
        board.present - (self.cuts | self.wedged)
    }

    /// Whether the tile meets both rules.
    #[inline(always)]
    pub fn passes(&mut self, cpu: impl Cpu, board: &Board, tile: usize, removal: Removal) -> bool {
        let others = board.present.without(tile);
        // Asked first, so that the processor works on it while it mispredicts the flood's branches.
        let clear = board.has_straight_path(cpu, board.point(tile), others);
        let splits = board.splits(tile);
        self.cuts |= TileSet::only_if(tile, splits);
        if clear | splits {
            return !splits;
        }
        match removal {
            Removal::Edge => board.on_edge(board.present).contains(tile),
            Removal::Slide if board.is_wedged(tile, others) => {
                self.wedged |= TileSet::only(tile);
                false
            }
            Removal::Slide => board.find_bent_path(tile, others).is_ok(),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn check(field: &str, play: &str, removal: Removal) -> std::result::Result<(), Reason> {
        let board = board(field);
        let Move::Remove(cell) = one(play) else { panic!("{play}") };
        board.check_removal(board.tile_at(cell).unwrap(), removal)
    }

    #[test]
    fn a_refusal_names_its_rule() {
        for removal in REMOVALS {
            assert_eq!(check(EXAMPLE, "x2,0", removal), Err(Reason::Splits));
            assert_eq!(check(BENT, "x0,0", removal), Ok(()));
            assert_eq!(check(BENT, "x1,1", removal), Ok(()));
        }
        for field in [WEDGED, TRAPPED] {
            assert_eq!(check(field, "x0,0", Removal::Slide), Err(Reason::Blocked));
            assert_eq!(check(field, "x0,0", Removal::Edge), Ok(()));
        }
        assert_eq!(check(HOLED, "x2,-2", Removal::Edge), Err(Reason::Enclosed));
    }

    #[test]
    fn a_way_out_counts_however_long_or_narrow() {
        assert_eq!(check(WINDING, "x-7,2", Removal::Slide), Ok(()));
        assert_eq!(check(INLET, "x-5,1", Removal::Edge), Ok(()));
    }

    fn removable(board: &Board, removal: Removal) -> TileSet {
        board.removable_tiles(removal)
    }

    #[test]
    fn checking_one_tile_agrees_with_the_list() {
        for board in fields() {
            for removal in REMOVALS {
                let passes = |&tile: &usize| board.check_removal(tile, removal).is_ok();
                let passed = board.present().iter().filter(passes);
                assert_eq!(passed.collect::<TileSet>(), removable(&board, removal));
            }
        }
    }

    #[test]
    fn removed_tiles_are_as_if_never_laid() {
        for field in fields() {
            for board in dismantled(field).skip(3).step_by(9) {
                for removal in REMOVALS {
                    assert!(board.removable(removal).eq(board.renumbered().removable(removal)));
                }
            }
        }
    }

    /// The candidates that pass.
    fn sift(lazy: &mut LazyRemovability, board: &Board, removal: Removal) -> TileSet {
        let candidates = lazy.candidates(board).iter();
        candidates.filter(|&tile| lazy.passes(Portable, board, tile, removal)).collect()
    }

    #[test]
    fn the_lazy_form_agrees_with_the_list_until_the_last_tile() {
        let mut rng = rng(1);
        let mut jams = 0;
        for removal in REMOVALS {
            for mut board in fields() {
                let mut lazy = LazyRemovability::new(&board);
                while !board.is_empty() {
                    let passed = sift(&mut lazy, &board, removal);
                    let legal = removable(&board, removal);
                    if passed.is_empty() {
                        jams += 1;
                        assert_eq!(legal, board.present() - board.cuts(board.present()));
                    } else {
                        assert_eq!(passed, legal);
                    }
                    let tile = pick(&mut rng, legal);
                    lazy.removed(&board, tile);
                    board.remove(tile);
                }
            }
        }
        assert_eq!(jams, JAMS.len());
    }

    #[test]
    fn the_lazy_form_remembers_cuts_and_wedged_tiles() {
        for field in [EXAMPLE, WEDGED].map(board) {
            let mut lazy = LazyRemovability::default();
            assert_eq!(lazy.candidates(&field), field.present());
            let passed = sift(&mut lazy, &field, Removal::Slide);
            assert_eq!(lazy.candidates(&field), passed);
        }
        let example = board(EXAMPLE);
        assert_eq!(
            LazyRemovability::new(&example).candidates(&example),
            removable(&example, Removal::Slide)
        );
    }

    #[test]
    fn in_a_jam_every_tile_that_is_no_cut_may_go() {
        for jam in JAMS.map(board) {
            assert_eq!(sift(&mut LazyRemovability::default(), &jam, Removal::Slide), TileSet::NONE);
            assert_eq!(jam.removable(Removal::Slide).count(), 2);
        }
    }

    #[test]
    fn it_keeps_up_through_holes_and_jams() {
        let mut rng = rng(1);
        for removal in REMOVALS {
            for mut board in fields() {
                let mut known = Removability::of(&board, removal);
                while !board.is_empty() {
                    let legal = known.removable(board.present());
                    assert_eq!(legal, board.removable_tiles(removal));
                    let tile = pick(&mut rng, legal);
                    board.remove(tile);
                    known.update(Portable, &board, tile, removal);
                }
            }
        }
    }
}
