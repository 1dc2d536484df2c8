//! What the legal actions would do, one by one or in groups.
//!
//! Some 390 placements lead to only 8 or 9 different results, so a player who minds only the sizes
//! needs to look at one action of each group.

use std::borrow::Cow;
use std::ops::Range;

use crate::board::{BLOCK, TileSet};
use crate::cpu::{Cpu, dispatch};
use crate::pieces::{MAX_TILES, ROTATIONS, Sizes};
use crate::position::{Action, Decoded, Phase, VARIANTS};
use crate::rng::Rng;

use super::Context;
use super::placements::{Group, PlacementSet, Placements};

/// Which actions count as one. A card is always a group of its own.
///
/// ```
/// use colorcore::{Deal, Game, Grouping, Rules};
///
/// let context = Game::new(2, Rules::default(), &Deal::seeded(7))?.context(None);
/// assert_eq!(context.outcomes(Grouping::None).0.len(), context.legal().len());
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// The placements of one tile that lead to the same sizes. Each removal stands alone.
    #[default]
    ByTile,
    /// All placements, or all removals, that lead to the same sizes.
    BySizes,
    /// Every action stands alone.
    None,
}

/// A group of legal actions, and what they do.
///
/// ```
/// use colorcore::{Action, Deal, Game, Grouping, Rules};
///
/// let context = Game::new(2, Rules::default(), &Deal::seeded(7))?.context(None);
/// let (outcomes, _) = context.outcomes(Grouping::ByTile);
/// assert_eq!(outcomes[0].sizes, context.outcome(Action(0)).sizes);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The one with the lowest id. It stands for the group.
    pub action: Action,
    /// The four sizes after any of them.
    pub sizes: Sizes,
    /// What it scores.
    pub points: u8,
    /// How many actions the group has.
    pub count: u16,
}

/// Where to write what each legal action would do. Each column has an entry for each action.
///
/// ```
/// use colorcore::{Deal, Game, Preview, Rules};
///
/// let context = Game::new(2, Rules::default(), &Deal::seeded(7))?.context(None);
/// let mut first = Preview { actions: &mut [9; 3], sizes: &mut [[0; 4]; 3], points: &mut [9; 3] };
/// context.preview(&mut first);
/// assert_eq!((first.actions[0], first.points[0]), (0, 0));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Debug)]
pub struct Preview<'a> {
    /// The ids, ascending.
    pub actions: &'a mut [i64],
    /// The four sizes after each.
    pub sizes: &'a mut [[i16; 4]],
    /// What each scores.
    pub points: &'a mut [i16],
}

/// Few positions have more groups.
const USUAL_GROUPS: usize = 24;

/// The mover's actions in groups [`Grouping::ByTile`], and the way to each group's members.
pub(crate) struct Groups<'a> {
    context: &'a Context,
    placements: Placements<'a>,
    /// By ascending action.
    pub outcomes: &'a [Outcome],
}

impl<'a> Groups<'a> {
    /// It is large, so it is made empty and then filled in place.
    #[inline(always)]
    pub fn empty(context: &'a Context) -> Self {
        Self { context, placements: Placements::empty(context), outcomes: &[] }
    }

    pub fn fill(&mut self) {
        let context = self.context;
        let building = context.position.phase == Phase::Build;
        if building {
            self.placements.fill(context);
        }
        self.outcomes = context.groups.get_or_init(|| {
            let mut outcomes = Vec::with_capacity(USUAL_GROUPS);
            dispatch!(|cpu| {
                if building {
                    self.placements.each_group(cpu, |_, outcome| outcomes.push(outcome));
                }
                context.each_non_placement(cpu, |outcome| outcomes.push(outcome));
            });
            outcomes
        });
    }

    /// Lends `work` the way from a rank in a group, by id, to the member that has it.
    #[inline(always)]
    pub fn with_members(&self, group: Outcome, work: impl FnOnce(&dyn Fn(u16) -> Outcome)) {
        let Some(placed) = Group::of(group) else { return work(&|_| group) };
        let mut set = PlacementSet::default();
        dispatch!(|cpu| self.placements.add_members(cpu, placed, &mut set));
        work(&|rank| {
            let action = dispatch!(|cpu| self.placements.nth(cpu, &set, rank.into()));
            Outcome { action, ..group }
        });
    }

    /// Calls `each` with `count` different members of a group, from those with these `ranks`. They are
    /// evenly spaced from a random start, so each is as likely, and they lie all around the field.
    pub fn sample(
        &self,
        group: Outcome,
        ranks: Range<u16>,
        count: u16,
        rng: &mut Rng,
        each: &mut dyn FnMut(Outcome),
    ) {
        debug_assert!(usize::from(count) <= ranks.len());
        if count > 0 {
            let len = ranks.len() as u32;
            let start = rng.below(len);
            self.with_members(group, |member| {
                for n in 0..u32::from(count) {
                    each(member(ranks.start + ((start + n * len) / u32::from(count)) as u16));
                }
            });
        }
    }

