//! A game in play: a position with all that is kept up from one action to the next.
//!
//! Rollouts, batches, searches and self-play all hold a [`Context`]. [`Context::apply`] plays one action,
//! and [`Context::play`] is the loop over it. `belief.rs` is what a policy may remember of earlier
//! actions, and `outcomes.rs` looks one action ahead, with `placements.rs` for the first phase.

mod belief;
mod outcomes;
mod placements;

use std::any::Any;
use std::sync::OnceLock;

use crate::board::{Regions, Removability, TileSet};
use crate::cpu::{Cpu, dispatch};
use crate::movegen::{LegalSet, NonPlacements};
use crate::pieces::{Cards, Sizes};
use crate::position::{Action, Dealer, Decoded, Phase, Position};

pub use belief::Belief;
pub(crate) use belief::TrackedBelief;
pub(crate) use outcomes::Groups;
pub use outcomes::{Grouping, Outcome, Preview};
pub(crate) use placements::{Group, PlacementSet, Placements};

/// A position, its regions and legal actions, and the beliefs that its policies have asked for.
///
/// An action changes little of these, so they are kept up and not worked out again.
///
/// ```
/// use colorcore::{Context, Deal, Game, Greedy, Phase, Policy, Rng, Rules};
///
/// let mut context = Context::new(Game::new(2, Rules::default(), &Deal::seeded(7))?.position());
/// context.play(&mut Rng::seeded(1), |context, rng| Some(Greedy.choose(context, rng)));
/// assert_eq!(context.position().phase(), Phase::Over);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Context {
    pub(crate) position: Position,
    pub(crate) regions: Regions,
    removability: Removability,
    pub(crate) non_placements: NonPlacements,
    pub(crate) beliefs: Vec<TrackedBelief>,
    /// A policy and its belief both need them, so they are kept until the next action.
    groups: OnceLock<Vec<Outcome>>,
}

#[expect(private_bounds, reason = "outside the crate, the dealer is always an `Rng`")]
impl Context {
    /// A context with no belief.
    pub fn new(position: &Position) -> Self {
        let dismantling = position.phase == Phase::Dismantle;
        let removability = dismantling.then(|| Removability::of(&position.board, position.removal));
        let removability = removability.unwrap_or_default();
        dispatch!(|cpu| {
            let regions = Regions::of(cpu, &position.board);
            let non_placements = list_legal(cpu, position, regions.sizes, removability);
            Self {
                position: *position,
                regions,
                removability,
                non_placements,
                beliefs: Vec::new(),
                groups: OnceLock::new(),
            }
        })
    }

    /// The whole position. It holds every hand, and a fair policy reads only the mover's.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The size of each colour's largest region.
    #[inline(always)]
    pub fn sizes(&self) -> Sizes {
        self.regions.sizes
    }

    /// The legal actions.
    #[inline(always)]
    pub fn legal(&self) -> LegalSet {
        LegalSet::new(&self.position, self.non_placements)
    }

    /// Whether an action is legal. It is quicker than making the whole set.
    #[inline(always)]
    pub(crate) fn allows(&self, action: Action) -> bool {
        self.non_placements.contains(action).unwrap_or_else(|| self.position.decode(action).is_ok())
    }

    /// The beliefs of one type that are kept up here.
    pub fn beliefs<B: Belief>(&self) -> impl Iterator<Item = &B> {
        self.beliefs.iter().filter_map(|kept| (&*kept.belief as &dyn Any).downcast_ref())
    }

    /// The index of the belief that has the type and the source of `other`.
    pub(crate) fn find_belief(&self, other: &dyn Belief) -> Option<usize> {
        let kind = |belief: &dyn Belief| ((belief as &dyn Any).type_id(), belief.source());
        self.beliefs.iter().position(|kept| kind(&*kept.belief) == kind(other))
    }

    /// Keeps a belief up from now on, for all players.
    pub fn add_belief(&mut self, belief: Box<dyn Belief>) {
        self.beliefs.push(TrackedBelief { belief, skipped: None });
    }

