//! What the judge makes of a scene.
//!
//! It says what each card is worth to the mover and to another player, and adds a number for each
//! seat. Weighed by who holds what, that gives the points that each player has to come.

use crate::eval::prospects::CERTAIN;
use crate::game::{Action, Outcome, Phase, Position, Survey};
use crate::pieces::Card;

use super::layers::ONE;
use super::scene::Judgement;
use super::{Judge, Network, Scene};

pub(super) const OUTPUTS: usize = 2 * Card::COUNT + 8;
/// The points that an output of 1 stands for.
pub const POINTS: f32 = 8.0;

/// The judge's outputs for a seat, counted from the mover's: the first for its cards, and its own.
pub const fn output_of(seat: usize) -> [usize; 2] {
    [if seat == 0 { 0 } else { Card::COUNT }, 2 * Card::COUNT + seat]
}

impl Scene<'_> {
    /// By how much each player's points to come, the action's included, will be above the mean.
    pub fn gains(&self, network: &Network, outcome: Outcome) -> [f32; 4] {
        let (position, mut gains) = (self.position, [0.0; 4]);
        let (mover, players) = (position.current_player(), position.players());
        if position.phase == Phase::Build || position.board.len() > 1 {
            let Judgement { inputs, holdings } = self.judgement(outcome);
            let outputs = Judge::run(&network.judge, &inputs);
            for (seat, chances) in holdings.into_iter().enumerate().take(players) {
                let [cards, own] = output_of(seat);
                let mut sum = i32::from(outputs[own]) * i32::from(CERTAIN);
                for card in 0..Card::COUNT {
                    sum += i32::from(chances[card]) * i32::from(outputs[cards + card]);
                }
                gains[seat] = sum as f32 * (POINTS / (ONE * i32::from(CERTAIN)) as f32);
            }
        }
        gains[0] += f32::from(outcome.points);
        let (mean, mut by_player) = (gains.iter().sum::<f32>() / players as f32, [0.0; 4]);
        for (seat, gain) in gains.into_iter().enumerate().take(players) {
            by_player[mover + seat - if mover + seat < players { 0 } else { players }] =
                gain - mean;
        }
        by_player
    }
}

impl Network {
    /// By how much each final score will be above the mean after an action, with open hands.
    pub(crate) fn forecast(
        &self,
        position: &Position,
        survey: &Survey,
        action: Action,
    ) -> [f32; 4] {
        let outcome = survey.outcome(position, action);
        let mut forecast = Scene::new(position, survey, None).gains(self, outcome);
        let mean = position.scores.iter().sum::<i32>() as f32 / f32::from(position.players);
        for (forecast, &score) in forecast.iter_mut().zip(position.scores()) {
            *forecast += score as f32 - mean;
        }
        forecast
    }
}
