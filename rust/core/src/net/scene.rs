//! The table after an action and before any draw, as the judge sees it.

use bytemuck::{Pod, Zeroable};

use crate::cpu::{Cpu, Lanes, tuned};
use crate::eval::hexagons;
use crate::eval::prospects::CERTAIN;
use crate::eval::shape::{HEXAGON, Shape, Shapes};
use crate::game::{Decoded, Outcome, Phase, Position, Survey};
use crate::pieces::{Card, Cards};
use crate::rules::Removal;

use super::frame::{Frame, input};
use super::holdings::Holdings;
use super::worth::{POINT, best, prospects, worth};

pub(super) const INPUTS: usize = size_of::<Row>() / size_of::<i16>();

/// The judge's inputs. A pair is for the mover, and then for a mean opponent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    context: [i16; 14],
    colors: [[i16; 12]; 4],
    /// See [`prospects`].
    prospects: [[i16; 4]; 2],
    /// What the drifts, the swings, the mover's tiles and the next player's would do to the lead.
    effects: [i16; 4],
    /// After one more removal: the worst and the best change of the lead, and the best cards.
    threats: [i16; 6],
    cards: [[i16; Card::COUNT]; 2],
}

/// What the judge is shown after an action.
#[derive(Clone)]
pub struct Judgement {
    /// In fixed point.
    pub inputs: [i16; INPUTS],
    /// For each seat from the mover's on, the chance of each card, in the order of the outputs.
    pub holdings: [[i8; Card::COUNT]; 4],
}

/// What the actions of one position share.
pub(crate) struct Scene<'a> {
    pub(super) position: &'a Position,
    shapes: Shapes<'a>,
    open: bool,
    /// From the mover on.
    holdings: [Lanes; 4],
    /// The mean of the opponents'.
    theirs: Lanes,
    /// For both sides, the worth of one more hexagon of each colour.
    slopes: [[i32; 4]; 2],
    /// The hexagons on the field, in the bag, and in front of the next player.
    supplies: [[i32; 4]; 3],
    /// The opponents' cards in all, and the fewest that one has.
    held: [i32; 2],
}

impl<'a> Scene<'a> {
    /// With the mover's `guess` of the hands, or else with open ones.
    pub fn new(position: &'a Position, survey: &'a Survey, guess: Option<&Holdings>) -> Self {
        tuned!(|cpu| Self::new_with(cpu, position, survey, guess))
    }

    #[inline(always)]
    fn new_with(
        cpu: impl Cpu,
        position: &'a Position,
        survey: &'a Survey,
        guess: Option<&Holdings>,
    ) -> Self {
        let (mover, players) = (position.current_player(), position.players());
        let mut holdings = guess.copied().unwrap_or(Holdings::open(cpu, position)).0;
        holdings[..players].rotate_left(mover);
        let (mut theirs, share) = (Lanes::default(), 256 / (players as u16 - 1));
        for (card, mean) in theirs.0.iter_mut().enumerate() {
            let sum: u16 = holdings[1..].iter().map(|chances| chances.0[card] as u16).sum();
            *mean = ((sum * share + 128) / 256) as i8;
        }
        let (sizes, mut slopes) = (survey.regions.sizes, [[0; 4]; 2]);
        for (slopes, chances) in slopes.iter_mut().zip([holdings[0], theirs]) {
            for (color, slope) in slopes.iter_mut().enumerate() {
                let (mut more, mut less) = (sizes, sizes);
                (more[color], less[color]) = (sizes[color] + 1, sizes[color].saturating_sub(1));
                *slope = (worth(cpu, more, chances) - worth(cpu, less, chances)) / 2;
            }
        }
        let counts = (1..players).map(|seat| position.cards((mover + seat) % players).len() as i32);
        let bag = if position.phase == Phase::Build { position.bag.tiles() } else { &[] };
        let supplies = [
            position.board.painted().map(|count| HEXAGON * i32::from(count)),
            hexagons(bag),
            hexagons(position.tiles((mover + 1) % players)),
        ];
        let held = [counts.clone().sum(), counts.min().unwrap_or(0)];
        let (shapes, open) = (Shapes::new(cpu, position, survey), guess.is_none());
        Self { position, shapes, open, holdings, theirs, slopes, supplies, held }
    }

    /// What the judge gets to see after an action.
    pub(super) fn judgement(&self, outcome: Outcome) -> Judgement {
        tuned!(|cpu| self.judgement_with(cpu, outcome))
    }

