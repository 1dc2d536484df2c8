//! Playing a game move by move, with every move checked.

use std::hash::{Hash, Hasher};

use crate::board::{Removability, TileSet};
use crate::context::{Belief, Context};
use crate::cpu::dispatch;
use crate::error::Result;
use crate::movegen::{LegalSet, NonPlacements};
use crate::moves::Move;
use crate::pieces::{Card, Cards, MAX_TILES, Tile};
use crate::position::{Action, Phase, Position};
use crate::rules::Rules;

use super::{Deal, History};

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
    pub(crate) position: Position,
    pub(crate) history: History,
    /// What [`Game::legal`] last found out in the second phase, and for which tiles.
    removability: Option<(TileSet, Removability)>,
}

impl Game {
    /// Deals a new game.
    pub fn new(players: usize, rules: Rules, deal: &Deal) -> Result<Self> {
        rules.check_players(players)?;
        let tiles: tinyvec::ArrayVec<[Tile; MAX_TILES]> = rules.tiles().collect();
        deal.history(players, rules, &tiles, Cards::ALL).map(Self::start)
    }

    /// The game before the first action of `history`.
    pub(super) fn start(mut history: History) -> Self {
        Self::of((history.restart(), history))
    }

    /// The history must lead to the position.
    pub(crate) fn of((position, history): (Position, History)) -> Self {
        Self { position, history, removability: None }
    }

    /// Plays an action, if it is legal.
    pub fn play(&mut self, action: Action) -> Result<()> {
        let refusal = |reason| self.position.refusal(action.0.into(), reason);
        let points = if self.is_known_removal(action) {
            0
        } else {
            self.position.checked_points(action).map_err(refusal)?
        };
        self.position.apply(action, points, &mut self.history);
        Ok(())
    }

    /// Whether [`Game::legal`] has just listed it as a removal, which saves the search for a way out.
    fn is_known_removal(&self, action: Action) -> bool {
        let field = self.position.board.present();
        let known = self.removability.filter(|&(tiles, _)| tiles == field);
        let removals = known.map_or(TileSet::NONE, |(_, known)| known.removable(field));
        NonPlacements { removals, cards: Cards::NONE }.contains(action) == Some(true)
    }

    /// Plays a move, if it is legal.
    pub fn play_move(&mut self, play: Move) -> Result<()> {
        let action = self.position.action_of(play).map_err(|reason| reason.refuse(play))?;
        let points = self.position.checked_points(action).map_err(|reason| reason.refuse(play))?;
        self.position.apply(action, points, &mut self.history);
        Ok(())
    }

    /// Takes back the last move, draws included, and returns it.
    ///
    /// In the first phase it replays the game, since laying a tile has no inverse.
    pub fn undo(&mut self) -> Option<Move> {
        let (&action, earlier) = self.actions().split_last()?;
        let earlier = earlier.len();
        if self.history.take_back(&mut self.position) {
            // What is known of a smaller field does not hold for this one.
            let field = self.position.board.present();
            self.removability.take_if(|(known, _)| !(field - *known).is_empty());
        } else {
            *self = Self::of(self.history.at(earlier));
        }
        self.position.move_of(action).ok()
    }

    /// [`Position::legal`] for a loop that asks after every move: it remembers which tiles can go.
    #[inline(always)]
    pub fn legal(&mut self) -> LegalSet {
        let removals = self.legal_removals();
        self.position.legal_with(removals)
    }

    fn legal_removals(&mut self) -> TileSet {
        let Position { board, removal, phase: Phase::Dismantle, .. } = &self.position else {
            return TileSet::NONE;
        };
        let field = board.present();
        let known = match self.removability {
            Some((before, mut known)) if (before - field).tail().is_empty() => {
                for tile in before - field {
                    dispatch!(|cpu| known.update(cpu, board, tile, *removal));
                }
                known
            }
            _ => Removability::of(board, *removal),
        };
        self.removability = Some((field, known));
        known.removable(field)
    }

    /// A context of the position now, with a belief like `initial` that serves the mover alone. For one that
    /// serves every player, use [`Game::catch_up`] and [`Context::add_belief`].
    pub fn context(&self, initial: Option<&dyn Belief>) -> Context {
        let mut context = Context::new(&self.position);
        if let Some(initial) = initial {
            self.history.ensure_belief(&mut context, initial);
        }
        context
    }

    /// Shows a belief every player's actions so far.
    pub fn catch_up(&self, belief: &mut dyn Belief) {
        self.history.catch_up(belief, None, self.position.phase);
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The settings.
    pub fn rules(&self) -> &Rules {
        &self.history.rules
    }

    /// The ids of the moves so far.
    pub fn actions(&self) -> &[Action] {
        &self.history.actions
    }

    /// The moves so far.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.actions().len());
        self.history.replay(|position, action| {
            moves.extend(position.move_of(action));
            true
        });
        moves
    }

    pub(super) fn tiles_drawn(&self) -> usize {
        self.history.bag.len() - self.position.bag.len()
    }

    pub(super) fn cards_dealt(&self) -> usize {
        self.history.deck.len() - self.position.deck.len()
    }

    /// The whole bag, in its order before the first draw.
    pub fn bag(&self) -> &[Tile] {
        &self.history.bag
    }

    /// The whole deck, in its order before the first draw, less the hands of [`Game::layout`].
    pub fn deck(&self) -> &[Card] {
        let held = self.history.start.as_ref().map_or(0, |start| start.card_counts.iter().sum());
        &self.history.deck[held.into()..]
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.history == other.history
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.actions(), self.bag(), self.deck()).hash(state);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_game_gives_its_positions_legal_set_however_seldom_it_is_asked_and_after_an_undo() {
        for seed in 0..40 {
            let mut game = whole_game(seed).next().unwrap();
            let mut rng = rng(seed);
            while game.position().phase() != Phase::Over {
                if rng.below(4) > seed as u32 % 3 {
                    let legal = game.legal();
                    let listed: Vec<_> =
                        (0..legal.len()).filter_map(|index| legal.get(index)).collect();
                    assert_eq!(listed, game.position().legal_actions());
                }
                if rng.below(6) > 0 || game.undo().is_none() {
                    play_randomly(&mut game, &mut rng);
                }
            }
        }
    }

    #[test]
    fn undo_brings_back_every_earlier_moment() {
        let by_hand = [1, 2].map(|actions_left| Layout { actions_left, ..dismantling(EXAMPLE) });
        let by_hand = by_hand.into_iter().chain([building()]).map(|layout| begin(&layout));
        let dealt = (0..12).map(|seed| whole_game(seed).next().unwrap());
        for (seed, mut game) in (0..).zip(dealt.chain(by_hand)) {
            let mut rng = rng(seed);
            let mut earlier = Vec::new();
            while game.position().phase() != Phase::Over {
                earlier.push(game.clone());
                play_randomly(&mut game, &mut rng);
            }
            let mut history = game.moves();
            while let Some(before) = earlier.pop() {
                assert_eq!(game.undo(), history.pop());
                assert_eq!((&game, game.position()), (&before, before.position()));
            }
            assert_eq!(game.undo(), None);
        }
    }
}
