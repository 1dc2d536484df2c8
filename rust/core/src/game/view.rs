//! What one player can know.

use crate::error::{Reason, Result};
use crate::pieces::{Card, Tile};
use crate::rng::{Rng, Stream};

use super::action::Decoded;
use super::secrets::Sorted;
use super::{Action, Game, Phase};

/// A game as one player knows it.
///
/// It is stored as a stand-in: the one game, among all that the player cannot tell apart, in which
/// everything hidden is in sorted order. So it holds no secret, and equal knowledge gives equal views.
///
/// ```
/// use colorcore::{Deal, Game, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let view = game.view(0)?;
/// let guess = view.sample(1);
/// assert_eq!(guess.position().cards(0), game.position().cards(0));
/// assert_ne!(guess.position().cards(1), game.position().cards(1));
/// assert_eq!(guess.view(0)?, view);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    stand_in: Game,
    player: u8,
}

impl Game {
    /// What `player` can know.
    #[inline]
    pub fn view(&self, player: usize) -> Result<View> {
        self.position.check_player(player)?;
        let mut view = View { stand_in: self.clone(), player: player as u8 };
        view.stand_in.replace_secrets(player, &mut Sorted);
        Ok(view)
    }
}

impl View {
    /// Whose view it is.
    pub fn player(&self) -> usize {
        self.player.into()
    }

    /// A game that fits the view. What is public and the player's own cards are true; the other
    /// hands and the order of the draws to come are made up.
    pub fn stand_in(&self) -> &Game {
        &self.stand_in
    }

    /// Why the player has no legal move, if so.
    pub fn check_turn(&self) -> std::result::Result<(), Reason> {
        match &self.stand_in.position {
            position if position.phase == Phase::Over => Err(Reason::GameOver),
            position if position.current_player() != self.player() => Err(Reason::NotYourTurn),
            _ => Ok(()),
        }
    }

    /// Whether the player may play an action now, and if not, why.
    pub fn check(&self, action: Action) -> std::result::Result<(), Reason> {
        self.check_turn()?;
        self.stand_in.position.check(action)
    }

    /// A game with the same history, uniformly among those that fit the view.
    pub fn sample(&self, seed: u64) -> Game {
        let mut game = self.stand_in.clone();
        game.replace_secrets(self.player(), &mut Rng::new(seed, Stream::Sample));
        game
    }

    /// Like [`Position::key`](super::Position::key), from what the player can see.
    pub fn key(&self) -> u64 {
        self.stand_in.position.key_for(Some(self.player()))
    }

    /// The tiles drawn so far, in order; those drawn together are sorted.
    pub fn drawn_tiles(&self) -> &[Tile] {
        &self.stand_in.bag()[..self.stand_in.tiles_drawn()]
    }

    /// The cards dealt so far, hand by hand, with `None` for each that the player has not seen.
    ///
    /// Another player's played cards come first among theirs, in the order of play.
    pub fn dealt_cards(&self) -> Vec<Option<Card>> {
        let game = &self.stand_in;
        let dealt = &game.all_cards()[..game.cards_dealt()];
        let mut cards: Vec<_> = dealt.iter().copied().map(Some).collect();
        let mut played = game.witnessed.played.map(|[early, late]| {
            game.actions.iter().filter_map(move |action| match action.decode() {
                Decoded::Score(card) => (early | late).contains(card).then_some(card),
                _ => None,
            })
        });
        for (owner, hand) in game.hands_dealt() {
            if owner != self.player() {
                cards[hand].fill_with(|| played[owner].next());
            }
        }
        cards
    }
}
