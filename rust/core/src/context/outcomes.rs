//! What the legal actions would do, one by one or in groups.
//!
//! Some 390 placements lead to only 8 or 9 different results, so a player who minds only the sizes
//! needs to look at one action of each group.

use arrayvec::ArrayVec;
use wide::u32x8;

use crate::bits::{bits, bounded, hash_byte};
use crate::board::{Spot, TileSet};
use crate::cpu::{Cpu, dispatch};
use crate::pieces::{MAX_TILES, ROTATIONS, Sizes};
use crate::position::{Action, Decoded, NUM_ACTIONS, Phase};

use super::Context;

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

/// A list of outcomes that needs no heap. There are never more than legal actions.
pub(crate) type Outcomes = ArrayVec<Outcome, NUM_ACTIONS>;
/// For each legal action, ascending, the index of its group.
pub(crate) type GroupIndices = ArrayVec<u16, NUM_ACTIONS>;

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

impl Preview<'_> {
    /// Writes `N` actions with consecutive ids, if they fit, and moves the columns on past their rows.
    #[inline(always)]
    fn write<const N: usize>(&mut self, first: Action, after: &[Sizes; N], scored: u8) {
        if let Some(actions) = self.actions.split_off_mut(..N)
            && let Some(sizes) = self.sizes.split_off_mut(..N)
            && let Some(points) = self.points.split_off_mut(..N)
        {
            actions.iter_mut().zip(i64::from(first.0)..).for_each(|(out, id)| *out = id);
            let sizes = sizes.as_flattened_mut().iter_mut();
            sizes.zip(after.as_flattened()).for_each(|(out, &size)| *out = size.into());
            points.fill(scored.into());
        }
    }
}

/// Puts actions into groups.
struct Grouper<'a> {
    outcomes: &'a mut Outcomes,
    /// The key of each group.
    keys: &'a mut ArrayVec<u32, NUM_ACTIONS>,
    /// By a hash of its key, the group that was met last. It spares most searches of `keys`.
    recent: [u16; 256],
}

impl Grouper<'_> {
    /// Counts an action in the group with these sizes and this tile of the hand. Returns the group.
    #[inline(always)]
    fn add(&mut self, action: Action, sizes: Sizes, second_tile: bool) -> u16 {
        // No size needs its highest bit.
        let key = u32::from_le_bytes(sizes) | u32::from(second_tile) << 31;
        let group = &mut self.recent[hash_byte(key)];
        if self.keys.get(usize::from(*group)) != Some(&key) {
            let found = self.keys.iter().position(|&other| other == key);
            *group = found.unwrap_or(self.keys.len()) as u16;
            if found.is_none() {
                self.keys.push(key);
                self.outcomes.push(Outcome { action, sizes, points: 0, count: 0 });
            }
        }
        self.outcomes[usize::from(*group)].count += 1;
        *group
    }

    /// Gives an action a group of its own. No call of `add` may follow.
    #[inline(always)]
    fn add_alone(&mut self, action: Action, sizes: Sizes, points: u8) -> u16 {
        self.outcomes.push(Outcome { action, sizes, points, count: 1 });
        self.outcomes.len() as u16 - 1
    }
}

impl Context {
    /// Calls `each` for every open spot with the sizes after each variant there, in the order of
    /// the ids. Entries past the last variant are not meaningful.
    #[inline(always)]
    pub(crate) fn each_spot(&self, cpu: impl Cpu, each: impl FnMut(Spot, [Sizes; 8])) {
        let position = &self.position;
        position.board.sizes_after_laying(cpu, &self.regions, position.tiles_on_offer(), each);
    }

    /// By tile, the sizes after each legal removal. The other entries are not meaningful.
    #[inline(always)]
    pub(crate) fn sizes_after_removals(&self, cpu: impl Cpu) -> [Sizes; MAX_TILES] {
        self.position.board.sizes_after_removing(cpu, &self.regions, self.non_placements.removals)
    }

