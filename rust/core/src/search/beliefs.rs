//! Guessing the other hands from how their owners have played.
//!
//! Each opponent is taken to be greedy, roughly greedy or random; the moves themselves say which.
//! A Metropolis walk over the order of the deck then visits hands in proportion to how well they
//! explain those moves.

use std::ops::Range;

use crate::cpu::{Cpu, tuned};
use crate::game::{Action, Phase, Position, Step, View};
use crate::pieces::{Card, Cards, Sizes};
use crate::rng::Rng;
use crate::rollout::appraiser::{Appraiser, Stakes};
use crate::rollout::greedy::best_cards;

use super::budget::Meter;
use super::knob;

/// Everyone's cards, as they may be.
pub(super) type World = [Cards; 4];

/// The most steps of the walk, and the most worlds that it keeps.
const MAX_STEPS: usize = 20_000;
const MAX_WORLDS: usize = 1024;

/// An action of an opponent, and the choice that they had.
struct Decision {
    /// All but the cards, which depend on the world.
    stakes: Stakes,
    played: Cards,
    sizes: Sizes,
    card: Option<Card>,
    /// The different sizes that a tile action could bring about, the chosen ones first.
    outcomes: Vec<Sizes>,
}

/// The log-likelihood of some decisions for a greedy and for a roughly greedy player, each
/// relative to that for a random one.
type Fit = [f32; 2];

impl Decision {
    fn new(position: &Position, action: Action) -> Self {
        let card = if let Step::Score(card) = action.step() { Some(card) } else { None };
        let mut outcomes: Vec<Sizes> = Vec::new();
        if card.is_none() {
            let mut all = position.preview();
            all.retain(|preview| !matches!(preview.action.step(), Step::Score(_)));
            outcomes.extend(all.iter().filter(|one| one.action == action).map(|one| one.sizes));
            for preview in all {
                if !outcomes.contains(&preview.sizes) {
                    outcomes.push(preview.sizes);
                }
            }
        }
        let (stakes, sizes) = (Stakes::of(position), position.board.sizes());
        Self { stakes, played: position.played, sizes, card, outcomes }
    }

    /// How much likelier than by chance the decision is, for a player who was dealt these cards.
    #[inline(always)]
    fn odds(&self, cpu: impl Cpu, dealt: Cards) -> [f32; 2] {
        let own = dealt - self.played;
        let mut odds = [1.0; 2];
        if !self.stakes.card_follows {
            let (best, points) = best_cards(own, self.sizes);
            let due = if points >= self.stakes.threshold { best } else { Cards::NONE };
            let greedy = self.card.map_or(due.is_empty(), |card| due.contains(card));
            odds = if greedy { [2.0, 1.4] } else { [0.02, 0.6] };
        }
        if self.outcomes.len() > 1 {
            let stakes = Stakes { own, unseen: Cards::ALL - self.played - own, ..self.stakes };
            let appraiser = Appraiser::new(cpu, stakes);
            let chosen = appraiser.value(cpu, self.outcomes[0]);
            let sharpness = appraiser.unit() / knob(0, 1.0);
            let (mut better, mut equal, mut weights) = (0u32, 1u32, 1.0);
            for &sizes in &self.outcomes[1..] {
                let lead = appraiser.value(cpu, sizes) - chosen;
                better += u32::from(lead > 0);
                equal += u32::from(lead == 0);
                weights += rough_exp(lead as f32 * sharpness);
            }
            let count = self.outcomes.len() as f32;
            odds[0] *= knob(1, 0.03) + if better == 0 { count / equal as f32 } else { 0.0 };
            odds[1] *= 0.1 + 0.9 * count / weights;
        }
        odds
    }
}

/// `exp(x)` within a few percent, from the bits of a float.
#[inline(always)]
fn rough_exp(x: f32) -> f32 {
    f32::from_bits((x.clamp(-30.0, 30.0) * 12_102_203.0 + 1_064_866_805.0) as i32 as u32)
}

