//! The network as a policy.

use crate::cpu::tuned;
use crate::game::{Phase, Position, Survey};
use crate::net::{Network, Tells};
use crate::rng::Rng;
use crate::tuning::looks;

/// Plays to the end, and returns the number of actions. Hands are read from `tells` and these actions.
pub(crate) fn play_out(
    network: &Network,
    mut tells: Tells,
    position: &mut Position,
    rng: &mut Rng,
) -> u32 {
    let mut actions = 0;
    tuned!(|cpu| {
        let survey = &mut Survey::of(cpu, position);
        while position.phase != Phase::Over {
            let guess = network.guess(position, survey, &tells, position.current_player());
            let action = network.best((position, survey), &guess, looks::ALONE, rng);
            tells.note(position, survey, action);
            survey.apply(cpu, position, action, rng);
            actions += 1;
        }
    });
    actions
}
