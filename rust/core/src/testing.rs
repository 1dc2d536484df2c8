//! Fields and games for the unit tests to try things on. Everything random in them is seeded.

use std::fmt::Display;
use std::str::FromStr;

pub(crate) use crate::board::{Regions, Spot, TileSet};
pub(crate) use crate::cpu::Portable;
use crate::geometry::Point;
pub use crate::*;

pub const REMOVALS: [Removal; 2] = [Removal::Slide, Removal::Edge];

/// Red 7, green 5, blue 3, yellow 2.
pub const EXAMPLE: &str =
    "RRY@0,0/0 RGY@2,0/1 GGY@0,3/5 RRG@3,0/0 BYY@3,-2/0 GBB@5,-4/2 RRY@5,-1/0 GYY@-1,3/1";
/// `x0,0` is on the edge, and cannot move.
pub const WEDGED: &str = "GBB@0,0/0 RRY@-1,0/1 GGB@-2,2/0 RBB@1,-2/1 GBB@0,2/1";
/// One tile gets out only along a bent path.
pub const BENT: &str = "GGY@0,0/0 GBY@1,1/1 GYY@2,1/4 RGY@3,-1/4 GGB@4,-4/1 RRB@-2,2/5";
/// `x0,0` can move, but not get out.
pub const TRAPPED: &str =
    "GGB@0,0/0 RGB@3,-1/1 RRG@-1,1/3 RBY@-1,-2/0 RGG@3,-3/0 BBY@-2,-2/4 GYY@3,1/5 RBB@1,-3/5";
/// `x2,-2` borders on a closed hole only.
pub const HOLED: &str = "GBY@-2,2/5 RGG@1,1/1 GYY@3,0/2 GBB@2,-2/1 GBB@3,-1/4 RYG@0,-1/2 \
    RGY@-2,0/1 RYY@0,-2/5 RRY@3,-3/3";
/// `x-7,2` gets out only after a long way round.
pub const WINDING: &str = "GYB@-7,2/4 RYB@-8,3/2 GYY@-10,5/1 RGY@-5,5/3 GGY@-6,6/2 RGG@-6,0/5 \
    BBY@-7,0/2 RYY@-4,1/4 GYY@-8,8/1 RBB@-9,1/1 RRY@-3,2/2 RGB@-13,8/5";
/// `x-5,1` borders on the outside along a narrow inlet only.
pub const INLET: &str = "RGB@-7,4/3 BYY@-5,3/3 GGY@-5,1/2 GGY@-7,5/0 BYY@-3,1/1 RYB@-9,2/4 \
    GYY@-9,0/4 RBG@-7,1/1 BBY@-2,0/5";
/// In each, two tiles are not cuts, and neither slides out.
pub const JAMS: [&str; 2] = [
    "GGY@0,1/4 RRG@-1,-1/1 RRB@-3,-1/1 RRB@2,-1/3 GGB@-4,-2/1 RGY@-4,-3/3 RRY@2,-4/0 \
    RGG@-3,-6/0 GBY@0,-6/3 GYB@0,-3/5 GGY@-1,-5/0",
    "RGY@1,2/2 GGY@-1,5/3 GGB@1,3/5 GYY@0,6/4 BBY@3,5/2 RRY@5,3/1 GGY@7,3/3 RRB@8,1/4 \
    RYG@7,0/4 RGG@5,0/5 RGB@4,1/0",
];

pub fn rng(seed: u64) -> Rng {
    Rng::seeded(seed)
}

pub fn one<T: FromStr<Err = Error>>(text: &str) -> T {
    text.parse().unwrap()
}

pub fn many<T: FromStr<Err = Error>>(text: &str) -> Vec<T> {
    text.split_whitespace().map(one).collect()
}

