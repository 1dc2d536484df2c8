//! All that a learner is told of the choices in one position.

use crate::cpu::{Cpu, tuned};
use crate::game::{Grouping, Outcome, Outcomes, Position, Survey};

use super::{Features, NUM_FEATURES};

/// One game's groups of actions, their features, and the index of each legal action's group.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the type's text lists them")]
pub struct Groups {
    pub outcomes: Vec<Outcome>,
    pub features: Vec<Features>,
    pub groups: Vec<usize>,
}

impl Position {
    /// [`Position::outcomes`] together with [`Position::write_features`].
    pub fn groups(&self, grouping: Grouping) -> Groups {
        tuned!(|cpu| self.groups_with(cpu, &Survey::of(cpu, self), grouping))
    }

    pub(crate) fn groups_with(&self, cpu: impl Cpu, survey: &Survey, grouping: Grouping) -> Groups {
        let (mut outcomes, mut groups) =
            (Outcomes::new(), Vec::with_capacity(self.count_with(survey.legal)));
        cpu.run(
            #[inline(always)]
            || {
                self.group_actions(cpu, survey, grouping, &mut outcomes, |_, index| {
                    groups.push(index);
                });
                let mut features = vec![[0.0; NUM_FEATURES]; outcomes.len()];
                self.write_features_with(cpu, survey, &outcomes, &mut features);
                Groups { outcomes: outcomes.to_vec(), features, groups }
            },
        )
    }
}
