//! The greedy policy: shape the field for one's own cards, and play a card once it pays enough.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::context::{Context, Group, Groups, Outcome, PlacementSet, Placements};
use crate::cpu::{Cpu, Portable, dispatch};
use crate::eval::{Heuristic, card_threshold};
use crate::pieces::{Card, Cards, Sizes};
use crate::position::{Action, NUM_ACTIONS, Phase};
use crate::rng::Rng;

use super::Policy;

/// Plays for points, looking one action ahead. It breaks ties at random.
///
/// ```
/// use colorcore::{Deal, Game, Greedy, Policy, Rules};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Greedy.choose_for(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Greedy;

impl Policy for Greedy {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        choose(context, false, rng)
    }

    fn choose_with_open_hands(&self, context: &Context, rng: &mut Rng) -> Action {
        choose(context, true, rng)
    }

    /// In points: the cards that reach the threshold, or else one action of each group of tile actions.
    fn score(&self, context: &Context, rng: &mut Rng, each: &mut dyn FnMut(Action, f32)) {
        let position = context.position();
        let mut groups = Groups::empty(context);
        groups.fill();
        let pays =
            |one: &&Outcome| one.action.card().is_some() && one.points >= card_threshold(position);
        if groups.outcomes.iter().any(|one| pays(&one)) {
            return groups
                .outcomes
                .iter()
                .filter(pays)
                .for_each(|one| each(one.action, one.points.into()));
        }
        let formula = Heuristic::new(Portable, position, false);
        for &group in groups.outcomes.iter().filter(|one| one.action.card().is_none()) {
            let points = formula.points(formula.value(Portable, group.sizes));
            groups.sample(group, 0..group.count, 1, rng, &mut |one| each(one.action, points));
        }
    }
}

fn choose(context: &Context, open_hands: bool, rng: &mut Rng) -> Action {
    let position = context.position();
    let (cards, points) = best_cards(context.non_placements.cards, context.sizes());
    dispatch!(|cpu| {
        if !cards.is_empty() && points >= card_threshold(position) {
            return Action::score(Card::nth(rng.pick(cpu, cards.0.into())));
        }
        let formula = &Heuristic::new(cpu, position, open_hands);
        match position.phase {
            Phase::Build => best_placement(cpu, context, formula, rng),
            _ => best_removal(cpu, context, formula, rng),
        }
    })
}

/// Those of the playable `cards` that score the most, and their points.
fn best_cards(cards: Cards, sizes: Sizes) -> (Cards, u8) {
    let mut best = Cards::NONE;
    let mut most = 0;
    for card in cards.iter() {
        let points = card.points(sizes).unwrap_or(0);
        best = if points > most { Cards::NONE } else { best };
        best = if points >= most { best | card } else { best };
        most = most.max(points);
    }
    (best, most)
}

#[inline(always)]
fn best_placement(cpu: impl Cpu, context: &Context, formula: &Heuristic, rng: &mut Rng) -> Action {
    let mut placements = Placements::empty(context);
    placements.fill(context);
    let mut best = ArrayVec::<Group, NUM_ACTIONS>::new();
    let mut most = i32::MIN;
    placements.each_group(
        cpu,
        #[inline(always)]
        |group, _| {
            let value = formula.value(cpu, group.sizes);
            // Without a branch: a better value empties the list, and a worse one is cut off.
            let kept = select_unpredictable(value > most, 0, best.len());
            best.truncate(kept);
            best.push(group);
            best.truncate(kept + usize::from(value >= most));
            most = most.max(value);
        },
    );
    let mut ties = PlacementSet::default();
    for &group in &best {
        placements.add_members(cpu, group, &mut ties);
    }
    placements.nth(cpu, &ties, rng.below(ties.len()))
}

#[inline(always)]
fn best_removal(cpu: impl Cpu, context: &Context, formula: &Heuristic, rng: &mut Rng) -> Action {
    let mut ties = 0u64;
    let mut best = i32::MIN;
    let tiles = context.non_placements.removals;
    let after = context.sizes_after_removals(cpu);
    for tile in tiles {
        let value = formula.value(cpu, after[tile]);
        ties = select_unpredictable(value > best, 0, ties) | u64::from(value >= best) << tile;
        best = best.max(value);
    }
    Action::remove(rng.pick(cpu, ties))
}
