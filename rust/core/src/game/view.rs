//! What one player can know.

use crate::error::{Reason, Result};
use crate::pieces::{Card, Tile};
use crate::position::{Action, Phase, key};
use crate::rng::{Rng, Stream};

use super::Game;
use super::secrets::Sorted;

/// A game as one player knows it.
///
/// It is a copy of the game in which the hidden cards and tiles are sorted. So it reveals nothing, and
/// two players with equal knowledge have equal views.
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
    sorted: Game,
    player: u8,
}

impl Game {
    /// What `player` can know.
    #[inline]
    pub fn view(&self, player: usize) -> Result<View> {
        self.position.check_player(player)?;
        let mut view = View { sorted: self.clone(), player: player as u8 };
        view.sorted.replace_secrets(player, &mut Sorted);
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
    pub fn sorted_game(&self) -> &Game {
        &self.sorted
    }

    /// Why the player has no legal move, if so.
    pub fn check_turn(&self) -> std::result::Result<(), Reason> {
        match &self.sorted.position {
            position if position.phase == Phase::Over => Err(Reason::GameOver),
            position if position.current_player() != self.player() => Err(Reason::NotYourTurn),
            _ => Ok(()),
        }
    }

    /// Whether the player may play an action now, and if not, why.
    pub fn check(&self, action: Action) -> std::result::Result<(), Reason> {
        self.check_turn()?;
        self.sorted.position.check(action)
    }

    /// The game in which the player is to move, or the error for a call that needs a move of theirs.
    pub(crate) fn in_turn(&self) -> Result<&Game> {
        self.check_turn().map_err(|reason| reason.refuse("a move")).map(|()| &self.sorted)
    }

    /// The error for the first of these actions that the player may not play.
    pub(crate) fn check_all(&self, actions: &[Action]) -> Result<()> {
        actions.iter().try_for_each(|&action| {
            self.check(action)
                .map_err(|reason| self.sorted.position.refusal(action.0.into(), reason))
        })
    }

    /// A game with the same history, uniformly among those that fit the view.
    pub fn sample(&self, seed: u64) -> Game {
        let mut game = self.sorted.clone();
        game.replace_secrets(self.player(), &mut Rng::new(seed, Stream::Sample));
        game
    }

    /// The player's view after the first `count` moves, or after all if there are fewer.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "a view's game has its player")]
    pub fn at(&self, count: usize) -> Self {
        self.sorted.at(count).view(self.player()).expect("the game has this player")
    }

    /// Like [`Position::key`](crate::Position::key), from what the player can see.
    pub fn key(&self) -> u64 {
        key(&self.sorted.position, Some(self.player()))
    }

    /// The tiles drawn so far, in order; those drawn together are sorted.
    pub fn drawn_tiles(&self) -> &[Tile] {
        &self.sorted.bag()[..self.sorted.tiles_drawn()]
    }

    /// The cards dealt so far, hand by hand, with `None` for each that the player has not seen.
    ///
    /// Another player's played cards come first among theirs, in the order of play.
    pub fn dealt_cards(&self) -> Vec<Option<Card>> {
        let game = &self.sorted;
        let dealt = &game.history.deck[..game.cards_dealt()];
        let mut cards: Vec<_> = dealt.iter().copied().map(Some).collect();
        let mut played = game.history.witnessed.played.map(|[early, late]| {
            let cards = game.actions().iter().filter_map(|action| action.card());
            cards.filter(move |&card| (early | late).contains(card))
        });
        for (owner, hand) in game.history.hands() {
            if owner != self.player() && hand.end <= dealt.len() {
                cards[hand].fill_with(|| played[owner].next());
            }
        }
        cards
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn games_that_differ_only_in_secrets_give_equal_views() {
        let game = Game::new(2, Rules::default(), &Deal::seeded(1)).unwrap();
        let mut bag = game.bag().to_vec();
        let mut deck = game.deck().to_vec();
        bag[5..].reverse();
        deck[5..].reverse();
        let deal = Deal { seed: 0, bag: Some(bag), deck: Some(deck) };
        let other = Game::new(2, Rules::default(), &deal).unwrap();
        let views = |player| [&game, &other].map(|game| game.view(player).unwrap());
        let [same, alike] = views(0);
        let [one, unlike] = views(1);
        assert_eq!((same.key(), &same), (alike.key(), &alike));
        assert!(one != unlike && one.key() != unlike.key());
    }

    #[test]
    fn a_view_lists_the_tiles_drawn_together_in_sorted_order() {
        let game = Game::new(2, Rules::default(), &Deal::seeded(1)).unwrap();
        let mut bag = game.bag().to_vec();
        bag[..4].sort_unstable_by(|one, other| other.cmp(one));
        let expected = [1, 0, 3, 2, 4].map(|draw| bag[draw]);
        assert!(bag[0] > bag[1] && bag[2] > bag[3]);
        let deal = Deal { bag: Some(bag), ..Deal::default() };
        let view = Game::new(2, Rules::default(), &deal).unwrap().view(0).unwrap();
        assert_eq!(view.drawn_tiles(), expected);
    }

    #[test]
    fn a_sample_fits_its_view_and_keeps_all_that_is_known() {
        for (seed, game) in (0..).zip((0..3).flat_map(whole_game).step_by(7)) {
            let truth = game.position();
            let player = seed as usize % game.position().players();
            let view = game.view(player).unwrap();
            let sample = view.sample(seed);
            assert_eq!(sample.view(player).unwrap(), view);
            assert_eq!(sample.moves(), game.moves());
            for made_up in [&sample, view.sorted_game()] {
                let mut replayed = made_up.clone();
                if replayed.undo().is_some() {
                    replayed.play(*made_up.actions().last().unwrap()).unwrap();
                }
                assert_eq!(replayed.position(), made_up.position());
            }
            let position = sample.position();
            assert_eq!((position.board(), position.scores()), (truth.board(), truth.scores()));
            assert_eq!(position.cards(player), truth.cards(player));
            for seat in 0..truth.players() {
                assert_eq!(position.tiles(seat), truth.tiles(seat));
                assert_eq!(position.cards(seat).len(), truth.cards(seat).len());
            }
        }
    }

    #[test]
    fn each_unseen_card_is_as_likely_in_a_sample() {
        let layout = Layout { cards: vec![Held::Unknown(3), Held::Unknown(5)], ..building() };
        let view = begin(&layout).view(0).unwrap();
        let mut counts = [0; 24];
        for seed in 0..800 {
            view.sample(seed).position().cards(1).iter().for_each(|card| counts[card.index()] += 1);
        }
        // 5 of 20 cards: a mean of 200, and a standard deviation of 12.
        let unseen = view.sorted_game().position().unseen(0);
        assert_eq!(unseen.len(), 20);
        assert!(unseen.iter().all(|card| (150..250).contains(&counts[card.index()])), "{counts:?}");
    }

    #[test]
    fn a_view_shows_own_and_played_cards_only() {
        let game = whole_game(1).last().unwrap();
        let shown: Cards = game.view(2).unwrap().dealt_cards().into_iter().flatten().collect();
        assert_eq!(shown, game.position().cards(2) | game.position().played_cards());
    }

    #[test]
    fn only_the_mover_has_moves() {
        let game = begin(&building());
        let action = game.position().legal_actions()[0];
        assert_eq!(game.view(0).unwrap().check(action), Ok(()));
        assert_eq!(game.view(1).unwrap().check(action), Err(Reason::NotYourTurn));
        assert_refused(game.view(1).unwrap().check_all(&[action]), "another player is to move");
        assert_refused(game.view(2), "no player 2");
        let over = whole_game(0).find(|game| game.position().phase() == Phase::Over).unwrap();
        assert_eq!(over.view(0).unwrap().check_turn(), Err(Reason::GameOver));
    }
}
