//! Who plays by which policy.

use arrayvec::ArrayVec;

use crate::context::{Belief, Context};
use crate::error::{Result, ensure};
use crate::game::History;
use crate::parallel::Cost;
use crate::position::Action;
use crate::rng::Rng;

use super::Policy;

/// A policy, with its belief as it is before any action. That is made once for all games of a call.
pub(crate) struct Seat<'a> {
    pub policy: &'a dyn Policy,
    pub initial: Option<Box<dyn Belief>>,
}

impl<'a> Seat<'a> {
    pub fn new(policy: &'a dyn Policy) -> Self {
        Self { policy, initial: policy.belief() }
    }

    /// Chooses in a game whose context may not have the policy's belief yet.
    #[inline(always)]
    pub fn choose(&self, context: &mut Context, history: &History, rng: &mut Rng) -> Action {
        if let Some(initial) = &self.initial {
            history.ensure_belief(context, &**initial);
        }
        self.policy.choose(context, rng)
    }
}

/// A policy for each player.
pub(crate) struct Seats<'a>(pub ArrayVec<Seat<'a>, 4>);

impl<'a> Seats<'a> {
    /// From one policy for all players, or one for each.
    pub fn new(policies: &[&'a dyn Policy], players: usize) -> Result<Self> {
        let given = policies.len();
        ensure!(given == 1 || given == players, "there are {players} seats, but {given} policies");
        Ok(Self(policies.iter().copied().cycle().take(players).map(Seat::new).collect()))
    }

    /// The seat of the player to move.
    #[inline(always)]
    pub fn mover(&self, context: &Context) -> &Seat<'a> {
        &self.0[context.position.current_player()]
    }

    /// That of the slowest policy.
    pub fn cost(&self) -> Cost {
        self.0.iter().map(|seat| seat.policy.cost()).fold(Cost::LOOKUP, Cost::max)
    }

    pub fn is_uniform(&self) -> bool {
        self.0.iter().all(|seat| seat.policy.is_uniform())
    }
}
