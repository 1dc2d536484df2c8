//! What all simulations of one search share: the root, the guess of the hands, and how far they go.

use crate::context::Context;
use crate::error::Result;
use crate::eval::{CardProbabilities, Evaluation};
use crate::game::View;
use crate::memory::check_memory;
use crate::net::NetBelief;
use crate::policy::Policy;
use crate::position::{Action, Phase, reward};
use crate::rng::Rng;

use super::Search;
use super::params::{Depth, endgame, leaf, root};
use super::solver::TranspositionTable;

/// An action, and its regret: how many points it seems to lose against the best, at first sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub action: Action,
    pub regret: f32,
}

pub(super) struct SearchContext<'a> {
    pub root: Context,
    pub searcher: usize,
    pub evaluation: &'a dyn Evaluation,
    pub policy: &'a dyn Policy,
    /// As it is at the root. Simulated actions add nothing to it.
    pub belief: NetBelief,
    /// The hands, as the searcher takes them to be.
    hands: CardProbabilities,
    pub depth: Depth,
    /// Whether the endgame is small enough to be solved in each determinization.
    solves: bool,
    rng: Rng,
}

impl<'a> SearchContext<'a> {
    /// For a budget of this `size`. The view's player must be to move.
    pub fn new(search: &Search<'a>, view: &View, size: f32, rng: Rng) -> Self {
        let game = view.sorted_game();
        let mut root = game.context(None);
        if let Some(mut belief) = search.policy.belief() {
            game.catch_up(&mut *belief);
            root.add_belief(belief);
        }
        let mut belief = NetBelief::new(search.network);
        game.catch_up(&mut belief);
        Self::at(search, root, belief, size, rng)
    }

    /// For the mover of `root`, which must keep the policy's belief.
    pub fn at(search: &Search<'a>, root: Context, belief: NetBelief, size: f32, rng: Rng) -> Self {
        let position = root.position();
        let dismantling = position.phase == Phase::Dismantle;
        let reached = leaf::DEPTHS.iter().take_while(|&&(least, _)| size >= least);
        let cards = (position.cards[0] | position.cards[1]).len();
        let effort = position.board.len() as f32 + cards as f32 * endgame::EFFORT_PER_CARD;
        let reach = endgame::REACH + libm::log2f(size) * endgame::REACH_PER_DOUBLING;
        Self {
            searcher: position.current_player(),
            evaluation: search.evaluation,
            policy: search.policy,
            hands: belief.guess(position),
            belief,
            depth: reached.last().unwrap_or(&leaf::DEPTHS[0]).1[usize::from(dismantling)],
            solves: position.players == 2 && dismantling && effort <= reach.min(endgame::MAX_REACH),
            root,
            rng,
        }
    }

    /// The root with the hands of the `sample`-th determinization, and the dealer of its draws.
    pub fn determinize(&self, sample: u64) -> (Context, Rng) {
        let mut context = self.root.clone();
        let mut dealer = self.rng.fork(sample);
        // The mover keeps their cards, so the legal actions stay as they are.
        self.hands.redeal(&mut context.position, self.searcher, &mut dealer);
        (context, dealer)
    }

    /// One action of each group and `looks` more, the best first.
    ///
    /// The placements of a group are much alike, so each further one counts as a little worse. That
    /// makes room for other groups.
    pub fn candidates(&self, context: &Context, looks: usize, rng: &mut Rng) -> Vec<Candidate> {
        let hands = self.belief.guess(context.position());
        let mut rated = self.evaluation.rate(context, Some(&hands), looks, rng);
        rated.sort_by(|x, y| y.gain.total_cmp(&x.gain));
        let mut penalties = vec![0.0; rated.len()];
        let mut found = Vec::with_capacity(rated.len());
        for one in &rated {
            let regret = rated[0].gain - one.gain + penalties[one.group];
            found.push(Candidate { action: one.action, regret });
            penalties[one.group] += root::REPEAT_PENALTY;
        }
        found.sort_by(|x, y| x.regret.total_cmp(&y.regret));
        found
    }

    /// Rewards that rise smoothly with a player's lead. A plain win or loss would be far noisier.
    pub fn rewards(&self, scores: [f32; 4]) -> [f32; 4] {
        let root = self.root.position();
        let scale = if root.phase == Phase::Build {
            leaf::LOGIT_SCALE_BUILDING
        } else {
            leaf::LOGIT_SCALE + leaf::LOGIT_SCALE_PER_TILE * root.board.len() as f32
        };
        let players = root.players();
        let mut weights = [0.0; 4];
        let best = scores[..players].iter().copied().fold(f32::MIN, f32::max);
        for player in 0..players {
            weights[player] = libm::expf((scores[player] - best) / scale);
        }
        let sum: f32 = weights.iter().sum();
        weights.map(|weight| reward(f64::from(weight / sum), players) as f32)
    }

    /// Fails unless there is memory for so many results of [`Self::solver_table`].
    pub fn check_solver_tables(&self, count: usize) -> Result<()> {
        let bytes = TranspositionTable::bytes(self.root.position.board.len());
        check_memory(usize::from(self.solves) * count * bytes)
    }

    /// A table for the solver, if it takes the place of simulations.
    pub fn solver_table(&self) -> Option<TranspositionTable> {
        self.solves.then(|| TranspositionTable::new(self.root.position.board.len()))
    }
}
