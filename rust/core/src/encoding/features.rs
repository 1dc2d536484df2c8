//! The position after an action, as a row of numbers for a network. `docs/outcomes.md` lists them.
//!
//! A row uses only what the mover sees, and it is the same under any renaming of the colours.

use bytemuck::{Pod, Zeroable};

use crate::context::{Context, Outcome};
use crate::cpu::{Cpu, Lanes, dispatch};
use crate::pieces::{Cards, Sizes};
use crate::position::{Decoded, Phase, Position};
use crate::rules::Removal;

use super::prospects::{CardSets, PROSPECT_UNIT, Prospects};
use super::{HEXAGON, HeuristicBelief, Shape, Shapes, count_hexagons, flag};

/// The length of a row.
pub const NUM_FEATURES: usize = size_of::<FeatureRow>() / size_of::<f32>();
/// No feature is further than this from 0. Most stay within 2.
pub const FEATURE_LIMIT: f32 = 16.0;

/// What one outcome looks like to its mover.
pub type Features = [f32; NUM_FEATURES];

/// The columns. Where there are three of a kind, they are for the three [`CardSets`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct FeatureRow {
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
    shape_effects: [[f32; 3]; 2],
    shape_effect_changes: [[f32; 3]; 2],
    /// The same for the hexagons on the mover's other tiles, and on the next player's.
    tile_effects: [[f32; 3]; 2],
    /// The largest first: its size, the change of that, its drift and its swing.
    colors: [[f32; 4]; 4],
}

/// What the rows of one position share.
struct FeatureEncoder<'a> {
    position: &'a Position,
    own: Cards,
    unseen: Cards,
    guess: Lanes,
    sizes: Sizes,
    shapes: &'a Shapes<'a>,
    prospects: [Prospects; 3],
    /// For each set of cards and each colour, what one more hexagon is worth.
    slopes: [[i32; 4]; 3],
    /// What a card of each set counts for. An unseen one counts by the chance that an opponent has it.
    chances: [f32; 3],
    lead: i32,
    /// The part that no action changes.
    shared: FeatureRow,
}

impl<'a> FeatureEncoder<'a> {
    #[inline(always)]
    fn new(cpu: impl Cpu, context: &'a Context, shapes: &'a Shapes, guess: Lanes) -> Self {
        let position = &context.position;
        let mover = position.current_player();
        let players = position.players();
        let own = position.cards(mover);
        let unseen = position.unseen(mover);
        let held = position.opponents(mover).map(|player| position.cards(player).len());
        let held = held.sum::<usize>() as f32 / (players - 1) as f32;
        let sizes = context.sizes();
        let sets = CardSets::new(cpu, own, unseen, guess);
        let building = position.phase == Phase::Build;
        Self {
            position,
            own,
            unseen,
            guess,
            sizes,
            shapes,
            prospects: sets.prospects(cpu, sizes),
            slopes: sets.slopes(cpu, sizes),
            chances: [1.0, held / unseen.len().max(1) as f32, 1.0],
            lead: position.margin(mover),
            shared: FeatureRow {
                building: flag(building),
                first_action: flag(position.actions_left == 2),
                bag: flag(building) * position.bag.len() as f32 / 16.0,
                cards: [0.0, held / 4.0],
                players: (players - 2) as f32 / 2.0,
                edge: flag(position.removal == Removal::Edge),
                ..FeatureRow::default()
            },
        }
    }

    /// The points that each set of cards would gain if the colours changed by so much.
    #[inline(always)]
    fn effect(&self, changes: [i32; 4]) -> [f32; 3] {
        [0, 1, 2].map(|set| {
            let sum: i32 = (0..4).map(|color| self.slopes[set][color] * changes[color]).sum();
            sum as f32 * self.chances[set] * (1.0 / (PROSPECT_UNIT * HEXAGON) as f32)
        })
    }

    #[inline(always)]
    fn row(&self, cpu: impl Cpu, outcome: Outcome) -> FeatureRow {
        let Outcome { action, sizes, points, .. } = outcome;
        let position = self.position;
        let mover = self.position.current_player();
        let mut own = self.own;
        let mut field = position.board.len();
        let mut laid = None;
        match action.decode() {
            Decoded::Lay(_, slot, _) => {
                field += 1;
                laid = Some(slot);
            }
            Decoded::Remove(_) => field -= 1,
            Decoded::Score(card) => own -= card,
        }
        let to_go = if position.phase == Phase::Build { position.bag.len() } else { field };
        let mut row = FeatureRow {
            field: field as f32 / 16.0,
            phase_ending: 2.0 / (2 + to_go) as f32,
            lead: (self.lead + i32::from(points)) as f32 / 32.0,
            cards: [own.len() as f32 / 4.0, self.shared.cards[1]],
            is_card: flag(own != self.own),
            points: f32::from(points) / 8.0,
            ..self.shared
        };
        let sets = CardSets::new(cpu, own, self.unseen, self.guess);
        self.write_prospects(sets.prospects(cpu, sizes), &mut row);
        self.write_shape(self.shapes.after(action), sizes, &mut row);

        let kept = position.tiles(mover).iter().enumerate().filter(|&(slot, _)| Some(slot) != laid);
        let next = position.tiles((mover + 1) % position.players());
        row.tile_effects = [count_hexagons(kept.map(|(_, tile)| tile)), count_hexagons(next)]
            .map(|supply| self.effect(supply).map(|points| points / 8.0));
        row
    }

