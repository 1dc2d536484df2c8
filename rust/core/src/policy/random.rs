//! The uniform policy.

use crate::context::Context;
use crate::cpu::{Portable, dispatch};
use crate::error::Result;
use crate::game::View;
use crate::parallel::Cost;
use crate::position::Action;
use crate::rng::Rng;

use super::Policy;

/// Plays each legal action with the same probability.
///
/// ```
/// use colorcore::{Deal, Game, Policy, Random, Rng, Rules};
///
/// let context = Game::new(2, Rules::default(), &Deal::seeded(7))?.context(None);
/// assert!(context.legal().contains(Random.choose(&context, &mut Rng::seeded(1))));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Random;

impl Policy for Random {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        dispatch!(|cpu| context.legal().sample(cpu, rng))
    }

    fn cost(&self) -> Cost {
        Cost::LOOKUP
    }

    fn is_uniform(&self) -> bool {
        true
    }

    /// It needs no regions, so it saves making a context.
    fn choose_for(&self, view: &View, seed: u64) -> Result<Action> {
        Ok(view.in_turn()?.position().legal().sample(Portable, &mut Rng::seeded(seed)))
    }
}