    /// What one legal action would do.
    pub fn outcome(&self, action: Action) -> Outcome {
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

    /// Writes what every legal action would do.
    pub fn preview(&self, out: &mut Preview) {
        dispatch!(|cpu| {
            let mut out = Preview { actions: out.actions, sizes: out.sizes, points: out.points };
            if self.position.phase == Phase::Build {
                let tiles = self.position.tiles_on_offer().len();
                self.each_spot(cpu, |spot, after| {
                    for (slot, rotations) in
                        after.as_chunks::<ROTATIONS>().0[..tiles].iter().enumerate()
                    {
                        out.write(Action::lay(spot, ROTATIONS * slot), rotations, 0);
                    }
                });
            } else {
                let after = self.sizes_after_removals(cpu);
                for tile in self.non_placements.removals {
                    out.write(Action::remove(tile), &[after[tile]], 0);
                }
            }
            for action in self.non_placements.cards.iter().map(Action::score) {
                out.write(action, &[self.sizes()], self.points(action));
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
        let mut outcomes = Outcomes::new();
        let mut groups = GroupIndices::new();
        self.list_groups(grouping, &mut outcomes, &mut groups);
        (outcomes.to_vec(), groups.to_vec())
    }

    /// Like [`Self::outcomes`], into the caller's empty lists, which are too large to be returned.
    pub(crate) fn list_groups(
        &self,
        by: Grouping,
        outcomes: &mut Outcomes,
        all: &mut GroupIndices,
    ) {
        let note = |some: &[u16]| all.try_extend_from_slice(some).expect("an action has one entry");
        self.group(by, outcomes, note);
    }

    /// The groups alone.
    pub(crate) fn list_outcomes(&self, grouping: Grouping, outcomes: &mut Outcomes) {
        self.group(grouping, outcomes, |_| ());
    }

    /// Calls `note` with the groups of the legal actions, a few at a time.
    fn group(&self, grouping: Grouping, outcomes: &mut Outcomes, mut note: impl FnMut(&[u16])) {
        dispatch!(|cpu| {
            let keys = &mut ArrayVec::new();
            let mut grouper = Grouper { outcomes, keys, recent: [u16::MAX; 256] };
            if self.position.phase == Phase::Build {
                self.group_placements(cpu, grouping, &mut grouper, &mut note);
            } else {
                let after = self.sizes_after_removals(cpu);
                for tile in self.non_placements.removals {
                    note(&[match grouping {
                        Grouping::BySizes => grouper.add(Action::remove(tile), after[tile], false),
                        _ => grouper.add_alone(Action::remove(tile), after[tile], 0),
                    }]);
                }
            }
            for action in self.non_placements.cards.iter().map(Action::score) {
                note(&[grouper.add_alone(action, self.sizes(), self.points(action))]);
            }
        });
    }

    /// Calls `note` for each spot with the groups of its variants.
    ///
    /// Most placements are *quiet*: they change no size. Once the group of a variant's quiet
    /// placements is known, one comparison finds them, and they are only counted.
    #[inline(always)]
    fn group_placements(
        &self,
        cpu: impl Cpu,
        grouping: Grouping,
        grouper: &mut Grouper,
        note: &mut impl FnMut(&[u16]),
    ) {
        let variants = self.position.variants();
        let now = u32x8::splat(u32::from_ne_bytes(self.sizes()));
        let mut quiet_groups = [0; 8];
        let mut quiet_counts = [0u16; 8];
        let mut known = 0;
        self.each_spot(cpu, |spot, after| {
            let quiet = bytemuck::cast::<_, u32x8>(after).simd_eq(now).to_bitmask();
            let counted = quiet & known;
            for (variant, count) in quiet_counts.iter_mut().enumerate() {
                *count += u16::from(counted as u16 & 1 << variant != 0);
            }
            let mut groups = quiet_groups;
            for variant in bits(!counted & ((1 << variants) - 1)).map(bounded::<8>) {
                let action = Action::lay(spot, variant);
                if grouping == Grouping::None {
                    groups[variant] = grouper.add_alone(action, after[variant], 0);
                    continue;
                }
                let second_tile = grouping == Grouping::ByTile && variant >= ROTATIONS;
                groups[variant] = grouper.add(action, after[variant], second_tile);
                if quiet & 1 << variant != 0 {
                    quiet_groups[variant] = groups[variant];
                    known |= 1 << variant;
                }
            }
            note(&groups[..variants]);
        });
        for variant in bits(known) {
            grouper.outcomes[usize::from(quiet_groups[variant])].count += quiet_counts[variant];
        }
    }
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
