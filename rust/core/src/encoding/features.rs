//! The position after an action, as a row of numbers for a network. `docs/reference/features.md` lists them.
//!
//! A row uses only what the mover sees, and it is the same under any renaming of the colours. Eight rows
//! are made at once, column by column, which is also how a policy scores them.

use bytemuck::{Pod, Zeroable};

use crate::context::{Context, Outcome};
use crate::cpu::{Column, Lanes, ROWS, dispatch};
use crate::pieces::Sizes;
use crate::position::{Decoded, Phase, Position};
use crate::rules::Removal;

use super::prospects::{CardSets, PROSPECT_UNIT, Prospects};
use super::{HEXAGON, HeuristicBelief, Shape, Shapes, count_hexagons, flag};

/// The length of a row.
pub const NUM_FEATURES: usize = size_of::<Columns>() / size_of::<Column>();
/// No feature is further than this from 0. Most stay within 2.
pub const FEATURE_LIMIT: f32 = 16.0;

/// The name of each column.
#[rustfmt::skip]
pub static FEATURE_NAMES: [&str; NUM_FEATURES] = [
    "building", "first_action", "bag", "field", "phase_ending", "lead",
    "own_cards", "opponent_cards", "players", "edge", "is_card", "points",
    "own_points", "own_near_points", "own_far_points",
    "own_all_points", "own_best_card", "own_playable",
    "unseen_points", "unseen_near_points", "unseen_far_points",
    "unseen_all_points", "unseen_best_card", "unseen_playable",
    "guessed_points", "guessed_near_points", "guessed_far_points",
    "guessed_all_points", "guessed_best_card", "guessed_playable",
    "own_points_change", "own_near_points_change", "own_far_points_change",
    "own_all_points_change", "own_best_card_change", "own_playable_change",
    "unseen_points_change", "unseen_near_points_change", "unseen_far_points_change",
    "unseen_all_points_change", "unseen_best_card_change", "unseen_playable_change",
    "guessed_points_change", "guessed_near_points_change", "guessed_far_points_change",
    "guessed_all_points_change", "guessed_best_card_change", "guessed_playable_change",
    "drift_effect_own", "drift_effect_unseen", "drift_effect_guessed",
    "swing_effect_own", "swing_effect_unseen", "swing_effect_guessed",
    "drift_effect_own_change", "drift_effect_unseen_change", "drift_effect_guessed_change",
    "swing_effect_own_change", "swing_effect_unseen_change", "swing_effect_guessed_change",
    "kept_tiles_effect_own", "kept_tiles_effect_unseen", "kept_tiles_effect_guessed",
    "next_tiles_effect_own", "next_tiles_effect_unseen", "next_tiles_effect_guessed",
    "color1_size", "color1_size_change", "color1_drift", "color1_swing",
    "color2_size", "color2_size_change", "color2_drift", "color2_swing",
    "color3_size", "color3_size_change", "color3_drift", "color3_swing",
    "color4_size", "color4_size_change", "color4_drift", "color4_swing",
];

/// What one outcome looks like to its mover.
pub type Features = [f32; NUM_FEATURES];
/// The same for [`ROWS`] outcomes.
pub(crate) type FeatureBlock = [Column; NUM_FEATURES];

/// Where there are three of a kind, they are for the three [`CardSets`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Columns {
    building: Column,
    first_action: Column,
    bag: Column,
    field: Column,
    phase_ending: Column,
    lead: Column,
    cards: [Column; 2],
    players: Column,
    edge: Column,
    is_card: Column,
    points: Column,
    prospects: [Prospects; 3],
    prospect_changes: [Prospects; 3],
    /// What the drift and the swing of all colours would do to the cards.
    shape_effects: [[Column; 3]; 2],
    shape_effect_changes: [[Column; 3]; 2],
    /// The same for the hexagons on the mover's other tiles, and on the next player's.
    tile_effects: [[Column; 3]; 2],
    /// The largest first: its size, the change of that, its drift and its swing.
    colors: [[Column; 4]; 4],
}

/// A number of hexagons for each colour.
type ByColor = [Column<i32>; 4];

/// What the action of each row does.
#[derive(Default)]
struct Actions {
    sizes: ByColor,
    drift: ByColor,
    swing: ByColor,
    /// The hexagons on the tiles that the mover keeps.
    kept: ByColor,
    points: Column<i32>,
    /// The index of the card, or -1.
    played: Column<i32>,
}