pub fn names(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn board(text: &str) -> Board {
    Board::new(&many(text)).unwrap()
}

#[track_caller]
pub fn assert_refused(result: Result<impl Sized>, cause: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

pub fn spots(board: &Board) -> Vec<Spot> {
    let mut spots = Vec::new();
    board.open.each(|spot| spots.push(spot));
    spots
}

/// A member of a set of tiles.
pub fn pick(rng: &mut Rng, set: TileSet) -> usize {
    rng.pick(Portable, set.bits().into())
}

/// 32 tiles, each on the spot that costs least. Few kinds of tile make for large regions.
fn grow(seed: u64, kinds: u32, cost: impl Fn(Point) -> i32) -> Board {
    let mut board = board("RGB@-7,4/3");
    let mut rng = rng(seed);
    for _ in 1..32 {
        let shapes = spots(&board).into_iter().map(|spot| board.footprint(spot));
        let shape = shapes.min_by_key(|shape| cost(shape.at) + rng.below(16) as i32).unwrap();
        board.lay(Portable, Tile::nth(rng.below(kinds) as usize), shape, rng.below(3) as usize);
    }
    board
}

/// The square of the distance from a point `right` sides from the first tile.
fn square(point: Point, right: i32) -> i32 {
    let a = i32::from(point.a) - right;
    let b = i32::from(point.b);
    a * a + a * b + b * b
}

/// Packed, loose, ringed and straight fields, and those above.
pub fn fields() -> impl Iterator<Item = Board> {
    let grown = (0..16).map(|seed| {
        let kinds = [20, 20, 3][seed as usize % 3];
        let radius = 4 + seed as i32 / 2;
        match seed % 4 {
            0 => grow(seed, kinds, |point| square(point, 0)),
            1 if seed < 12 => grow(seed, kinds, |_| 0),
            1 => grow(seed, kinds, |point| 16 * i32::from(point.a)),
            _ => grow(seed, kinds, |point| (square(point, radius) - radius * radius).abs()),
        }
    });
    [EXAMPLE, WEDGED, BENT, TRAPPED, HOLED, WINDING, INLET]
        .into_iter()
        .chain(JAMS)
        .map(board)
        .chain(grown)
}

/// A field, and each that is left as its tiles are removed at random.
pub fn dismantled(mut board: Board) -> impl Iterator<Item = Board> {
    let mut rng = rng(board.open.len().into());
    (0..board.len()).map(move |_| {
        let before = board;
        board.remove(pick(&mut rng, board.present() - board.cuts(board.present())));
        before
    })
}

pub fn rules(removal: Removal) -> Rules {
    Rules::new(removal, None).unwrap()
}

pub fn play_randomly(game: &mut Game, rng: &mut Rng) {
    game.play(Random.choose(&game.context(None), rng)).unwrap();
}

pub fn after(position: &Position, action: Action) -> Position {
    let mut after = *position;
    after.play(action, &mut rng(0));
    after
}

/// What each legal action would do, from the columns of a preview.
pub fn previews(position: &Position) -> Vec<Outcome> {
    let len = position.legal().len();
    let mut actions = vec![0; len];
    let mut sizes = vec![[0; 4]; len];
    let mut points = vec![0; len];
    let mut columns = Preview { actions: &mut actions, sizes: &mut sizes, points: &mut points };
    Context::new(position).preview(&mut columns);
    let row = |n: usize| Outcome {
        action: Action::from_id(actions[n]),
        sizes: sizes[n].map(|size| size as u8),
        points: points[n] as u8,
        count: 1,
    };
    (0..len).map(row).collect()
}

pub fn on(threads: usize) -> Workers<'static> {
    Workers { threads: Some(threads), ..Workers::default() }
}

pub fn movers_view(game: &Game) -> View {
    game.view(game.position().current_player()).unwrap()
}

/// A game after this many actions by one policy.
pub fn played(players: usize, seed: u64, policy: &dyn Policy, actions: usize) -> Game {
    let mut game = Game::new(players, Rules::default(), &Deal::seeded(seed)).unwrap();
    let mut rng = rng(seed);
    for _ in 0..actions {
        let context = game.context(policy.belief().as_deref());
        game.play(policy.choose(&context, &mut rng)).unwrap();
    }
    game
}

/// The game after each action, its end too. The seed also picks the players and the reading.
///
/// A card is played whenever a coin says so: uniform play would seldom play one while building.
pub fn whole_game(seed: u64) -> impl Iterator<Item = Game> {
    let players = 2 + seed as usize % 3;
    let removal = REMOVALS[seed as usize % 2];
    let first = Game::new(players, rules(removal), &Deal::seeded(seed));
    let mut rng = rng(seed);
    std::iter::successors(first.ok(), move |game| {
        let position = game.position();
        let mut game = game.clone();
        match position.legal_cards().iter().next() {
            _ if position.phase() == Phase::Over => return None,
            Some(card) if rng.below(2) == 0 => game.play(Action::score(card)).unwrap(),
            _ => play_randomly(&mut game, &mut rng),
        }
        Some(game)
    })
}

/// Every `step`-th position of a game for each number of players.
pub fn positions(step: usize) -> impl Iterator<Item = Position> {
    (0..3).flat_map(whole_game).step_by(step).map(|game| *game.position())
}

/// Two players on the example field, with player 0 about to take a second action.
pub fn building() -> Layout {
    Layout {
        board: many(EXAMPLE),
        tiles: vec![many("RGB"), many("RBB GGB")],
        cards: vec![known("R>B:G Y>R:B"), known("G>B:Y")],
        scores: vec![3, 4],
        phase: Phase::Build,
        current_player: 0,
        actions_left: 1,
        played_cards: many("B>Y:R"),
    }
}

/// The same in the second phase, on any field.
pub fn dismantling(field: &str) -> Layout {
    Layout { board: many(field), tiles: vec![vec![]; 2], phase: Phase::Dismantle, ..building() }
}

pub fn known(cards: &str) -> Held {
    Held::Known(many::<Card>(cards))
}

pub fn begin(layout: &Layout) -> Game {
    Game::from_layout(layout, Rules::default(), &Deal::seeded(1)).unwrap()
}

/// [`building`] before a first action, with two equal tiles for player 0.
pub fn two_tiles_each() -> Layout {
    Layout {
        tiles: vec![vec![one("RRB"); 2], building().tiles.remove(1)],
        actions_left: 2,
        ..building()
    }
}
