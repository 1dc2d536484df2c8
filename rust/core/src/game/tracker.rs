//! Making a view from what one player sees happen, as at a real table.
//!
//! The tracker holds a whole game that fits all that it has been told, and whose secrets are made up.
//! When a tile or a card comes to light, it changes places with the one that stood in for it, and the
//! game is played again. So the rules are those of any game.

use std::ops::Range;

use crate::error::{Error, Reason, Result, ensure};
use crate::moves::Move;
use crate::pieces::{Card, Cards, Tile};
use crate::position::Phase;

use super::{Game, View};

/// What a [`Tracker`] must be told next. Places count from the front of the bag or the deck.
///
/// ```
/// use colorcore::{Deal, Due, Game, Rules, Tracker};
///
/// let game = Game::new(2, Rules::default(), &Deal::default())?;
/// assert_eq!(Tracker::new(&game, 1)?.due(), Some(Due::Cards { player: 1, places: 5..10 }));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Due {
    /// A move of this player.
    Move { player: usize },
    /// The tiles that this player draws, or else the one that starts the field.
    Tiles { player: Option<usize>, places: Range<usize> },
    /// The hand that the tracker's own player is dealt.
    Cards { player: usize, places: Range<usize> },
}

/// A game as one player sees it, which is told each draw and each move. A refused call changes nothing.
///
/// ```
/// use colorcore::{Deal, Game, Rules, Tracker};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let mut tracker = Tracker::new(&Game::new(2, Rules::default(), &Deal::default())?, 0)?;
/// tracker.deal(&game.deck()[..5])?;
/// for tiles in game.bag()[..5].chunks(2) {
///     tracker.draw(tiles)?;
/// }
/// assert_eq!(tracker.view(), Some(game.view(0)?));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tracker {
    game: Game,
    player: usize,
    known_tiles: usize,
    /// How many of the player's two hands are known.
    known_hands: usize,
}

impl Tracker {
    /// Follows a game that starts as `like` did: with its players, its rules, and its layout if it has
    /// one. No draw of `like` counts, so the player's first hand is due.
    pub fn new(like: &Game, player: usize) -> Result<Self> {
        like.position.check_player(player)?;
        let known_hands = usize::from(like.history.hand(player, 0).is_empty());
        Ok(Self { game: like.at(0), player, known_tiles: 0, known_hands })
    }

    /// What it must be told next, or `None` at the end of the game.
    pub fn due(&self) -> Option<Due> {
        let Game { position, history, .. } = &self.game;
        if self.known_hands < 2 {
            let places = history.hand(self.player, self.known_hands);
            if places.end <= self.game.cards_dealt() {
                return Some(Due::Cards { player: self.player, places });
            }
        }
        let first = self.known_tiles;
        let drawn = self.game.tiles_drawn();
        if first < drawn {
            let players = position.players();
            // The set-up gives each player a pair. Later, whoever has just moved draws.
            let player = if self.game.actions().is_empty() {
                Some(first / 2).filter(|&player| player < players)
            } else {
                Some((position.current_player() + players - 1) % players)
            };
            return Some(Due::Tiles { player, places: first..drawn.min(first + 2) });
        }
        (position.phase != Phase::Over).then(|| Due::Move { player: position.current_player() })
    }

    /// The player's view, unless a draw is due.
    pub fn view(&self) -> Option<View> {
        self.game.view(self.player).ok().filter(|_| self.check_no_draw().is_ok())
    }

    fn check_no_draw(&self) -> Result<()> {
        let drawing = matches!(self.due(), Some(Due::Tiles { .. } | Due::Cards { .. }));
        ensure!(!drawing, "no move is due");
        Ok(())
    }

    /// Plays any player's move. Another player may hold any card that this one has not seen.
    pub fn play(&mut self, play: Move) -> Result<()> {
        self.check_no_draw()?;
        let position = &self.game.position;
        let mover = position.current_player();
        let mut game = self.game.clone();
        if let Move::Score(card) = play
            && let Some(stand_in) = position.cards_on_offer().iter().next()
            && !position.cards(mover).contains(card)
        {
            if let Some(place) = self.seen_place(card) {
                return Err(Reason::CardNotHeld.refuse(format_args!("{card}, which {place},")));
            }
            if mover != self.player {
                exchange(&mut game.history.deck, stand_in, card);
                game = played_again(&game);
            }
        }
        game.play_move(play)?;
        self.game = game;
        Ok(())
    }

    /// Where the player has seen a card, as the rest of a sentence about it.
    fn seen_place(&self, card: Card) -> Option<String> {
        let own = (0..self.known_hands).flat_map(|deal| self.game.history.hand(self.player, deal));
        if self.game.position.played.contains(card) {
            Some("has been played".into())
        } else {
            let mut own = own.map(|place| self.game.history.deck[place]);
            own.any(|held| held == card).then(|| "is among your own cards".into())
        }
    }

