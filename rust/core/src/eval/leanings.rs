//! Which cards the players' moves in this phase point to. `docs/outcomes.md` gives the formula.
//!
//! Users' networks are trained on it, so it stays as it is, however well the shipped reader guesses.
//! Sums over cards are of whole numbers, so a renaming of the colours changes no rounding.

use crate::cpu::{Cpu, Lanes, tuned};
use crate::game::{Action, Game, Grouping, Outcomes, Phase, Position, Survey};
use crate::pieces::{Card, Cards, Sizes};

use super::prospects::CERTAIN;

/// The range of leads over which a card's comparison counts as open.
const WIDTH: i8 = 12;
/// What is left of the favour of earlier tile actions after each new one.
const MEMORY: f32 = 0.92;
/// A card that would have scored this much more than its owner settled for is surely passed over.
const PASSED: u8 = 4;

/// What one player has done. All of it is public.
#[derive(Clone, Copy, Debug, Default)]
struct Leaning {
    /// How much their tile actions have helped each card, beside those that they did not take.
    favour: [f32; Card::COUNT],
    /// The most points that they would have passed over by keeping it.
    passed: Lanes,
    /// The number of the game's actions that it covers.
    actions: u8,
}

/// Every player's, in one phase of one game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leanings {
    phase: Phase,
    players: [Leaning; 4],
}

impl Leanings {
    /// [`Leanings::guess`] for a game that is asked about only once.
    pub fn guess_in(game: &Game) -> Lanes {
        Self::default().follow(game)
    }

    /// The same for the game that these leanings are of, which may have gone on since.
    pub fn follow(&mut self, game: &Game) -> Lanes {
        self.catch_up(game, Some(game.position().current_player()));
        self.guess(game.position())
    }

    /// Notes the actions since the last call, but for those of `viewer`.
    pub fn catch_up(&mut self, game: &Game, viewer: Option<usize>) {
        let phase = game.position().phase;
        if self.phase != phase {
            // New cards are dealt, and what came before says next to nothing of them.
            *self = Self { phase, ..Self::default() };
        }
        let covered = self.players.map(|leaning| usize::from(leaning.actions));
        game.retrace_surveyed(
            |index, position| {
                let player = position.current_player();
                position.phase == phase && Some(player) != viewer && index >= covered[player]
            },
            |position, survey, action| {
                let leaning = &mut self.players[position.current_player()];
                tuned!(|cpu| leaning.note(cpu, position, survey, action));
            },
        );
        for (player, leaning) in self.players.iter_mut().enumerate() {
            if Some(player) != viewer {
                leaning.actions = game.actions().len() as u8;
            }
        }
    }

    /// For each card that the mover has not seen, the chance that a mean opponent holds it.
    pub fn guess(&self, position: &Position) -> Lanes {
        let (mover, players) = (position.current_player(), position.players());
        let (unseen, none) = (position.unseen(mover), Leaning::default());
        let mut sums = [0.0; Card::COUNT];
        for player in (0..players).filter(|&player| player != mover) {
            let leaning = if position.phase == self.phase { &self.players[player] } else { &none };
            let chances = leaning.chances(unseen, position.cards(player).len() as f32);
            sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance);
        }
        let (mut lanes, scale) = (Lanes::default(), f32::from(CERTAIN) / (players - 1) as f32);
        lanes.0.iter_mut().zip(sums).for_each(|(lane, sum)| *lane = (sum * scale + 0.5) as i8);
        lanes
    }
}

/// Each card's worth at these sizes, in parts of which `2 * WIDTH` make a point.
#[inline(always)]
fn worth(cpu: impl Cpu, sizes: Sizes) -> [i32; Card::COUNT] {
    let ([larger, smaller, scored], mut worth) = (Cards::sizes(cpu, sizes), [0; Card::COUNT]);
    let odds = Cards::odds(cpu, larger, smaller, WIDTH);
    for (card, worth) in worth.iter_mut().enumerate() {
        *worth = i32::from(scored.0[card]) * i32::from(odds.0[card]);
    }
    worth
}

/// Scales weights of at most 1 so that they add up to `total`.
fn shares(weights: [f32; Card::COUNT], total: f32) -> [f32; Card::COUNT] {
    const UNIT: f32 = (1 << 24) as f32;
    let sum: i32 = weights.iter().map(|weight| (weight * UNIT) as i32).sum();
    let scale = total * UNIT / sum.max(1) as f32;
    weights.map(|weight| weight * scale)
}

impl Leaning {
    #[inline(always)]
    fn note(&mut self, cpu: impl Cpu, position: &Position, survey: &Survey, action: Action) {
        if position.actions_left == 1 {
            let points = Cards::points(cpu, survey.regions.sizes);
            // While the field grows, it is no sign to keep a card that scores little.
            let patience =
                if position.phase == Phase::Build { 3 * position.bag.len() / 2 } else { 0 };
            let bar =
                cpu.splat(action.card().map_or(patience as i8, |card| points.0[card.index()]));
            let over = cpu.min(cpu.sub(cpu.max(points, bar), bar), cpu.splat(PASSED as i8));
            self.passed = cpu.max(self.passed, over);
        }
        if action.card().is_none() {
            self.note_tile(cpu, position, survey, action);
        }
    }

    #[inline(always)]
    fn note_tile(&mut self, cpu: impl Cpu, position: &Position, survey: &Survey, action: Action) {
        let mut outcomes = Outcomes::new();
        position.list_outcomes_with(cpu, survey, Grouping::ByTile, &mut outcomes);
        outcomes.retain(|outcome| outcome.action.card().is_none());
        // Counted from the chosen one's, the numbers stay small.
        let chosen = worth(cpu, survey.outcome(position, action).sizes);
        let (mut sums, mut squares) = ([0; Card::COUNT], 0);
        for outcome in &outcomes {
            let (other, mut square) = (worth(cpu, outcome.sizes), 0);
            for card in 0..Card::COUNT {
                let gain = chosen[card] - other[card];
                (sums[card], square) = (sums[card] + gain, square + gain * gain);
            }
            squares += i64::from(square);
        }
        let count = outcomes.len() as i64;
        let spread = count * squares - sums.iter().map(|&sum| i64::from(sum).pow(2)).sum::<i64>();
        let (spread, point) =
            ((spread as f32 / Card::COUNT as f32).sqrt(), 2 * count * i64::from(WIDTH));
        let scale = 0.3 / (0.5 * point as f32 + spread);
        for (favour, sum) in self.favour.iter_mut().zip(sums) {
            *favour = MEMORY * *favour + scale * sum as f32;
        }
    }

    /// They add up to about `held`.
    fn chances(&self, unseen: Cards, held: f32) -> [f32; Card::COUNT] {
        let sign = |card: Card| {
            let passed = f32::from(self.passed.0[card.index()]) / f32::from(PASSED);
            self.favour[card.index()] - 1.5 * passed
        };
        let (highest, mut weights) = (unseen.iter().map(sign).fold(f32::MIN, f32::max), [0.0; _]);
        for card in unseen.iter() {
            weights[card.index()] = libm::expf(sign(card) - highest);
        }
        let chances = shares(weights, held).map(|odds| odds / (1.0 + odds));
        shares(chances, held).map(|chance| chance.min(1.0))
    }
}
