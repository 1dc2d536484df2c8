//! The value net's inputs: the table after an action, and before any draw.
//!
//! The net never sees the field. Cards score by sizes alone, so it sees the sizes, how they can change
//! next, and what all that means for each side's cards:
//!
//! ```text
//!    turn     colours, largest first     prospects   effects   threats   cards
//!   +------+------+------+------+------+-----------+---------+---------+-----------+
//!   |  14  |  12  |  12  |  12  |  12  |   4 + 4   |    4    |    6    |  24 + 24  |
//!   +------+------+------+------+------+-----------+---------+---------+-----------+
//!                                       mover, opponent                 mover, opponent
//! ```
//!
//! - The colours are sorted, so the net need not learn each position 24 times.
//! - The opponents' hands are averaged into one, so the same net plays with 2 to 4 players.
//! - A small net cannot multiply, so products of sizes and probabilities are worked out for it.
//! - Some 30 actions of a position are rated, so a [`ValueEncoder`] does the work that they share.

use bytemuck::{Pod, Zeroable};

use crate::context::{Context, Outcome};
use crate::cpu::{Cpu, Lanes, dispatch};
use crate::encoding::{CERTAIN, HEXAGON, Shape, Shapes, count_hexagons};
use crate::eval::{CardProbabilities, HandGuess};
use crate::pieces::{Card, Cards, Sizes};
use crate::position::{Decoded, Phase, Position};
use crate::rules::Removal;

use super::color_order::ColorOrder;
use super::mlp::input;

pub(super) const INPUTS: usize = size_of::<ValueRow>() / size_of::<i16>();
/// A card's weight rises from 0 to 1 over this range of differences between its two colours.
const RAMP_WIDTH: i8 = 8;
/// One point of a [`hand_value`].
const VALUE_UNIT: i32 = 2 * RAMP_WIDTH as i32 * CERTAIN as i32;

/// A pair is for the mover, and then for a mean opponent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ValueRow {
    turn: [i16; 14],
    colors: [[i16; 12]; 4],
    prospects: [[i16; 4]; 2],
    /// The change in the mover's lead from each of: the [`Shape`]'s drift, its swing, the tiles that the
    /// mover keeps, and the next player's tiles.
    effects: [i16; 4],
    threats: [i16; 6],
    cards: [[i16; Card::COUNT]; 2],
}

/// What the value net is shown after an action.
#[derive(Clone)]
pub struct ValueInputs {
    /// In fixed point.
    pub inputs: [i16; INPUTS],
    /// For each seat from the mover's on, the probability of each card, in the order of the outputs.
    pub hands: [[i8; Card::COUNT]; 4],
}

/// Makes the inputs for the actions of one position.
pub struct ValueEncoder<'a> {
    pub(super) position: &'a Position,
    pub(super) shapes: Shapes<'a>,
    /// After a tile action, and after a card.
    turns: [[i16; 14]; 2],
    /// From the mover on.
    hands: [Lanes; 4],
    /// The mean of the opponents' hands.
    theirs: Lanes,
    /// For the mover and for that mean opponent, the value of one more hexagon of each colour.
    slopes: [[i32; 4]; 2],
    /// The hexagons of each colour on the field, in the bag, and in front of the next player.
    field: [i32; 4],
    bag: [i32; 4],
    next: [i32; 4],
}

impl<'a> ValueEncoder<'a> {
    /// With the mover's guess of the hands, or else with open ones.
    pub fn new(context: &'a Context, guess: HandGuess) -> Self {
        dispatch!(|cpu| {
            let position = context.position();
            let sizes = context.sizes();
            let mover = position.current_player();
            let players = position.players();
            let mut hands = guess.copied().unwrap_or(CardProbabilities::open(cpu, position)).0;
            hands[..players].rotate_left(mover);
            // A product and a shift in place of a division, which has no vector form.
            let mut theirs = Lanes::default();
            let share = 256 / (players as u16 - 1);
            for (card, mean) in theirs.0.iter_mut().enumerate() {
                let sum: u16 = hands[1..].iter().map(|chances| chances.0[card] as u16).sum();
                *mean = ((sum * share + 128) / 256) as i8;
            }
            let bag = if position.phase == Phase::Build { position.bag.tiles() } else { &[] };
            Self {
                position,
                shapes: Shapes::new(context),
                turns: [false, true].map(|is_card| turn(position, guess.is_none(), is_card)),
                hands,
                theirs,
                slopes: [slopes(cpu, sizes, hands[0]), slopes(cpu, sizes, theirs)],
                field: position.board.hexagon_counts().map(|count| HEXAGON * i32::from(count)),
                bag: count_hexagons(bag),
                next: count_hexagons(position.tiles((mover + 1) % players)),
            }
        })
    }