    /// For each legal action, the index of its group.
    fn indices(&self) -> Vec<u16> {
        let position = &self.context.position;
        let placed = self.outcomes.partition_point(|&outcome| Group::of(outcome).is_some());
        let spots = if placed > 0 { position.board.open.len() as usize } else { 0 };
        let mut indices = Vec::with_capacity(VARIANTS * spots + self.outcomes.len());
        dispatch!(|cpu| for block in 0..spots.div_ceil(BLOCK) {
            let mut by_variant = [[0; BLOCK]; VARIANTS];
            for (index, group) in self.outcomes.iter().copied().map_while(Group::of).enumerate() {
                let rotations = &mut by_variant[ROTATIONS * group.slot..];
                for (found, spots) in
                    rotations.iter_mut().zip(self.placements.matching(cpu, block, group))
                {
                    for (found, member) in found.iter_mut().zip(spots.0) {
                        *found |= index as u16 & member as u16;
                    }
                }
            }
            for lane in 0..BLOCK.min(spots - BLOCK * block) {
                indices.extend_from_slice(&by_variant.each_ref().map(|spots| spots[lane]));
                indices.truncate(indices.len() + position.variants() - VARIANTS);
            }
        });
        indices.extend(placed as u16..self.outcomes.len() as u16);
        indices
    }
}

impl Context {
    /// The groups [`Grouping::ByTile`], by ascending action.
    pub(crate) fn groups(&self) -> &[Outcome] {
        if let Some(known) = self.groups.get() {
            return known;
        }
        let mut groups = Groups::empty(self);
        groups.fill();
        groups.outcomes
    }

    /// Those of them that lay or remove a tile.
    pub(crate) fn tile_groups(&self) -> &[Outcome] {
        let groups = self.groups();
        &groups[..groups.len() - self.non_placements.cards.len()]
    }

    /// By tile, the sizes after each legal removal. The other entries are not meaningful.
    #[inline(always)]
    pub(crate) fn sizes_after_removals(&self, cpu: impl Cpu) -> [Sizes; MAX_TILES] {
        self.position.board.sizes_after_removing(cpu, &self.regions, self.non_placements.removals)
    }

    /// What one legal action would do.
    pub fn outcome(&self, action: Action) -> Outcome {
        let mut known = self.groups.get().into_iter().flatten();
        if let Some(&group) = known.find(|group| group.action == action) {
            return Outcome { count: 1, ..group };
        }
        let sizes = dispatch!(|cpu| match action.decode() {
            Decoded::Lay(spot, slot, rotation) => {
                let mut board = self.position.board;
                let mut regions = self.regions;
                let tile = self.position.tiles_on_offer()[slot];
                board.lay(cpu, tile, board.footprint(spot), rotation);
                regions.add(cpu, &board, board.len() - 1);
                regions.sizes
            }
            Decoded::Remove(tile) => {
                self.position.board.sizes_after_removing(cpu, &self.regions, TileSet::only(tile))
                    [tile]
            }
            Decoded::Score(_) => self.sizes(),
        });
        Outcome { action, sizes, points: self.points(action), count: 1 }
    }

    #[inline(always)]
    fn each_non_placement(&self, cpu: impl Cpu, mut each: impl FnMut(Outcome)) {
        if self.position.phase == Phase::Dismantle {
            let after = self.sizes_after_removals(cpu);
            for tile in self.non_placements.removals {
                each(Outcome {
                    action: Action::remove(tile),
                    sizes: after[tile],
                    points: 0,
                    count: 1,
                });
            }
        }
        for action in self.non_placements.cards.iter().map(Action::score) {
            each(Outcome { action, sizes: self.sizes(), points: self.points(action), count: 1 });
        }
    }

    /// Calls `each` for every legal action, ascending.
    #[inline(always)]
    fn each_outcome(&self, mut each: impl FnMut(Outcome)) {
        dispatch!(|cpu| {
            if self.position.phase == Phase::Build {
                let mut placements = Placements::empty(self);
                placements.fill(self);
                let variants = self.position.variants();
                let mut block = [[Sizes::default(); BLOCK]; VARIANTS];
                let mut rank = 0;
                self.position.board.open.each(
                    #[inline(always)]
                    |spot| {
                        if rank % BLOCK == 0 {
                            for (variant, sizes) in block[..variants].iter_mut().enumerate() {
                                *sizes = placements.block(rank / BLOCK, variant);
                            }
                        }
                        for (variant, sizes) in block[..variants].iter().enumerate() {
                            let action = Action::lay(spot, variant);
                            each(Outcome {
                                action,
                                sizes: sizes[rank % BLOCK],
                                points: 0,
                                count: 1,
                            });
                        }
                        rank += 1;
                    },
                );
            }
            self.each_non_placement(cpu, each);
        });
    }

    /// Writes what every legal action would do, as far as the columns reach.
    pub fn preview(&self, out: &mut Preview) {
        let len = out.actions.len().min(out.sizes.len()).min(out.points.len());
        let actions = &mut out.actions[..len];
        let sizes = &mut out.sizes[..len];
        let points = &mut out.points[..len];
        let mut row = 0;
        self.each_outcome(move |outcome| {
            if row < len {
                actions[row] = outcome.action.0.into();
                sizes[row] = outcome.sizes.map(i16::from);
                points[row] = outcome.points.into();
                row += 1;
            }
        });
    }

