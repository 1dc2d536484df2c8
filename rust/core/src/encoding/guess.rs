//! The features' guess of the other hands. `docs/reference/features.md` gives the formula.
//!
//! A player's tile actions tend to help the cards that they hold, and a card that would have scored
//! well and was not played is probably not held. Users' networks are trained on this guess, so it stays
//! as it is, however well the shipped network learns to guess.
//!
//! Sums over cards are of whole numbers, so a renaming of the colours changes no rounding.

use bytemuck::cast;
use wide::f32x8;

use crate::context::{Belief, Context};
use crate::cpu::{Cpu, Lanes, dispatch};
use crate::game::Game;
use crate::pieces::{Card, Cards, Sizes};
use crate::position::{Action, Phase, Position};

use super::CERTAIN;

/// A card's weight rises from 0 to 1 over this range of differences between its two colours.
const RAMP_WIDTH: i8 = 12;
/// What is left of the favour of earlier tile actions after each new one.
const DECAY: f32 = 0.92;
/// The favour from an action that gains one standard deviation over the alternatives.
const FAVOUR_STEP: f32 = 0.3;
/// Points added to that deviation, so that a choice among equals says little.
const MIN_SPREAD: f32 = 0.5;
/// A card that would have scored this many points more than its owner took is surely passed over.
const MAX_PASSED: u8 = 4;
/// What such a card loses in log odds.
const PASSED_PENALTY: f32 = 1.5;

/// What one player has done in this phase. All of it is public.
#[derive(Clone, Copy, Debug, Default)]
struct Evidence {
    /// How much more their tile actions have helped each card than the other actions would have.
    favour: [f32; Card::COUNT],
    /// For each card, the most points that they would have passed over by keeping it.
    passed: Lanes,
}

/// The evidence on every player, in one phase of one game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HeuristicBelief {
    phase: Phase,
    players: [Evidence; 4],
}

impl Belief for HeuristicBelief {
    fn observe(&mut self, context: &Context, action: Action) {
        let position = &context.position;
        if self.phase != position.phase {
            *self = Self { phase: position.phase, ..Self::default() };
        }
        let evidence = &mut self.players[position.current_player()];
        dispatch!(|cpu| {
            if position.actions_left == 1 {
                evidence.note_passed(cpu, context, action);
            }
            if action.card().is_none() {
                evidence.note_favour(cpu, context, action);
            }
        });
    }

    /// New cards are dealt, and what came before says next to nothing of them.
    fn spans_phases(&self) -> bool {
        false
    }
}

impl HeuristicBelief {
    /// The one that a context keeps up.
    pub fn of(context: &Context) -> &Self {
        context.beliefs().next().expect("the caller has it followed")
    }

    /// The one that has seen a game's actions so far.
    pub fn after(game: &Game) -> Self {
        let mut belief = Self::default();
        game.catch_up(&mut belief);
        belief
    }

    /// The same evidence, with half the faith in tile actions and twice that in cards passed over.
    /// Ratings deal hands by it. It is no part of the features.
    pub fn cautious(mut self) -> Self {
        for Evidence { favour, passed } in &mut self.players {
            for (favour, passed) in favour.iter_mut().zip(passed.0) {
                *favour =
                    *favour / 2.0 - PASSED_PENALTY * f32::from(passed) / f32::from(MAX_PASSED);
            }
        }
        self
    }

    /// For each card that the mover has not seen, the probability that a mean opponent holds it.
    pub fn guess(&self, position: &Position) -> Lanes {
        let mover = position.current_player();
        let none = Evidence::default();
        let mut sums = ByCard::default();
        for player in position.opponents(mover) {
            let evidence = if position.phase == self.phase { &self.players[player] } else { &none };
            let chances =
                evidence.chances(position.unseen(mover), position.cards(player).len() as f32);
            sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance);
        }
        let scale = f32::from(CERTAIN) / f32::from(position.players - 1);
        let rounded: [i32; Card::COUNT] =
            cast(sums.map(|sum| (sum * scale + 0.5).fast_trunc_int()));
        let mut lanes = Lanes::default();
        lanes.0.iter_mut().zip(rounded).for_each(|(lane, chance)| *lane = chance as i8);
        lanes
    }
}

