//! All that decides a game: how it began, the order of the draws, and the actions so far.

use std::ops::Range;
use std::sync::Arc;

use tinyvec::ArrayVec;

use crate::context::{Belief, Context, TrackedBelief};
use crate::cpu::{Cpu, Portable, dispatch};
use crate::pieces::{Card, Cards, MAX_TILES, Tile};
use crate::position::{Action, Bag, Dealer, Decoded, Phase, Position, hand_size};
use crate::rules::Rules;

/// Every tile laid and removed, and every card played.
pub(crate) const MAX_ACTIONS: usize = 2 * MAX_TILES + Card::COUNT;
/// The most beliefs that [`History::ensure_belief`] lets a game keep. Four policies and the features
/// need five at most.
const MAX_BELIEFS: usize = 8;

/// A position made by hand, before its cards are handed out.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Start {
    pub position: Position,
    pub card_counts: [u8; 4],
}

/// A game's start, order of draws and actions. As a [`Dealer`] it hands out the draws in that order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct History {
    pub(super) players: u8,
    pub(super) rules: Rules,
    pub(super) start: Option<Arc<Start>>,
    /// The whole bag and deck, front first. The position's bag and deck are what is left at their ends.
    /// The hands of a start made by hand are at the front of the deck, as dealt ones are.
    pub(super) bag: ArrayVec<[Tile; MAX_TILES]>,
    pub(super) deck: ArrayVec<[Card; Card::COUNT]>,
    pub(crate) actions: ArrayVec<[Action; MAX_ACTIONS]>,
    pub(super) witnessed: Witnessed,
}

/// What everyone at the table has seen happen, and the position no longer shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Witnessed {
    /// The places in the bag at which two tiles were drawn together.
    pub pairs: u32,
    /// For each player, the cards that they played in the first phase, and in the second.
    pub played: [[Cards; 2]; 4],
    /// What each played card scored. A replay then need not measure the regions.
    points: [u8; Card::COUNT],
}

impl Dealer for History {
    #[inline(always)]
    fn tile(&mut self, bag: &mut Bag) -> Tile {
        let next = self.bag[self.bag.len() - bag.len()];
        bag.remove(next);
        next
    }

    #[inline(always)]
    fn card(&mut self, _: impl Cpu, deck: Cards) -> Card {
        self.deck[self.deck.len() - deck.len()]
    }

    #[inline(always)]
    fn pair(&mut self, bag: &mut Bag) -> [Tile; 2] {
        self.witnessed.pairs |= 1 << (self.bag.len() - bag.len());
        [self.tile(bag), self.tile(bag)]
    }

    #[inline(always)]
    fn record(&mut self, position: &Position, action: Action, points: u8) {
        if let Some(card) = action.card() {
            let by_phase = &mut self.witnessed.played[position.current_player()];
            let played = &mut by_phase[usize::from(position.phase != Phase::Build)];
            *played |= card;
            self.witnessed.points[card.index()] = points;
        }
        self.actions.push(action);
    }
}

impl History {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Forgets all actions, and returns the position before the first.
    pub(super) fn restart(&mut self) -> Position {
        self.actions.clear();
        self.witnessed = Witnessed::default();
        self.sort_start_hands();
        let Some(start) = self.start.clone() else {
            let mut position = Position::undealt(self.players.into(), &self.rules);
            dispatch!(|cpu| position.set_up(cpu, self));
            return position;
        };
        let mut position = start.position;
        for (player, &count) in start.card_counts.iter().enumerate() {
            position.deal_cards(Portable, player, count.into(), self);
        }
        position
    }

    /// Plays the game again. Before each action it asks `go_on`, and stops there if that says no.
    pub fn replay(&self, mut go_on: impl FnMut(&Position, Action) -> bool) -> (Position, Self) {
        let mut again = self.clone();
        let mut position = again.restart();
        for &action in &self.actions {
            if !go_on(&position, action) {
                break;
            }
            let points = action.card().map_or(0, |card| self.witnessed.points[card.index()]);
            position.apply(action, points, &mut again);
        }
        (position, again)
    }

    /// The position and the history after the first `count` actions.
    pub fn at(&self, count: usize) -> (Position, Self) {
        let mut left = 0..count;
        self.replay(|_, _| left.next().is_some())
    }

    /// Takes back the last action here and in its `position`, if it was played in the second phase.
    pub(super) fn take_back(&mut self, position: &mut Position) -> bool {
        let Some((&action, earlier)) = self.actions.split_last() else { return false };
        // Every turn has two actions, but a start made by hand may be in the middle of one.
        let begun = self.start.as_ref().is_some_and(|start| start.position.actions_left == 1);
        let was_second = begun ^ (earlier.len() % 2 == 1);
        let points = match action.decode() {
            Decoded::Lay(..) => return false,
            Decoded::Remove(_) => 0,
            Decoded::Score(card) => {
                let mut late = self.witnessed.played.iter_mut().map(|[_, late]| late);
                let Some(played) = late.find(|played| played.contains(card)) else { return false };
                *played -= card;
                std::mem::take(&mut self.witnessed.points[card.index()])
            }
        };
        position.take_back(action, points, was_second);
        self.actions.pop();
        true
    }

