//! A position's groups of actions with their features, as lists or padded to one shape.

use crate::context::{Context, Grouping, Outcome};
use crate::game::Game;

use super::{Features, HeuristicBelief, NUM_FEATURES, write_features};

/// More than the second phase can fill, with 32 removals and 10 cards. The first rarely needs 30.
pub const PADDED_GROUPS: usize = 48;

/// The mover's groups of actions. The features use only what the mover can see.
///
/// ```
/// use colorcore::{Deal, Game, GroupFeatures, Grouping, Rules};
///
/// let found = GroupFeatures::of(&Game::new(2, Rules::default(), &Deal::seeded(7))?, Grouping::ByTile);
/// assert_eq!(found.features.len(), found.outcomes.len());
/// assert_ne!(found.features[0], found.features[1]);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupFeatures {
    /// The groups, by ascending action.
    pub outcomes: Vec<Outcome>,
    /// A row for each.
    pub features: Vec<Features>,
    /// For each legal action, the index of its group.
    pub groups: Vec<u16>,
}

impl GroupFeatures {
    /// Those of a game as it stands.
    pub fn of(game: &Game, grouping: Grouping) -> Self {
        Self::new(&game.context(Some(&HeuristicBelief::default())), grouping)
    }

    /// The context must follow a [`HeuristicBelief`].
    pub(crate) fn new(context: &Context, grouping: Grouping) -> Self {
        let (outcomes, groups) = context.outcomes(grouping);
        let mut features = vec![[0.0; NUM_FEATURES]; outcomes.len()];
        write_features(context, HeuristicBelief::of(context), &outcomes, &mut features);
        Self { outcomes, features, groups }
    }
}

/// Where to write the mover's groups for a learner that needs arrays of one shape.
///
/// ```
/// use colorcore::{Deal, Game, PADDED_GROUPS, NUM_FEATURES, PaddedGroups, Rules};
///
/// let mut padded = PaddedGroups {
///     features: &mut [[0.0; NUM_FEATURES]; PADDED_GROUPS],
///     actions: &mut [0; PADDED_GROUPS],
/// };
/// padded.write(&Game::new(2, Rules::default(), &Deal::seeded(7))?);
/// assert_eq!((padded.actions[0], padded.actions[47]), (0, -1));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Debug)]
pub struct PaddedGroups<'a> {
    /// A row for each group, by ascending action, and then zeros.
    pub features: &'a mut [Features; PADDED_GROUPS],
    /// The id that stands for each group, and then -1.
    pub actions: &'a mut [i64; PADDED_GROUPS],
}

impl PaddedGroups<'_> {
    /// Writes the groups of a game as it stands.
    pub fn write(&mut self, game: &Game) {
        self.write_from(&game.context(Some(&HeuristicBelief::default())));
    }

    /// The context must follow a [`HeuristicBelief`].
    pub(crate) fn write_from(&mut self, context: &Context) {
        let mut outcomes = context.groups().to_vec();
        make_fit(&mut outcomes, PADDED_GROUPS);
        write_features(context, HeuristicBelief::of(context), &outcomes, self.features);
        self.features[outcomes.len()..].fill([0.0; NUM_FEATURES]);
        *self.actions =
            std::array::from_fn(|n| outcomes.get(n).map_or(-1, |one| one.action.0.into()));
    }
}

/// Drops the last groups of placements until `room` are left. Every card keeps its place.
fn make_fit(outcomes: &mut Vec<Outcome>, room: usize) {
    if let Some(surplus) = outcomes.len().checked_sub(room) {
        let tiles = outcomes.partition_point(|one| one.action.card().is_none());
        outcomes.drain(tiles - surplus..tiles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn groups_that_do_not_fit_lose_their_last_placements_and_no_card() {
        let (all, _) = Context::new(begin(&building()).position()).outcomes(Grouping::None);
        let mut fitted = all.clone();
        make_fit(&mut fitted, PADDED_GROUPS);
        assert!(all.len() > PADDED_GROUPS && all[all.len() - 1].action.card().is_some());
        assert_eq!(fitted[..], [&all[..PADDED_GROUPS - 1], &all[all.len() - 1..]].concat());
    }
}
