//! Everything on the table, and how to read it.

use crate::bits::bounded;
use crate::board::Board;
use crate::error::{Result, ensure};
use crate::pieces::{Cards, Tile};
use crate::rules::{Removal, Rules};

use super::draws::Bag;
use super::hand::Hand;

/// The part of the game that is being played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Tiles are laid.
    #[default]
    Build,
    /// Tiles are removed.
    Dismantle,
    /// The last tile is gone.
    Over,
}

/// Everything on the table, with no history and no order of draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) bag: Bag,
    pub(crate) hands: [Hand; 4],
    pub(crate) cards: [Cards; 4],
    pub(crate) deck: Cards,
    pub(crate) played: Cards,
    pub(crate) scores: [i32; 4],
    pub(crate) players: u8,
    pub(crate) current: u8,
    pub(crate) actions_left: u8,
    pub(crate) phase: Phase,
    pub(crate) removal: Removal,
}

impl Position {
    /// The table before anything is dealt.
    pub(crate) fn boxed(players: usize, rules: &Rules) -> Self {
        let (bag, players) = (Bag::new(rules.tiles()), players as u8);
        let removal = rules.removal;
        Self { bag, deck: Cards::ALL, players, actions_left: 2, removal, ..Self::default() }
    }

    /// Checks that the game has such a player.
    pub fn check_player(&self, player: usize) -> Result<()> {
        let players = self.players();
        ensure!(player < players, "a game of {players} has no player {player}");
        Ok(())
    }

    /// The cards that are in the deck or in other hands than `player`'s.
    #[inline(always)]
    pub fn unseen(&self, player: usize) -> Cards {
        Cards::ALL - self.played - self.cards(player)
    }

    /// The number of players.
    #[inline(always)]
    pub fn players(&self) -> usize {
        self.players.into()
    }

    /// Who is to move, or who moved last if the game is over.
    #[inline(always)]
    pub fn current_player(&self) -> usize {
        bounded::<4>(self.current.into())
    }

    /// 2 or 1, and 0 when the game is over.
    pub fn actions_left(&self) -> u8 {
        self.actions_left
    }

    /// The phase.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The field.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Each player's points.
    pub fn scores(&self) -> &[i32] {
        &self.scores[..self.players()]
    }

    /// A player's face-up tiles, sorted. Panics unless `player` is below 4.
    #[inline(always)]
    pub fn tiles(&self, player: usize) -> &[Tile] {
        self.hands[player].tiles()
    }

    /// A player's cards. Panics unless `player` is below 4.
    #[inline(always)]
    pub fn cards(&self, player: usize) -> Cards {
        self.cards[player]
    }

    /// The cards that lie face up.
    pub fn played_cards(&self) -> Cards {
        self.played
    }

    /// The tiles in the bag, sorted.
    pub fn bag_tiles(&self) -> Vec<Tile> {
        Bag::new(self.bag.tiles().iter().copied()).tiles().to_vec()
    }
}
