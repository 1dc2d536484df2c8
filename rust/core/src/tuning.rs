//! Every number that was chosen for the strength of the search, in the order of its work.
//!
//! The greedy formula is not among them: it defines `GreedyBot`, and never changes. The *size* of a
//! budget is its number of simulations, or about as many as its time buys.

/// How many placements the network judges beyond one of each group.
pub mod looks {
    /// When it plays with no search, and in its training.
    pub const ALONE: usize = 32;
    pub const LEARNING: usize = 10;
    /// The points of promise that a group loses with each look that finds nothing better.
    pub const WEAR: f32 = 0.1;
}

/// How well a player's moves fit a style, as odds against a random player's.
pub mod style {
    /// For a greedy and for a roughly greedy player: playing or keeping a card as the greedy
    /// policy would, and doing otherwise. Nothing is ever 0: anyone may step out of character.
    pub const CARD_IN_CHARACTER: [f32; 2] = [2.0, 1.4];
    pub const CARD_OUT_OF_CHARACTER: [f32; 2] = [0.02, 0.6];
    /// How often each of the two lays or removes a tile at random.
    pub const WHIMS: [f32; 2] = [0.03, 0.1];
    /// A roughly greedy player is `e` times less likely to choose sizes that are worth this much less.
    pub const SLACK: f32 = 0.6;
    /// By how much the greedy style must lead the others, in log odds, for a player to be played so.
    pub const CERTAINTY: f32 = 1.0;
}

/// The walk that guesses the other hands.
pub mod walk {
    /// Its steps for each simulation, and at most for each unit of their square root.
    pub const STEPS_PER_SIMULATION: f32 = 10.0;
    pub const STEPS_PER_ROOT: f32 = 250.0;
    pub const MIN_STEPS: usize = 8;
    pub const MAX_STEPS: usize = 20_000;
    /// The most of a budget in time that it may take.
    pub const TIME: f64 = 0.5;
    /// About how many steps lie between two heatings.
    pub const PERIOD: usize = 1500;
    /// What a heating adds to a temperature of 1, and the part of the period in which it fades.
    pub const HEAT: f32 = 1.5;
    pub const COOLING: f32 = 0.5;
    /// With fewer worlds than this from the cool walk, some from the warm one are taken too.
    pub const MIN_WORLDS: usize = 32;
    pub const MAX_WORLDS: usize = 1024;
}

/// An action's regret: the points that it seems to lose against the best, at first sight.
pub mod regret {
    /// What each further placement with the same sizes is taken to lose.
    pub const REPEAT: f32 = 0.6;
    /// The most that the tiles lose to a card that reaches the greedy threshold.
    pub const MAX_CARD_MISSED: f32 = 4.0;
    /// What a card loses for each point below that threshold, and below the best card.
    pub const CARD_EARLY: f32 = 0.3;
    pub const CARD_WORSE: f32 = 0.5;
}

/// The root of a search with rollouts.
pub mod root {
    /// It tries the square root of the size in candidates, and at most this many.
    pub const MAX_CANDIDATES: usize = 48;
    /// The worlds that they are picked for.
    pub const WORLDS: u64 = 16;
    /// The scale of root noise, in points of regret.
    pub const NOISE: f32 = 4.0;
    /// What a point of regret takes from a candidate's sum of rewards.
    pub const TRUST: f32 = 0.35;
    /// A deficit in reward that costs a dropped action all but `1 / e` of its visits.
    pub const TOLERANCE: f64 = 0.01;
}

/// The tree below each candidate.
pub mod tree {
    /// A node gets edges on this visit. Until then its mover plays as the model does.
    pub const EXPAND_AFTER: f32 = 3.0;
    pub const MAX_EDGES: usize = 12;
    /// A node has one edge open, and this many more for each unit of the root of its visits.
    pub const WIDENING: f32 = 0.6;
    pub const EXPLORATION: f32 = 0.2;
    /// What a point of regret takes from an edge's sum of rewards.
    pub const TRUST: f32 = 0.2;
}

/// Where a simulation ends, and what that is worth.
pub mod leaf {
    /// While tiles are laid it stops after these turns, and as many more from each of these sizes.
    pub const TURNS: usize = 2;
    pub const LONGER_FROM: [f32; 2] = [80.0, 2000.0];
    /// The lead, in points, that makes a win `e` times as likely: while building, and later.
    pub const DOUBT_BUILDING: f32 = 10.0;
    pub const DOUBT: f32 = 0.5;
    pub const DOUBT_PER_TILE: f32 = 0.4;
}

/// What a card in hand will score, from a regression on greedy games.
pub mod projection {
    /// The range of leads over which its comparison goes from hopeless to sure.
    pub const WIDTH: f32 = 16.0;
    pub const WIDTH_PER_TILE_IN_BAG: f32 = 0.7;
    /// Its points, from its colour's size now.
    pub const GROWTH: f32 = 1.1;
    pub const GROWTH_PER_TILE_IN_BAG: f32 = 0.25;
}

/// When endgames are solved and not sampled. Their effort is their tiles, and a part of their cards.
pub mod endgame {
    pub const EFFORT_PER_CARD: f32 = 0.5;
    /// The effort within reach of one simulation, of each doubling of the size, and of any size.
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
    pub const HOPELESS: f32 = 50.0;
    /// Values that lie closer together than this are not stretched any further.
    pub const MIN_SPREAD: f32 = 0.02;
    /// An action's visits meet this many worlds, and as many more as the root of their number.
    pub const WORLDS: u32 = 2;
    /// With no more tiles than this left, certain wins are worked out.
    pub const CERTAIN_TILES: usize = 4;
}
