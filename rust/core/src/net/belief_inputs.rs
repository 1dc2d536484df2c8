//! The belief net's inputs: what one action gives away of its player's cards. All of it is public.
//!
//! An action says most when it is compared with what the player could have done instead.

use bytemuck::{Pod, Zeroable};

use crate::context::{Context, Group};
use crate::cpu::dispatch;
use crate::encoding::{CERTAIN, HEXAGON, Shapes, certain, count_hexagons};
use crate::pieces::{Card, Cards, Sizes};
use crate::position::{Action, Decoded, Phase, Position};

use super::color_order::ColorOrder;
use super::mlp::input;

pub(super) const INPUTS: usize = size_of::<BeliefRow>() / size_of::<i16>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BeliefRow {
    turn: [i16; 8],
    colors: [[i16; 12]; 4],
    /// Each card's points before and after the action, whether it is played, and its odds so far.
    cards: [[i16; Card::COUNT]; 4],
}

/// The inputs for a legal action, and their order of the colours. `log_odds` are those that the
/// mover's earlier actions have given each card.
pub(super) fn encode(
    context: &Context,
    action: Action,
    log_odds: [i16; Card::COUNT],
) -> (ColorOrder, [i16; INPUTS]) {
    dispatch!(|cpu| {
        let order = ColorOrder::of(context.sizes());
        let position = context.position();
        let sizes = context.sizes();
        let mover = position.current_player();
        let Choice { tile, after, utmost, others } = match action.decode() {
            Decoded::Lay(_, slot, _) => Choice::of_placement(context, action, slot),
            Decoded::Remove(tile) => Choice::of_removal(context, tile),
            Decoded::Score(_) => {
                Choice { tile: [0; 4], after: sizes, utmost: sizes, others: [0; 4] }
            }
        };
        let shapes = Shapes::new(context);
        let was = shapes.now;
        let is = shapes.after(action);
        let own = count_hexagons(position.tiles(mover));
        let next = count_hexagons(position.tiles((mover + 1) % position.players()));
        let played = action.card().map_or(Cards::NONE, |card| Cards::NONE | card);
        let row = BeliefRow {
            turn: turn(position, sizes, action),
            colors: order.colors.map(|color| {
                [
                    input(sizes[color], 8),
                    input(i32::from(after[color]) - i32::from(sizes[color]), 1),
                    input(i32::from(utmost[color]) - i32::from(after[color]), 1),
                    input(others[color], HEXAGON),
                    input(tile[color], HEXAGON),
                    input(own[color], 2 * HEXAGON),
                    input(next[color], 2 * HEXAGON),
                    input(is.drift[color], HEXAGON),
                    input(is.drift[color] - was.drift[color], HEXAGON / 4),
                    input(is.swing[color], 4 * HEXAGON),
                    input(is.swing[color] - was.swing[color], 2 * HEXAGON),
                    input(is.second[color] - was.second[color], 2 * HEXAGON),
                ]
            }),
            cards: [
                order.inputs(cpu, Cards::points(cpu, sizes), 8),
                order.inputs(cpu, Cards::points(cpu, after), 8),
                order.inputs(cpu, certain(cpu, played), CERTAIN),
                order.arrange(log_odds),
            ],
        };
        (order, bytemuck::cast(row))
    })
}

#[inline(always)]
fn turn(position: &Position, sizes: Sizes, action: Action) -> [i16; 8] {
    let building = position.phase == Phase::Build;
    [
        input(building, 1),
        input(position.actions_left == 2, 1),
        input(action.card().is_some(), 1),
        input(action.card().and_then(|card| card.points(sizes)).unwrap_or(0), 8),
        input(i32::from(building) * position.bag.len() as i32, 16),
        input(position.board.len() as i32, 16),
        input(position.cards(position.current_player()).len() as i32, 4),
        input(position.players - 2, 2),
    ]
}

/// A tile action among its alternatives.
struct Choice {
    /// The hexagons of the tile.
    tile: [i32; 4],
    after: Sizes,
    /// The largest sizes that the same tile could have made, or the smallest by any removal.
    utmost: Sizes,
    /// How far each colour is ahead of where the other tiles would have put it.
    others: [i32; 4],
}

impl Choice {
    fn of_placement(context: &Context, action: Action, slot: usize) -> Self {
        let tiles = context.position.tiles_on_offer();
        let mut largest = [Sizes::default(); 2];
        for group in context.groups().iter().copied().map_while(Group::of) {
            let most = &mut largest[group.slot];
            *most = std::array::from_fn(|color| most[color].max(group.sizes[color]));
        }
        let after = context.outcome(action).sizes;
        let utmost = largest[slot];
        let other = largest[tiles.len() - 1 - slot];
        let ahead = |color: usize| HEXAGON * (i32::from(utmost[color]) - i32::from(other[color]));
        let tile = count_hexagons(&[tiles[slot]]);
        Self { tile, after, utmost, others: [0, 1, 2, 3].map(ahead) }
    }

    fn of_removal(context: &Context, tile: usize) -> Self {
        let tiles = context.tile_groups();
        let after = context.outcome(Action::remove(tile)).sizes;
        let mut utmost = after;
        let mut sums = [0; 4];
        for other in tiles {
            for color in 0..4 {
                utmost[color] = utmost[color].min(other.sizes[color]);
                sums[color] += i32::from(after[color]) - i32::from(other.sizes[color]);
            }
        }
        let tile = count_hexagons(&[context.position.board.tile(tile)]);
        Self { tile, after, utmost, others: sums.map(|sum| HEXAGON * sum / tiles.len() as i32) }
    }
}