    /// The groups by ascending action, and for each legal action the index of its group.
    ///
    /// ```
    /// use colorcore::{Context, Deal, Game, Grouping, Rules};
    ///
    /// let context = Context::new(Game::new(2, Rules::default(), &Deal::seeded(7))?.position());
    /// let (outcomes, groups) = context.outcomes(Grouping::ByTile);
    /// assert_eq!(groups.len(), context.legal().len());
    /// assert!(outcomes.len() < groups.len() / 10);
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    pub fn outcomes(&self, grouping: Grouping) -> (Vec<Outcome>, Vec<u16>) {
        if grouping == Grouping::None {
            let mut outcomes = Vec::with_capacity(self.legal().len());
            self.each_outcome(|outcome| outcomes.push(outcome));
            let indices = (0..outcomes.len() as u16).collect();
            return (outcomes, indices);
        }
        let mut groups = Groups::empty(self);
        groups.fill();
        let mut indices = groups.indices();
        if grouping == Grouping::ByTile {
            return (groups.outcomes.to_vec(), indices);
        }
        let (merged, places) = merge_by_sizes(groups.outcomes);
        for index in &mut indices {
            *index = places[usize::from(*index)];
        }
        (merged, indices)
    }

    /// The groups alone.
    pub(crate) fn list_outcomes(&self, grouping: Grouping) -> Cow<'_, [Outcome]> {
        match grouping {
            Grouping::ByTile => self.groups().into(),
            _ => self.outcomes(grouping).0.into(),
        }
    }
}

/// Merges the tile actions that lead to the same sizes. Also gives the new index of each old group.
fn merge_by_sizes(outcomes: &[Outcome]) -> (Vec<Outcome>, Vec<u16>) {
    let mut merged = Vec::<Outcome>::new();
    let place = |&outcome: &Outcome| {
        let alike =
            |other: &Outcome| other.sizes == outcome.sizes && outcome.action.card().is_none();
        let index = merged.iter().position(alike).unwrap_or(merged.len());
        match merged.get_mut(index) {
            Some(group) => group.count += outcome.count,
            None => merged.push(outcome),
        }
        index as u16
    };
    let places = outcomes.iter().map(place).collect();
    (merged, places)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn belong_together(position: &Position, grouping: Grouping, x: Outcome, y: Outcome) -> bool {
        let moves = [x, y].map(|one| position.move_of(one.action).unwrap());
        let alike = match (grouping, moves) {
            (Grouping::ByTile, [Move::Place(x), Move::Place(y)]) => x.tile == y.tile,
            (Grouping::BySizes, _) => !moves.iter().any(|play| matches!(play, Move::Score(_))),
            _ => false,
        };
        x == y || (alike && x.sizes == y.sizes)
    }

    #[test]
    fn each_action_is_in_the_group_of_the_first_one_like_it() {
        for position in positions(5) {
            let previews = previews(&position);
            for grouping in [Grouping::ByTile, Grouping::BySizes, Grouping::None] {
                let (outcomes, groups) = Context::new(&position).outcomes(grouping);
                assert_eq!(groups.len(), previews.len());
                assert!(outcomes.is_sorted_by(|x, y| x.action < y.action));
                let mut counts = vec![0; outcomes.len()];
                for (index, (&one, group)) in previews.iter().zip(groups).enumerate() {
                    let from = if grouping == Grouping::None { index } else { 0 };
                    let mut others =
                        previews[from..].iter().filter(|other| other.sizes == one.sizes);
                    let first =
                        others.find(|&&other| belong_together(&position, grouping, one, other));
                    let outcome = outcomes[usize::from(group)];
                    assert_eq!(outcome.action, first.unwrap().action);
                    assert_eq!((outcome.sizes, outcome.points), (one.sizes, one.points));
                    counts[usize::from(group)] += 1;
                }
                assert!(outcomes.iter().map(|outcome| outcome.count).eq(counts));
            }
        }
    }

    #[test]
    fn a_preview_is_what_playing_the_action_does() {
        let mut rng = rng(1);
        for position in positions(5) {
            let previews = previews(&position);
            assert!(previews.iter().map(|preview| preview.action).eq(position.legal_actions()));
            // From the back, so that every card and removal is tried. Placements are many.
            let tried = previews.iter().rev().enumerate().filter(|(n, _)| *n < 32 || n % 7 == 0);
            for (_, &preview @ Outcome { action, .. }) in tried {
                let mut after = position;
                let mover = position.current_player();
                after.play(action, &mut rng);
                let points = (after.scores()[mover] - position.scores()[mover]) as u8;
                assert_eq!(Context::new(&position).outcome(action), preview);
                assert_eq!(
                    preview,
                    Outcome { count: 1, action, sizes: after.board().sizes(), points }
                );
            }
        }
    }
}
