//! The legal actions in groups. Some 390 placements lead to only 8 or 9 different results.

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, tuned};
use crate::pieces::Sizes;

use super::{Action, NUM_ACTIONS, Position, Preview, Survey};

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

impl From<Preview> for Outcome {
    /// A group of one.
    #[inline(always)]
    fn from(Preview { action, sizes, points }: Preview) -> Self {
        Self { action, sizes, points, count: 1 }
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
        // The key of each group, and the groups that were met lately by a hash of it.
        let (mut keys, mut recent) = (ArrayVec::<u64, NUM_ACTIONS>::new(), [u16::MAX; 256]);
        let by_tile = usize::from(grouping == Grouping::ByTile);
        self.each_tile_preview(
            cpu,
            survey,
            #[inline(always)]
            |preview, tile| {
                let mut index = outcomes.len();
                if grouping != Grouping::None {
                    let key = u64::from(u32::from_le_bytes(preview.sizes))
                        | ((tile * by_tile) as u64) << 32;
                    let hint =
                        &mut recent[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize];
                    if keys.get(usize::from(*hint)) != Some(&key) {
                        *hint = keys.iter().position(|&other| other == key).unwrap_or(index) as u16;
                        keys.extend((usize::from(*hint) == index).then_some(key));
                    }
                    index = usize::from(*hint);
                }
                match outcomes.get_mut(index) {
                    Some(outcome) => outcome.count += 1,
                    None => outcomes.push(preview.into()),
                }
                each(preview.action, index);
            },
        );
        survey.each_card_preview(
            #[inline(always)]
            |preview| {
                each(preview.action, outcomes.len());
                outcomes.push(preview.into());
            },
        );
    }

    /// Replaces the contents of `outcomes` with the groups, by ascending action.
    pub fn list_outcomes(&self, grouping: Grouping, outcomes: &mut Outcomes) {
        tuned!(|cpu| self.group_actions(
            cpu,
            &Survey::of(cpu, self),
            grouping,
            outcomes,
            |_, _| ()
        ));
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
