//! Alpha-beta with a window of zero width: can the mover gain `goal` points on the opponent?
//!
//! An answer of at least `goal` is a lower bound on the gain, and any other an upper bound.

use arrayvec::ArrayVec;

use crate::cpu::Cpu;
use crate::error::Result;
use crate::eval::appraiser::{Appraiser, Stakes};
use crate::game::{Action, Position};
use crate::pieces::{Card, Cards, MAX_TILES, Sizes};

use super::memory::{Bounds, Key, Memory};

/// Actions, each with how promising it looks.
type Ranked = ArrayVec<(i32, Action), { MAX_TILES + Card::COUNT }>;

pub(super) struct AlphaBeta<'a> {
    position: Position,
    memory: &'a mut Memory,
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
        memory: &'a mut Memory,
        check: &'a mut dyn FnMut() -> Result<()>,
    ) -> Self {
        Self { position: *position, memory, check, nodes: 0 }
    }

    /// The one call that is not inlined, since it recurses.
    #[inline(never)]
    fn probe(&mut self, cpu: impl Cpu, goal: i32) -> Result<i32> {
        cpu.run(
            #[inline(always)]
            || self.answer(cpu, goal),
        )
    }

    #[inline(always)]
    fn answer(&mut self, cpu: impl Cpu, goal: i32) -> Result<i32> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(1024) {
            (self.check)()?;
        }
        let key = Key::of(&self.position);
        let sizes = self.memory.sizes(&self.position, key.tiles);
        // Every turn takes a tile, and a card can only be played while another is left.
        let spare = key.tiles.len() as u32 + 2 - u32::from(key.actions_left);
        let mut known = Bounds {
            lower: -most_points(cpu, key.cards[1 - key.mover], sizes, (spare - 1) / 2),
            upper: most_points(cpu, key.cards[key.mover], sizes, spare / 2),
            hint: None,
        };
        let open = |known: Bounds| known.lower < goal && goal <= known.upper;
        if open(known) {
            known = self.memory.find(key).unwrap_or(known);
        }
        if open(known) {
            let (value, action) = self.expand(cpu, goal, known.hint)?;
            *(if value >= goal { &mut known.lower } else { &mut known.upper }) = value;
            self.memory.store(key, known.lower, known.upper, action);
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
        let sizes = self.memory.sizes(&self.position, self.position.board.present());
        let (mut best, mut actions) = ((i32::MIN, Action::default()), Ranked::new());
        for stage in 0..3 {
            match stage {
                0 => actions.extend(hint.map(|action| (0, action))),
                1 => self.list_cards(cpu, sizes, &mut actions),
                _ => self.list_removals(cpu, &mut actions),
            }
            // A look at the table for each is cheap beside a search of any.
            for &(_, action) in actions.iter().filter(|_| stage > 0) {
                if let Some(value) = self.assured(action, sizes).filter(|&value| value >= goal) {
                    return Ok((value, action));
                }
            }
            while let Some(index) = (0..actions.len()).max_by_key(|&index| actions[index].0) {
                let (_, action) = actions.swap_remove(index);
                if stage == 0 || Some(action) != hint {
                    let value = self.try_action(cpu, action, sizes, goal)?;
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
        let appraiser = Appraiser::new(cpu, Stakes::open(position));
        for tile in self.memory.legal_removals(cpu, position) {
            let after = self.memory.sizes(position, position.board.present().without(tile));
            actions.push((appraiser.value(cpu, after), Action::remove(tile)));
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
        let (points, undo) = self.position.try_out(action, sizes);
        let seen = look(self, points.into());
        self.position.undo(undo);
        seen
    }

    /// What the table already says that the mover gains at least by an action.
    #[inline(always)]
    fn assured(&mut self, action: Action, sizes: Sizes) -> Option<i32> {
        self.peek(
            action,
            sizes,
            #[inline(always)]
            |after, points| {
                let known = after.memory.find(Key::of(&after.position))?;
                Some(if after.position.actions_left == 1 {
                    known.lower
                } else {
                    points - known.upper
                })
            },
        )
    }

    #[inline(always)]
    fn try_action(
        &mut self,
        cpu: impl Cpu,
        action: Action,
        sizes: Sizes,
        goal: i32,
    ) -> Result<i32> {
        self.peek(
            action,
            sizes,
            #[inline(always)]
            |after, points| match after.position.actions_left {
                0 => Ok(0),
                1 => after.probe(cpu, goal),
                _ => Ok(points - after.probe(cpu, points + 1 - goal)?),
            },
        )
    }
}
