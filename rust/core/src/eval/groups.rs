//! All that a learner is told of the choices in one position.

use crate::cpu::{Cpu, Lanes, tuned};
use crate::game::{Game, Grouping, Outcome, Outcomes, Position, Survey};

use super::{Features, Leanings, NUM_FEATURES};

/// One game's groups of actions, their features, and the index of each legal action's group.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the type's text lists them")]
pub struct Groups {
    pub outcomes: Vec<Outcome>,
    pub features: Vec<Features>,
    pub groups: Vec<usize>,
}

impl Game {
    /// [`Position::outcomes`] with their features, which use only what the mover can see.
    ///
    /// ```
    /// use colorcore::{Deal, Game, Grouping, Rules};
    ///
    /// let found = Game::new(2, Rules::default(), &Deal::seeded(7))?.groups(Grouping::ByTile);
    /// assert_eq!(found.features.len(), found.outcomes.len());
    /// assert_ne!(found.features[0], found.features[1]);
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    pub fn groups(&self, grouping: Grouping) -> Groups {
        let (position, guess) = (self.position(), Leanings::guess_in(self));
        tuned!(|cpu| position.groups(cpu, &Survey::of(cpu, position), guess, grouping))
    }
}

impl Position {
    pub(crate) fn groups(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        guess: Lanes,
        grouping: Grouping,
    ) -> Groups {
        let (mut outcomes, mut groups) =
            (Outcomes::new(), Vec::with_capacity(self.count_with(survey.legal)));
        cpu.run(
            #[inline(always)]
            || {
                self.group_actions(cpu, survey, grouping, &mut outcomes, |_, index| {
                    groups.push(index);
                });
                let mut features = vec![[0.0; NUM_FEATURES]; outcomes.len()];
                self.write_features(cpu, survey, guess, &outcomes, &mut features);
                Groups { outcomes: outcomes.to_vec(), features, groups }
            },
        )
    }
}