/// A number for each card. The compiler does not vectorise casts to integers by itself.
type ByCard = [f32x8; Card::COUNT / 8];

/// Each card's value at these sizes. One point is `2 * RAMP_WIDTH`.
#[inline(always)]
fn card_values(cpu: impl Cpu, sizes: Sizes) -> [i32; Card::COUNT] {
    let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
    let mut values = [0; Card::COUNT];
    let ramp = Cards::ramp(cpu, larger, smaller, RAMP_WIDTH);
    for (card, value) in values.iter_mut().enumerate() {
        *value = i32::from(scored.0[card]) * i32::from(ramp.0[card]);
    }
    values
}

/// Scales weights of at most 1 so that they add up to `total`.
#[inline(always)]
fn shares(weights: ByCard, total: f32) -> ByCard {
    const UNIT: f32 = (1 << 24) as f32;
    let [a, b, c] = weights.map(|weight| (weight * UNIT).fast_trunc_int());
    let scale = total * UNIT / (a + b + c).reduce_add().max(1) as f32;
    weights.map(|weight| weight * scale)
}

impl Evidence {
    #[inline(always)]
    fn note_passed(&mut self, cpu: impl Cpu, context: &Context, action: Action) {
        let position = &context.position;
        let points = Cards::points(cpu, context.sizes());
        // While the field grows, it is no sign to keep a card that scores little.
        let patience = if position.phase == Phase::Build { 3 * position.bag.len() / 2 } else { 0 };
        let bar = cpu.splat(action.card().map_or(patience as i8, |card| points.0[card.index()]));
        let over = cpu.min(cpu.sub(cpu.max(points, bar), bar), cpu.splat(MAX_PASSED as i8));
        self.passed = cpu.max(self.passed, over);
    }

    #[inline(always)]
    fn note_favour(&mut self, cpu: impl Cpu, context: &Context, action: Action) {
        let outcomes = context.tile_groups();
        // Counted from the chosen action's values, the numbers stay small.
        let chosen = card_values(cpu, context.outcome(action).sizes);
        let mut sums = [0; Card::COUNT];
        let mut squares = 0;
        for outcome in outcomes {
            let other = card_values(cpu, outcome.sizes);
            let mut square = 0;
            for card in 0..Card::COUNT {
                let gain = chosen[card] - other[card];
                sums[card] += gain;
                square += gain * gain;
            }
            squares += i64::from(square);
        }
        // All that follows is `count` times too large, which cancels.
        let count = outcomes.len() as i64;
        let spread = count * squares - sums.iter().map(|&sum| i64::from(sum).pow(2)).sum::<i64>();
        let spread = (spread as f32 / Card::COUNT as f32).sqrt();
        let point = 2 * count * i64::from(RAMP_WIDTH);
        let scale = FAVOUR_STEP / (MIN_SPREAD * point as f32 + spread);
        for (favour, sum) in self.favour.iter_mut().zip(sums) {
            *favour = DECAY * *favour + scale * sum as f32;
        }
    }

    /// The probability of each unseen card. They add up to about `held`.
    fn chances(&self, unseen: Cards, held: f32) -> ByCard {
        let log_odds: [f32; Card::COUNT] = std::array::from_fn(|card| {
            let passed = f32::from(self.passed.0[card]) / f32::from(MAX_PASSED);
            self.favour[card] - PASSED_PENALTY * passed
        });
        let higher = |x: f32, y: f32| if x > y { x } else { y };
        let highest = unseen.iter().map(|card| log_odds[card.index()]).fold(f32::MIN, higher);
        let mut weights = [0.0; Card::COUNT];
        for card in unseen.iter() {
            weights[card.index()] = libm::expf(log_odds[card.index()] - highest);
        }
        let chances = shares(cast(weights), held).map(|odds| odds / (1.0 + odds));
        shares(chances, held).map(|chance| chance.fast_min(f32x8::ONE))
    }
}
