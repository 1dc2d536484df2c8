//! A whole game: a position with its past and its draws to come.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use tinyvec::ArrayVec;

use crate::board::{Exits, TileSet};
use crate::cpu::{Cpu, tuned};
use crate::error::Result;
use crate::moves::Move;
use crate::pieces::{Card, Cards, MAX_TILES, Tile};
use crate::rules::Rules;

use super::action::Decoded;
use super::draws::Order;
use super::secrets::Witnessed;
use super::setup::Setup;
use super::{Action, Deal, Phase, Position, Survey};

/// Every tile laid and removed, and every card played.
const MAX_ACTIONS: usize = 2 * MAX_TILES + Card::COUNT;

/// A game with nothing hidden. Cloning it allocates nothing.
///
/// ```
/// use colorcore::{Deal, Game, Rules};
///
/// let mut game = Game::new(3, Rules::default(), &Deal::seeded(7))?;
/// let before = game.clone();
/// game.play(game.position().legal_actions()[0])?;
/// assert_eq!(game.position().board().len(), 2);
/// assert!(game.play_move("x0,0".parse()?).is_err());
/// game.undo();
/// assert_eq!(game, before);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) position: Position,
    pub(super) setup: Setup,
    pub(super) actions: ArrayVec<[Action; MAX_ACTIONS]>,
    pub(super) witnessed: Witnessed,
    /// What [`Game::legal_set`] last found out in the second phase, and for which tiles.
    pub(super) exits: Option<(TileSet, Exits)>,
}

impl Game {
    /// Deals a new game.
    pub fn new(players: usize, rules: Rules, deal: &Deal) -> Result<Self> {
        rules.check_players(players)?;
        let tiles: ArrayVec<[Tile; MAX_TILES]> = rules.tiles().collect();
        let order = deal.order(&tiles, Cards::ALL)?;
        Ok(Self::replay(Setup { players: players as u8, rules, order, start: None }, &[]))
    }

    /// Plays actions that are known to be legal after this set-up.
    pub(super) fn replay(mut setup: Setup, actions: &[Action]) -> Self {
        setup.sort_start_hands();
        let hands = if setup.start.is_none() { setup.players } else { 0 };
        let pairs = (0..hands).map(|player| 1 << (2 * player)).sum();
        let witnessed = Witnessed { pairs, ..Witnessed::default() };
        let mut game = Self {
            position: setup.opening(),
            setup,
            actions: ArrayVec::new(),
            witnessed,
            exits: None,
        };
        for &action in actions {
            game.apply(action);
        }
        game
    }

    pub(crate) fn apply(&mut self, action: Action) {
        tuned!(|cpu| self.record(
            action,
            #[inline(always)]
            |position, mut order| position.apply(cpu, action, &mut order)
        ));
    }

    /// Like [`Game::apply`], and keeps a survey of the position up to date.
    #[inline(always)]
    pub(crate) fn apply_surveyed(&mut self, cpu: impl Cpu, survey: &mut Survey, action: Action) {
        self.record(
            action,
            #[inline(always)]
            |position, mut order| survey.apply(cpu, position, action, &mut order),
        );
    }

    /// Has `play` play the action, and enters it in the history.
    #[inline(always)]
    fn record(&mut self, action: Action, play: impl FnOnce(&mut Position, &Order)) {
        if let Decoded::Score(card) = action.decode() {
            let played = &mut self.witnessed.played[self.position.current_player()];
            let played = &mut played[usize::from(self.position.phase != Phase::Build)];
            *played = *played | card;
        }
        let drawn = self.tiles_drawn();
        play(&mut self.position, &self.setup.order);
        self.witnessed.pairs |= (u64::from(self.tiles_drawn() == drawn + 2) << drawn) as u32;
        self.actions.push(action);
    }

    /// Calls `each` with every action so far and the position in which it was played.
    pub(crate) fn retrace(&self, mut each: impl FnMut(&Position, Action)) {
        let mut game = Self::replay(self.setup.clone(), &[]);
        for &action in &self.actions {
            each(&game.position, action);
            game.apply(action);
        }
    }

    /// The same with a survey, for the actions that are `wanted` by their index and position.
    pub(crate) fn retrace_surveyed(
        &self,
        wanted: impl Fn(usize, &Position) -> bool,
        mut each: impl FnMut(&Position, &Survey, Action),
    ) {
        let (mut game, mut kept) = (Self::replay(self.setup.clone(), &[]), None);
        for (index, &action) in self.actions.iter().enumerate() {
            if wanted(index, &game.position) {
                let survey =
                    kept.get_or_insert_with(|| tuned!(|cpu| Survey::of(cpu, &game.position)));
                each(&game.position, survey, action);
            }
            match &mut kept {
                Some(survey) => tuned!(|cpu| game.apply_surveyed(cpu, survey, action)),
                None => game.apply(action),
            }
        }
    }

    /// Plays an action, if it is legal.
    pub fn play(&mut self, action: Action) -> Result<()> {
        self.position
            .check(action)
            .map_err(|reason| self.position.refusal(action.0.into(), reason))?;
        self.apply(action);
        Ok(())
    }

    /// Plays a move, if it is legal.
    pub fn play_move(&mut self, play: Move) -> Result<()> {
        let action = self.position.action_of(play).map_err(|reason| reason.refuse(play))?;
        self.position.check(action).map_err(|reason| reason.refuse(play))?;
        self.apply(action);
        Ok(())
    }

    /// Takes back the last move, draws included, and returns it.
    ///
    /// It replays the game. That takes a microsecond or two, and no rule needs an inverse.
    pub fn undo(&mut self) -> Option<Move> {
        let action = self.actions.pop()?;
        *self = Self::replay(self.setup.clone(), &self.actions);
        self.position.move_of(action).ok()
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The settings.
    pub fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    /// The ids of the moves so far.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The moves so far.
    pub fn history(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.actions.len());
        self.retrace(|position, action| moves.extend(position.move_of(action)));
        moves
    }

    pub(super) fn tiles_drawn(&self) -> usize {
        self.setup.order.bag.len() - self.position.bag.len()
    }

    pub(super) fn cards_dealt(&self) -> usize {
        self.setup.order.deck.len() - self.position.deck.len()
    }

    /// For each hand dealt so far: its player and its place in [`Game::all_cards`].
    pub(crate) fn hands_dealt(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let dealt = self.cards_dealt();
        self.setup.hands().filter(move |(_, hand)| hand.end <= dealt)
    }

    /// The deck with every hand in it, those of a start made by hand too.
    pub(crate) fn all_cards(&self) -> &[Card] {
        &self.setup.order.deck
    }

    /// The whole bag, in its order before the first draw.
    pub fn bag(&self) -> &[Tile] {
        &self.setup.order.bag
    }

    /// The whole deck, in its order before the first draw, less the hands of [`Game::layout`].
    pub fn deck(&self) -> &[Card] {
        let held = self.setup.start.as_ref().map_or(0, |start| start.card_counts.iter().sum());
        &self.setup.order.deck[held.into()..]
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.actions == other.actions && self.setup == other.setup
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.actions, &self.setup.order).hash(state);
    }
}
