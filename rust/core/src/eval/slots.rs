//! A position's groups of actions in a fixed number of slots, for learners that need one shape.

use crate::cpu::{Cpu, Lanes, tuned};
use crate::game::{Game, Grouping, Outcomes, Position, Survey};

use super::{Features, Leanings, NUM_FEATURES};

/// More than the second phase can fill, with 32 removals and 10 cards. The first rarely needs 30.
pub const NUM_SLOTS: usize = 48;

/// The features of each slot's group, and zeros for an empty slot.
pub type SlotFeatures = [Features; NUM_SLOTS];
/// The id that stands for each slot's group, and -1 for an empty slot.
pub type SlotActions = [i64; NUM_SLOTS];

/// Drops the last groups of placements until `room` are left. Every card keeps its place.
pub(crate) fn make_fit(outcomes: &mut Outcomes, room: usize) {
    if let Some(surplus) = outcomes.len().checked_sub(room) {
        let tiles = outcomes.partition_point(|one| one.action.card().is_none());
        outcomes.drain(tiles - surplus..tiles);
    }
}

impl Game {
    /// Fills the first slots with the mover's groups, by ascending action.
    pub fn write_slots(&self, features: &mut SlotFeatures, actions: &mut SlotActions) {
        let (position, guess) = (self.position(), Leanings::guess_in(self));
        tuned!(|cpu| position.write_slots(
            cpu,
            &Survey::of(cpu, position),
            guess,
            features,
            actions
        ));
    }
}

impl Position {
    pub(crate) fn write_slots(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        guess: Lanes,
        features: &mut SlotFeatures,
        actions: &mut SlotActions,
    ) {
        let mut outcomes = Outcomes::new();
        cpu.run(
            #[inline(always)]
            || {
                self.group_actions(cpu, survey, Grouping::ByTile, &mut outcomes, |_, _| ());
                make_fit(&mut outcomes, NUM_SLOTS);
                self.write_features(cpu, survey, guess, &outcomes, features);
            },
        );
        features[outcomes.len()..].fill([0.0; NUM_FEATURES]);
        *actions =
            std::array::from_fn(|slot| outcomes.get(slot).map_or(-1, |one| one.action.0.into()));
    }
}