/// The state of the walk.
struct Walk {
    deck: Vec<Card>,
    /// For each player and deal: their places in the deck, and what they did while it was the last.
    hands: [[Range<usize>; 2]; 4],
    decisions: [[Vec<Decision>; 2]; 4],
    fits: [[Fit; 2]; 4],
    /// The places that may change, with their player and deal unless they are in the deck.
    places: Vec<(usize, Option<(usize, usize)>)>,
    played: Cards,
}

impl Walk {
    fn new(view: &View, rng: &mut Rng) -> Self {
        let game = view.sample(rng.next());
        let (deck, dealt) = game.hands_dealt();
        let (mut hands, mut owners): ([[Range<usize>; 2]; 4], _) =
            (Default::default(), [None; Card::COUNT]);
        for (index, (player, hand)) in dealt.enumerate() {
            let deal = index / game.position().players();
            owners[hand.clone()].fill(Some((player, deal)));
            hands[player][deal] = hand;
        }
        let mut decisions: [[Vec<Decision>; 2]; 4] = Default::default();
        let mut pinned = Cards::NONE;
        game.retrace(|position, action| {
            let player = position.current_player();
            let deal = usize::from(position.phase == Phase::Dismantle && !hands[0][1].is_empty());
            if player != view.player() {
                let decision = Decision::new(position, action);
                // A card that was played before the second deal came with the first.
                pinned = decision.card.filter(|_| deal == 0).map_or(pinned, |card| pinned | card);
                decisions[player][deal].push(decision);
            }
        });
        let free = |&(place, owner): &(usize, Option<(usize, usize)>)| {
            !pinned.contains(deck[place]) && owner.is_none_or(|(player, _)| player != view.player())
        };
        let places = owners.into_iter().enumerate().take(deck.len()).filter(free).collect();
        let played = game.position().played;
        Self { deck: deck.to_vec(), hands, decisions, fits: Default::default(), places, played }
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
            let [greedy, rough] = decision.odds(cpu, dealt);
            odds = [odds[0] * f64::from(greedy), odds[1] * f64::from(rough)];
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
    fn step(&mut self, cpu: impl Cpu, likelihood: f32, rng: &mut Rng) -> f32 {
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
        if rng.unit().ln() <= proposed - likelihood {
            return proposed;
        }
        self.deck.swap(one, other);
        self.fits = before;
        likelihood
    }

    fn world(&self) -> World {
        std::array::from_fn(|player| self.dealt(player, 2) - self.played)
    }
}

/// Hands that fit the view, the likelier ones more often. Spends a small part of the budget.
pub(super) fn worlds(view: &View, meter: &Meter, rng: &mut Rng) -> Vec<World> {
    let mut walk = Walk::new(view, rng);
    let steps = ((knob(2, 2.0) * meter.size()).min(knob(3, 60.0) * meter.size().sqrt()) as usize)
        .clamp(8, MAX_STEPS);
    let mut worlds = Vec::new();
    if walk.places.first().is_some_and(|(_, owner)| owner.is_some()) {
        tuned!(|cpu| {
            for index in 0..8 {
                walk.refit(cpu, index / 2, index % 2);
            }
            let mut likelihood = walk.likelihood();
            for step in 0..steps {
                likelihood = walk.step(cpu, likelihood, rng);
                worlds.push(walk.world());
                if step % 32 == 31 && meter.is_late(0.4) {
                    break;
                }
            }
        });
    }
    // The walk's first steps still remember where it began.
    worlds.drain(..worlds.len() * 2 / 5);
    worlds.push(walk.world());
    rng.shuffle(&mut worlds);
    worlds.truncate(MAX_WORLDS);
    worlds
}

/// Gives everyone their cards in `world`.
#[inline(always)]
pub(super) fn suppose(position: &mut Position, world: World) {
    position.cards = world;
    position.deck = world.into_iter().fold(Cards::ALL - position.played, |deck, hand| deck - hand);
}
