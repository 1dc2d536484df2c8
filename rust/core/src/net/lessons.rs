//! Self-play, written down for a trainer.

use crate::cpu::tuned;
use crate::error::Result;
use crate::game::{Action, Deal, Game, Grouping, Phase, Position, Survey};
use crate::pieces::{Card, Cards};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;
use crate::tuning::looks;

use super::frame::Frame;
use super::reader::chances;
use super::scene::Judgement;
use super::{Beliefs, Network, Scene, tells};

/// What the reader is shown of an action, and the answer. Cards are in the order of the outputs.
#[derive(Clone)]
pub struct Reading {
    /// In fixed point.
    pub inputs: [i16; tells::INPUTS],
    /// For each card that the next player has not seen: its chance, which the reader is to revise,
    /// and whether the mover holds it.
    pub cards: [Option<(f32, bool)>; Card::COUNT],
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
    /// Unless the mover has no card left.
    pub reading: Option<Reading>,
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
    /// Whether the players mind only the sizes that a placement makes, and not its shape.
    pub careless: bool,
}

impl Lessons {
    /// Plays the game.
    pub fn play(&self, network: &Network) -> Result<Vec<Moment>> {
        let mut position =
            *Game::new(self.players, self.rules, &Deal::seeded(self.seed))?.position();
        let (position, rng) = (&mut position, &mut Rng::new(self.seed, Stream::Bot));
        let (mut beliefs, mut steps) = (Beliefs::default(), Vec::with_capacity(80));
        tuned!(|cpu| {
            let survey = &mut Survey::of(cpu, position);
            while position.phase != Phase::Over {
                let (mover, whim) = (position.current_player(), rng.unit() < self.whims);
                let guess = beliefs.guess(position, mover);
                let action = if whim {
                    whim_of(position, rng)
                } else if self.careless {
                    any_like(position, network.best((position, survey), &guess, 0, rng), rng)
                } else {
                    network.best((position, survey), &guess, looks::LEARNING, rng)
                };
                let reading = read(&mut beliefs, network, (position, survey), action);
                let forecast = network.forecast(position, survey, action);
                let outcome = survey.outcome(position, action);
                let judgements = [Some(&guess), None]
                    .map(|guess| Scene::new(position, survey, guess).judgement(outcome));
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

/// One of the group of `action`.
fn any_like(position: &Position, action: Action, rng: &mut Rng) -> Action {
    let (actions, (_, groups)) = (position.legal_actions(), position.outcomes(Grouping::ByTile));
    let wanted = groups[actions.partition_point(|&other| other < action)];
    let alike: Vec<_> = (0..actions.len()).filter(|&index| groups[index] == wanted).collect();
    actions[alike[rng.below(alike.len() as u32) as usize]]
}

/// Notes the action in `beliefs`.
fn read(
    beliefs: &mut Beliefs,
    network: &Network,
    (position, survey): (&Position, &Survey),
    action: Action,
) -> Option<Reading> {
    let mover = position.current_player();
    let left = |cards: Cards| action.card().map_or(cards, |card| cards - card);
    let hand = left(position.cards(mover));
    let unseen = left(position.unseen((mover + 1) % position.players()));
    let chances = chances(beliefs.log_odds(position, mover), unseen, hand.len());
    let cards = Frame::of(survey.regions.sizes).arrange(std::array::from_fn(|n| {
        unseen.contains(Card::nth(n)).then_some((chances[n], hand.contains(Card::nth(n))))
    }));
    let inputs = beliefs.note(network, (position, survey), action);
    (!hand.is_empty()).then_some(Reading { inputs, cards })
}
