//! Guessing the other hands from how their owners have played.
//!
//! Each opponent is taken to follow a model exactly, roughly or not at all; the moves say which.
//! A Metropolis walk over the order of the deck then visits hands in proportion to how well they
//! explain those moves.

use std::ops::Range;

use crate::cpu::{Cpu, tuned};
use crate::game::{Phase, Position, View};
use crate::pieces::{Card, Cards};
use crate::rng::Rng;
use crate::tuning::{style, walk};

use super::budget::Meter;
use super::model::Model;

/// What a view hides, as it may be.
#[derive(Clone, Copy)]
pub(crate) struct World {
    pub cards: [Cards; 4],
    /// Who is taken to follow the model exactly, and so needs no tree.
    pub predictable: [bool; 4],
}

impl World {
    /// Gives everyone their cards.
    #[inline(always)]
    pub fn deal(self, position: &mut Position) {
        position.cards = self.cards;
        position.deck =
            self.cards.into_iter().fold(Cards::ALL - position.played, |deck, hand| deck - hand);
    }
}

/// The log-likelihood of some decisions for a player who follows the model exactly and for one who
/// does so roughly, each relative to that for a random one.
type Fit = [f32; 2];

/// The state of the walk.
struct Walk<'a, M: Model> {
    model: &'a M,
    deck: Vec<Card>,
    /// For each player and deal: their places in the deck, and what they did while it was the last.
    hands: [[Range<usize>; 2]; 4],
    decisions: [[Vec<M::Decision>; 2]; 4],
    fits: [[Fit; 2]; 4],
    /// The places that may change, with their player and deal unless they are in the deck.
    places: Vec<(usize, Option<(usize, usize)>)>,
    played: Cards,
}

impl<'a, M: Model> Walk<'a, M> {
    fn new(view: &View, model: &'a M, rng: &mut Rng) -> Self {
        let game = view.sample(rng.next());
        let (deck, dealt) = (game.all_cards(), game.hands_dealt());
        let (mut hands, mut owners): ([[Range<usize>; 2]; 4], _) =
            (Default::default(), [None; Card::COUNT]);
        for (index, (player, hand)) in dealt.enumerate() {
            let deal = index / game.position().players();
            owners[hand.clone()].fill(Some((player, deal)));
            hands[player][deal] = hand;
        }
        let mut decisions: [[Vec<M::Decision>; 2]; 4] = Default::default();
        let mut pinned = Cards::NONE;
        game.retrace(|position, action| {
            let player = position.current_player();
            let deal = usize::from(position.phase == Phase::Dismantle && !hands[0][1].is_empty());
            if player != view.player() {
                // A card that was played before the second deal came with the first.
                pinned = action.card().filter(|_| deal == 0).map_or(pinned, |card| pinned | card);
                decisions[player][deal].push(model.decision(position, action));
            }
        });
        let free = |&(place, owner): &(usize, Option<(usize, usize)>)| {
            !pinned.contains(deck[place]) && owner.is_none_or(|(player, _)| player != view.player())
        };
        let places = owners.into_iter().enumerate().take(deck.len()).filter(free).collect();
        let played = game.position().played;
        let (deck, fits) = (deck.to_vec(), Default::default());
        Self { model, deck, hands, decisions, fits, places, played }
    }

    #[inline(always)]
    fn dealt(&self, player: usize, deals: usize) -> Cards {
        let hands = self.hands[player][..deals].iter();
        hands.flat_map(|hand| &self.deck[hand.clone()]).copied().collect()
    }

    #[inline(always)]
    fn refit(&mut self, cpu: impl Cpu, player: usize, deal: usize) {
        let (dealt, mut odds) = (self.dealt(player, deal + 1), [1.0f64; 2]);
        for decision in &self.decisions[player][deal] {
            let [exact, rough] = self.model.odds(cpu, decision, dealt);
            odds = [odds[0] * f64::from(exact), odds[1] * f64::from(rough)];
        }
        self.fits[player][deal] = odds.map(|odds| odds.ln() as f32);
    }