    /// The inputs after a legal action.
    #[cfg(feature = "datagen")]
    pub fn encode(&self, outcome: Outcome) -> ValueInputs {
        let mut next_sizes = crate::encoding::NextSizes::new();
        let shape = self.shapes.look_ahead(outcome.action, &mut next_sizes);
        dispatch!(|cpu| self.encode_on(cpu, outcome, &shape, &next_sizes))
    }

    /// The inputs after a legal action, from the shape that it leaves and the sizes that may follow.
    #[inline(always)]
    pub(super) fn encode_on(
        &self,
        cpu: impl Cpu,
        Outcome { action, sizes, .. }: Outcome,
        &Shape { drift, swing, second }: &Shape,
        next_sizes: &[Sizes],
    ) -> ValueInputs {
        let position = self.position;
        let mut hands = self.hands;
        let mut field = self.field;
        let mut kept = count_hexagons(position.tiles(position.current_player()));
        match action.decode() {
            Decoded::Lay(_, slot, _) => {
                for color in position.tiles_on_offer()[slot].colors() {
                    field[color as usize] += HEXAGON;
                    kept[color as usize] -= HEXAGON;
                }
            }
            Decoded::Remove(tile) => {
                for color in position.board.tile(tile).colors() {
                    field[color as usize] -= HEXAGON;
                }
            }
            Decoded::Score(card) => hands[0].0[card.index()] = 0,
        }
        let own = hands[0];
        let theirs = self.theirs;

        // The shift ranks size above drift, which only decides between colours of one size.
        let order = ColorOrder::new([0, 1, 2, 3].map(|n| (i32::from(sizes[n]) << 12) + drift[n]));
        let mut colors = [[0; 12]; 4];
        for (rank, color) in order.colors.into_iter().enumerate() {
            let gap = sizes[color] - order.colors.get(rank + 1).map_or(0, |&next| sizes[next]);
            colors[rank] = [
                input(sizes[color], 8),
                input(gap == 0, 1),
                input(gap.min(4), 4),
                input(drift[color], HEXAGON),
                input(swing[color], 4 * HEXAGON),
                input(second[color], 4 * HEXAGON),
                input(field[color], 16 * HEXAGON),
                input(self.bag[color], 16 * HEXAGON),
                input(kept[color], 2 * HEXAGON),
                input(self.next[color], 2 * HEXAGON),
                input(self.slopes[0][color], 4 * VALUE_UNIT),
                input(self.slopes[1][color], 4 * VALUE_UNIT),
            ];
        }
        let effect = |changes: [i32; 4]| {
            let of = |n: usize| (self.slopes[0][n] - self.slopes[1][n]) * changes[n];
            input((0..4).map(of).sum::<i32>() / HEXAGON, 12 * VALUE_UNIT)
        };
        let row = ValueRow {
            turn: self.turns[usize::from(action.card().is_some())],
            colors,
            prospects: [prospects(cpu, sizes, own), prospects(cpu, sizes, theirs)],
            effects: [effect(drift), effect(swing), effect(kept), effect(self.next)],
            threats: self.threats(cpu, sizes, next_sizes, own),
            cards: [order.inputs(cpu, own, CERTAIN), order.inputs(cpu, theirs, CERTAIN)],
        };
        let mut sorted = [[0; Card::COUNT]; 4];
        for (sorted, chances) in sorted.iter_mut().zip(hands).take(position.players()) {
            *sorted = order.sort(cpu, chances);
        }
        ValueInputs { inputs: bytemuck::cast(row), hands: sorted }
    }