    #[inline(always)]
    fn write_prospects(&self, after: [Prospects; 3], row: &mut FeatureRow) {
        for (set, (after, now)) in after.into_iter().zip(self.prospects).enumerate() {
            // The sums count a card by the chance that it is held. The best card is just the best.
            let chance = self.chances[set];
            let weights = [chance, chance, chance, chance / 2.0, 2.0, 4.0 * chance];
            for (n, weight) in weights.into_iter().enumerate() {
                let unit = weight * (1.0 / PROSPECT_UNIT as f32);
                row.prospects[set][n] = after[n] as f32 * unit / 32.0;
                row.prospect_changes[set][n] = (after[n] - now[n]) as f32 * unit / 8.0;
            }
        }
    }

    #[inline(always)]
    fn write_shape(&self, Shape { drift, swing, .. }: Shape, sizes: Sizes, row: &mut FeatureRow) {
        let now = self.shapes.now;
        for (n, (after, now)) in [(drift, now.drift), (swing, now.swing)].into_iter().enumerate() {
            row.shape_effects[n] = self.effect(after).map(|points| points / 8.0);
            let change = std::array::from_fn(|color| after[color] - now[color]);
            row.shape_effect_changes[n] = self.effect(change).map(|points| points / 4.0);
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

/// Writes a row for each of a context's `outcomes`, as far as `rows` reaches.
pub(crate) fn write_features(
    context: &Context,
    belief: &HeuristicBelief,
    outcomes: &[Outcome],
    rows: &mut [Features],
) {
    let shapes = &Shapes::new(context);
    let guess = belief.guess(&context.position);
    dispatch!(|cpu| {
        let encoder = FeatureEncoder::new(cpu, context, shapes, guess);
        for (&outcome, out) in outcomes.iter().zip(rows.iter_mut()) {
            let features: Features = bytemuck::cast(encoder.row(cpu, outcome));
            for (out, feature) in out.iter_mut().zip(features) {
                *out = feature.clamp(-FEATURE_LIMIT, FEATURE_LIMIT);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::testing::*;

    fn rows(game: &Game, grouping: Grouping) -> Vec<(Outcome, Features)> {
        let found = GroupFeatures::of(game, grouping);
        found.outcomes.into_iter().zip(found.features).collect()
    }

    /// Some positions of games with 2, 3 and 4 players.
    fn games(step: usize) -> impl Iterator<Item = Game> {
        (0..3).flat_map(whole_game).step_by(step)
    }

    /// A colour's drift and swing while building, from its cells.
    fn growth(board: &Board, color: Color) -> [f32; 2] {
        let taken: Vec<_> = board.placements().flat_map(Placement::cells).collect();
        let steps = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];
        let beside = |region: &Vec<Cell>| -> HashSet<Cell> {
            let around = |&Cell { q, r }| steps.map(|(x, y)| Cell { q: q + x, r: r + y });
            region.iter().flat_map(around).filter(|cell| !taken.contains(cell)).collect()
        };
        let regions: Vec<_> =
            board.regions(color).iter().map(|one| (one.len(), beside(one))).collect();
        let measure = |index: usize| {
            let (size, room) = &regions[index];
            let others = regions.iter().enumerate().filter(|&(other, _)| other != index);
            let near = others.filter(|(_, other)| !other.1.is_disjoint(room));
            (*size, room.len(), near.map(|(_, other)| other.0).max().unwrap_or(0))
        };
        let (_, room, join) = (0..regions.len()).map(measure).max().unwrap_or_default();
        [room as f32 / 8.0, join as f32 / 4.0]
    }

    /// The same afterwards, from playing every removal.
    fn loss(position: &Position, color: Color) -> [f32; 2] {
        let size = |position: &Position| f32::from(position.board().sizes()[color as usize]);
        let removals =
            position.legal_actions().into_iter().filter(|action| action.card().is_none());
        let changes: Vec<_> =
            removals.map(|one| size(&after(position, one)) - size(position)).collect();
        let mean = changes.iter().sum::<f32>() / changes.len().max(1) as f32;
        [(mean * 16.0).trunc() / 16.0, changes.into_iter().fold(0.0, f32::min) / 4.0]
    }

    #[test]
    fn the_colours_have_the_sizes_and_the_shape_of_the_field_after_the_action() {
        for game in games(3) {
            let position = *game.position();
            let step = if position.phase() == Phase::Build { 37 } else { 1 };
            let some = rows(&game, Grouping::None).into_iter().step_by(step);
            for (outcome, row) in some.chain(rows(&game, Grouping::ByTile)) {
                let next = after(&position, outcome.action);
                let mut colors = Color::ALL.map(|color| {
                    let [old, new] =
                        [position, next].map(|one| one.board().sizes()[color as usize]);
                    let [drift, swing] = match position.phase() {
                        Phase::Build => growth(next.board(), color),
                        _ => loss(&next, color),
                    };
                    [f32::from(new) / 8.0, (f32::from(new) - f32::from(old)) / 2.0, drift, swing]
                });
                colors.sort_by(|x, y| y.partial_cmp(x).unwrap());
                assert_eq!(&row[NUM_FEATURES - 16..], colors.as_flattened());
            }
        }
    }

    #[test]
    fn rows_do_not_depend_on_hidden_cards() {
        let mut changed = 0;
        for game in games(2) {
            let other = movers_view(&game).sample(1);
            changed += usize::from(other.position() != game.position());
            assert_eq!(rows(&other, Grouping::ByTile), rows(&game, Grouping::ByTile));
        }
        assert!(changed > 20);
    }
}
