//! How each colour's size can change next: by growth while building, and by loss afterwards.

use crate::board::{Growth, Growths};
use crate::context::Context;
use crate::cpu::dispatch;
use crate::pieces::Tile;
use crate::position::{Action, Decoded, Phase};

use super::losses::{NextSizes, losses};

/// One hexagon. Shape is in whole numbers, so the order of a sum does not matter.
pub(crate) const HEXAGON: i32 = 16;

/// How many hexagons of each colour some tiles have, in units of [`HEXAGON`].
#[inline(always)]
pub(crate) fn count_hexagons<'a>(tiles: impl IntoIterator<Item = &'a Tile>) -> [i32; 4] {
    let mut counts = [0; 4];
    for tile in tiles {
        for color in tile.colors() {
            counts[color as usize] += HEXAGON;
        }
    }
    counts
}

/// Three numbers for each colour. Drift and swing are positive while building, and negative later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    /// While building, an eighth of its room to grow. Later, its mean change by the legal removals.
    pub drift: [i32; 4],
    /// While building, the region that one hexagon would join to it. Later, its worst change by a removal.
    pub swing: [i32; 4],
    /// Its second largest region.
    pub second: [i32; 4],
}

impl From<[Growth; 4]> for Shape {
    #[inline(always)]
    fn from(growths: [Growth; 4]) -> Self {
        Self {
            drift: growths.map(|growth| growth.room() * HEXAGON / 8),
            swing: growths.map(|growth| growth.join() * HEXAGON),
            second: growths.map(|growth| growth.second() * HEXAGON),
        }
    }
}

/// The shape of one position, now and after each action.
pub(crate) struct Shapes<'a> {
    context: &'a Context,
    /// While building.
    growths: Option<Growths>,
    pub now: Shape,
}

impl<'a> Shapes<'a> {
    pub fn new(context: &'a Context) -> Self {
        if context.position.phase != Phase::Build {
            let now = losses(context, None, &mut NextSizes::new());
            return Self { context, growths: None, now };
        }
        let growths = Growths::of(&context.position.board, &context.regions);
        Self { context, now: growths.now.into(), growths: Some(growths) }
    }

    /// After a legal action.
    #[inline(always)]
    pub fn after(&self, action: Action) -> Shape {
        if action.card().is_some() {
            self.now
        } else {
            self.look_ahead(action, &mut NextSizes::new())
        }
    }

    /// The same. While dismantling, it also lists the sizes after every removal that could follow.
    pub fn look_ahead(&self, action: Action, next: &mut NextSizes) -> Shape {
        let position = &self.context.position;
        match (action.decode(), &self.growths) {
            (Decoded::Lay(spot, slot, rotation), Some(growths)) => {
                let tile = position.tiles_on_offer()[slot];
                dispatch!(|cpu| growths
                    .after(cpu, position.board.footprint(spot), tile, rotation)
                    .into())
            }
            (_, Some(_)) => self.now,
            (Decoded::Remove(tile), None) => losses(self.context, Some(tile), next),
            (_, None) => losses(self.context, None, next),
        }
    }
}