    /// Shows a belief the actions so far, but for those of the `skipped` player. The game is now in
    /// `phase`.
    pub fn catch_up(&self, belief: &mut dyn Belief, skipped: Option<usize>, phase: Phase) {
        let spans_phases = belief.spans_phases();
        let counts = |position: &Position| {
            Some(position.current_player()) != skipped && (spans_phases || position.phase == phase)
        };
        // A bare position is quicker to move on than a context.
        let (position, mut again) = self.replay(|position, _| !counts(position));
        let rest = &self.actions[again.actions.len()..];
        if !rest.is_empty() {
            let mut context = Context::new(&position);
            for &action in rest {
                if counts(&context.position) {
                    belief.observe(&context, action);
                }
                context.apply(action, &mut again);
            }
        }
    }

    /// Makes sure that this game's `context` keeps up a belief like `initial` that serves its mover.
    ///
    /// At first it skips that player's own actions, which halves the work against an opponent. If
    /// another player needs it too, it is caught up once more, and skips nobody from then on.
    pub fn ensure_belief(&self, context: &mut Context, initial: &dyn Belief) {
        let mut skipped = Some(context.position.current_player());
        if let Some(index) = context.find_belief(initial) {
            if [None, skipped].contains(&context.beliefs[index].skipped) {
                return;
            }
            context.beliefs.swap_remove(index);
            skipped = None;
        }
        // A batch may meet one network after another, as in training.
        if context.beliefs.len() >= MAX_BELIEFS {
            context.beliefs.remove(0);
        }
        let mut belief = dyn_clone::clone_box(initial);
        self.catch_up(&mut *belief, skipped, context.position.phase);
        context.beliefs.push(TrackedBelief { belief, skipped });
    }

    /// Where a player's cards lie in the deck. `deal` is 0 at the set-up, and 1 for the second phase.
    #[inline]
    pub(super) fn hand(&self, player: usize, deal: usize) -> Range<usize> {
        let players = usize::from(self.players);
        let whole = hand_size(self.players.into());
        let start = |hands: usize| match &self.start {
            None => hands * whole,
            Some(start) => {
                let first = start.card_counts[..hands.min(players)].iter().sum::<u8>();
                usize::from(first) + hands.saturating_sub(players) * whole
            }
        };
        start(deal * players + player)..start(deal * players + player + 1)
    }

    /// For each hand that is ever dealt, in order: its player and its place in the deck.
    pub(super) fn hands(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let players = usize::from(self.players);
        (0..2 * players).map(move |n| (n % players, self.hand(n % players, n / players)))
    }

    /// Sorts the cards of a start made by hand, so that equal records give equal games.
    pub(super) fn sort_start_hands(&mut self) {
        if self.start.is_some() {
            for player in 0..self.players.into() {
                let hand = self.hand(player, 0);
                self.deck[hand].sort_unstable();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// The players whose actions it has been shown.
    #[derive(Clone, Default)]
    struct Movers {
        seen: Vec<usize>,
        spans_phases: bool,
    }

    impl Belief for Movers {
        fn observe(&mut self, context: &Context, _: Action) {
            self.seen.push(context.position.current_player());
        }

        fn spans_phases(&self) -> bool {
            self.spans_phases
        }
    }

    fn seen(context: &Context) -> &[usize] {
        &context.beliefs::<Movers>().next().unwrap().seen
    }

    #[test]
    fn a_belief_skips_its_one_player_until_another_needs_it() {
        let initial = Movers { spans_phases: true, ..Movers::default() };
        let mut game = played(2, 1, &Greedy, 4);
        let mut context = game.context(Some(&initial));
        assert_eq!(seen(&context), [1, 1]);
        let mut play = |context: &mut Context, count| {
            let mut limit = 0..count;
            context.play(&mut game.history, |context, _| limit.next().and(context.legal().get(0)));
            game.history.ensure_belief(context, &initial);
        };
        play(&mut context, 4);
        assert_eq!(seen(&context), [1, 1, 1, 1]);
        play(&mut context, 2);
        assert_eq!(seen(&context), [0, 0, 1, 1, 0, 0, 1, 1, 0, 0]);
        play(&mut context, 2);
        assert_eq!((seen(&context).len(), context.beliefs.len()), (12, 1));
    }

    #[test]
    fn a_belief_that_starts_anew_in_each_phase_is_not_shown_the_first_in_the_second() {
        let mut second_phase = whole_game(0).filter(|game| game.position.phase == Phase::Dismantle);
        let mut belief = Movers::default();
        second_phase.nth(3).unwrap().catch_up(&mut belief);
        assert_eq!(belief.seen.len(), 3);
    }
}
