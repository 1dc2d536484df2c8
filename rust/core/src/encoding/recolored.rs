//! Renaming the colours of an observation and of action ids, with no game at hand.
//!
//! No hexagon moves, so the result matches [`Game::recolored`](crate::Game::recolored) for a start
//! made by hand. After a deal, that function may also turn the whole field.

use crate::pieces::{Card, Color, MAX_TILES, Recoloring, Tile};
use crate::position::{Action, Decoded, NUM_ACTIONS};

use super::observation::{BAG, HAND, OWN_TILES, Observation, POINTS, Row, TABLE, tile_flags};

/// Moves each of the first `count` entries to its new column.
#[inline]
fn permute(row: &mut Row, count: usize, column: impl Fn(usize) -> usize) {
    for (old, entry) in (*row).into_iter().enumerate().take(count) {
        row[column(old)] = entry;
    }
}

/// The tile that twelve flags spell, if any.
fn tile_in(flags: &[f32; 12]) -> Option<Tile> {
    let color =
        |n: usize| Color::ALL.into_iter().find(|&color| flags[4 * n + color as usize] > 0.0);
    Tile::showing([color(0)?, color(1)?, color(2)?]).map(|(tile, _)| tile)
}

impl Recoloring {
    /// Renames the colours in an observation, and in ids of its player's actions.
    ///
    /// The ids keep their places, so they may no longer ascend. One that is out of range stays.
    pub fn rename(&self, seen: &mut Observation, ids: &mut [i64]) {
        for row in &mut seen[..MAX_TILES] {
            row[4..16].as_chunks_mut().0.iter_mut().for_each(|flags| self.by_color(flags));
        }
        for row in &mut seen[HAND..=POINTS] {
            permute(row, Card::COUNT, |n| self.card(Card::nth(n)).index());
        }
        for row in &mut seen[BAG..TABLE] {
            permute(row, Tile::KINDS, |n| self.tile(Tile::nth(n)).index());
        }
        self.by_color(&mut seen[TABLE].as_chunks_mut().0[0]);

        let slots = self.rename_hand(&mut seen[OWN_TILES]);
        for id in ids.iter_mut().filter(|id| (0..NUM_ACTIONS as i64).contains(id)) {
            let action = match Action::from_id(*id).decode() {
                Decoded::Lay(spot, slot, rotation) => {
                    let (slot, first_hexagon) = slots[slot];
                    Action::lay(spot, 3 * slot + (rotation + first_hexagon) % 3)
                }
                Decoded::Remove(tile) => Action::remove(tile),
                Decoded::Score(card) => Action::score(self.card(card)),
            };
            *id = action.0.into();
        }
    }

    /// Renames the player's tiles and sorts them again. Gives each one's new slot and first hexagon.
    fn rename_hand(&self, row: &mut Row) -> [(usize, usize); 2] {
        let slots = row.as_chunks_mut().0;
        let hand = [tile_in(&slots[0]), tile_in(&slots[1])];
        let swapped = matches!(hand, [Some(low), Some(high)] if self.tile(low) > self.tile(high));
        [0, 1].map(|slot| {
            let Some(tile) = hand[slot] else { return (slot, 0) };
            let slot = slot ^ usize::from(swapped);
            slots[slot].copy_from_slice(tile_flags(self.tile(tile)));
            (slot, self.first_hexagon(tile))
        })
    }
}