    #[inline(always)]
    fn likelihood(&self) -> f32 {
        let one = |[first, second]: &[Fit; 2]| {
            let styles = [first[0] + second[0], first[1] + second[1], 0.0];
            let most = styles.into_iter().fold(0.0, f32::max);
            most + styles.into_iter().map(|style| (style - most).exp()).sum::<f32>().ln()
        };
        self.fits.iter().map(one).sum()
    }

    /// Proposes to swap two cards, and returns the likelihood after accepting or refusing.
    #[inline(always)]
    fn step(&mut self, cpu: impl Cpu, likelihood: f32, heat: f32, rng: &mut Rng) -> f32 {
        // The hands come first in the deck, so the first pick is from a hand.
        let held = self.places.partition_point(|(_, owner)| owner.is_some());
        let [(one, mine), (other, theirs)] =
            [held, self.places.len()].map(|n| self.places[rng.below(n as u32) as usize]);
        let same_player = mine.map(|owner| owner.0) == theirs.map(|owner| owner.0);
        let seen = self.played.contains(self.deck[one]) || self.played.contains(self.deck[other]);
        if mine == theirs || (seen && !same_player) {
            return likelihood;
        }
        let before = self.fits;
        self.deck.swap(one, other);
        for (player, first) in [mine, theirs].into_iter().flatten() {
            // A swap between a player's two hands leaves their union as it was.
            for deal in first..if same_player { 1 } else { 2 } {
                self.refit(cpu, player, deal);
            }
        }
        let proposed = self.likelihood();
        if heat * rng.unit().ln() <= proposed - likelihood {
            return proposed;
        }
        self.deck.swap(one, other);
        self.fits = before;
        likelihood
    }

    fn world(&self) -> World {
        World {
            cards: std::array::from_fn(|player| self.dealt(player, 2) - self.played),
            predictable: self.fits.map(|[first, second]| {
                first[0] + second[0] > (first[1] + second[1]).max(0.0) + style::CERTAINTY
            }),
        }
    }
}

/// Hands that fit the view, the likelier ones more often. Spends a small part of the budget.
pub(crate) fn worlds(view: &View, model: &impl Model, meter: &Meter, rng: &mut Rng) -> Vec<World> {
    let (mut walk, size) = (Walk::new(view, model, rng), meter.size());
    let steps = (walk::STEPS_PER_SIMULATION * size).min(walk::STEPS_PER_ROOT * size.sqrt());
    let steps = (steps as usize).clamp(walk::MIN_STEPS, walk::MAX_STEPS);
    // A walk can get stuck with one good explanation. Heat frees it, so it is heated now and then,
    // and worlds are only taken once it has cooled.
    let period = steps / (steps / walk::PERIOD).max(1);
    let (mut worlds, mut warm) = (Vec::new(), Vec::new());
    if walk.places.first().is_some_and(|(_, owner)| owner.is_some()) {
        tuned!(|cpu| {
            for index in 0..8 {
                walk.refit(cpu, index / 2, index % 2);
            }
            let mut likelihood = walk.likelihood();
            for step in 0..steps {
                let warmth = 1.0 - (step % period) as f32 / (walk::COOLING * period as f32);
                likelihood = walk.step(cpu, likelihood, 1.0 + walk::HEAT * warmth.max(0.0), rng);
                if warmth < 0.0 { &mut worlds } else { &mut warm }.push(walk.world());
                if step % 32 == 31 && meter.is_late(walk::TIME) {
                    break;
                }
            }
        });
    }
    if worlds.len() < walk::MIN_WORLDS {
        // Time ran out before the walk cooled. Rough guesses are better than trusting one.
        worlds.extend(&warm[warm.len() / 2..]);
    }
    worlds.push(walk.world());
    rng.shuffle(&mut worlds);
    worlds.truncate(walk::MAX_WORLDS);
    worlds
}
