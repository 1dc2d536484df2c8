//! Alpha-beta with a window of zero width: can the mover gain `goal` points on the opponent?
//!
//! An answer of at least `goal` is a lower bound on the gain, and any other an upper bound.

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, dispatch};
use crate::error::Result;
use crate::eval::Heuristic;
use crate::pieces::{Card, Cards, MAX_TILES, Sizes};
use crate::position::{Action, Position, Undo};

use super::table::{Bounds, Key, TranspositionTable};

/// The nodes between two looks at the clock.
const CHECK_EVERY: u32 = 1024;

/// Actions, each with how promising it looks.
type Ranked = ArrayVec<(i32, Action), { MAX_TILES + Card::COUNT }>;

pub(super) struct AlphaBeta<'a> {
    position: Position,
    table: &'a mut TranspositionTable,
    check: &'a mut dyn FnMut() -> Result<()>,
    nodes: u32,
}

/// The most that `hand` can still score in `plays` cards: no size ever grows.
#[inline(always)]
fn most_points(cpu: impl Cpu, hand: Cards, sizes: Sizes, plays: u32) -> i32 {
    let [larger, _, scored] = Cards::sizes(cpu, sizes);
    let points = cpu.and(cpu.and(scored, cpu.lanes_of(hand.0)), cpu.above(larger, cpu.splat(0)));
    cpu.dot(points, cpu.splat(1), cpu.splat(1)).min(plays as i32 * i32::from(cpu.peak(points)))
}

impl<'a> AlphaBeta<'a> {
    pub fn new(
        position: &Position,
        table: &'a mut TranspositionTable,
        check: &'a mut dyn FnMut() -> Result<()>,
    ) -> Self {
        Self { position: *position, table, check, nodes: 0 }
    }

    fn probe(&mut self, goal: i32) -> Result<i32> {
        dispatch!(|cpu| self.answer(cpu, goal))
    }

    #[inline(always)]
    fn answer(&mut self, cpu: impl Cpu, goal: i32) -> Result<i32> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(CHECK_EVERY) {
            (self.check)()?;
        }
        let key = Key::of(&self.position);
        let sizes = self.table.sizes(&self.position, key.tiles);
        // Every turn takes a tile, and a card can only be played while another is left.
        let spare = key.tiles.len() as u32 + 2 - u32::from(key.actions_left);
        let mut known = Bounds {
            lower: -most_points(cpu, key.cards[1 - key.mover], sizes, (spare - 1) / 2),
            upper: most_points(cpu, key.cards[key.mover], sizes, spare / 2),
            hint: None,
        };
        let open = |known: Bounds| known.lower < goal && goal <= known.upper;
        if open(known) {
            known = self.table.find(key).unwrap_or(known);
        }
        if open(known) {
            let (value, action) = self.expand(cpu, goal, known.hint)?;
            *(if value >= goal { &mut known.lower } else { &mut known.upper }) = value;
            self.table.store(key, known.lower, known.upper, action);
        }
        Ok(if known.lower >= goal { known.lower } else { known.upper })
    }

    /// Tries the hint, then the cards, then the removals, until one reaches `goal`. Returns the
    /// best answer and its action.
    #[inline(always)]
    pub fn expand(
        &mut self,
        cpu: impl Cpu,
        goal: i32,
        hint: Option<Action>,
    ) -> Result<(i32, Action)> {
        let sizes = self.table.sizes(&self.position, self.position.board.present());
        let mut best = (i32::MIN, Action::default());
        let mut actions = Ranked::new();
        for stage in 0..3 {
            match stage {
                0 => actions.extend(hint.map(|action| (0, action))),
                1 => self.list_cards(cpu, sizes, &mut actions),
                _ => self.list_removals(cpu, &mut actions),
            }
            // The table may already prove one of them good enough, which is far cheaper than a search.
            for &(_, action) in actions.iter().filter(|_| stage > 0) {
                if let Some(value) = self.assured(action, sizes).filter(|&value| value >= goal) {
                    return Ok((value, action));
                }
            }
            while let Some(index) = (0..actions.len()).max_by_key(|&index| actions[index].0) {
                let (_, action) = actions.swap_remove(index);
                if stage == 0 || Some(action) != hint {
                    let value = self.try_action(action, sizes, goal)?;
                    best = if value > best.0 { (value, action) } else { best };
                    if value >= goal {
                        return Ok(best);
                    }
                }
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn list_cards(&self, cpu: impl Cpu, sizes: Sizes, actions: &mut Ranked) {
        for card in (self.position.cards_on_offer() & Cards::playable(cpu, sizes)).iter() {
            actions.push((card.points(sizes).unwrap_or(0).into(), Action::score(card)));
        }
    }

    #[inline(always)]
    fn list_removals(&mut self, cpu: impl Cpu, actions: &mut Ranked) {
        let position = &self.position;
        let heuristic = Heuristic::new(cpu, position, true);
        for tile in self.table.legal_removals(position) {
            let after = self.table.sizes(position, position.board.present().without(tile));
            actions.push((heuristic.value(cpu, after), Action::remove(tile)));
        }
    }

    /// Plays an action, looks at the position that follows, and takes the action back.
    #[inline(always)]
    fn peek<T>(
        &mut self,
        action: Action,
        sizes: Sizes,
        look: impl FnOnce(&mut Self, i32) -> T,
    ) -> T {
        let (points, undo) = Undo::make(&mut self.position, action, sizes);
        let seen = look(self, points.into());
        undo.unmake(&mut self.position);
        seen
    }

    /// What the table already says that the mover gains at least by an action.
    #[inline(always)]
    fn assured(&mut self, action: Action, sizes: Sizes) -> Option<i32> {
        self.peek(action, sizes, |after, points| {
            let known = after.table.find(Key::of(&after.position))?;
            let same_mover = after.position.actions_left == 1;
            Some(if same_mover { known.lower } else { points - known.upper })
        })
    }

    #[inline(always)]
    fn try_action(&mut self, action: Action, sizes: Sizes, goal: i32) -> Result<i32> {
        self.peek(action, sizes, |after, points| match after.position.actions_left {
            0 => Ok(0),
            1 => after.probe(goal),
            _ => Ok(points - after.probe(points + 1 - goal)?),
        })
    }
}
