//! What a batch can tell about all of its games at once.

use std::ops::Range;

use crate::context::{Grouping, Preview};
use crate::encoding::{
    GroupFeatures, HeuristicBelief, Observation, PaddedGroups, write_observation,
};
use crate::error::Result;
use crate::parallel::{Cost, Workers};
use crate::policy::Policy;
use crate::position::{Action, NUM_ACTIONS, Phase};
use crate::rng::Rng;

use super::{Batch, choose};

impl Batch {
    /// Each game's player to move.
    pub fn current_players(&self, out: &mut [i64], workers: Workers) -> Result<()> {
        self.fill(out, Cost::LOOKUP, workers, |_, context, out| {
            *out = context.position.current.into();
        })
    }

    /// Each game as its player to move sees it, or the player in `seats`.
    pub fn observe(
        &self,
        seats: Option<&[i64]>,
        out: &mut [Observation],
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

    /// Each game's groups of actions.
    pub fn groups(
        &mut self,
        grouping: Grouping,
        out: &mut [GroupFeatures],
        workers: Workers,
    ) -> Result<()> {
        let initial = &HeuristicBelief::default();
        self.check_belief_fits(initial)?;
        self.update(out, Cost::LOOKAHEAD, workers, |_, game, out| {
            *out = GroupFeatures::new(game.context_with(initial), grouping);
        })
    }

    /// The same, padded to one shape.
    pub fn padded_groups(&mut self, out: &mut [PaddedGroups], workers: Workers) -> Result<()> {
        let initial = &HeuristicBelief::default();
        self.check_belief_fits(initial)?;
        self.update(out, Cost::LOOKAHEAD, workers, |_, game, out| {
            out.write_from(game.context_with(initial));
        })
    }

    /// One action for each game, by the game's own fork of `rng`. A finished game's entry is left alone.
    pub fn choose(
        &mut self,
        policy: &dyn Policy,
        rng: &Rng,
        out: &mut [i64],
        workers: Workers,
    ) -> Result<()> {
        policy.belief().map_or(Ok(()), |initial| self.check_belief_fits(&*initial))?;
        self.update(out, policy.cost(), workers, |index, game, out| {
            if game.context.position.phase != Phase::Over {
                let rng = &mut rng.fork(index as u64);
                *out = choose(policy, &mut game.context, &game.history, rng).0.into();
            }
        })
    }
}
