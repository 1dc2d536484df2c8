//! What one player can know.

use arrayvec::ArrayVec;

use crate::error::{Reason, Result};
use crate::pieces::{Card, Cards, Tile};
use crate::rng::{Rng, Stream};

use super::action::Decoded;
use super::{Action, Game, Phase};

/// A game as one player knows it.
///
/// It is stored as a stand-in: the one game, among all that the player cannot tell apart, in which
/// everything hidden is in sorted order. So it holds no secret, and equal knowledge gives equal views.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    stand_in: Game,
    player: u8,
}

/// Puts things whose order is hidden into some order.
enum Arrange {
    Sort,
    Shuffle(Rng),
}

impl Arrange {
    fn apply<T: Ord>(&mut self, items: &mut [T]) {
        match self {
            Self::Sort => items.sort_unstable(),
            Self::Shuffle(rng) => rng.shuffle(items),
        }
    }
}

impl Game {
    /// What `player` can know.
    pub fn view(&self, player: usize) -> Result<View> {
        self.position.check_player(player)?;
        Ok(View { stand_in: self.rearranged(player, Arrange::Sort), player: player as u8 })
    }

    /// The same history, with all that `viewer` has not seen put in another order.
    fn rearranged(&self, viewer: usize, mut arrange: Arrange) -> Self {
        let mut setup = self.setup.clone();
        let (bag, deck) = (&mut setup.order.bag, &mut setup.order.deck);

        // Tiles that were drawn together are seen together.
        let mut drawn = 0;
        if setup.start.is_none() {
            drawn = 2 * self.position.players() + 1;
            bag[..drawn - 1].chunks_mut(2).for_each(|hand| arrange.apply(hand));
        }
        let mut draw_until = |left: usize| {
            let end = bag.len() - left;
            arrange.apply(&mut bag[std::mem::replace(&mut drawn, end)..end]);
        };
        // For each player: the cards played before the second deal, and after it.
        let mut played = [[Cards::NONE; 2]; 4];
        self.retrace(|position, action| {
            draw_until(position.bag.len());
            if let Decoded::Score(card) = action.decode() {
                let cards = &mut played[position.current_player()]
                    [usize::from(position.phase != Phase::Build)];
                *cards = *cards | card;
            }
        });
        draw_until(self.position.bag.len());
        draw_until(0);

        let mut unseen: ArrayVec<Card, { Card::COUNT }> =
            self.position.unseen(viewer).iter().collect();
        arrange.apply(&mut unseen);
        let mut unseen = unseen.into_iter();
        let hands = || self.hands_dealt();
        for player in (0..self.position.players()).filter(|&player| player != viewer) {
            // A card played early was in the first hand. Any other may have come with either.
            let [early, late] = played[player];
            let held = unseen.by_ref().take(self.position.cards(player).len());
            let mut cards: ArrayVec<Card, { Card::COUNT }> =
                early.iter().chain(late.iter()).chain(held).collect();
            arrange.apply(&mut cards[early.len()..]);
            let places = hands().filter(|&(owner, _)| owner == player).flat_map(|(_, hand)| hand);
            places.zip(cards).for_each(|(place, card)| deck[place] = card);
        }
        deck[self.cards_dealt()..].iter_mut().zip(unseen).for_each(|(place, card)| *place = card);
        hands().for_each(|(_, hand)| arrange.apply(&mut deck[hand]));
        Self::replay(setup, &self.actions)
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
        self.stand_in.rearranged(self.player(), Arrange::Shuffle(Rng::new(seed, Stream::Sample)))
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
        let mut played: [Vec<Card>; 4] = Default::default();
        game.retrace(|position, action| {
            if let Decoded::Score(card) = action.decode() {
                played[position.current_player()].push(card);
            }
        });
        let mut played = played.map(Vec::into_iter);
        for (owner, hand) in game.hands_dealt() {
            if owner != self.player() {
                cards[hand].fill_with(|| played[owner].next());
            }
        }
        cards
    }
}
