//! The fast policy: the greedy formula picks up to eight actions, and a small network chooses among them.
//!
//! Sizes alone cannot play much better than the greedy policy. Shape can, but it is costly to work out
//! for every action. So only the candidates get their features, and they fill one block.

use std::borrow::Cow;

use arrayvec::ArrayVec;

use crate::bits::each;
use crate::context::{Belief, Context, Groups, Outcome};
use crate::cpu::{Lanes, ROWS, dispatch};
use crate::encoding::{FeatureEncoder, HeuristicBelief, NUM_FEATURES, Shapes};
use crate::error::Result;
use crate::eval::{Heuristic, card_threshold};
use crate::parallel::Cost;
use crate::position::{Action, Phase};
use crate::rng::Rng;

use super::mlp::Layers;
use super::{Policy, choose_best};

/// The most removals among the candidates, and the most cards beside them.
const MOST_REMOVALS: usize = ROWS / 2;
/// A candidate is within so many points of the greedy formula's best.
const PLACEMENT_MARGIN: f32 = 0.75;
const REMOVAL_MARGIN: f32 = 2.5;

/// Plays far better than [`Greedy`](super::Greedy), at a few times its cost. `training/` tunes it.
///
/// ```
/// use colorcore::{Deal, Fast, Game, Policy, Rules};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Fast::TUNED.choose_for(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fast(Layers);

const PARAMETERS: usize = (NUM_FEATURES + 2) * Fast::WIDTHS[1] + 1;
/// The file holds them as little-endian floats.
static TUNED: [f32; PARAMETERS] = {
    let bytes = include_bytes!("fast.bin").as_chunks().0;
    let mut numbers = [0.0; PARAMETERS];
    each!(n in PARAMETERS => { numbers[n] = f32::from_le_bytes(bytes[n]) });
    numbers
};

impl Fast {
    /// The widths of its network, as for an [`Mlp`](super::Mlp).
    pub const WIDTHS: [usize; 3] = [NUM_FEATURES, 12, 1];
    /// The one that comes with the engine.
    pub const TUNED: Self =
        Self(Layers { widths: Cow::Borrowed(&Self::WIDTHS), parameters: Cow::Borrowed(&TUNED) });

    /// With other numbers for its network, in the order of [`Mlp::new`](super::Mlp::new).
    pub fn new(parameters: &[f32]) -> Result<Self> {
        Layers::new(&Self::WIDTHS, parameters).map(Self)
    }

    /// The numbers of its network.
    pub fn parameters(&self) -> &[f32] {
        &self.0.parameters
    }
}

/// The actions that are worth their features: the cards that score most, and the tile actions that the
/// greedy formula likes best. In the first phase, the best groups get several placements each.
fn candidates(context: &Context, guess: Lanes, rng: &mut Rng) -> ArrayVec<Outcome, ROWS> {
    let position = context.position();
    let building = position.phase == Phase::Build;
    let mut groups = Groups::empty(context);
    groups.fill();
    let (tiles, cards) = groups.outcomes.split_at(context.tile_groups().len());
    let mut found = best(cards, i32::MAX, |card| card.points.into());
    found.truncate(if building { 1 } else { ROWS - MOST_REMOVALS });
    found.retain(|card| card.points >= card_threshold(position) / 2);
    let tiles = dispatch!(|cpu| {
        let formula = Heuristic::guessing(cpu, position, guess);
        let margin = if building { PLACEMENT_MARGIN } else { REMOVAL_MARGIN };
        best(
            tiles,
            (margin / formula.points(1)) as i32,
            #[inline(always)]
            |one| formula.value(cpu, one.sizes),
        )
    });
    if !building {
        found.extend(tiles.into_iter().take(MOST_REMOVALS));
        return found;
    }
    for group in tiles {
        let looks = (found.remaining_capacity().div_ceil(2) as u16).min(group.count);
        groups.sample(group, 0..group.count, looks, rng, &mut |one| found.push(one));
    }
    found
}

