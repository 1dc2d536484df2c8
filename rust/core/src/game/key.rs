//! Keys for transposition tables.

use crate::pieces::{Cards, Tile};
use crate::rng::mix;

use super::{Phase, Position};

/// A hash of a multiset: the same in any order.
fn unordered(items: impl Iterator<Item = u64>) -> u64 {
    items.map(mix).fold(0, u64::wrapping_add)
}

fn tiles(tiles: &[Tile]) -> u64 {
    unordered(tiles.iter().map(|tile| tile.index() as u64))
}

impl Position {
    /// A 64-bit hash that ignores history, laying order and the order of draws to come.
    pub fn key(&self) -> u64 {
        self.key_for(None)
    }

    /// With a viewer, the other hands count only by their number of cards.
    pub(crate) fn key_for(&self, viewer: Option<usize>) -> u64 {
        let field = unordered(self.board.placements().map(|placement| {
            let (q, r) = (u64::from(placement.cell.q as u16), u64::from(placement.cell.r as u16));
            q | r << 16 | u64::from(placement.turn) << 32 | (placement.tile.index() as u64) << 40
        }));
        let bag = if self.phase == Phase::Build { tiles(self.bag.tiles()) } else { 0 };
        let turn = [self.players, self.current, self.actions_left, self.phase as u8];
        let viewer_code = viewer.map_or(4, |viewer| viewer as u64);
        let table =
            u64::from(u32::from_le_bytes(turn)) | (self.removal as u64) << 32 | viewer_code << 40;
        let seats = (0..self.players()).flat_map(|player| {
            let cards = self.cards(player);
            let seen =
                if viewer.is_none_or(|viewer| viewer == player) { cards } else { Cards::NONE };
            let held = u64::from(seen.0) | (cards.len() as u64) << 24;
            [held | (self.scores[player] as u64) << 32, tiles(self.tiles(player))]
        });
        let parts = [field, bag, table, self.played.0.into()].into_iter().chain(seats);
        parts.fold(0, |key, part| mix(key ^ part))
    }
}
