//! Guessing the hands. After each action the reader revises the odds of its player's cards.

use crate::cpu::{Lanes, tuned};
use crate::eval::prospects::{CERTAIN, certain};
use crate::game::{Action, Game, Position, Survey};
use crate::pieces::{Card, Cards};

use super::holdings::Holdings;
use super::layers::ONE;
use super::{Network, Reader, tells};

/// No log odds are further from 0, so that later actions can still overturn them.
const SUREST: i16 = 5 * ONE as i16;

/// What one player's actions say of their hand.
#[derive(Clone, Copy, Debug, Default)]
struct Belief {
    /// For each card, in fixed point. Only their differences count.
    log_odds: [i16; Card::COUNT],
    /// The size of the hand that they are of.
    held: usize,
}

/// What everybody can believe of each player's hand.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Beliefs([Belief; 4]);

impl Beliefs {
    /// From the actions in `game` of the players for whom `wanted` holds.
    pub fn of(network: &Network, game: &Game, wanted: impl Fn(usize) -> bool) -> Self {
        let mut beliefs = Self::default();
        game.retrace_surveyed(
            |_, position| wanted(position.current_player()),
            |position, survey, action| _ = beliefs.note(network, (position, survey), action),
        );
        beliefs
    }

    /// Call before the action is played. Returns what the reader was shown.
    pub fn note(
        &mut self,
        network: &Network,
        (position, survey): (&Position, &Survey),
        action: Action,
    ) -> [i16; tells::INPUTS] {
        let mover = position.current_player();
        let mut log_odds = self.log_odds(position, mover);
        let (frame, inputs) =
            tuned!(|cpu| tells::inputs(cpu, (position, survey), action, log_odds));
        for (card, change) in frame.cards.0.into_iter().zip(Reader::run(&network.reader, &inputs)) {
            let odds = &mut log_odds[card as usize];
            *odds = odds.saturating_add(change).clamp(-SUREST, SUREST);
        }
        let held = position.cards(mover).len() - usize::from(action.card().is_some());
        self.0[mover] = Belief { log_odds, held };
        inputs
    }

    /// Nothing is known of the cards that were dealt since the player's last action.
    pub fn log_odds(&self, position: &Position, player: usize) -> [i16; Card::COUNT] {
        let (Belief { log_odds, held }, now) = (self.0[player], position.cards(player).len());
        if now <= held {
            return log_odds;
        }
        log_odds.map(|odds| (i32::from(odds) * held as i32 / now as i32) as i16)
    }

    /// The hands as `viewer` takes them to be. It reads nothing that they cannot see.
    pub fn guess(&self, position: &Position, viewer: usize) -> Holdings {
        let mut holdings = Holdings::default();
        holdings.0[viewer] = tuned!(|cpu| certain(cpu, position.cards(viewer)));
        for player in (0..position.players()).filter(|&player| player != viewer) {
            let (unseen, held) = (position.unseen(viewer), position.cards(player).len());
            let (chances, Lanes(lanes)) =
                (chances(self.log_odds(position, player), unseen, held), &mut holdings.0[player]);
            for (lane, chance) in lanes.iter_mut().zip(chances) {
                *lane = (chance * f32::from(CERTAIN) + 0.5) as i8;
            }
        }
        holdings
    }
}

impl Network {
    /// A survey of `game` as it stands, and its mover's guess of the hands.
    pub(crate) fn read(&self, game: &Game) -> (Survey, Holdings) {
        let (position, mover) = (game.position(), game.position().current_player());
        let beliefs = Beliefs::of(self, game, |player| player != mover);
        (tuned!(|cpu| Survey::of(cpu, position)), beliefs.guess(position, mover))
    }
}

/// Chances for the `unseen` cards that add up to about `held`: all odds get one factor.
pub(super) fn chances(
    log_odds: [i16; Card::COUNT],
    unseen: Cards,
    held: usize,
) -> [f32; Card::COUNT] {
    let mut odds = [0.0; Card::COUNT];
    for card in unseen.iter() {
        odds[card.index()] = libm::expf(f32::from(log_odds[card.index()]) / ONE as f32);
    }
    let chances = |odds: [f32; Card::COUNT]| odds.map(|odds| odds / (1.0 + odds));
    let mean_odds = |sum: f32| (sum + 1e-4) / (unseen.len() as f32 - sum + 1e-4);
    for _ in 0..4 {
        let factor = mean_odds(held as f32) / mean_odds(chances(odds).iter().sum());
        odds = odds.map(|odds| odds * factor);
    }
    chances(odds)
}