/// Up to [`ROWS`] outcomes whose values are within `margin` of the highest, the best first.
#[inline(always)]
fn best(
    outcomes: &[Outcome],
    margin: i32,
    value: impl Fn(&Outcome) -> i32,
) -> ArrayVec<Outcome, ROWS> {
    // A key is a value and then an index, so that an insertion needs no branch.
    let mut keys = [i64::MIN; ROWS];
    for (index, outcome) in outcomes.iter().enumerate() {
        let mut key = i64::from(value(outcome)) << 16 | index as i64;
        for kept in &mut keys {
            (*kept, key) = (key.max(*kept), key.min(*kept));
        }
    }
    let least = (keys[0] >> 16) - i64::from(margin);
    let close = keys.into_iter().take(outcomes.len()).take_while(|key| key >> 16 >= least);
    close.map(|key| outcomes[usize::from(key as u16)]).collect()
}

impl Fast {
    /// Lends `work` the candidates, and the encoder of their features.
    fn look<T>(
        context: &Context,
        rng: &mut Rng,
        work: impl FnOnce(&FeatureEncoder, &[Outcome]) -> T,
    ) -> T {
        let guess = HeuristicBelief::of(context).guess(context.position());
        let shapes = Shapes::new(context);
        work(&FeatureEncoder::new(context, Some(&shapes), guess), &candidates(context, guess, rng))
    }

    /// The actions that it would score, with their features. The context must keep its belief.
    #[cfg(feature = "datagen")]
    pub fn candidates(context: &Context, rng: &mut Rng) -> Vec<(Action, crate::Features)> {
        Self::look(context, rng, |encoder, outcomes| {
            let mut rows = vec![[0.0; NUM_FEATURES]; outcomes.len()];
            encoder.write(outcomes, &mut rows);
            outcomes.iter().map(|one| one.action).zip(rows).collect()
        })
    }
}

impl Policy for Fast {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        choose_best(self, context, rng)
    }

    /// In points.
    fn score(&self, context: &Context, rng: &mut Rng, each: &mut dyn FnMut(Action, f32)) {
        Self::look(context, rng, |encoder, outcomes| self.0.score(encoder, outcomes, each));
    }

    fn belief(&self) -> Option<Box<dyn Belief>> {
        Some(Box::new(HeuristicBelief::default()))
    }

    fn cost(&self) -> Cost {
        Cost(4000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn it_beats_the_greedy_policy_with_any_players_and_rule() {
        for (players, removal) in (2..=4).flat_map(|n| REMOVALS.map(|removal| (n, removal))) {
            let mut policies = vec![&Greedy as &dyn Policy; players];
            policies[1] = &Fast::TUNED;
            let deals = RolloutStart::deals(players, &rules(removal)).unwrap();
            let rollouts = Rollouts { policies: &policies, ..Rollouts::default() };
            let wins = rollouts.statistics(&deals, 0..1000).unwrap().win_rates()[1];
            assert!(wins * players as f64 > 1.15, "{players} {removal:?} {wins}");
        }
    }

    #[test]
    fn its_candidates_are_legal_and_different_whatever_is_hidden() {
        let scores = |game: &Game| {
            let mut found = Vec::new();
            let context = game.context(Fast::TUNED.belief().as_deref());
            Fast::TUNED
                .score(&context, &mut rng(1), &mut |action, score| found.push((action, score)));
            found
        };
        for game in
            (0..3).flat_map(whole_game).filter(|game| game.position().phase() != Phase::Over)
        {
            let found = scores(&game);
            assert_eq!(found, scores(&movers_view(&game).sample(1)));
            let legal = game.position().legal_actions().into_iter();
            assert_eq!(
                legal.filter(|&action| found.iter().any(|one| one.0 == action)).count(),
                found.len()
            );
        }
    }
}