/// Makes the rows of one position.
pub(crate) struct FeatureEncoder<'a> {
    position: &'a Position,
    sizes: Sizes,
    shapes: Option<&'a Shapes<'a>>,
    sets: CardSets,
    prospects: [Prospects<f32>; 3],
    /// For each set of cards and each colour, what one more hexagon is worth.
    slopes: [[i32; 4]; 3],
    /// The opponents' mean number of cards.
    held: f32,
    /// What a card of each set counts for. An unseen one counts by the chance that an opponent has it.
    chances: [f32; 3],
}

impl<'a> FeatureEncoder<'a> {
    /// Without `shapes`, which are most of the cost, the columns of drift and swing are 0.
    pub fn new(context: &'a Context, shapes: Option<&'a Shapes>, guess: Lanes) -> Self {
        dispatch!(|cpu| {
            let position = &context.position;
            let mover = position.current_player();
            let unseen = position.unseen(mover);
            let held = (unseen - position.deck).len() as f32 / f32::from(position.players - 1);
            let sizes = context.sizes();
            let sets = CardSets::new(cpu, position.cards(mover), unseen, guess);
            let (prospects, slopes) = sets.with_slopes(sizes);
            let chances = [1.0, held / unseen.len().max(1) as f32, 1.0];
            Self { position, sizes, shapes, sets, prospects, slopes, held, chances }
        })
    }

    /// Writes a row for each of up to [`ROWS`] outcomes. The other rows are not meaningful.
    pub fn encode(&self, outcomes: &[Outcome], block: &mut FeatureBlock) {
        let actions = self.actions(outcomes);
        dispatch!(|_cpu| {
            let columns = bytemuck::cast_mut(block);
            self.write_table(&actions, columns);
            self.write_prospects(&actions, columns);
            self.write_effects(&actions, columns);
            self.write_colors(&actions, columns);
            // Number by number: the compiler makes slow code of a loop over columns.
            for number in bytemuck::cast_slice_mut::<_, f32>(block) {
                *number = number.clamp(-FEATURE_LIMIT, FEATURE_LIMIT);
            }
        });
    }

    #[inline(always)]
    fn actions(&self, outcomes: &[Outcome]) -> Actions {
        let position = self.position;
        let tiles = position.tiles(position.current_player());
        let kept = count_hexagons(tiles).map(Column::from);
        let mut actions = Actions { kept, played: Column::from(-1), ..Actions::default() };
        for (row, outcome) in (0..ROWS).zip(outcomes) {
            let shape = self.shapes.map(|shapes| shapes.after(outcome.action)).unwrap_or_default();
            for color in 0..4 {
                actions.sizes[color].0[row] = outcome.sizes[color].into();
                actions.drift[color].0[row] = shape.drift[color];
                actions.swing[color].0[row] = shape.swing[color];
            }
            actions.points.0[row] = outcome.points.into();
            match outcome.action.decode() {
                Decoded::Lay(_, slot, _) => {
                    for color in tiles[slot].colors() {
                        actions.kept[color as usize].0[row] -= HEXAGON;
                    }
                }
                Decoded::Remove(_) => {}
                Decoded::Score(card) => actions.played.0[row] = card.index() as i32,
            }
        }
        actions
    }

    #[inline(always)]
    fn write_table(&self, actions: &Actions, columns: &mut Columns) {
        let position = self.position;
        let mover = position.current_player();
        let building = position.phase == Phase::Build;
        let bag = position.bag.len() as f32;
        let is_card = (actions.played + 1).min(1).float();
        let field =
            (is_card - 1.0) * if building { -1.0 } else { 1.0 } + position.board.len() as f32;
        let to_go = if building { bag.into() } else { field };
        columns.building = flag(building).into();
        columns.first_action = flag(position.actions_left == 2).into();
        columns.bag = (flag(building) * bag / 16.0).into();
        columns.field = field / 16.0;
        columns.phase_ending = Column::from(2.0) / (to_go + 2.0);
        columns.lead = (actions.points + position.margin(mover)).float() / 32.0;
        columns.cards[0] = (Column::from(position.cards(mover).len() as f32) - is_card) / 4.0;
        columns.cards[1] = (self.held / 4.0).into();
        columns.players = (f32::from(position.players - 2) / 2.0).into();
        columns.edge = flag(position.removal == Removal::Edge).into();
        columns.is_card = is_card;
        columns.points = actions.points.float() / 8.0;
    }

