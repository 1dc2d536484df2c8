//! Playing one chunk of rollouts.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use crate::context::{Context, TrackedBelief};
use crate::cpu::dispatch;
use crate::policy::Seats;
use crate::position::{Action, Phase};
use crate::rng::Rng;

use super::RolloutStart;
use super::dealer::{Actions, Logged, Shuffled};
use super::statistics::Ending;
use super::uniform::{self, Playout};

/// A start within one call. Its beliefs are caught up once, by the first game that needs them.
pub(super) struct Root<'a> {
    start: &'a RolloutStart,
    beliefs: OnceLock<Vec<TrackedBelief>>,
}

impl<'a> From<&'a RolloutStart> for Root<'a> {
    fn from(start: &'a RolloutStart) -> Self {
        Self { start, beliefs: OnceLock::new() }
    }
}

/// One game to play.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub root: &'a Root<'a>,
    /// It decides the hidden hands, the draws and the policies' luck.
    pub number: u64,
    /// It is played before the rollout begins.
    pub first: Option<Action>,
}

/// What all games of a call share.
pub(super) struct Plan<'a> {
    pub seats: Seats<'a>,
    pub rng: Rng,
    pub max_actions: Option<u32>,
    /// Whether the caller reads the actions.
    pub logged: bool,
}

impl Plan<'_> {
    /// The games in one chunk.
    pub fn chunk_len(&self) -> usize {
        self.seats.cost().chunk_len()
    }

    /// Plays the games, and hands each one's ending and actions to `each`, in order.
    pub fn play<'a>(
        &self,
        mut tasks: impl Iterator<Item = Task<'a>>,
        mut each: impl FnMut(&Ending, &[Action]),
    ) {
        let side_by_side = self.seats.is_uniform() && self.max_actions.is_none() && !self.logged;
        loop {
            let tasks: ArrayVec<_, { uniform::GAMES }> =
                tasks.by_ref().take(uniform::GAMES).collect();
            if tasks.is_empty() {
                return;
            }
            let mut games = ArrayVec::new();
            self.begin(&tasks, &mut games);
            if side_by_side {
                for (task, game) in tasks.iter().zip(&mut games) {
                    if let Some(action) = task.first {
                        game.position.play(action, &mut game.dealer);
                    }
                }
                uniform::play_out(&mut games);
                games
                    .iter()
                    .for_each(|game| each(&Ending::exact(&game.position, game.actions), &[]));
            } else {
                for (task, game) in tasks.iter().zip(&mut games) {
                    let (ending, actions) = self.play_one(task, game);
                    each(&ending, &actions);
                }
            }
        }
    }

    fn begin(&self, tasks: &[Task], games: &mut ArrayVec<Playout<Shuffled>, { uniform::GAMES }>) {
        for task in tasks {
            let rng = self.rng.fork(task.number);
            let dealer = Shuffled::of(&rng);
            games.push(Playout { position: *task.root.start.position(), rng, dealer, actions: 0 });
        }
        dispatch!(|cpu| for (task, game) in tasks.iter().zip(games) {
            task.root.start.draw_hidden(cpu, &mut game.position, &mut game.dealer);
        });
    }

    fn play_one(&self, task: &Task, game: &mut Playout<Shuffled>) -> (Ending, Actions) {
        let Playout { position, rng, dealer, .. } = game;
        let Root { start, beliefs } = task.root;
        let mut context = Context::new(position);
        context.beliefs.clone_from(beliefs.get_or_init(|| start.beliefs(&self.seats)));
        if let Some(action) = task.first {
            context.apply(action, dealer);
        }
        let mut dealer = Logged::from(dealer.clone());
        // The kernel chooses uniform actions here too, so a seed plays the same games whatever is asked.
        let uniform = self.seats.is_uniform().then(|| {
            let position = context.position;
            let mut copy =
                [Playout { position, rng: rng.clone(), dealer: dealer.clone(), actions: 0 }];
            uniform::play_out(&mut copy);
            copy[0].dealer.actions
        });
        let mut counts = 0..self.max_actions.unwrap_or(u32::MAX) as usize;
        let length = context.play(&mut dealer, |context, _| {
            counts.next().map(|count| match &uniform {
                Some(actions) => actions[count],
                None => self.seats.mover(context).policy.choose(context, rng),
            })
        });
        let ending = if context.position.phase == Phase::Over {
            Ending::exact(&context.position, length)
        } else {
            Ending::forecast(&context, start.game.rules(), length, rng)
        };
        (ending, dealer.actions)
    }
}
