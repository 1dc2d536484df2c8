//! The solver's transposition table. A new entry replaces whatever had its place.

use bytemuck::{Zeroable, zeroed_vec};

use crate::bits::bounded;
use crate::board::TileSet;
use crate::pieces::{Cards, Sizes};
use crate::position::{Action, FIRST_REMOVAL, Position};
use crate::rng::mix;

const ENTRIES_PER_FIELD: usize = 4;

/// All that the rest of the game depends on.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub tiles: TileSet,
    pub cards: [Cards; 2],
    pub mover: usize,
    pub actions_left: u8,
}

impl Key {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        Self {
            tiles: position.board.present(),
            cards: [position.cards[0], position.cards[1]],
            mover: bounded::<2>(position.current_player()),
            actions_left: position.actions_left,
        }
    }

    /// The whole key, so that two positions are never confused. The first word is never 0.
    #[inline(always)]
    fn packed(self) -> (u64, u32) {
        let turn = (self.mover as u64) << 2 | u64::from(self.actions_left);
        let first = u64::from(self.tiles.bits()) | u64::from(self.cards[1].0) << 32 | turn << 56;
        (first, self.cards[0].0)
    }
}

/// Bounds on what the mover gains from here on, over what the opponent does.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
    /// The best action so far.
    pub hint: Option<Action>,
}

#[derive(Clone, Copy, Zeroable)]
struct Entry {
    key: u64,
    /// The rest of the key, and in the top byte the hint, counted from the first removal.
    rest: u32,
    lower: i16,
    upper: i16,
}

/// What depends on the tiles alone.
#[derive(Clone, Copy, Zeroable)]
struct FieldEntry {
    tiles: TileSet,
    /// Empty until it is needed.
    removable: TileSet,
    sizes: Sizes,
}

/// It stays valid for other hands and later positions, as long as the tiles keep their numbers.
pub(in crate::search) struct TranspositionTable {
    entries: Vec<Entry>,
    fields: Vec<FieldEntry>,
}

impl TranspositionTable {
    /// A table that suits this many tiles.
    pub fn new(tiles: usize) -> Self {
        let len = Self::len(tiles);
        Self { entries: zeroed_vec(len), fields: zeroed_vec(len / ENTRIES_PER_FIELD) }
    }

    /// The memory that it takes: 80 MB at most.
    pub fn bytes(tiles: usize) -> usize {
        Self::len(tiles) * (size_of::<Entry>() + size_of::<FieldEntry>() / ENTRIES_PER_FIELD)
    }

    fn len(tiles: usize) -> usize {
        1 << (tiles + 3).clamp(8, 22)
    }

    fn index(&self, (key, rest): (u64, u32)) -> usize {
        mix(key ^ u64::from(rest) << 13) as usize & (self.entries.len() - 1)
    }

    #[inline(always)]
    pub(super) fn find(&self, key: Key) -> Option<Bounds> {
        let entry = self.entries[self.index(key.packed())];
        ((entry.key, entry.rest & Cards::ALL.0) == key.packed()).then(|| Bounds {
            lower: entry.lower.into(),
            upper: entry.upper.into(),
            hint: Some(Action::remove((entry.rest >> 24) as usize)),
        })
    }

    #[inline(always)]
    pub(super) fn store(&mut self, key: Key, lower: i32, upper: i32, hint: Action) {
        let index = self.index(key.packed());
        let (key, rest) = key.packed();
        let rest = rest | u32::from(hint.0 - FIRST_REMOVAL as u16) << 24;
        self.entries[index] = Entry { key, rest, lower: lower as i16, upper: upper as i16 };
    }

    #[inline(always)]
    fn field(&mut self, position: &Position, tiles: TileSet) -> &mut FieldEntry {
        let hash = u64::from(tiles.bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        let index = hash as usize & (self.fields.len() - 1);
        let field = &mut self.fields[index];
        if field.tiles != tiles {
            *field = FieldEntry {
                tiles,
                removable: TileSet::NONE,
                sizes: position.board.sizes_among(tiles),
            };
        }
        field
    }

    /// The sizes if only `tiles` were left.
    #[inline(always)]
    pub(super) fn sizes(&mut self, position: &Position, tiles: TileSet) -> Sizes {
        self.field(position, tiles).sizes
    }

    #[inline(always)]
    pub(super) fn legal_removals(&mut self, position: &Position) -> TileSet {
        let field = self.field(position, position.board.present());
        if field.removable.is_empty() {
            field.removable = position.legal_removals();
        }
        field.removable
    }
}