    #[inline(always)]
    fn write_prospects(&self, actions: &Actions, columns: &mut Columns) {
        let [red, green, blue, yellow] = actions.sizes;
        let sizes = [red.float(), green.float(), blue.float(), yellow.float()];
        for (set, after) in self.sets.prospects(&sizes, actions.played).iter().enumerate() {
            // The sums count a card by the chance that it is held. The best card is just the best.
            let chance = self.chances[set];
            let weights = [chance, chance, chance, chance / 2.0, 2.0, 4.0 * chance];
            for (n, weight) in weights.into_iter().enumerate() {
                let unit = weight * (1.0 / PROSPECT_UNIT as f32);
                columns.prospects[set][n] = after[n] * unit / 32.0;
                columns.prospect_changes[set][n] = (after[n] - self.prospects[set][n]) * unit / 8.0;
            }
        }
    }

    #[inline(always)]
    fn write_effects(&self, actions: &Actions, columns: &mut Columns) {
        let position = self.position;
        let Shape { drift, swing, .. } = self.shapes.map(|shapes| shapes.now).unwrap_or_default();
        let next =
            count_hexagons(position.tiles((position.current_player() + 1) % position.players()));
        for (set, slopes) in self.slopes.iter().enumerate() {
            // What the set would gain if the colours changed by so much.
            let of_rows = |changes: &ByColor| {
                changes[0] * slopes[0]
                    + changes[1] * slopes[1]
                    + changes[2] * slopes[2]
                    + changes[3] * slopes[3]
            };
            let of_one = |changes: [i32; 4]| (0..4).map(|n| changes[n] * slopes[n]).sum::<i32>();
            let points = |gain: Column<i32>| {
                gain.float() * self.chances[set] * (1.0 / (PROSPECT_UNIT * HEXAGON) as f32)
            };
            for (n, (after, now)) in
                [(&actions.drift, drift), (&actions.swing, swing)].into_iter().enumerate()
            {
                let gain = of_rows(after);
                columns.shape_effects[n][set] = points(gain) / 8.0;
                columns.shape_effect_changes[n][set] = points(gain - of_one(now)) / 4.0;
            }
            columns.tile_effects[0][set] = points(of_rows(&actions.kept)) / 8.0;
            columns.tile_effects[1][set] = points(of_one(next).into()) / 8.0;
        }
    }

    /// All four numbers decide the order, so colours that tie look the same.
    #[inline(always)]
    fn write_colors(&self, actions: &Actions, columns: &mut Columns) {
        // The four numbers of a colour are the digits of one key. For each: its least value, and its bits.
        const DIGITS: [(i32, u32); 4] = [(0, 7), (-64, 7), (-64 * HEXAGON, 11), (-64, 7)];
        let mut keys = [Column::<u32>::default(); 4];
        for (color, key) in keys.iter_mut().enumerate() {
            let size = actions.sizes[color];
            let change = size - i32::from(self.sizes[color]);
            let numbers = [size, change, actions.drift[color], actions.swing[color] / HEXAGON];
            for (number, (least, bits)) in numbers.into_iter().zip(DIGITS) {
                *key = *key * (1 << bits) + (number - least).map(i32::cast_unsigned);
            }
        }
        for (x, y) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (keys[x], keys[y]) = (keys[x].max(keys[y]), keys[x].min(keys[y]));
        }
        for (color, mut key) in columns.colors.iter_mut().zip(keys) {
            for (n, unit) in [8.0, 2.0, HEXAGON as f32, 4.0].into_iter().enumerate().rev() {
                let (least, bits) = DIGITS[n];
                color[n] =
                    (key.map(|key| (key % (1 << bits)).cast_signed()) + least).float() / unit;
                key = key / (1 << bits);
            }
        }
    }

    /// Writes a row for each outcome, as far as `rows` reaches.
    pub fn write(&self, outcomes: &[Outcome], rows: &mut [Features]) {
        let mut block = [Column::default(); NUM_FEATURES];
        for (outcomes, rows) in outcomes.chunks(ROWS).zip(rows.chunks_mut(ROWS)) {
            self.encode(outcomes, &mut block);
            for (row, features) in (0..outcomes.len().min(ROWS)).zip(rows) {
                for (feature, column) in features.iter_mut().zip(&block) {
                    *feature = column.0[row];
                }
            }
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
    let guess = belief.guess(&context.position);
    FeatureEncoder::new(context, Some(&Shapes::new(context)), guess).write(outcomes, rows);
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
