//! Rating a few dozen of a position's hundreds of actions.
//!
//! The placements of a group lead to the same sizes, and differ only in shape. So one of each group is
//! rated first. Each further *look* then goes to another placement of the most promising group.

use std::hint::select_unpredictable;

use crate::context::{Context, Groups, Outcome};
use crate::position::Action;
use crate::rng::Rng;

/// The points that a group's priority loses with each look that finds nothing better.
const PRIORITY_DECAY: f32 = 0.1;
/// A prime above the size of any group, so that steps of this length meet each member once.
const STRIDE: u16 = 7919;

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
    let outcomes = groups.outcomes;
    let scale = f32::from(position.players) / f32::from(position.players - 1);
    let actions: usize = outcomes.iter().map(|one| usize::from(one.count)).sum();
    let count = actions.min(outcomes.len().saturating_add(looks));
    let mut unrated: Vec<_> = outcomes.iter().map(|one| Unrated::new(one.count, rng)).collect();
    let mut rated = Vec::with_capacity(count);
    while rated.len() < count {
        let (group, rival) = if rated.len() < outcomes.len() {
            (rated.len(), f32::MAX)
        } else {
            most_promising(&unrated)
        };
        let left = &mut unrated[group];
        groups.with_members(outcomes[group], |member| {
            loop {
                let outcome = member(left.draw());
                let gain = scale * forecast(outcome)[position.current_player()];
                rated.push(Rated { action: outcome.action, gain, group });
                let priority = (left.priority - PRIORITY_DECAY).max(gain);
                left.priority = if left.len > 0 { priority } else { f32::NEG_INFINITY };
                if left.priority <= rival || rated.len() == count {
                    break;
                }
            }
        });
    }
    rated
}

/// The actions of a group that have not been rated yet.
struct Unrated {
    len: u16,
    /// The size of the whole group, and the rank in it of the last action that was drawn.
    count: u16,
    rank: u16,
    /// The group's best gain, less the decay of the looks since.
    priority: f32,
}

impl Unrated {
    fn new(count: u16, rng: &mut Rng) -> Self {
        let rank = if count > 1 { rng.below(count.into()) as u16 } else { 0 };
        Self { len: count, count, rank, priority: f32::MIN }
    }

    fn draw(&mut self) -> u16 {
        self.len -= 1;
        self.rank = (self.rank + STRIDE) % self.count;
        self.rank
    }
}

/// The group with the highest priority, and the next highest priority.
fn most_promising(groups: &[Unrated]) -> (usize, f32) {
    let mut best = 0;
    let mut highest = f32::NEG_INFINITY;
    let mut second = f32::NEG_INFINITY;
    for (index, &Unrated { priority, len, .. }) in groups.iter().enumerate() {
        let higher = (priority >= highest) & (len > 0);
        best = select_unpredictable(higher, index, best);
        second = second.max(select_unpredictable(higher, highest, priority));
        highest = select_unpredictable(higher, priority, highest);
    }
    (best, second)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn enough_looks_rate_every_action_once() {
        for game in whole_game(1).step_by(3) {
            let rated = Network::SHIPPED.rate(&game.context(None), None, usize::MAX, &mut rng(1));
            let mut actions: Vec<_> = rated.iter().map(|one| one.action).collect();
            actions.sort();
            assert_eq!(actions, game.position().legal_actions());
        }
    }

    #[test]
    fn looks_go_to_the_best_group() {
        let context = played(2, 1, &Greedy, 10).context(None);
        let best = *context.groups().iter().max_by_key(|one| one.count).unwrap();
        let mut forecast = |one: Outcome| [f32::from(one.count == best.count); 4];
        let rated = rate_actions(&context, &mut forecast, 9, &mut rng(1));
        assert!(rated[context.groups().len()..].iter().map(|one| one.gain).eq([2.0; 9]));
    }
}
