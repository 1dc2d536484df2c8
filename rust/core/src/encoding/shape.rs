//! How each colour's size can change next: by growth while building, and by loss afterwards.

use arrayvec::ArrayVec;

use crate::board::{Growth, Growths};
use crate::context::Context;
use crate::cpu::dispatch;
use crate::pieces::{Color, MAX_TILES, Sizes, Tile};
use crate::position::{Action, Decoded, Phase};
use crate::rng::Rng;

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

/// The sizes after each legal removal.
pub(crate) type NextSizes = ArrayVec<Sizes, MAX_TILES>;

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
            return Self { context, growths: None, now: losses(context, &next_sizes(context)) };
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
            (Decoded::Remove(_), None) => {
                let mut after = self.context.without_beliefs();
                // A removal draws nothing, so any dealer will do.
                after.apply(action, &mut Rng::seeded(0));
                dispatch!(|cpu| {
                    let sizes = after.sizes_after_removals(cpu);
                    next.extend(after.non_placements.removals.iter().map(|tile| sizes[tile]));
                });
                losses(&after, next)
            }
            (_, None) => {
                *next = next_sizes(self.context);
                self.now
            }
        }
    }
}

fn next_sizes(context: &Context) -> NextSizes {
    context.tile_groups().iter().map(|removal| removal.sizes).collect()
}

/// The shape while dismantling.
fn losses(context: &Context, next: &[Sizes]) -> Shape {
    dispatch!(|cpu| {
        let mut shape = Shape::default();
        for (second, color) in shape.second.iter_mut().zip(Color::ALL) {
            *second = HEXAGON * i32::from(context.regions.largest(cpu, color).1);
        }
        for &sizes in next {
            for (color, (after, now)) in sizes.into_iter().zip(context.sizes()).enumerate() {
                let change = HEXAGON * (i32::from(after) - i32::from(now));
                shape.drift[color] += change;
                shape.swing[color] = shape.swing[color].min(change);
            }
        }
        Shape { drift: shape.drift.map(|sum| sum / next.len().max(1) as i32), ..shape }
    })
}
