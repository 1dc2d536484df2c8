//! Exact play in the second phase, for two players with open hands: MTD(f) over alpha-beta.

use std::time::{Duration, Instant};

use arrayvec::ArrayVec;

use crate::cpu::{Cpu, tuned};
use crate::error::{Error, Result, ensure};
use crate::game::{Action, Phase, Position, Step};
use crate::parallel::Workers;
use crate::pieces::{Cards, Sizes};
use crate::rng::{Rng, Stream, mix};
use crate::rollout::appraiser::{Appraiser, Stakes};

/// The outcome of best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// Player 0's final score less player 1's.
    pub margin: i32,
    /// An action that reaches it, unless the game is over.
    pub action: Option<Action>,
}

/// Solves a position, or returns [`Error::Timeout`] once `limit` has passed.
pub fn solve(position: &Position, limit: Option<Duration>, workers: Workers) -> Result<Solution> {
    let players = position.players();
    ensure!(players == 2, "only games of 2 players can be solved, not of {players}");
    ensure!(
        position.phase != Phase::Build,
        "a game can only be solved once the tiles are being removed"
    );
    let (start, mut poll) = (Instant::now(), workers.poll());
    let mut check = || {
        poll.check()?;
        if limit.is_some_and(|limit| start.elapsed() > limit) {
            Err(Error::Timeout)
        } else {
            Ok(())
        }
    };
    Solver::new(position.board.len()).solve(position, &mut check)
}

/// Bounds on what the mover gains from here on, over what the opponent does.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Entry {
    /// The tiles, all cards still held, and the turn. Never 0.
    key: u64,
    /// Player 0's cards, and above them the best action so far.
    hand: u32,
    lower: i16,
    upper: i16,
}

/// What depends on the tiles alone.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Field {
    tiles: u32,
    /// 0 until it is needed.
    removable: u32,
    sizes: Sizes,
}

/// Its tables stay valid for other hands and positions, as long as the tiles keep their numbers.
pub(super) struct Solver {
    entries: Vec<Entry>,
    fields: Vec<Field>,
    nodes: u64,
}

type Check<'a> = &'a mut dyn FnMut() -> Result<()>;

const FIRST_ID: u16 = 4608;

/// No size grows, and a player plays at most one card for every two tiles.
#[inline(always)]
fn most_points(hand: Cards, sizes: Sizes) -> i32 {
    let mut sum = 0;
    for card in hand.iter() {
        let [larger, _, scored] = card.colors();
        sum += i32::from(sizes[scored as usize]) * i32::from(sizes[larger as usize] > 0);
    }
    sum
}

impl Solver {
    /// With tables that suit this many tiles: 76 MB at most.
    pub fn new(tiles: usize) -> Self {
        let bits = (tiles + 2).clamp(8, 22);
        Self {
            entries: bytemuck::zeroed_vec(1 << bits),
            fields: bytemuck::zeroed_vec(1 << (bits - 2)),
            nodes: 0,
        }
    }

    pub fn solve(&mut self, position: &Position, check: Check) -> Result<Solution> {
        let (mut position, mut best) = (*position, None);
        let (mut lower, mut upper, mut guess) = (i32::from(i16::MIN), i32::from(i16::MAX), 0);
        while position.phase != Phase::Over && lower < upper {
            let goal = guess.max(lower + 1);
            let (value, action) = tuned!(|cpu| self.expand(cpu, &mut position, goal, None, check))?;
            guess = value;
            if value >= goal { (lower, best) = (value, Some(action)) } else { upper = value }
        }
        let gain = if position.current == 0 { guess } else { -guess };
        Ok(Solution { margin: position.scores[0] - position.scores[1] + gain, action: best })
    }

