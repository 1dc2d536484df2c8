//! What the players' moves have given away, as the reader sees it.

use bytemuck::{Pod, Zeroable};

use crate::cpu::{Cpu, Lanes, tuned};
use crate::eval::prospects::{CERTAIN, certain};
use crate::game::{Action, Decoded, Game, Phase, Position, Survey};
use crate::pieces::{Card, Cards, Sizes};

use super::frame::{Frame, input};

pub(super) const INPUTS: usize = size_of::<Row>() / size_of::<i16>();
/// Sums over moves are in whole numbers of this part of a hexagon.
const HEXAGON: i32 = 16;

/// One player's moves, summed up. All of it is public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Habits {
    /// For each phase and colour: how they changed its size, by how much less than they could have,
    /// how much the choice of the tile mattered, and the balance of their last few actions.
    colors: [[[i32; 4]; 4]; 2],
    /// For each phase, the most points that they would have passed over by keeping each card.
    passed: [Lanes; 2],
    /// What their last few tile actions did to each card's points.
    helped: Lanes,
    played: Cards,
    tiles: [u8; 2],
}

/// The reader's inputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    context: [i16; 8],
    sizes: [i16; 4],
    colors: [[[i16; 4]; 4]; 2],
    cards: [[i16; Card::COUNT]; 5],
}

/// Every player's habits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tells([Habits; 4]);

impl Tells {
    /// Those of the players in `game` for whom `wanted` holds.
    pub fn of(game: &Game, wanted: impl Fn(usize) -> bool) -> Self {
        let mut tells = Self::default();
        game.retrace_surveyed(
            |_, position| wanted(position.current_player()),
            |position, survey, action| tells.note(position, survey, action),
        );
        tells
    }

    /// Call before the action is played.
    pub fn note(&mut self, position: &Position, survey: &Survey, action: Action) {
        tuned!(|cpu| self.0[position.current_player()].note(cpu, position, survey, action));
    }

    /// What the reader gets to see of `player`, in the eyes of `viewer`.
    #[inline(always)]
    pub(super) fn inputs(
        &self,
        cpu: impl Cpu,
        position: &Position,
        sizes: Sizes,
        [viewer, player]: [usize; 2],
    ) -> (Frame, [i16; INPUTS]) {
        let (habits, frame) = (&self.0[player], Frame::new(sizes.map(i32::from)));
        let (unseen, building) = (position.unseen(viewer), position.phase == Phase::Build);
        let held = position.cards(player).len() as i32;
        let row = Row {
            context: [
                input(building, 1),
                input(position.board.len() as i32, 16),
                input(position.players - 2, 2),
                input(held, 4),
                input(held, unseen.len().max(1) as i32),
                input(habits.played.len() as i32, 4),
                input(habits.tiles[0], 8),
                input(habits.tiles[1], 8),
            ],
            sizes: frame.colors.map(|color| input(sizes[color], 8)),
            colors: habits.colors.map(|sums| {
                frame.colors.map(|color| sums[color].map(|sum| input(sum, 6 * HEXAGON)))
            }),
            cards: [
                frame.inputs(cpu, certain(cpu, unseen), CERTAIN),
                frame.inputs(cpu, certain(cpu, habits.played), CERTAIN),
                frame.inputs(cpu, habits.passed[0], 8),
                frame.inputs(cpu, habits.passed[1], 8),
                frame.inputs(cpu, habits.helped, 8),
            ],
        };
        (frame, bytemuck::cast(row))
    }
}

impl Habits {
    #[inline(always)]
    fn note(&mut self, cpu: impl Cpu, position: &Position, survey: &Survey, action: Action) {
        let (sizes, phase) = (survey.regions.sizes, usize::from(position.phase != Phase::Build));
        let points = Cards::points(cpu, sizes);
        if position.actions_left == 1 {
            // While the field grows, it is no sign to keep a card that scores little.
            let patience = if phase == 0 { position.bag.len() as i8 / 2 } else { 0 };
            let bar = cpu.splat(action.card().map_or(patience, |card| points.0[card.index()]));
            self.passed[phase] = cpu.max(self.passed[phase], cpu.sub(cpu.max(points, bar), bar));
        }
        let Choice { after, utmost, others } = match action.decode() {
            Decoded::Lay(..) => Choice::of_placement(cpu, position, survey, action),
            Decoded::Remove(tile) => Choice::of_removal(cpu, position, survey, tile),
            Decoded::Score(card) => return self.played = self.played | card,
        };
        for (color, sums) in self.colors[phase].iter_mut().enumerate() {
            let change = HEXAGON * (i32::from(after[color]) - i32::from(sizes[color]));
            let forgone = HEXAGON * (i32::from(utmost[color]) - i32::from(after[color]));
            sums[0] += change;
            sums[1] += forgone / 2;
            sums[2] += others[color];
            sums[3] = sums[3] * 3 / 4 + 2 * change - forgone;
        }
        let changes = cpu.sub(Cards::points(cpu, after), points);
        for (helped, change) in self.helped.0.iter_mut().zip(changes.0) {
            *helped = (*helped - *helped / 4).saturating_add(change);
        }
        self.tiles[phase] += 1;
    }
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
