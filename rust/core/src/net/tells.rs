//! What one action gives away of its player's cards, as the reader sees it. All of it is public.

use bytemuck::{Pod, Zeroable};

use crate::cpu::{Cpu, Lanes};
use crate::eval::hexagons;
use crate::eval::prospects::{CERTAIN, certain};
use crate::eval::shape::{HEXAGON, Shapes};
use crate::game::{Action, Decoded, Phase, Position, Survey};
use crate::pieces::{Card, Cards, Sizes};

use super::frame::{Frame, input};

pub(super) const INPUTS: usize = size_of::<Row>() / size_of::<i16>();

/// The reader's inputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    context: [i16; 8],
    colors: [[i16; 12]; 4],
    /// Each card's points before and after the action, whether it is played, and its odds so far.
    cards: [[i16; Card::COUNT]; 4],
}

/// What the reader gets to see of a legal action, and in which order of the colours. `log_odds` are
/// those that the mover's earlier actions have given each card.
#[inline(always)]
pub(super) fn inputs(
    cpu: impl Cpu,
    (position, survey): (&Position, &Survey),
    action: Action,
    log_odds: [i16; Card::COUNT],
) -> (Frame, [i16; INPUTS]) {
    let (mover, sizes) = (position.current_player(), survey.regions.sizes);
    let (choice, tile) = match action.decode() {
        Decoded::Lay(_, slot, _) => (
            Choice::of_placement(cpu, position, survey, action),
            hexagons(&[position.tiles(mover)[slot]]),
        ),
        Decoded::Remove(tile) => (
            Choice::of_removal(cpu, position, survey, tile),
            hexagons(&[position.board.tile(tile)]),
        ),
        Decoded::Score(_) => (Choice { after: sizes, utmost: sizes, others: [0; 4] }, [0; 4]),
    };
    let (Choice { after, utmost, others }, shapes) = (choice, Shapes::new(cpu, position, survey));
    let (was, is) = (shapes.now, shapes.after(cpu, action));
    let [own, next] =
        [mover, (mover + 1) % position.players()].map(|player| hexagons(position.tiles(player)));
    let frame = Frame::of(sizes);
    let played = action.card().map_or(Cards::NONE, |card| Cards::NONE | card);
    let row = Row {
        context: context(position, sizes, action),
        colors: frame.colors.map(|color| {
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
            frame.inputs(cpu, Cards::points(cpu, sizes), 8),
            frame.inputs(cpu, Cards::points(cpu, after), 8),
            frame.inputs(cpu, certain(cpu, played), CERTAIN),
            frame.arrange(log_odds),
        ],
    };
    (frame, bytemuck::cast(row))
}

#[inline(always)]
fn context(position: &Position, sizes: Sizes, action: Action) -> [i16; 8] {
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
    after: Sizes,
    /// The largest sizes that the same tile could have made, or the smallest by any removal.
    utmost: Sizes,
    /// How far each colour is ahead of where the other tiles would have put it.
    others: [i32; 4],
}

impl Choice {
    #[inline(always)]
    fn of_placement(cpu: impl Cpu, position: &Position, survey: &Survey, action: Action) -> Self {
        let (variant, kinds) = (usize::from(action.0 % 6), position.variants() / 3);
        let (mut after, mut largest) = (Sizes::default(), Lanes::default());
        position.each_laying(
            cpu,
            survey,
            #[inline(always)]
            |spot, sizes| {
                largest = cpu.max(largest, Lanes(bytemuck::cast(sizes)));
                if Action::lay(spot, variant) == action {
                    after = sizes[variant];
                }
            },
        );
        let largest: [Sizes; 8] = bytemuck::cast(largest.0);
        let [utmost, other] = [variant / 3, kinds - 1 - variant / 3].map(|slot| {
            [0, 1, 2, 3]
                .map(|color| (0..3).fold(0, |most, n| largest[3 * slot + n][color].max(most)))
        });
        let ahead = |color: usize| HEXAGON * (i32::from(utmost[color]) - i32::from(other[color]));
        Self { after, utmost, others: [0, 1, 2, 3].map(ahead) }
    }

    #[inline(always)]
    fn of_removal(cpu: impl Cpu, position: &Position, survey: &Survey, tile: usize) -> Self {
        let tiles = survey.legal.removals;
        let sizes = position.board.sizes_after_removing(cpu, &survey.regions, tiles);
        let (after, mut utmost, mut sums) = (sizes[tile], sizes[tile], [0; 4]);
        for other in tiles {
            for color in 0..4 {
                utmost[color] = utmost[color].min(sizes[other][color]);
                sums[color] += i32::from(after[color]) - i32::from(sizes[other][color]);
            }
        }
        Self { after, utmost, others: sums.map(|sum| HEXAGON * sum / tiles.len() as i32) }
    }
}
