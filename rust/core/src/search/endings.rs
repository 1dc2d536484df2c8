//! How a game ends after an action, in one sample of all that the mover cannot know.
//!
//! Late in the game it is played to its end, so that a sure win counts as one. Before that, a
//! simulation forecasts the scores, and a lead is worth less the more is still to be played.

use crate::cpu::{Portable, tuned};
use crate::game::{Action, Phase, Position, View, win_shares};
use crate::rng::{Rng, Stream};
use crate::rollout::net::play_out;
use crate::tuning::rating::{CAREFUL, FLATTERY, HOPELESS, LATE, TURNS, doubt};

use super::Search;
use super::solver::solve_with;
use super::stage::{Depth, Stage};
use super::tree::Tree;

/// More edges than the careful turns of one simulation need.
const TREE_ROOM: usize = 256;

/// The mover's part of the win, and their final score less the highest other one.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    pub win: f64,
    pub margin: f64,
}

impl Ending {
    fn exact(scores: &[i32], mover: usize) -> Self {
        let others = (0..scores.len()).filter(|&player| player != mover);
        let rival = others.map(|player| scores[player]).max().unwrap_or(0);
        Self { win: win_shares(scores)[mover], margin: f64::from(scores[mover] - rival) }
    }

    /// From the `scores` to expect in `position`, each of which may be off by about `doubt`.
    fn forecast(position: &Position, scores: [f32; 4], doubt: f32, mover: usize) -> Self {
        let players = 0..position.players();
        // The highest of several unsure scores is likely above the highest forecast.
        let highest = |among: &dyn Fn(usize) -> bool| {
            let scores = || players.clone().filter(|&player| among(player)).map(|at| scores[at]);
            let best = scores().fold(f32::NEG_INFINITY, f32::max);
            let weights = scores().map(|score| libm::expf((score - best) / doubt));
            best + doubt * libm::logf(weights.sum())
        };
        let rival = highest(&|player| player != mover && can_catch_up(position, player));
        let win = match (scores[mover] - rival) / doubt {
            lead if lead < -HOPELESS || !can_catch_up(position, mover) => 0.0,
            lead if lead > HOPELESS => 1.0,
            lead => 1.0 / (1.0 + libm::expf(FLATTERY / f32::from(position.players - 1) - lead)),
        };
        let margin = scores[mover] - highest(&|player| player != mover);
        Self { win: win.into(), margin: margin.into() }
    }
}

/// Regions only shrink in the second phase, so a card scores at most its colour's present size.
fn can_catch_up(position: &Position, player: usize) -> bool {
    let (sizes, cards) = (position.board.sizes(), position.cards(player).iter());
    let most: i32 = cards.map(|card| i32::from(sizes[card.colors()[2] as usize])).sum();
    position.phase == Phase::Build
        || position.scores().iter().all(|&score| score <= position.scores[player] + most)
}

/// The lead, in points, that makes a win `e` times as likely.
fn doubt_of(root: &Position) -> f32 {
    let of_two = if root.phase == Phase::Build {
        doubt::BUILDING + doubt::PER_TILE_IN_BAG * root.bag.len() as f32
    } else {
        doubt::PER_TILE * (root.board.len() as f32 - doubt::FROM_TILES).max(1.0)
    };
    of_two * doubt::BY_PLAYERS[root.players() - 2]
}

/// What all samples of one rating share.
pub(super) struct Endings<'a> {
    stage: Stage<'a>,
    size: f32,
}

impl<'a> Endings<'a> {
    /// The `size` of the budget decides which endgames are solved.
    pub fn new(search: &Search<'a>, view: &'a View, size: f32) -> Self {
        // A search with the same seed meets other samples, so it can pick what is rated.
        let rng = Rng::new(search.seed, Stream::Search).fork(!view.key());
        let mut stage = Stage::new(view, search.network, size, rng);
        // Whatever the budget, so that the chances mean the same.
        stage.depth = Depth { turns: TURNS, careful: CAREFUL };
        Self { stage, size }
    }

    /// The ending after each of the legal `actions`, with the same hands and draws.
    pub fn fill(&self, sample: u64, actions: &[Action], endings: &mut [Ending]) {
        let (stage, root) = (&self.stage, self.stage.root);
        let (mover, mut memory) = (root.current_player(), stage.memory(self.size));
        let no_cards = root.cards.iter().all(|hand| hand.is_empty());
        let late = root.phase == Phase::Dismantle && (root.board.len() <= LATE || no_cards);
        for (&action, ending) in actions.iter().zip(endings) {
            let (mut position, mut rng) = stage.world(sample);
            position.apply(Portable, action, &mut rng);
            let solved = memory.as_mut().map(|known| solve_with(known, &position, &mut || Ok(())));
            *ending = if let Some(Ok(solution)) = solved {
                Ending::exact(&[solution.margin, 0], mover)
            } else if late {
                play_out(stage.network, stage.beliefs, &mut position, &mut rng);
                Ending::exact(position.scores(), mover)
            } else {
                let tree = &mut Tree::new(TREE_ROOM);
                let scores = tuned!(|cpu| stage.simulate(cpu, tree, action, sample));
                Ending::forecast(&position, scores, doubt_of(root), mover)
            };
        }
    }
}
