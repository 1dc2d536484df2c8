//! Pruning: the few actions that are worth a search, out of hundreds, best first.

use crate::game::{Action, Position, Survey};
use crate::net::{Holdings, Network};
use crate::rng::Rng;
use crate::tuning::root::REPEAT;

/// An action, and how many points it seems to lose against the best at first sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub action: Action,
    pub regret: f32,
}

/// One action of each group and `looks` more, as the network ranks them.
///
/// The placements of a group are much alike, so each further one counts as a little worse. That
/// makes room for other groups.
pub(super) fn best(
    network: &Network,
    (position, survey): (&Position, &Survey),
    guess: &Holdings,
    looks: usize,
    rng: &mut Rng,
) -> Vec<Candidate> {
    let mut rated = Vec::with_capacity(32);
    network.rate((position, survey), guess, looks, rng, |one| rated.push(one));
    rated.sort_by(|x, y| y.gain.total_cmp(&x.gain));
    let mut repeats = vec![0.0; rated.len()];
    let mut found = Vec::with_capacity(rated.len());
    for one in &rated {
        found.push(Candidate {
            action: one.action,
            regret: rated[0].gain - one.gain + repeats[one.group],
        });
        repeats[one.group] += REPEAT;
    }
    found.sort_by(|x, y| x.regret.total_cmp(&y.regret));
    found
}
