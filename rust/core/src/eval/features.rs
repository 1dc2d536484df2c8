//! The position after an action, as a row of numbers for a network. `docs/outcomes.md` lists them.
//!
//! A row uses only what the mover sees, and it is the same under any renaming of the colours.

use bytemuck::{Pod, Zeroable};

use crate::cpu::{Cpu, Lanes};
use crate::game::{Decoded, Outcome, Phase, Position, Survey};
use crate::pieces::{Cards, Sizes, Tile};
use crate::rules::Removal;

use super::prospects::{POINT, Prospects, Sets};
use super::shape::{HEXAGON, Shape, Shapes};

/// The length of a row.
pub const NUM_FEATURES: usize = size_of::<Row>() / size_of::<f32>();
/// No feature is further than this from 0. Most stay within 2.
pub const FEATURE_LIMIT: f32 = 16.0;

/// What one outcome looks like to its mover.
pub type Features = [f32; NUM_FEATURES];

/// A triple is for the mover's cards, for the unseen ones, and for those guessed for an opponent.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Row {
    building: f32,
    first_action: f32,
    bag: f32,
    field: f32,
    phase_ending: f32,
    lead: f32,
    cards: [f32; 2],
    players: f32,
    edge: f32,
    is_card: f32,
    points: f32,
    prospects: [[f32; 6]; 3],
    prospect_changes: [[f32; 6]; 3],
    /// What the drift and the swing of all colours would do to the cards.
    pressures: [[f32; 3]; 2],
    pressure_changes: [[f32; 3]; 2],
    /// The same for the hexagons on the mover's other tiles, and on the next player's.
    supplies: [[f32; 3]; 2],
    /// The largest first: its size, the change of that, its drift and its swing.
    colors: [[f32; 4]; 4],
}

/// What the rows of one position share.
struct Setting<'a> {
    position: &'a Position,
    own: Cards,
    unseen: Cards,
    guess: Lanes,
    sizes: Sizes,
    shapes: Shapes<'a>,
    prospects: [Prospects; 3],
    slopes: [[i32; 4]; 3],
    /// What a card of each set counts for: an unseen one, by the chance that one opponent holds it.
    chances: [f32; 3],
    lead: i32,
    /// The part that no action changes.
    context: Row,
}

#[inline(always)]
fn flag(set: bool) -> f32 {
    f32::from(u8::from(set))
}

/// How many hexagons of each colour some tiles have, in the unit of shapes.
#[inline(always)]
pub(crate) fn hexagons<'a>(tiles: impl IntoIterator<Item = &'a Tile>) -> [i32; 4] {
    let mut counts = [0; 4];
    for tile in tiles {
        for color in tile.colors() {
            counts[color as usize] += HEXAGON;
        }
    }
    counts
}

impl<'a> Setting<'a> {
    #[inline(always)]
    fn new(cpu: impl Cpu, position: &'a Position, survey: &'a Survey, guess: Lanes) -> Self {
        let (mover, players) = (position.current_player(), position.players());
        let (own, unseen) = (position.cards(mover), position.unseen(mover));
        let others = || (0..players).filter(|&player| player != mover);
        let held = others().map(|player| position.cards(player).len()).sum::<usize>() as f32
            / (players - 1) as f32;
        let best = others().map(|player| position.scores[player]).max().unwrap_or(0);
        let sizes = survey.regions.sizes;
        let (sets, building) = (Sets::new(cpu, own, unseen, guess), position.phase == Phase::Build);
        Self {
            position,
            own,
            unseen,
            guess,
            sizes,
            shapes: Shapes::new(cpu, position, survey),
            prospects: sets.prospects(cpu, sizes),
            slopes: sets.slopes(cpu, sizes),
            chances: [1.0, held / unseen.len().max(1) as f32, 1.0],
            lead: position.scores[mover] - best,
            context: Row {
                building: flag(building),
                first_action: flag(position.actions_left == 2),
                bag: flag(building) * position.bag.len() as f32 / 16.0,
                cards: [0.0, held / 4.0],
                players: (players - 2) as f32 / 2.0,
                edge: flag(position.removal == Removal::Edge),
                ..Row::default()
            },
        }
    }

    /// The points that each set of cards would gain if the colours changed by so much.
    #[inline(always)]
    fn effect(&self, changes: [i32; 4]) -> [f32; 3] {
        [0, 1, 2].map(|set| {
            let sum: i32 = (0..4).map(|color| self.slopes[set][color] * changes[color]).sum();
            sum as f32 * self.chances[set] * (1.0 / (POINT * HEXAGON) as f32)
        })
    }

