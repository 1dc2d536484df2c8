//! Rating a few dozen of a position's hundreds of actions.
//!
//! The placements of a group lead to the same sizes, and differ only in shape. So one of each group is
//! rated first. Each further *look* then goes to a random placement of the most promising group.

use std::hint::select_unpredictable;

use crate::context::{Context, Groups, Outcome};
use crate::position::Action;
use crate::rng::Rng;

/// The points that a group's priority loses with each look that finds nothing better.
const PRIORITY_DECAY: f32 = 0.1;

/// An action, and what the mover may expect from it.
///
/// ```
/// use colorcore::{Deal, Evaluation, Game, Network, Rng, Rules};
///
/// let context = Game::new(2, Rules::default(), &Deal::seeded(7))?.context(None);
/// let rated = Network::SHIPPED.rate(&context, None, 8, &mut Rng::seeded(1));
/// assert!(rated.iter().all(|one| context.legal().contains(one.action)));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rated {
    /// The action.
    pub action: Action,
    /// The lead over the mean opponent, plus a constant that all actions of the position share.
    pub gain: f32,
    /// The index of its group.
    pub group: usize,
}

/// See [`Evaluation::rate`](super::Evaluation::rate). `forecast` gives each player's points above
/// the mean.
pub(crate) fn rate_actions(
    context: &Context,
    forecast: &mut dyn FnMut(Outcome) -> [f32; 4],
    looks: usize,
    rng: &mut Rng,
) -> Vec<Rated> {
    let position = context.position();
    let mut groups = Groups::empty(context);
    groups.fill();
    let outcomes = &groups.outcomes;
    let mut sampler = GroupSampler::new(outcomes);
    let scale = f32::from(position.players) / f32::from(position.players - 1);
    let count = sampler.ranks.len().min(outcomes.len().saturating_add(looks));
    let mut rated = Vec::with_capacity(count);
    for look in 0..count {
        let group = if look < outcomes.len() { look } else { sampler.most_promising() };
        let outcome = groups.member(outcomes[group], sampler.draw(group, rng));
        let gain = scale * forecast(outcome)[position.current_player()];
        let priority = &mut sampler.groups[group].priority;
        *priority = (*priority - PRIORITY_DECAY).max(gain);
        rated.push(Rated { action: outcome.action, gain, group });
    }
    rated
}

/// The actions that have not been rated yet.
struct GroupSampler {
    /// Group by group, each action's rank in its group.
    ranks: Vec<u16>,
    groups: Vec<Unrated>,
}

/// A range of [`GroupSampler::ranks`].
struct Unrated {
    start: u16,
    len: u16,
    /// The group's best gain, less the decay of the looks since.
    priority: f32,
}

impl GroupSampler {
    fn new(outcomes: &[Outcome]) -> Self {
        let mut ranks = Vec::with_capacity(outcomes.iter().map(|one| usize::from(one.count)).sum());
        let list = |outcome: &Outcome| {
            let start = ranks.len() as u16;
            ranks.extend(0..outcome.count);
            Unrated { start, len: outcome.count, priority: f32::MIN }
        };
        let groups = outcomes.iter().map(list).collect();
        Self { ranks, groups }
    }

    /// The last of those with the highest priority.
    fn most_promising(&self) -> usize {
        let mut best = 0;
        let mut highest = f32::MIN;
        for (index, group) in self.groups.iter().enumerate() {
            let priority = select_unpredictable(group.len > 0, group.priority, f32::NEG_INFINITY);
            best = select_unpredictable(priority >= highest, index, best);
            highest = if priority > highest { priority } else { highest };
        }
        best
    }

    fn draw(&mut self, group: usize, rng: &mut Rng) -> u16 {
        let group = &mut self.groups[group];
        let left = &mut self.ranks[group.start.into()..][..group.len.into()];
        group.len -= 1;
        left.swap(rng.below(left.len() as u32) as usize, group.len.into());
        left[usize::from(group.len)]
    }
}