    /// Plays the actions that `next` gives, until it gives none or the game ends. Returns their number.
    #[inline(always)]
    pub fn play<D: Dealer>(
        &mut self,
        dealer: &mut D,
        mut next: impl FnMut(&mut Self, &mut D) -> Option<Action>,
    ) -> u32 {
        let mut actions = 0;
        while self.position.phase != Phase::Over
            && let Some(action) = next(self, dealer)
        {
            self.apply(action, dealer);
            actions += 1;
        }
        actions
    }

    /// Plays one action, which must be legal.
    #[inline(always)]
    pub fn apply(&mut self, action: Action, dealer: &mut impl Dealer) {
        debug_assert_eq!(self.position.check(action), Ok(()));
        if !self.beliefs.is_empty() {
            self.show_beliefs(action);
        }
        self.groups.take();
        dispatch!(|cpu| {
            let building = self.position.phase == Phase::Build;
            self.position.apply_on(cpu, action, self.points(action), dealer);
            let Position { board, removal, phase, .. } = &self.position;
            match action.decode() {
                Decoded::Lay(..) => self.regions.add(cpu, board, board.len() - 1),
                Decoded::Remove(tile) => {
                    self.removability.update(cpu, board, tile, *removal);
                    self.regions.remove(cpu, board, tile);
                }
                Decoded::Score(_) => {}
            }
            if building && *phase == Phase::Dismantle {
                self.removability = Removability::of(board, *removal);
            }
            self.non_placements = list_legal(cpu, &self.position, self.sizes(), self.removability);
        });
    }

    /// What a legal action scores.
    #[inline(always)]
    pub(crate) fn points(&self, action: Action) -> u8 {
        action.card().and_then(|card| card.points(self.sizes())).unwrap_or(0)
    }

    /// A copy for looking ahead, which pays for no belief.
    pub(crate) fn without_beliefs(&self) -> Self {
        Self { beliefs: Vec::new(), groups: OnceLock::new(), ..*self }
    }

    fn show_beliefs(&mut self, action: Action) {
        let mut beliefs = std::mem::take(&mut self.beliefs);
        for tracked in &mut beliefs {
            tracked.observe(self, action);
        }
        self.beliefs = beliefs;
    }
}

#[inline(always)]
fn list_legal(
    cpu: impl Cpu,
    position: &Position,
    sizes: Sizes,
    known: Removability,
) -> NonPlacements {
    let dismantling = position.phase == Phase::Dismantle;
    let tiles = if dismantling { position.board.present() } else { TileSet::NONE };
    let cards = position.cards_on_offer() & Cards::playable(cpu, sizes);
    NonPlacements { removals: known.removable(tiles), cards }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn it_keeps_up_with_whole_games() {
        for seed in 0..12 {
            let mut context = whole_game(seed).next().unwrap().context(None);
            let policy: &dyn Policy = if seed < 6 { &Random } else { &Greedy };
            let mut rng = rng(seed);
            while context.position.phase() != Phase::Over {
                let action = policy.choose(&context, &mut rng);
                let mut plain = context.position;
                plain.play(action, &mut rng.clone());
                context.apply(action, &mut rng);
                assert_eq!(context.position, plain);
                assert_eq!(context.regions, Regions::of(Portable, plain.board()));
                let legal =
                    NonPlacements { removals: plain.legal_removals(), cards: plain.legal_cards() };
                assert_eq!(context.non_placements, legal);
                assert_eq!(context.groups(), Context::new(&plain).groups());
            }
        }
    }

    #[test]
    fn the_loop_stops_when_there_is_no_next_action() {
        let mut context = whole_game(0).next().unwrap().context(None);
        let mut limit = 0..5;
        let played =
            context.play(&mut rng(1), |context, _| limit.next().and(context.legal().get(0)));
        assert_eq!((played, context.position.board().len()), (5, 6));
    }
}