    #[inline(always)]
    fn row(&self, cpu: impl Cpu, outcome: Outcome) -> Row {
        let Outcome { action, sizes, points, .. } = outcome;
        let (position, mover) = (self.position, self.position.current_player());
        let (mut own, mut field, mut laid) = (self.own, position.board.len(), None);
        match action.decode() {
            Decoded::Lay(_, slot, _) => (field, laid) = (field + 1, Some(slot)),
            Decoded::Remove(_) => field -= 1,
            Decoded::Score(card) => own = own - card,
        }
        let to_go = if position.phase == Phase::Build { position.bag.len() } else { field };
        let mut row = Row {
            field: field as f32 / 16.0,
            phase_ending: 2.0 / (2 + to_go) as f32,
            lead: (self.lead + i32::from(points)) as f32 / 32.0,
            cards: [own.len() as f32 / 4.0, self.context.cards[1]],
            is_card: flag(own != self.own),
            points: f32::from(points) / 8.0,
            ..self.context
        };
        let sets = Sets::new(cpu, own, self.unseen, self.guess);
        self.write_prospects(sets.prospects(cpu, sizes), &mut row);
        self.write_shape(self.shapes.after(cpu, action), sizes, &mut row);

        let kept = position.tiles(mover).iter().enumerate().filter(|&(slot, _)| Some(slot) != laid);
        let next = position.tiles((mover + 1) % position.players());
        row.supplies = [hexagons(kept.map(|(_, tile)| tile)), hexagons(next)]
            .map(|supply| self.effect(supply).map(|points| points / 8.0));
        row
    }

    #[inline(always)]
    fn write_prospects(&self, after: [Prospects; 3], row: &mut Row) {
        for (set, (after, now)) in after.into_iter().zip(self.prospects).enumerate() {
            // The sums count a card by the chance that it is held. The best card is just the best.
            let chance = self.chances[set];
            let weights = [chance, chance, chance, chance / 2.0, 2.0, 4.0 * chance];
            for (n, weight) in weights.into_iter().enumerate() {
                let unit = weight * (1.0 / POINT as f32);
                row.prospects[set][n] = after[n] as f32 * unit / 32.0;
                row.prospect_changes[set][n] = (after[n] - now[n]) as f32 * unit / 8.0;
            }
        }
    }

    #[inline(always)]
    fn write_shape(&self, Shape { drift, swing, .. }: Shape, sizes: Sizes, row: &mut Row) {
        let now = self.shapes.now;
        for (n, (after, now)) in [(drift, now.drift), (swing, now.swing)].into_iter().enumerate() {
            row.pressures[n] = self.effect(after).map(|points| points / 8.0);
            let change = std::array::from_fn(|color| after[color] - now[color]);
            row.pressure_changes[n] = self.effect(change).map(|points| points / 4.0);
        }
        // All four numbers decide the order, so colours that tie look the same.
        let mut colors = [[0; 4]; 4];
        for (color, numbers) in colors.iter_mut().enumerate() {
            let size = i32::from(sizes[color]);
            *numbers = [size, size - i32::from(self.sizes[color]), drift[color], swing[color]];
        }
        let keys =
            colors.map(|numbers| numbers.iter().fold(0, |key, &n| (key << 12) + i64::from(n)));
        for (color, [size, change, drift, swing]) in colors.into_iter().enumerate() {
            let ahead = |&other: &usize| (keys[other], other) > (keys[color], color);
            row.colors[(0..4).filter(ahead).count()] = [
                size as f32 / 8.0,
                change as f32 / 2.0,
                drift as f32 / HEXAGON as f32,
                swing as f32 / (4 * HEXAGON) as f32,
            ];
        }
    }
}

impl Position {
    /// Writes a row for each of this position's `outcomes`, as far as `rows` reaches. `guess` is
    /// from the leanings. It is too large to be compiled again for each caller.
    #[inline(never)]
    pub(crate) fn write_features(
        &self,
        cpu: impl Cpu,
        survey: &Survey,
        guess: Lanes,
        outcomes: &[Outcome],
        rows: &mut [Features],
    ) {
        cpu.run(
            #[inline(always)]
            || {
                let setting = Setting::new(cpu, self, survey, guess);
                for (&outcome, out) in outcomes.iter().zip(rows.iter_mut()) {
                    let features: Features = bytemuck::cast(setting.row(cpu, outcome));
                    for (out, feature) in out.iter_mut().zip(features) {
                        *out = feature.clamp(-FEATURE_LIMIT, FEATURE_LIMIT);
                    }
                }
            },
        );
    }
}
