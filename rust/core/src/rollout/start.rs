//! Where rollouts begin, and what each of them draws anew.

use crate::context::{Context, TrackedBelief};
use crate::cpu::{Cpu, Portable};
use crate::error::{Reason, Result, ensure};
use crate::game::{ByCard, Deal, Game, HandDistribution, View};
use crate::policy::Seats;
use crate::position::{Action, Position};
use crate::rng::{Rng, Stream};
use crate::rules::Rules;

use super::dealer::Shuffled;

/// A game, and what each rollout from it draws anew. The bag and the deck always are.
///
/// ```
/// use colorcore::{Deal, Game, RolloutStart, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let with_hidden_hands = RolloutStart::from(&game.view(0)?);
/// assert_eq!(with_hidden_hands.sample(1, 0).view(0)?, game.view(0)?);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RolloutStart {
    pub(super) game: Game,
    hidden: Hidden,
}

/// What is drawn anew besides the bag and the deck.
#[derive(Clone, Debug)]
enum Hidden {
    Nothing,
    /// The cards of all but the viewer, uniformly or by a distribution.
    Hands {
        viewer: usize,
        distribution: Option<Box<HandDistribution>>,
    },
    /// The whole deal, from this undealt table.
    Deal(Box<Position>),
}

impl From<Game> for RolloutStart {
    #[inline]
    fn from(game: Game) -> Self {
        Self { game, hidden: Hidden::Nothing }
    }
}

impl From<&Game> for RolloutStart {
    #[inline]
    fn from(game: &Game) -> Self {
        Self { game: game.clone(), hidden: Hidden::Nothing }
    }
}

impl From<&View> for RolloutStart {
    fn from(view: &View) -> Self {
        Self::hiding(view, None)
    }
}

impl RolloutStart {
    /// A fresh deal for every game.
    pub fn deals(players: usize, rules: &Rules) -> Result<Self> {
        let game = Game::new(players, *rules, &Deal::default())?;
        Ok(Self { game, hidden: Hidden::Deal(Position::undealt(players, rules).into()) })
    }

    /// A view whose hidden cards are drawn by `beliefs`: for each player, the probability that they hold
    /// each card. A 1 forces a card and a 0 forbids it. The viewer's row is not read.
    pub fn believing(view: &View, beliefs: &[ByCard]) -> Result<Self> {
        Ok(Self::hiding(view, Some(HandDistribution::new(view, beliefs)?)))
    }

    pub(super) fn hiding(view: &View, distribution: Option<HandDistribution>) -> Self {
        let distribution = distribution.map(Box::new);
        let hidden = Hidden::Hands { viewer: view.player(), distribution };
        Self { game: view.sorted_game().clone(), hidden }
    }

    /// The number of players.
    pub fn players(&self) -> usize {
        self.game.position.players()
    }

    /// The `index`-th of a seed's games that fit this start. It has the same history.
    pub fn sample(&self, seed: u64, index: u64) -> Game {
        self.game_of(&Rng::new(seed, Stream::Sample).fork(index))
    }

    /// The error for the first of these actions that is not legal in every rollout.
    pub(super) fn check_all(&self, actions: &[Action]) -> Result<()> {
        let position = &self.game.position;
        let check = |action| match self.hidden {
            Hidden::Hands { viewer, .. } if viewer != position.current_player() => {
                Err(Reason::NotYourTurn)
            }
            _ => position.check(action),
        };
        ensure!(!matches!(self.hidden, Hidden::Deal(_)), "no action is legal in every fresh deal");
        actions.iter().try_for_each(|&action| {
            check(action).map_err(|reason| position.refusal(action.0.into(), reason))
        })
    }

    /// The position before [`Self::draw_hidden`].
    #[inline(always)]
    pub(super) fn position(&self) -> &Position {
        if let Hidden::Deal(undealt) = &self.hidden { undealt } else { &self.game.position }
    }

    /// Makes [`Self::position`] that of one rollout.
    #[inline(always)]
    pub(super) fn draw_hidden(&self, cpu: impl Cpu, position: &mut Position, draws: &mut Shuffled) {
        match &self.hidden {
            Hidden::Nothing => {}
            Hidden::Hands { viewer, distribution: None } => position.redeal(cpu, *viewer, draws),
            Hidden::Hands { distribution: Some(hands), .. } => {
                hands.redeal(position, &mut draws.cards);
            }
            Hidden::Deal(_) => position.set_up(cpu, draws),
        }
    }

    /// The whole game in which the rollout with this generator begins.
    pub(super) fn game_of(&self, rng: &Rng) -> Game {
        let mut draws = Shuffled::of(rng);
        let mut game = self.game.clone();
        match &self.hidden {
            Hidden::Nothing => {}
            Hidden::Hands { viewer, .. } => {
                let mut position = game.position;
                self.draw_hidden(Portable, &mut position, &mut draws);
                game.replace_hands(*viewer, position.cards, &mut rng.clone());
            }
            Hidden::Deal(undealt) => {
                let (bag, deck) = draws.order(undealt);
                let deal = Deal { seed: 0, bag: Some(bag), deck: Some(deck) };
                return Game::new(self.players(), *game.rules(), &deal)
                    .expect("it was dealt before");
            }
        }
        let (tiles, cards) = draws.order(&game.position);
        game.replace_draws(&tiles, &cards);
        game
    }

    /// The beliefs that the seats read, after the actions so far. They follow only what is public, so
    /// they hold for every rollout.
    pub(super) fn beliefs(&self, seats: &Seats) -> Vec<TrackedBelief> {
        let mut context = Context::new(&self.game.position);
        for (player, seat) in seats.0.iter().enumerate() {
            let Some(initial) = &seat.initial else { continue };
            if let Some(index) = context.find_belief(&**initial) {
                context.beliefs[index].skipped = None;
            } else {
                context
                    .beliefs
                    .push(TrackedBelief { belief: initial.clone(), skipped: Some(player) });
            }
        }
        for TrackedBelief { belief, skipped } in &mut context.beliefs {
            self.game.history.catch_up(&mut **belief, *skipped, self.game.position.phase);
        }
        context.beliefs
    }
}
