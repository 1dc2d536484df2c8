//! Rating a few dozen of a position's hundreds of actions.
//!
//! The placements of a group lead to the same sizes, and differ only in shape. So one of each group is
//! rated first. Each further *look* then goes to a random placement of the most promising group.

use arrayvec::ArrayVec;

use crate::context::{Context, GroupIndices, Grouping, Outcome, Outcomes};
use crate::position::{Action, NUM_ACTIONS};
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
    forecast: &dyn Fn(Outcome) -> [f32; 4],
    looks: usize,
    rng: &mut Rng,
) -> Vec<Rated> {
    let position = context.position();
    let mut outcomes = Outcomes::new();
    let mut sampler = GroupSampler::default();
    sampler.fill(context, &mut outcomes);
    let scale = f32::from(position.players) / f32::from(position.players - 1);
    let count = sampler.actions.len().min(outcomes.len().saturating_add(looks));
    let rate = |look| {
        let group = if look < outcomes.len() { look } else { sampler.most_promising() };
        let action = sampler.draw(group, rng);
        let gain =
            scale * forecast(Outcome { action, ..outcomes[group] })[position.current_player()];
        let priority = &mut sampler.groups[group].priority;
        *priority = (*priority - PRIORITY_DECAY).max(gain);
        Rated { action, gain, group }
    };
    (0..count).map(rate).collect()
}

/// The actions that have not been rated yet.
#[derive(Default)]
struct GroupSampler {
    /// Group by group.
    actions: ArrayVec<Action, NUM_ACTIONS>,
    groups: ArrayVec<Group, NUM_ACTIONS>,
}

/// A range of [`GroupSampler::actions`].
struct Group {
    start: u16,
    len: u16,
    /// Its best gain, less the decay of the looks since.
    priority: f32,
}

impl GroupSampler {
    /// In place, since the lists are large.
    fn fill(&mut self, context: &Context, outcomes: &mut Outcomes) {
        let mut indices = GroupIndices::new();
        let mut start = 0;
        context.list_groups(Grouping::ByTile, outcomes, &mut indices);
        for outcome in outcomes {
            self.groups.push(Group { start, len: 0, priority: f32::MIN });
            start += outcome.count;
        }
        self.actions.extend(indices.iter().map(|_| Action::default()));
        let mut indices = indices.iter();
        context.legal().each_run(|ids| {
            for (id, &index) in ids.zip(&mut indices) {
                let group = &mut self.groups[usize::from(index)];
                self.actions[usize::from(group.start + group.len)] = Action(id as u16);
                group.len += 1;
            }
        });
    }

    fn most_promising(&self) -> usize {
        let left = self.groups.iter().enumerate().filter(|(_, group)| group.len > 0);
        left.max_by(|x, y| x.1.priority.total_cmp(&y.1.priority)).map_or(0, |(index, _)| index)
    }

    fn draw(&mut self, group: usize, rng: &mut Rng) -> Action {
        let group = &mut self.groups[group];
        let left = &mut self.actions[group.start.into()..][..group.len.into()];
        group.len -= 1;
        left.swap(rng.below(left.len() as u32) as usize, group.len.into());
        left[usize::from(group.len)]
    }
}
