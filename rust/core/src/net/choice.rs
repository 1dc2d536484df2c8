//! Choosing an action by the judge's word.

use arrayvec::ArrayVec;

use crate::cpu::tuned;
use crate::error::Result;
use crate::game::{
    Action, Actions, Game, Grouping, NUM_ACTIONS, Outcome, Outcomes, Position, Survey, View,
};
use crate::rng::{Rng, Stream};
use crate::tuning::looks;

use super::{Holdings, Network, Scene};

/// An action, and the lead over the mean opponent that the mover may expect to gain with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rated {
    pub action: Action,
    pub gain: f32,
    /// The index of its group.
    pub group: usize,
}

impl Network {
    /// Calls `each` with one action of every group, and then with `looks` more from the promising
    /// ones. The placements of a group differ only in shape.
    pub(crate) fn rate(
        &self,
        (position, survey): (&Position, &Survey),
        guess: &Holdings,
        looks: usize,
        rng: &mut Rng,
        mut each: impl FnMut(Rated),
    ) {
        let (mut outcomes, mut groups) = (Outcomes::new(), Groups::default());
        groups.fill(position, survey, &mut outcomes);
        let scene = Scene::new(position, survey, Some(guess));
        let scale = f32::from(position.players) / f32::from(position.players - 1);
        for look in 0..groups.actions.len().min(outcomes.len().saturating_add(looks)) {
            let group = if look < outcomes.len() { look } else { groups.most_promising() };
            let action = groups.draw(group, rng);
            let gains = scene.gains(self, Outcome { action, ..outcomes[group] });
            let gain = scale * gains[position.current_player()];
            let promise = &mut groups.list[group].promise;
            *promise = (*promise - looks::WEAR).max(gain);
            each(Rated { action, gain, group });
        }
    }

    /// The best action found. The game must not be over.
    pub(crate) fn best(
        &self,
        (position, survey): (&Position, &Survey),
        guess: &Holdings,
        looks: usize,
        rng: &mut Rng,
    ) -> Action {
        let mut best = Rated { action: Action::default(), gain: f32::MIN, group: 0 };
        self.rate((position, survey), guess, looks, rng, |one| {
            best = if one.gain > best.gain { one } else { best };
        });
        best.action
    }

    /// The mover's action, from what they can see of `game`, which is not over.
    pub(crate) fn action(&self, game: &Game, rng: &mut Rng) -> Action {
        let (survey, guess) = self.read(game);
        self.best((game.position(), &survey), &guess, looks::ALONE, rng)
    }

    /// The action that it plays for the view's player, with no search.
    pub fn choose(&self, view: &View, seed: u64) -> Result<Action> {
        view.check_turn().map_err(|reason| reason.refuse("a move"))?;
        Ok(self.action(view.stand_in(), &mut Rng::new(seed, Stream::Bot)))
    }
}

/// The actions that have not been judged yet.
#[derive(Default)]
struct Groups {
    /// Group by group.
    actions: Actions,
    list: ArrayVec<Group, NUM_ACTIONS>,
}

struct Group {
    start: u16,
    len: u16,
    /// Its best gain, worn down by each look that finds no better.
    promise: f32,
}

impl Groups {
    /// In place, since the lists are large.
    fn fill(&mut self, position: &Position, survey: &Survey, outcomes: &mut Outcomes) {
        let (mut members, mut start) = (ArrayVec::<_, NUM_ACTIONS>::new(), 0);
        tuned!(|cpu| position.group_actions(
            cpu,
            survey,
            Grouping::ByTile,
            outcomes,
            #[inline(always)]
            |action, group| members.push((action, group as u16)),
        ));
        for outcome in outcomes {
            self.list.push(Group { start, len: 0, promise: f32::MIN });
            start += outcome.count;
        }
        self.actions.extend(members.iter().map(|&(action, _)| action));
        for &(action, group) in &members {
            let group = &mut self.list[usize::from(group)];
            self.actions[usize::from(group.start + group.len)] = action;
            group.len += 1;
        }
    }

    fn most_promising(&self) -> usize {
        let left = self.list.iter().enumerate().filter(|(_, group)| group.len > 0);
        left.max_by(|x, y| x.1.promise.total_cmp(&y.1.promise)).map_or(0, |(index, _)| index)
    }

    fn draw(&mut self, group: usize, rng: &mut Rng) -> Action {
        let group = &mut self.list[group];
        let left = &mut self.actions[group.start.into()..][..group.len.into()];
        group.len -= 1;
        left.swap(rng.below(left.len() as u32) as usize, group.len.into());
        left[usize::from(group.len)]
    }
}