    /// What one more removal could do: the worst and the best change of the mover's lead, each side's
    /// best card that is sure to score, and each side's best card that might.
    #[inline(always)]
    fn threats(&self, cpu: impl Cpu, now: Sizes, next: &[Sizes], own: Lanes) -> [i16; 6] {
        if next.is_empty() {
            return [0; 6];
        }
        let sides = cpu.sub(own, self.theirs);
        let mut worst = i32::MAX;
        let mut most = i32::MIN;
        let mut sure = Cards::points(cpu, now);
        let mut possible = Lanes::default();
        for &sizes in next {
            let lead = hand_value(cpu, sizes, sides);
            worst = worst.min(lead);
            most = most.max(lead);
            sure = cpu.min(sure, Cards::points(cpu, sizes));
            possible = cpu.max(possible, Cards::points(cpu, sizes));
        }
        [
            input(worst - hand_value(cpu, now, sides), 12 * VALUE_UNIT),
            input(most - hand_value(cpu, now, sides), 12 * VALUE_UNIT),
            best_card(cpu, sure, own),
            best_card(cpu, sure, self.theirs),
            best_card(cpu, possible, own),
            best_card(cpu, possible, self.theirs),
        ]
    }
}

/// Where the game stands after the action, and how soon the phase will end.
#[inline(always)]
fn turn(position: &Position, open_hands: bool, is_card: bool) -> [i16; 14] {
    let mover = position.current_player();
    let building = position.phase == Phase::Build;
    let first = position.actions_left == 2;
    let own = position.cards(mover).len() as i32 - i32::from(is_card);
    let field = position.board.len() as i32 + i32::from(!is_card) * if building { 1 } else { -1 };
    // The tiles left in the bag once the mover holds two again, after laying a third unless they score.
    let spare = (position.bag.len() + position.tiles(mover).len()) as i32 - 3 + i32::from(is_card);
    let ends = building && (spare < 0 || own == 0);
    let to_go = if building { spare.max(0) * i32::from(!ends) } else { field };
    let held = position.opponents(mover).map(|player| position.cards(player).len() as i32);
    [
        input(building, 1),
        input(first, 1),
        input(ends, 1),
        input(open_hands, 1),
        input(i32::from(building) * to_go, 16),
        input(field, 16),
        input(2, 2 + to_go),
        input(own, 4),
        input(building && own == 1, 1),
        input(held.clone().sum::<i32>(), 4 * (i32::from(position.players) - 1)),
        input(building && held.min() == Some(1), 1),
        input(position.players > 2, 1),
        input(position.players > 3, 1),
        input(position.removal == Removal::Edge, 1),
    ]
}

/// What a hand may expect to score at sizes near these. Each card counts by its probability.
#[inline(always)]
fn hand_value(cpu: impl Cpu, sizes: Sizes, chances: Lanes) -> i32 {
    let [larger, smaller, scored] = Cards::sizes(cpu, sizes);
    cpu.dot(scored, Cards::ramp(cpu, larger, smaller, RAMP_WIDTH), chances)
}

/// What one more hexagon of each colour adds to a hand's value.
#[inline(always)]
fn slopes(cpu: impl Cpu, sizes: Sizes, chances: Lanes) -> [i32; 4] {
    let mut slopes = [0; 4];
    for (color, slope) in slopes.iter_mut().enumerate() {
        let [mut more, mut less] = [sizes; 2];
        more[color] += 1;
        less[color] = less[color].saturating_sub(1);
        *slope = (hand_value(cpu, more, chances) - hand_value(cpu, less, chances)) / 2;
    }
    slopes
}

/// The best card of a hand. It stands in for points times probability with the smaller of twice the
/// points and the probability in 64ths, which needs no product. So a card counts 32 points at most.
#[inline(always)]
fn best_card(cpu: impl Cpu, points: Lanes, chances: Lanes) -> i16 {
    input(cpu.peak(cpu.min(cpu.add(points, points), chances)), 16)
}

/// A hand's points now, its value, its best card, and how many of its cards can be played.
#[inline(always)]
fn prospects(cpu: impl Cpu, sizes: Sizes, chances: Lanes) -> [i16; 4] {
    let points = Cards::points(cpu, sizes);
    let one = cpu.splat(1);
    [
        input(cpu.dot(points, one, chances), 32 * i32::from(CERTAIN)),
        input(hand_value(cpu, sizes, chances), 32 * VALUE_UNIT),
        best_card(cpu, points, chances),
        input(cpu.dot(cpu.min(points, one), one, chances), 4 * i32::from(CERTAIN)),
    ]
}
