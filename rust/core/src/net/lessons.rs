//! Self-play, written down for a trainer.

use crate::cpu::{Cpu, tuned};
use crate::error::Result;
use crate::eval::prospects::certain;
use crate::game::{Action, Deal, Game, Grouping, Phase, Position, Survey};
use crate::pieces::Card;
use crate::rng::{Rng, Stream};
use crate::rules::Rules;
use crate::tuning::looks;

use super::{Network, Scene, Tells, scene, tells};

/// What the judge is shown after an action.
#[derive(Clone)]
pub struct Judgement {
    /// In fixed point.
    pub inputs: [i16; scene::INPUTS],
    /// For each seat from the mover's on, the chance of each card, in the order of the outputs.
    pub holdings: [[i8; Card::COUNT]; 4],
}

/// What the reader is shown of one opponent, and the answer, in the order of the outputs.
#[derive(Clone)]
pub struct Reading {
    /// In fixed point.
    pub inputs: [i16; tells::INPUTS],
    /// Whether the opponent holds each card, unless the mover has seen it.
    pub held: [Option<bool>; Card::COUNT],
}

/// One action of a game.
#[derive(Clone)]
pub struct Moment {
    /// Who played it.
    pub mover: usize,
    /// Whether it was picked at random.
    pub whim: bool,
    /// Each player's points after it.
    pub scores: [i32; 4],
    /// By how much the judge expects each final score to be above the mean, with open hands.
    pub forecast: [f32; 4],
    /// With the mover's guess of the hands, and with open ones.
    pub judgements: [Judgement; 2],
    /// Of one opponent, before the action.
    pub reading: Reading,
}

/// A request for a game of the network against itself.
#[derive(Clone, Copy, Debug)]
pub struct Lessons {
    /// How many play.
    pub players: usize,
    /// Under which rules.
    pub rules: Rules,
    /// Decides the deal and every choice.
    pub seed: u64,
    /// The part of the actions that are picked at random, so that bad ones are met too.
    pub whims: f32,
}

impl Lessons {
    /// Plays the game.
    pub fn play(&self, network: &Network) -> Result<Vec<Moment>> {
        let mut position =
            *Game::new(self.players, self.rules, &Deal::seeded(self.seed))?.position();
        let (position, rng) = (&mut position, &mut Rng::new(self.seed, Stream::Bot));
        let (mut tells, mut steps) = (Tells::default(), Vec::with_capacity(80));
        tuned!(|cpu| {
            let survey = &mut Survey::of(cpu, position);
            while position.phase != Phase::Over {
                let (mover, whim) = (position.current_player(), rng.unit() < self.whims);
                let guess = network.guess(position, survey, &tells, mover);
                let action = if whim {
                    whim_of(position, rng)
                } else {
                    network.best((position, survey), &guess, looks::LEARNING, rng)
                };
                let reading = read(cpu, position, survey, &tells, rng);
                let forecast = network.forecast(position, survey, action);
                let outcome = survey.outcome(position, action);
                let judgements = [Some(&guess), None]
                    .map(|guess| Scene::new(position, survey, guess).judgement(outcome));
                tells.note(position, survey, action);
                survey.apply(cpu, position, action, rng);
                let scores = position.scores;
                steps.push(Moment { mover, whim, scores, forecast, judgements, reading });
            }
        });
        Ok(steps)
    }
}

/// Each group is as likely, or cards would hardly ever be tried.
fn whim_of(position: &Position, rng: &mut Rng) -> Action {
    let (outcomes, _) = position.outcomes(Grouping::ByTile);
    outcomes[rng.below(outcomes.len() as u32) as usize].action
}

#[inline(always)]
fn read(
    cpu: impl Cpu,
    position: &Position,
    survey: &Survey,
    tells: &Tells,
    rng: &mut Rng,
) -> Reading {
    let (mover, players) = (position.current_player(), position.players());
    let player = (mover + 1 + rng.below(players as u32 - 1) as usize) % players;
    let (frame, inputs) = tells.inputs(cpu, position, survey.regions.sizes, [mover, player]);
    let unseen = frame.sort(cpu, certain(cpu, position.unseen(mover)));
    let held = frame.sort(cpu, certain(cpu, position.cards(player)));
    Reading { inputs, held: std::array::from_fn(|n| (unseen[n] > 0).then_some(held[n] > 0)) }
}