    #[inline(always)]
    pub fn judgement_with(&self, cpu: impl Cpu, outcome: Outcome) -> Judgement {
        let (Outcome { action, sizes, .. }, position) = (outcome, self.position);
        let (mut holdings, [mut field, bag, next]) = (self.holdings, self.supplies);
        let mut kept = hexagons(position.tiles(position.current_player()));
        match action.decode() {
            Decoded::Lay(_, slot, _) => {
                for color in position.tiles(position.current_player())[slot].colors() {
                    field[color as usize] += HEXAGON;
                    kept[color as usize] -= HEXAGON;
                }
            }
            Decoded::Remove(tile) => {
                for color in position.board.tile(tile).colors() {
                    field[color as usize] -= HEXAGON;
                }
            }
            Decoded::Score(card) => holdings[0].0[card.index()] = 0,
        }
        let (own, theirs) = (holdings[0], self.theirs);
        let (Shape { drift, swing, second }, threats) = self.threats(cpu, outcome, own);

        let frame = Frame::new([0, 1, 2, 3].map(|n| (i32::from(sizes[n]) << 12) + drift[n]));
        let mut colors = [[0; 12]; 4];
        for (rank, color) in frame.colors.into_iter().enumerate() {
            let gap = sizes[color] - frame.colors.get(rank + 1).map_or(0, |&next| sizes[next]);
            colors[rank] = [
                input(sizes[color], 8),
                input(gap == 0, 1),
                input(gap.min(4), 4),
                input(drift[color], HEXAGON),
                input(swing[color], 4 * HEXAGON),
                input(second[color], 4 * HEXAGON),
                input(field[color], 16 * HEXAGON),
                input(bag[color], 16 * HEXAGON),
                input(kept[color], 2 * HEXAGON),
                input(next[color], 2 * HEXAGON),
                input(self.slopes[0][color], 4 * POINT),
                input(self.slopes[1][color], 4 * POINT),
            ];
        }
        let effect = |changes: [i32; 4]| {
            let of = |n: usize| (self.slopes[0][n] - self.slopes[1][n]) * changes[n];
            input((0..4).map(of).sum::<i32>() / HEXAGON, 12 * POINT)
        };
        let row = Row {
            context: self.context(action.card().is_some()),
            colors,
            prospects: [prospects(cpu, sizes, own), prospects(cpu, sizes, theirs)],
            effects: [effect(drift), effect(swing), effect(kept), effect(next)],
            threats,
            cards: [frame.inputs(cpu, own, CERTAIN), frame.inputs(cpu, theirs, CERTAIN)],
        };
        let mut sorted = [[0; Card::COUNT]; 4];
        for (sorted, chances) in sorted.iter_mut().zip(holdings).take(position.players()) {
            *sorted = frame.sort(cpu, chances);
        }
        Judgement { inputs: bytemuck::cast(row), holdings: sorted }
    }

    #[inline(always)]
    fn threats(&self, cpu: impl Cpu, outcome: Outcome, own: Lanes) -> (Shape, [i16; 6]) {
        let sides = cpu.sub(own, self.theirs);
        let (now, mut sure) = (worth(cpu, outcome.sizes, sides), Cards::points(cpu, outcome.sizes));
        let (mut worst, mut most, mut reach) = (i32::MAX, i32::MIN, Lanes::default());
        let shape = self.shapes.beyond(
            cpu,
            outcome.action,
            #[inline(always)]
            |sizes| {
                let (lead, points) = (worth(cpu, sizes, sides), Cards::points(cpu, sizes));
                (worst, most) = (worst.min(lead), most.max(lead));
                (sure, reach) = (cpu.min(sure, points), cpu.max(reach, points));
            },
        );
        if worst > most {
            return (shape, [0; 6]);
        }
        let threats = [
            input(worst - now, 12 * POINT),
            input(most - now, 12 * POINT),
            best(cpu, sure, own),
            best(cpu, sure, self.theirs),
            best(cpu, reach, own),
            best(cpu, reach, self.theirs),
        ];
        (shape, threats)
    }

    #[inline(always)]
    fn context(&self, is_card: bool) -> [i16; 14] {
        let (position, mover) = (self.position, self.position.current_player());
        let (building, first) = (position.phase == Phase::Build, position.actions_left == 2);
        let own = position.cards(mover).len() as i32 - i32::from(is_card);
        let field =
            position.board.len() as i32 + i32::from(!is_card) * if building { 1 } else { -1 };
        // The tiles that the bag has left once the mover's hand is full again.
        let spare =
            (position.bag.len() + position.tiles(mover).len()) as i32 - 3 + i32::from(is_card);
        let ends = building && (spare < 0 || own == 0);
        let to_go = if building { spare.max(0) * i32::from(!ends) } else { field };
        [
            input(building, 1),
            input(first, 1),
            input(ends, 1),
            input(self.open, 1),
            input(i32::from(building) * to_go, 16),
            input(field, 16),
            input(2, 2 + to_go),
            input(own, 4),
            input(building && own == 1, 1),
            input(self.held[0], 4 * (i32::from(position.players) - 1)),
            input(building && self.held[1] == 1, 1),
            input(position.players > 2, 1),
            input(position.players > 3, 1),
            input(position.removal == Removal::Edge, 1),
        ]
    }
}
