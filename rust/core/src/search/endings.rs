//! How a game ends after an action, in one sample of all that the mover cannot know.
//!
//! Late in the game it is played to its end, so that a sure win counts as one. Before that, a
//! simulation forecasts the scores.

use crate::cpu::{Portable, tuned};
use crate::game::{Action, Phase, View, win_shares};
use crate::rng::{Rng, Stream};
use crate::rollout::net::play_out;
use crate::tuning::rating::{CAREFUL, LATE, TURNS};

use super::Search;
use super::odds::Odds;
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
}

/// What all samples of one rating share.
pub(super) struct Endings<'a> {
    stage: Stage<'a>,
    odds: Odds,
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
        Self { odds: Odds::of(stage.root), stage, size }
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
                Ending {
                    win: self.odds.win(&position, scores, mover).into(),
                    margin: self.odds.margin(&position, scores, mover).into(),
                }
            };
        }
    }
}
