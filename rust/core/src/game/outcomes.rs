//! The legal actions in groups. Some 390 placements lead to only 8 or 9 different results.

use arrayvec::ArrayVec;
use wide::u32x8;

use crate::bits::{bits, bounded};
use crate::cpu::{Cpu, tuned};
use crate::pieces::Sizes;

use super::{Action, NUM_ACTIONS, Phase, Position, Preview, Survey};

/// Which actions count as one. A card is always a group of its own.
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
pub type Outcomes = ArrayVec<Outcome, NUM_ACTIONS>;

/// Puts actions into groups.
struct Sorter<'a> {
    outcomes: &'a mut Outcomes,
    /// The key of each group, and the groups that were met lately by a hash of it.
    keys: &'a mut ArrayVec<u32, NUM_ACTIONS>,
    recent: [u16; 256],
}

impl Sorter<'_> {
    /// Counts an action in its group, and returns that. Actions of one group have the same `flag`,
    /// and one without stands alone.
    #[inline(always)]
    fn add(&mut self, action: Action, sizes: Sizes, flag: Option<bool>) -> usize {
        let Some(flag) = flag else { return self.add_alone(Preview { action, sizes, points: 0 }) };
        // No size needs its highest bit.
        let key = u32::from_le_bytes(sizes) | u32::from(flag) << 31;
        let hint = &mut self.recent[(key.wrapping_mul(0x9E37_79B1) >> 24) as usize];
        if self.keys.get(usize::from(*hint)) != Some(&key) {
            let found = self.keys.iter().position(|&other| other == key);
            *hint = found.unwrap_or(self.keys.len()) as u16;
            if found.is_none() {
                self.keys.push(key);
                self.outcomes.push(Outcome { action, sizes, points: 0, count: 0 });
            }
        }
        self.outcomes[usize::from(*hint)].count += 1;
        usize::from(*hint)
    }

    /// Gives an action a group of its own. No shared group may follow.
    #[inline(always)]
    fn add_alone(&mut self, Preview { action, sizes, points }: Preview) -> usize {
        self.outcomes.push(Outcome { action, sizes, points, count: 1 });
        self.outcomes.len() - 1
    }
}

impl Position {
    /// Replaces the contents of `outcomes` with the groups, by ascending action, and calls `each`
    /// with every legal action, ascending, and the index of its group.
    #[inline(always)]
    pub(crate) fn group_actions(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        grouping: Grouping,
        outcomes: &mut Outcomes,
        mut each: impl FnMut(Action, usize),
    ) {
        outcomes.clear();
        let mut sorter = Sorter { outcomes, keys: &mut ArrayVec::new(), recent: [u16::MAX; 256] };
        if self.phase == Phase::Build {
            self.group_placements(cpu, survey, grouping, &mut sorter, &mut each);
        } else {
            let after =
                self.board.sizes_after_removing(cpu, &survey.regions, survey.legal.removals);
            for tile in survey.legal.removals {
                let action = Action::remove(tile);
                each(
                    action,
                    sorter.add(
                        action,
                        after[tile],
                        (grouping == Grouping::BySizes).then_some(false),
                    ),
                );
            }
        }
        survey.each_card_preview(
            #[inline(always)]
            |preview| each(preview.action, sorter.add_alone(preview)),
        );
    }

    #[inline(always)]
    fn group_placements(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        grouping: Grouping,
        sorter: &mut Sorter,
        mut each: impl FnMut(Action, usize),
    ) {
        let (variants, now) = (self.variants(), survey.regions.sizes);
        // Most placements change no size. Once a variant's group for those is known, they are
        // counted all at once.
        let (mut idle_groups, mut known, mut idle_counts) = ([0; 8], 0, [0u16; 8]);
        self.each_laying(
            cpu,
            survey,
            #[inline(always)]
            |spot, after| {
                let same = bytemuck::cast::<_, u32x8>(after)
                    .simd_eq(u32x8::splat(u32::from_ne_bytes(now)));
                let (same, mut groups) = (same.to_bitmask(), idle_groups);
                let idle = same & known;
                for (variant, count) in idle_counts.iter_mut().enumerate() {
                    *count += u16::from(idle as u16 & 1 << variant != 0);
                }
                for variant in bits(!idle & ((1 << variants) - 1)).map(bounded::<8>) {
                    let flag = (grouping != Grouping::None)
                        .then_some(grouping == Grouping::ByTile && variant >= 3);
                    groups[variant] = sorter.add(Action::lay(spot, variant), after[variant], flag);
                    if same & 1 << variant != 0 && flag.is_some() {
                        (idle_groups[variant], known) = (groups[variant], known | 1 << variant);
                    }
                }
                for (variant, &group) in groups[..variants].iter().enumerate() {
                    each(Action::lay(spot, variant), group);
                }
            },
        );
        for variant in bits(known) {
            sorter.outcomes[idle_groups[variant]].count += idle_counts[variant];
        }
    }

    /// Replaces the contents of `outcomes` with the groups, by ascending action.
    pub fn list_outcomes(&self, grouping: Grouping, outcomes: &mut Outcomes) {
        tuned!(|cpu| self.list_outcomes_with(cpu, &Survey::of(cpu, self), grouping, outcomes));
    }

    /// Too large to be compiled again for each caller.
    #[inline(never)]
    pub(crate) fn list_outcomes_with(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        grouping: Grouping,
        outcomes: &mut Outcomes,
    ) {
        cpu.run(
            #[inline(always)]
            || self.group_actions(cpu, survey, grouping, outcomes, |_, _| ()),
        );
    }

    /// The groups by ascending action, and for each legal action the index of its group.
    ///
    /// ```
    /// use colorcore::{Deal, Game, Grouping, Rules};
    ///
    /// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
    /// let (outcomes, groups) = game.position().outcomes(Grouping::ByTile);
    /// assert_eq!(groups.len(), game.position().count_actions());
    /// assert!(outcomes.len() < groups.len() / 10);
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    pub fn outcomes(&self, grouping: Grouping) -> (Vec<Outcome>, Vec<usize>) {
        let (mut outcomes, mut groups) = (Outcomes::new(), Vec::new());
        tuned!(|cpu| self.group_actions(
            cpu,
            &Survey::of(cpu, self),
            grouping,
            &mut outcomes,
            |_, index| groups.push(index)
        ));
        (outcomes.to_vec(), groups)
    }
}