    #[inline(always)]
    fn field(&mut self, tiles: u32) -> &mut Field {
        let mask = self.fields.len() - 1;
        &mut self.fields
            [(u64::from(tiles).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize & mask]
    }

    #[inline(always)]
    fn sizes(&mut self, position: &Position, tiles: u32) -> Sizes {
        let field = self.field(tiles);
        if field.tiles != tiles {
            *field = Field { tiles, removable: 0, sizes: position.board.sizes_among(tiles) };
        }
        field.sizes
    }

    /// A value of at least `goal` is a lower bound on the mover's gain; any other an upper bound.
    #[inline(never)]
    fn probe(
        &mut self,
        cpu: impl Cpu,
        position: &mut Position,
        goal: i32,
        check: Check,
    ) -> Result<i32> {
        cpu.run(
            #[inline(always)]
            || {
                self.nodes += 1;
                if self.nodes % 1024 == 0 {
                    check()?;
                }
                let (tiles, mover) = (position.board.present(), position.current_player());
                let sizes = self.sizes(position, tiles);
                let mut upper = most_points(position.cards[mover], sizes);
                let mut lower = -most_points(position.cards[1 - mover], sizes);
                if lower < goal && goal <= upper {
                    let turn = u64::from(position.current) << 2 | u64::from(position.actions_left);
                    let key = u64::from(tiles)
                        | u64::from((position.cards[0] | position.cards[1]).0) << 32
                        | turn << 56;
                    let hand = position.cards[0].0;
                    let index =
                        mix(key ^ u64::from(hand) << 13) as usize & (self.entries.len() - 1);
                    let (entry, mut hint) = (self.entries[index], None);
                    if entry.key == key && entry.hand & Cards::ALL.0 == hand {
                        (lower, upper) = (entry.lower.into(), entry.upper.into());
                        hint = Some(Action(FIRST_ID + (entry.hand >> 24) as u16));
                    }
                    if lower < goal && goal <= upper {
                        let (value, action) = self.expand(cpu, position, goal, hint, check)?;
                        *(if value >= goal { &mut lower } else { &mut upper }) = value;
                        let hand = hand | u32::from(action.0 - FIRST_ID) << 24;
                        self.entries[index] =
                            Entry { key, hand, lower: lower as i16, upper: upper as i16 };
                    }
                }
                Ok(if lower >= goal { lower } else { upper })
            },
        )
    }

    /// Tries the actions, likeliest first, until one reaches `goal`. Returns the best with its bound.
    #[inline(always)]
    fn expand(
        &mut self,
        cpu: impl Cpu,
        position: &mut Position,
        goal: i32,
        hint: Option<Action>,
        check: Check,
    ) -> Result<(i32, Action)> {
        let tiles = position.board.present();
        let sizes = self.sizes(position, tiles);
        let mut best = (i32::MIN, Action::default());
        let mut actions = ArrayVec::<(i32, Action), 56>::new();
        // Each stage is listed only if those before it fail.
        for stage in 0..3 {
            match stage {
                0 => actions.extend(hint.map(|action| (0, action))),
                1 => {
                    for card in (position.cards_on_offer() & Cards::playable(sizes)).iter() {
                        actions.push((card.points(sizes).unwrap_or(0).into(), Action::score(card)));
                    }
                }
                _ => {
                    self.sizes(position, tiles);
                    let field = self.field(tiles);
                    if field.removable == 0 {
                        field.removable = position.legal_removals(cpu);
                    }
                    let appraiser = Appraiser::new(cpu, Stakes::open(position));
                    for tile in crate::bits::bits(field.removable) {
                        let after = self.sizes(position, tiles & !(1 << tile));
                        actions.push((appraiser.value(cpu, after), Action::remove(tile)));
                    }
                }
            }
            while let Some(index) = (0..actions.len()).max_by_key(|&index| actions[index].0) {
                let (_, action) = actions.swap_remove(index);
                if stage == 0 || Some(action) != hint {
                    let value = self.try_action(cpu, position, (action, sizes), goal, check)?;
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
    fn try_action(
        &mut self,
        cpu: impl Cpu,
        position: &mut Position,
        (action, sizes): (Action, Sizes),
        goal: i32,
        check: Check,
    ) -> Result<i32> {
        // Copying the few fields that change is far quicker than copying the position.
        let Position { cards, played, scores, current, actions_left, .. } = *position;
        let (tiles, mut points) = (position.board.present(), 0);
        match action.step() {
            Step::Score(card) => {
                points = card.points(sizes).unwrap_or(0);
                // Nothing is drawn in this phase, so any dealer will do.
                position.score(cpu, card, points, &mut Rng::new(0, Stream::Search));
            }
            Step::Remove(tile) => position.remove(tile),
            Step::Lay(..) => unreachable!("no tile is laid in the second phase"),
        }
        let points = i32::from(points);
        let value = match position.actions_left {
            0 => 0,
            1 => self.probe(cpu, position, goal, check)?,
            _ => points - self.probe(cpu, position, points + 1 - goal, check)?,
        };
        position.board.restore(tiles);
        (position.cards, position.played, position.scores) = (cards, played, scores);
        (position.current, position.actions_left, position.phase) =
            (current, actions_left, Phase::Dismantle);
        Ok(value)
    }
}
