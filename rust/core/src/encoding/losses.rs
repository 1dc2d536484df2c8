//! The shape of a field that is being dismantled: what each colour could lose next.
//!
//! It depends only on which tiles are left, and a search meets the same few sets again and again. So each
//! thread keeps a small table for the last field that it was asked about. That changes no answer.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use crate::board::TileSet;
use crate::context::Context;
use crate::cpu::{Lanes, dispatch};
use crate::pieces::{Color, MAX_TILES, Sizes};
use crate::position::Action;
use crate::rng::{Rng, mix};
use crate::rules::Removal;

use super::{HEXAGON, Shape};

const ENTRIES: usize = 512;

/// The sizes after each legal removal.
pub(crate) type NextSizes = ArrayVec<Sizes, MAX_TILES>;

#[derive(Default)]
struct Table {
    /// The tiles that were laid, and the rule by which they go.
    field: Option<([Lanes; 3], Removal)>,
    /// The tiles that are left, for each entry.
    keys: Vec<Option<TileSet>>,
    entries: Vec<(Shape, NextSizes)>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

/// The shape as it is, or once a legal removal has taken a tile. `next` must be empty, and gets the sizes
/// after every removal that could follow.
pub(super) fn losses(context: &Context, removed: Option<usize>, next: &mut NextSizes) -> Shape {
    let board = &context.position.board;
    let field = Some((board.lanes(), context.position.removal));
    let left = removed.map_or(board.present(), |tile| board.present().without(tile));
    let index = mix(left.bits().into()) as usize % ENTRIES;
    TABLE.with_borrow_mut(|table| {
        if table.field != field {
            table.field = field;
            table.keys.clear();
            table.keys.resize(ENTRIES, None);
            table.entries.resize_with(ENTRIES, Default::default);
        }
        let (shape, sizes) = &mut table.entries[index];
        if table.keys[index] != Some(left) {
            *shape = match removed {
                None => measure(context, sizes),
                Some(tile) => {
                    let mut after = context.without_beliefs();
                    // A removal draws nothing, so any dealer will do.
                    after.apply(Action::remove(tile), &mut Rng::seeded(0));
                    measure(&after, sizes)
                }
            };
            table.keys[index] = Some(left);
        }
        next.try_extend_from_slice(sizes).expect("it was empty");
        *shape
    })
}

fn measure(context: &Context, next: &mut NextSizes) -> Shape {
    dispatch!(|cpu| {
        let after = context.sizes_after_removals(cpu);
        let mut shape = Shape::default();
        for (second, color) in shape.second.iter_mut().zip(Color::ALL) {
            *second = HEXAGON * i32::from(context.regions.largest(cpu, color).1);
        }
        next.clear();
        for tile in context.non_placements.removals {
            next.push(after[tile]);
            for (color, (after, now)) in after[tile].into_iter().zip(context.sizes()).enumerate() {
                let change = HEXAGON * (i32::from(after) - i32::from(now));
                shape.drift[color] += change;
                shape.swing[color] = shape.swing[color].min(change);
            }
        }
        Shape { drift: shape.drift.map(|sum| sum / next.len().max(1) as i32), ..shape }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn earlier_questions_change_no_answer() {
        let games = (0..6).flat_map(whole_game);
        for game in games.filter(|game| game.position().phase() == Phase::Dismantle) {
            for removal in REMOVALS {
                let context = Context::new(&Position { removal, ..*game.position() });
                for tile in context.non_placements.removals.iter().cycle().take(20) {
                    let after = Context::new(&after(context.position(), Action::remove(tile)));
                    let [mut found, mut wanted] = [NextSizes::new(), NextSizes::new()];
                    assert_eq!(
                        losses(&context, Some(tile), &mut found),
                        measure(&after, &mut wanted)
                    );
                    assert_eq!(found, wanted);
                }
            }
        }
    }
}
