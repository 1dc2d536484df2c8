//! The network as a policy.

use crate::cpu::tuned;
use crate::game::{Phase, Position, Survey};
use crate::net::{Beliefs, Network};
use crate::rng::Rng;
use crate::tuning::looks;

/// Plays to the end, and returns the number of actions. The players revise `beliefs` as they go.
pub(crate) fn play_out(
    network: &Network,
    mut beliefs: Beliefs,
    position: &mut Position,
    rng: &mut Rng,
) -> u32 {
    let mut actions = 0;
    tuned!(|cpu| {
        let survey = &mut Survey::of(cpu, position);
        while position.phase != Phase::Over {
            let guess = beliefs.guess(position, position.current_player());
            let action = network.best((position, survey), &guess, looks::ALONE, rng);
            beliefs.note(network, (position, survey), action);
            survey.apply(cpu, position, action, rng);
            actions += 1;
        }
    });
    actions
}
