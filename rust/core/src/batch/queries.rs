//! What a batch can tell about all of its games at once.

use std::ops::Range;

use crate::context::{Grouping, Outcome, Preview};
use crate::encoding::{
    Entry, Features, GroupFeatures, Half, HeuristicBelief, Observation, PaddedGroups,
    write_observation,
};
use crate::error::Result;
use crate::memory::check_growth;
use crate::parallel::{Cost, Workers};
use crate::policy::{Policy, Seats};
use crate::position::{Action, NUM_ACTIONS};
use crate::rng::Rng;

use super::Batch;

/// More groups than a position has on average, in either phase.
const USUAL_GROUPS: usize = 20;

impl Batch {
    /// Each game's player to move.
    pub fn current_players(&self, out: &mut [i64], workers: Workers) -> Result<()> {
        self.fill(out, Cost::LOOKUP, workers, |_, context, out| {
            *out = context.position.current.into();
        })
    }

    /// Each game's [`Position::key`](crate::Position::key).
    pub fn keys(&self, out: &mut [u64], workers: Workers) -> Result<()> {
        self.fill(out, Cost::ACTION, workers, |_, context, out| *out = context.position.key())
    }

    /// Each game as its player to move sees it, or the player in `seats`.
    pub fn observe(
        &self,
        seats: Option<&[i64]>,
        out: &mut [Observation],
        workers: Workers,
    ) -> Result<()> {
        self.write_observations(seats, out, workers)
    }

    /// Each game as its player to move sees it, in `float16`.
    pub fn observe_halves(&self, out: &mut [Observation<Half>], workers: Workers) -> Result<()> {
        self.write_observations(None, out, workers)
    }

    // Private, or it would be compiled in the caller's crate, where the board's accessors are calls.
    fn write_observations<T: Entry>(
        &self,
        seats: Option<&[i64]>,
        out: &mut [Observation<T>],
        workers: Workers,
    ) -> Result<()> {
        seats.map_or(Ok(()), |seats| self.check_seats(seats))?;
        self.fill(out, Cost::ACTION, workers, |index, context, out| {
            let mover = context.position.current_player();
            let player = seats.map_or(mover, |seats| seats[index] as usize);
            write_observation(&context.position, &context.regions, player, out);
        })
    }

    /// Each game's mask of legal actions.
    pub fn write_masks(&self, out: &mut [[u8; NUM_ACTIONS]], workers: Workers) -> Result<()> {
        self.fill(out, Cost::ACTION, workers, |_, context, out| context.legal().write_mask(out))
    }

    /// The same with a bit for each action.
    pub fn write_packed_masks(
        &self,
        out: &mut [[u8; NUM_ACTIONS / 8]],
        workers: Workers,
    ) -> Result<()> {
        self.fill(out, Cost::LOOKUP, workers, |_, context, out| {
            context.legal().write_packed_mask(out);
        })
    }

    /// Whether each game's action is legal.
    pub fn allows(&self, actions: &[i64], out: &mut [bool], workers: Workers) -> Result<()> {
        self.check_len("actions", actions.len())?;
        self.fill(out, Cost::LOOKUP, workers, |index, context, out| {
            *out = context.allows(Action::from_id(actions[index]));
        })
    }

    /// Each game's number of legal actions.
    pub fn count_actions(&self, out: &mut [i64], workers: Workers) -> Result<()> {
        self.fill(out, Cost::LOOKUP, workers, |_, context, out| *out = context.legal().len() as i64)
    }

    /// Fills each game's slice, which has an entry for each of its legal actions.
    pub fn list_actions(&self, out: &mut [&mut [i64]], workers: Workers) -> Result<()> {
        self.fill(out, Cost::ACTION, workers, |_, context, out| {
            let mut ids = out.iter_mut();
            let write = |run: Range<usize>| run.zip(&mut ids).for_each(|(n, id)| *id = n as i64);
            context.legal().each_run(write);
        })
    }

    /// What each legal action of each game would do.
    pub fn preview(&self, out: &mut [Preview], workers: Workers) -> Result<()> {
        self.fill(out, Cost::LOOKAHEAD, workers, |_, context, out| context.preview(out))
    }

    /// How many groups and legal actions the picked games have. The first is a generous guess.
    pub fn count_groups(&self, grouping: Grouping, picked: &[bool]) -> (usize, usize) {
        let games = self.games.iter().zip(picked).filter(|(_, picked)| **picked);
        let most = if grouping == Grouping::None { NUM_ACTIONS } else { USUAL_GROUPS };
        let counts = games.map(|(game, _)| game.context.legal().len());
        counts.fold((0, 0), |(groups, actions), count| (groups + count.min(most), actions + count))
    }

    /// Each picked game's groups of actions, with `features` or with none. Other games have no group.
    pub fn groups(
        &mut self,
        grouping: Grouping,
        features: bool,
        picked: &[bool],
        workers: Workers,
    ) -> Result<Vec<GroupFeatures>> {
        self.check_len("picked", picked.len())?;
        let initial = &HeuristicBelief::default();
        if features {
            self.check_belief_fits(initial, Some(picked))?;
        }
        let (groups, actions) = self.count_groups(grouping, picked);
        let group_bytes = size_of::<Outcome>() + usize::from(features) * size_of::<Features>();
        let lists = 2 * picked.len() * size_of::<GroupFeatures>();
        check_growth(lists + groups * group_bytes + actions * size_of::<u16>())?;

        let mut found = vec![GroupFeatures::default(); picked.len()];
        self.update(&mut found, Cost::LOOKAHEAD, workers, |index, game, out| {
            if !picked[index] || game.is_over() {
                return;
            }
            if features {
                *out = GroupFeatures::new(game.context_with(initial), grouping);
            } else {
                (out.outcomes, out.groups) = game.context.outcomes(grouping);
            }
        })?;
        Ok(found)
    }

    /// Every game's groups and their features, padded to one shape.
    pub fn padded_groups(&mut self, out: &mut [PaddedGroups], workers: Workers) -> Result<()> {
        let initial = &HeuristicBelief::default();
        self.check_belief_fits(initial, None)?;
        self.update(out, Cost::LOOKAHEAD, workers, |_, game, out| {
            out.write_from(game.context_with(initial));
        })
    }

    /// An action for each picked game, by the game's own fork of `rng`. The other entries, and those of
    /// finished games, are -1.
    /// `policies` has one for all players, or one for each.
    pub fn choose(
        &mut self,
        policies: &[&dyn Policy],
        rng: &Rng,
        picked: &[bool],
        out: &mut [i64],
        workers: Workers,
    ) -> Result<()> {
        self.check_len("picked", picked.len())?;
        let seats = Seats::new(policies, self.players)?;
        seats.0.iter().try_for_each(|seat| self.check_seat_fits(seat, Some(picked)))?;
        self.update(out, seats.cost(), workers, |index, game, out| {
            *out = -1;
            if picked[index] && !game.is_over() {
                let rng = &mut rng.fork(index as u64);
                *out = seats
                    .mover(&game.context)
                    .choose(&mut game.context, &game.history, rng)
                    .0
                    .into();
            }
        })
    }
}