    /// Takes the tiles that are due, in any order.
    pub fn draw(&mut self, tiles: &[Tile]) -> Result<()> {
        let Some(Due::Tiles { places, .. }) = self.due() else {
            return Err(Error::Setup("no tile is due".into()));
        };
        check_count("tile", places.len(), tiles.len())?;
        let mut game = self.game.clone();
        let bag = &mut game.history.bag;
        for (place, &tile) in places.clone().zip(tiles) {
            let Some(distance) = bag[place..].iter().position(|&other| other == tile) else {
                let copies = game.history.rules.tiles().filter(|&other| other == tile).count();
                return Err(Error::BeyondMix { tile, copies });
            };
            bag.swap(place, place + distance);
        }
        self.game = played_again(&game);
        self.known_tiles = places.end;
        Ok(())
    }

    /// Takes the player's hand that is due, in any order.
    pub fn deal(&mut self, cards: &[Card]) -> Result<()> {
        let Some(Due::Cards { places, .. }) = self.due() else {
            return Err(Error::Setup("no card is due".into()));
        };
        check_count("card", places.len(), cards.len())?;
        let mut game = self.game.clone();
        let mut given = Cards::NONE;
        for (place, &card) in places.zip(cards) {
            if let Some(seen) = self.seen_place(card) {
                return Err(Error::Setup(format!("{card} cannot be dealt: it {seen}")));
            }
            ensure!(!given.contains(card), "{card} is given twice, and the deck has it once");
            given |= card;
            let stand_in = game.history.deck[place];
            exchange(&mut game.history.deck, stand_in, card);
        }
        self.game = played_again(&game);
        self.known_hands += 1;
        Ok(())
    }
}

fn check_count(noun: &str, due: usize, given: usize) -> Result<()> {
    let ending = if due == 1 { " is" } else { "s are" };
    ensure!(given == due, "{due} {noun}{ending} due, not {given}");
    Ok(())
}

/// Has two cards change places. Neither may have been played, or the history would no longer hold.
fn exchange(deck: &mut [Card], one: Card, other: Card) {
    for card in deck.iter_mut().filter(|card| [one, other].contains(card)) {
        *card = if *card == one { other } else { one };
    }
}

/// The position that follows from a changed order of draws.
fn played_again(game: &Game) -> Game {
    game.at(game.actions().len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// Tells the tracker the draws of `game` that are due.
    fn catch_up(tracker: &mut Tracker, game: &Game) {
        loop {
            match tracker.due() {
                Some(Due::Cards { places, .. }) => {
                    tracker.deal(&game.history.deck[places]).unwrap();
                }
                Some(Due::Tiles { player, places }) => {
                    let tiles = &game.bag()[places];
                    let held = |player| game.position().tiles(player).contains(&tiles[0]);
                    assert!(player.is_none_or(held) && tracker.view().is_none());
                    tracker.draw(tiles).unwrap();
                }
                _ => return,
            }
        }
    }

    fn follow(games: &[Game], player: usize) -> Tracker {
        let mut tracker = Tracker::new(&games[0].view(player).unwrap().sample(9), player).unwrap();
        for game in games {
            if let Some(&play) = game.moves().last() {
                tracker.play(play).unwrap();
            }
            catch_up(&mut tracker, game);
            assert_eq!(tracker.view(), game.view(player).ok());
        }
        tracker
    }

    #[test]
    fn it_has_the_view_of_the_game_that_it_follows() {
        for seed in 0..12 {
            let games: Vec<_> = whole_game(seed).collect();
            for player in 0..games[0].position().players() {
                assert_eq!(follow(&games, player).due(), None);
            }
        }
    }

    #[test]
    fn another_player_may_play_any_unseen_card_and_no_other() {
        let game = begin(&building());
        let playable = Cards::playable(Portable, game.position().board().sizes());
        let tracker = follow(std::slice::from_ref(&game), 1);
        for card in Cards::ALL.iter() {
            let unseen = game.position().unseen(1).contains(card);
            let played = tracker.clone().play(Move::Score(card));
            assert_eq!(played.is_ok(), unseen && playable.contains(card));
        }
        assert_refused(tracker.clone().play(one("B>Y:R")), "has been played");
        assert_refused(tracker.clone().play(one("G>B:Y")), "your own cards");
    }

    #[test]
    fn a_draw_that_cannot_be_is_refused() {
        let game = Game::new(4, Rules::default(), &Deal::seeded(1)).unwrap();
        let mut tracker = Tracker::new(&game, 2).unwrap();
        assert_refused(tracker.draw(&many("RGB RRG")), "no tile is due");
        assert_refused(tracker.deal(&many("R>G:B")), "3 cards are due, not 1");
        assert_refused(tracker.deal(&many("R>G:B G>R:B R>G:B")), "twice");
        tracker.deal(&many("R>G:B G>R:B Y>G:B")).unwrap();
        assert_refused(tracker.play(one("R>G:B")), "no move is due");
        assert_refused(tracker.draw(&many("RGB RGB")), "RGB too many: the mix has 1");
        tracker.draw(&many("RGB RRG")).unwrap();
        assert_eq!(tracker.due(), Some(Due::Tiles { player: Some(1), places: 2..4 }));
    }
}
