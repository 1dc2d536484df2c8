//! From the players' tells to a guess of their hands.

use crate::cpu::{Lanes, tuned};
use crate::eval::prospects::{CERTAIN, certain};
use crate::game::{Game, Position, Survey};
use crate::pieces::{Card, Cards};

use super::frame::Frame;
use super::holdings::Holdings;
use super::layers::ONE;
use super::{Network, Reader, Tells};

impl Network {
    /// A survey of `game` as it stands, and its mover's guess of the hands.
    pub(crate) fn read(&self, game: &Game) -> (Survey, Holdings) {
        let (position, mover) = (game.position(), game.position().current_player());
        let survey = tuned!(|cpu| Survey::of(cpu, position));
        (survey, self.guess(position, &survey, &Tells::of(game, |player| player != mover), mover))
    }

    /// The hands as `viewer` takes them to be. It reads nothing that they cannot see.
    pub(crate) fn guess(
        &self,
        position: &Position,
        survey: &Survey,
        tells: &Tells,
        viewer: usize,
    ) -> Holdings {
        tuned!(|cpu| {
            let mut holdings = Holdings::default();
            holdings.0[viewer] = certain(cpu, position.cards(viewer));
            for player in (0..position.players()).filter(|&player| player != viewer) {
                let (frame, inputs) =
                    tells.inputs(cpu, position, survey.regions.sizes, [viewer, player]);
                let logits = Reader::run(&self.reader, &inputs);
                let (unseen, held) = (position.unseen(viewer), position.cards(player).len());
                holdings.0[player] = chances(&frame, logits, unseen, held);
            }
            holdings
        })
    }
}

/// Chances for the `unseen` cards that add up to about `held`.
#[inline(always)]
fn chances(frame: &Frame, logits: [i16; Card::COUNT], unseen: Cards, held: usize) -> Lanes {
    let mut chances = [0.0; Card::COUNT];
    for (card, logit) in frame.cards.0.into_iter().zip(logits) {
        if unseen.contains(Card::nth(card as usize)) {
            chances[card as usize] = 1.0 / (1.0 + libm::expf(f32::from(logit) / -ONE as f32));
        }
    }
    let scale = f32::from(CERTAIN) * held as f32 / chances.iter().sum::<f32>();
    let mut lanes = Lanes::default();
    for (lane, chance) in lanes.0.iter_mut().zip(chances) {
        *lane = ((chance * scale + 0.5) as i8).min(CERTAIN);
    }
    lanes
}
