//! Every number that was chosen for the strength of the search, in the order of its work.
//!
//! The *size* of a budget is its number of simulations, or about as many as its time buys.

/// How many placements the evaluation rates beyond one of each group.
pub mod looks {
    /// At the root, for each unit of the size.
    pub const ROOT: f32 = 2.0;
    /// In the tree, for the searcher and for the others.
    pub const OWN: usize = 12;
    pub const OTHERS: usize = 2;
}

/// The root of a search with simulations.
pub mod root {
    /// It tries this many candidates times the square root of the size, and at most so many.
    pub const CANDIDATES: f32 = 1.2;
    pub const MAX_CANDIDATES: usize = 64;
    /// The points that each further placement of a group is taken to lose.
    pub const REPEAT_PENALTY: f32 = 0.4;
    /// The scale of root noise, in points of regret.
    pub const NOISE: f32 = 4.0;
    /// What a point of regret takes from a candidate's sum of rewards.
    pub const PRIOR_WEIGHT: f32 = 0.15;
    /// A dropped action that was this far behind in reward is reported with `1 / e` of its visits.
    pub const TOLERANCE: f64 = 0.01;
}

/// The tree below each candidate.
pub mod tree {
    /// A node gets edges on this visit. Until then the policy moves there, which is far quicker.
    pub const EXPAND_AFTER: f32 = 3.0;
    pub const MAX_EDGES: usize = 12;
    /// A node has one edge open, and this many more times the square root of its visits.
    pub const WIDENING: f32 = 0.55;
    pub const EXPLORATION: f32 = 0.15;
    /// What a point of regret takes from an edge's sum of rewards.
    pub const PRIOR_WEIGHT: f32 = 0.3;
}

/// How far a simulation goes, in turns. The searcher's present turn is the first.
#[derive(Clone, Copy)]
pub struct Depth {
    pub turns: usize,
    /// In so many turns a node gets edges on its first visit, so the evaluation moves and not the policy.
    pub expanded: usize,
}

const fn depth(turns: usize, expanded: usize) -> Depth {
    Depth { turns, expanded }
}

/// Where a simulation ends, and what that is worth.
pub mod leaf {
    use super::{Depth, depth};

    /// A forecast is taken after every so many turns, and gets this part of the weight that is left.
    pub const STRIDE: usize = 2;
    pub const WEIGHT: f32 = 0.3;
    /// From each size on: the depth while building, and while dismantling. Expanding early pays only
    /// once more of the policy's samples would tell nothing new.
    pub const DEPTHS: [(f32, [Depth; 2]); 3] = [
        (0.0, [depth(4, 1), depth(6, 2)]),
        (400.0, [depth(6, 1), depth(6, 6)]),
        (1500.0, [depth(8, 2), depth(8, 8)]),
    ];
    /// The lead, in points, that multiplies the odds of a win by `e`: while building, and later.
    pub const LOGIT_SCALE_BUILDING: f32 = 10.0;
    pub const LOGIT_SCALE: f32 = 0.5;
    pub const LOGIT_SCALE_PER_TILE: f32 = 0.4;
}

/// When endgames are solved and not simulated. Their effort is their tiles plus a part of their cards.
pub mod endgame {
    pub const EFFORT_PER_CARD: f32 = 0.5;
    /// The most effort that a size of 1 solves, what each doubling adds, and the most at any size.
    pub const REACH: f32 = 7.0;
    pub const REACH_PER_DOUBLING: f32 = 0.75;
    pub const MAX_REACH: f32 = 17.0;
}

/// The guided search. Its other constants are arguments, in `Guidance`.
pub mod guided {
    /// The most of the budget that the first visit of each action may take.
    pub const FIRST_SWEEP: f64 = 2.0 / 3.0;
    /// A sweep adds at most this part to an action's visits, since they learn nothing from each other.
    pub const SWEEP_GROWTH: f64 = 0.5;
    /// A node below the root keeps this many actions, those with the highest logits.
    pub const MAX_EDGES: usize = 64;
    /// An action whose logit is this far below the highest is never tried.
    pub const LOGIT_RANGE: f32 = 50.0;
    /// Values that lie closer together than this are not stretched any further.
    pub const MIN_SPREAD: f32 = 0.02;
    /// An action's visits meet this many determinizations, plus the square root of their number.
    pub const DETERMINIZATIONS: u32 = 2;
    /// With no more tiles than this left, certain wins are worked out.
    pub const CERTAIN_TILES: usize = 4;
}

/// Rating actions.
pub mod rating {
    /// The same for every budget, so that the win chances mean the same.
    pub const DEPTH: super::Depth = super::depth(6, 2);
    /// With no more tiles than this left, the game is played to its end.
    pub const LATE_TILES: usize = 12;
    /// When actions are played out, one sample in so many deals the hands uniformly. A player's
    /// moves may say less of their cards than any guess assumes.
    pub const UNIFORM_EVERY: u64 = 3;
}
